import cv2
import numpy as np
import pytest
from support import DATA, ROOT, VTEST, mot_rows, needs, refusal, run, score, vtest_frame

import tripod


@pytest.fixture
def street(tmp_path):
    cv2.imwrite(tmp_path / "street.png", vtest_frame())
    return tmp_path / "street.png"


def test_rows_are_the_librarys_boxes_counted_from_1(street, out):
    run("detect", street, "-o", out / "boxes.txt", "--annotate", out / "boxes.png")
    found, expected = mot_rows(out / "boxes.txt"), tripod.Detector().detect(vtest_frame())
    assert (found[:, [0, 1, 7, 8, 9]] == (1, -1, -1, -1, -1)).all()
    assert np.allclose(found[:, 2:7] - (1, 1, 0, 0, 0), expected, atol=1e-4)
    left, top, _, height = np.rint(expected[0, :4]).astype(int)
    assert tuple(cv2.imread(out / "boxes.png")[top + height // 2, left]) == (80, 220, 60)


def test_a_mask_file_limits_the_search(street, out, tmp_path):
    cv2.imwrite(tmp_path / "mask.png", np.uint8([[255, 0]]))
    run("detect", street, "-o", out, "--mask", tmp_path / "mask.png", "--min-score", "-inf")
    assert 0 < mot_rows(out)[:, 2].max() < 384


def test_a_bad_model_is_named_and_nothing_is_written(street, out, tmp_path):
    (tmp_path / "empty.model").touch()
    assert "empty.model: the model is empty" in refusal(
        "detect", street, "-o", out, "--model", tmp_path / "empty.model", exits=3
    )
    assert "max_height" in refusal("detect", street, "-o", out, "--min-height", "90", "--max-height", "60")
    assert not out.exists()


def ring_on_clutter(random, size, ring=None):
    picture = cv2.resize(random.integers(0, 256, (size // 8, size // 8, 3), np.uint8), (size, size))
    if ring:
        cv2.circle(picture, ring[:2], ring[2], random.choice([(0, 0, 0), (255, 255, 255)]).tolist(), ring[2] // 4)
    return picture


@pytest.fixture(scope="module")
def rings(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("rings"), np.random.default_rng(1)
    for name, count, size, ring in ("yes", 20, 48, (24, 24, 16)), ("no", 10, 96, None):
        (folder / name).mkdir()
        for i in range(count):
            cv2.imwrite(folder / name / f"{i}.png", ring_on_clutter(random, size, ring))
    return "train", "--positives", folder / "yes", "--negatives", folder / "no", "--object", "36x36"


def assert_finds_a_ring(model):
    best = tripod.Detector(model).detect(ring_on_clutter(np.random.default_rng(2), 240, (150, 90, 40)))[0]
    assert np.abs(best[:4] - (105, 45, 90, 90)).max() < 10


def test_training_is_seeded_and_finds_the_object(rings, out):
    for name, options in ("a", ["--threads", "1"]), ("b", ["--threads", "3"]), ("c", ["--seed", "1"]):
        done = run(*rings, "--trees", "12", "--rounds", "2", "-o", out / name, *options)
    assert "100.0% of the positives" in done.stdout
    assert (out / "a").read_bytes() == (out / "b").read_bytes() != (out / "c").read_bytes()
    assert_finds_a_ring(out / "a")


def test_a_model_of_format_1_still_opens():
    assert_finds_a_ring(ROOT / "tests/formats/format-1.model")


def test_training_names_what_is_wrong(rings, street, out):
    assert "at least 10 positives, but has 1" in refusal(*rings, "--positives", street, "-o", out, "-q")
    assert "does not fit a positive of 48x48" in refusal(*rings, "--object", "60x20", "-o", out)
    assert "not whole tiles of 20x20" in refusal(*rings, "--tile", "20x20", "-o", out)
    assert not out.exists()


SETS = {
    "pets": (VTEST, "tracking/PETS09-S2L1/gt.txt"),
    "stadtmitte": (DATA / "tracking/TUD-Stadtmitte/video.mkv", "tracking/TUD-Stadtmitte/gt.txt"),
    "fudan": (DATA / "pedestrians/fudan", "pedestrians/fudan/gt.txt"),
}


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("name", "model", "least"),
    [
        pytest.param("pets", None, 0.9, marks=pytest.mark.slow),
        ("stadtmitte", None, 0.8),
        ("fudan", None, 0.86),
        ("stadtmitte", "models/opencv-softcascade/inria_caltech-17.01.2013.xml.gz", 0.74),
    ],
)
def test_average_precision(name, model, least, out):
    source, truth = SETS[name]
    options = ["--model", needs(DATA / model)] if model else []
    needs(DATA / truth)
    run("detect", source, "-o", out, "--min-score", "-inf", *options)
    assert score("boxes", DATA / truth, out)["average_precision"] >= least
