"""The layouts of neural detectors, and the names of their classes."""

import networks
import numpy as np
import pytest
from networks import CAR, CAR_SCORE, HEIGHT, PERSON, WIDTH
from support import YOLOX, needs, vtest_frame

import tripod

BLUE, RED = 90, 160
PICTURE = np.full((HEIGHT, WIDTH, 3), (BLUE, 20, RED), np.uint8)
STANDARDISED_RED = (RED / 255 - 0.485) / 0.229
LAYOUTS = {
    **dict.fromkeys(["yolox", "yolox_decoded"], BLUE / 255),
    **dict.fromkeys(["yolov5", "yolov8", "yolov8_with_masks", "yolov8_of_any_size"], RED / 255),
    **dict.fromkeys(["suppressed", "yolov7_suppressed", "ultralytics_rt_detr", "older_ultralytics_rt_detr"], RED / 255),
    **dict.fromkeys(["rt_detr", "d_fine"], RED / 255),
    **dict.fromkeys(["detr", "rf_detr"], STANDARDISED_RED),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "model.onnx"


@pytest.mark.parametrize(("layout", "score"), LAYOUTS.items())
def test_each_layout_gets_its_colours_and_gives_its_boxes(file, layout, score):
    network = tripod.Network(getattr(networks, layout)(file))
    boxes, classes = network(PICTURE)
    assert (network.size, classes) == ((WIDTH, HEIGHT), ["car", "person"])
    np.testing.assert_allclose(boxes, [[*CAR, CAR_SCORE], [*PERSON, score]], atol=1e-3)


def test_only_the_chosen_classes_are_given(file):
    assert tripod.Network(networks.yolox(file), "Person, traffic_light")(PICTURE).classes == ["person"]


def test_a_picture_of_another_shape_is_scaled_and_padded(file):
    boxes, classes = tripod.Network(networks.yolox(file))(np.full((3 * HEIGHT, WIDTH, 3), 114, np.uint8))
    assert classes == ["person"]
    np.testing.assert_allclose(boxes[0, :4], np.multiply(PERSON, 3), atol=1)


@pytest.mark.parametrize(
    "saved",
    [
        "deer\nboar\nred fox\n",
        "\ufeffdeer \r\n\r\nboar\r\nred fox",
        "0 deer\n1 boar\n2 red fox\n",
        "# animals\n2: 'red fox'\n0: deer\n1: boar\n",
        '0,deer,\r1,boar,\r2,"red fox",\r',
    ],
)
def test_labels_as_people_save_them(file, tmp_path, saved):
    (tmp_path / "labels.txt").write_bytes(saved.encode())
    assert tripod.Network(networks.yolox(file, 3), labels=tmp_path / "labels.txt").classes == (
        "deer",
        "boar",
        "red fox",
    )


@pytest.mark.parametrize(
    "names", ["['a', \"b's\", '3']", '{"0": "a", "2": "3", "1": "b\'s"}', "{0: 'a', 1: \"b's\", 2: '3'}"]
)
def test_names_in_the_metadata(file, names):
    assert tripod.Network(networks.yolov8(file, metadata={"names": names})).classes == ("a", "b's", "3")


def test_classes_without_names_ask_for_labels(file, tmp_path):
    with pytest.raises(ValueError, match="has 3 classes and does not name them; give --labels"):
        tripod.Network(networks.yolox(file, 3))
    (tmp_path / "labels.txt").write_text("deer\nboar\n")
    with pytest.raises(ValueError, match=r"has 2 names, but .* has 3 classes"):
        tripod.Network(file, labels=tmp_path / "labels.txt")


@pytest.mark.parametrize(("typed", "meant"), [("cars", "car"), ("people", "person"), ("bicylce", "bicycle")])
def test_a_misspelt_class_gets_the_right_one(file, typed, meant):
    with pytest.raises(ValueError, match=f"no class '{typed}'. Did you mean '{meant}'. It has person, bicycle, car,"):
        tripod.Network(networks.yolox(file), typed)


def test_an_unknown_layout_is_described(file):
    with pytest.raises(OSError, match=r"its outputs are 'odds_of' 1x1000\. It reads .*YOLOX"):
        tripod.Network(networks.save(file, {"odds_of": np.zeros((1, 1000), np.float32)}, (0, 0)))
    with pytest.raises(OSError, match="its inputs are 'images' 1x96x128x3"):
        tripod.Network(networks.yolox(file, shape=(1, HEIGHT, WIDTH, 3)))
    with pytest.raises(OSError, match="rotated boxes"):
        tripod.Network(networks.yolov8(file, metadata={"task": "obb"}))


@pytest.mark.parametrize("kept", [0, 10, 5000])
def test_a_damaged_file(file, capfd, kept):
    file.write_bytes(networks.yolox(file).read_bytes()[:kept])
    with pytest.raises(OSError, match="is damaged, or is no ONNX model"):
        tripod.Network(file)
    assert capfd.readouterr() == ("", "")


def test_a_real_network_finds_the_people_and_the_vehicles():
    boxes, classes = tripod.Network(needs(YOLOX), "person,car,truck")(vtest_frame())
    sure = [name for name, box in zip(classes, boxes, strict=True) if box[4] > 0.5]
    assert sure.count("person") >= 3
    assert {"car", "truck"} <= set(sure)
