import cv2
import numpy as np
import pytest
from support import DATA, needs, read_video, refusal, run, scene, write_video


def test_the_mask_is_exactly_the_square(tmp_path):
    frames = scene(5)
    video = write_video(tmp_path / "in.mkv", frames, "-c:v", "ffv1")
    run("mask", video, "-o", tmp_path / "mask.mkv", "--model", "vibe", "--radius", "70")
    np.testing.assert_array_equal(read_video(tmp_path / "mask.mkv"), np.where(frames[..., 0] == 250, 255, 0))


def test_the_seed_decides_the_noise(clip, tmp_path):
    def masks(seed):
        run("mask", clip, "-o", tmp_path / "mask.mkv", "-y", "--radius", "2", "--seed", seed)
        return (tmp_path / "mask.mkv").read_bytes()

    assert masks("1") == masks("1") != masks("2")


def test_the_input_cannot_be_the_output(tmp_path):
    video = write_video(tmp_path / "in.mkv", scene(1))
    assert "is an input" in refusal("mask", video, "-o", video, "-y")
    with video.open("rb") as redirected:
        assert "is an input" in run("mask", "-", "-o", video, "-y", stdin=redirected, exits=2).stderr


def f_measure(sequence, mask_file, model):
    folder = needs(DATA / "background" / sequence)
    run("mask", folder / "input.mkv", "-o", mask_file, "--model", model, "-y")
    height, width = cv2.VideoCapture(str(mask_file)).read()[1].shape[:2]
    truth, found = read_video(folder / "groundtruth.mkv", width, height), read_video(mask_file, width, height) == 255
    hits, moving = np.count_nonzero(found & (truth == 255)), np.count_nonzero(truth == 255)
    return 2 * hits / (hits + moving + np.count_nonzero(found & (truth <= 50)))


@pytest.mark.heavy
@pytest.mark.parametrize(("model", "least"), [("vibe", 0.69), ("adaptive", 0.90)])
def test_accuracy_on_labelled_sequences(tmp_path, model, least):
    cdnet, sbi = (
        ("highway", "pedestrians", "canoe", "traffic"),
        ("CAVIAR1", "Candela_m1.10", "HallAndMonitor", "HighwayI"),
    )
    assert np.mean([f_measure(name, tmp_path / "mask.mkv", model) for name in cdnet + sbi]) >= least
