"""The detector sees squeezed video in its true shape, and coordinates stay those of the stored pixels."""

from functools import cache

import cv2
import numpy as np
import pytest
from support import VTEST, ffmpeg, mot_rows, needs, run, summary

import tripod

# The options for ffmpeg, and how far each axis is squeezed.
SQUEEZED = {
    "wide.mp4": ("-vf scale=240:288,setsar=2 -c:v libx264 -crf 10 -preset ultrafast", (2, 1)),
    "tall.mkv": ("-vf scale=480:144,setsar=1/2 -c:v ffv1", (1, 2)),
}


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    """A second of people who walk, with those of its first frame beside it."""
    path = tmp_path_factory.mktemp("street") / "street.y4m"
    ffmpeg("-i", needs(VTEST), "-frames:v", 10, "-vf", "crop=480:288:220:80", path)
    run("detect", path, "-o", path.with_suffix(".txt"), "--min-score", "3", "--frames", "1", "--device", "cpu")
    return path


@cache
def squeeze(street, name):
    ffmpeg("-i", street, *SQUEEZED[name][0].split(), street.with_name(name))
    return street.with_name(name)


def assert_same_people(found, street, stretch):
    expected = mot_rows(street.with_suffix(".txt"))[:, 2:6]
    assert len(expected) >= 2
    boxes = found[found[:, 0] == 1, 2:6] * np.tile(stretch, 2)
    for box in expected:
        assert np.abs(boxes - box).max(1).min() < 0.15 * box[3]


@pytest.mark.parametrize("name", SQUEEZED)
def test_detect(street, out, name):
    lowest = str(60 // SQUEEZED[name][1][1])
    run("detect", squeeze(street, name), "-o", out, "--frames", "1", "--min-height", lowest, "--device", "cpu")
    assert_same_people(mot_rows(out), street, SQUEEZED[name][1])


@pytest.mark.parametrize("name", SQUEEZED)
def test_watch(street, out, name):
    across, down = SQUEEZED[name][1]
    run("watch", squeeze(street, name), "-o", out, "--people", "--annotate", "--device", "cpu")
    assert_same_people(mot_rows(out / "tracks.txt"), street, (across, down))
    assert (summary(out)["width"], summary(out)["pixel_aspect"]) == (480 / across, across / down)
    shown = ffmpeg("-i", out / "annotated.mp4", "-frames:v", 1, "-f", "yuv4mpegpipe", "-")
    assert f" A{across}:{down} ".encode() in shown[:100]


def test_python_is_told_the_shape_and_passes_it_on(street):
    video = tripod.Video(squeeze(street, "wide.mp4"), yuv=True)
    assert (video.width, video.pixel_aspect) == (240, 2)
    watcher = tripod.Watcher(people=True, pixel_aspect=video.pixel_aspect)
    for frame, time_s in video:
        result = watcher.push(frame, time_s)
    assert len(result.tracks) >= 2


def test_a_thumbnail_has_the_true_shape(clip, tmp_path, out):
    ffmpeg("-i", clip, "-c", "copy", "-aspect", "8:3", tmp_path / "wide.mkv")
    run("watch", tmp_path / "wide.mkv", "-o", out)
    (thumbnail,) = (out / "thumbnails").glob("*.jpg")
    assert cv2.imread(str(thumbnail)).shape == (120, 320, 3)
