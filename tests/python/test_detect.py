import gzip
import struct

import cv2
import numpy as np
import pytest
from support import ROOT, devices, vtest_frame

import tripod

BLOCK_XML = (ROOT / "tests/formats/bright-block.xml").read_bytes()
ACCEPT_ALL = BLOCK_XML.replace(b"-1. -1. 1. -1.", b"1. 1. 1. 1.").replace(b"0.5 0.5 -1. -1.", b"1. 1. 1. 1.")
PERSON_MODEL = (ROOT / "models/person.model").read_bytes()


def cells(sums):
    return np.diff(np.diff(sums.astype(np.int64), axis=1), axis=2)


def shrunk(planes, side):
    count, height, width = planes.shape
    whole = planes[:, : height // side * side, : width // side * side]
    return whole.reshape(count, height // side, side, width // side, side).mean(axis=(2, 4))


def gradients_and_luv(image):
    gray = tripod.gray(image)
    dx, dy = cv2.Sobel(gray, cv2.CV_64F, 1, 0), cv2.Sobel(gray, cv2.CV_64F, 0, 1)
    return np.hypot(dx, dy), np.arctan2(dy, dx) % (2 * np.pi), cv2.cvtColor(image, cv2.COLOR_BGR2Luv).transpose(2, 0, 1)


def test_opencv_channels_follow_their_definition():
    image = vtest_frame()[100:301, 200:503]
    magnitude, angle, luv = gradients_and_luv(image)
    magnitude = np.floor(magnitude / (8 * np.sqrt(2)) + 0.5 + 1e-9)
    bins = [magnitude * (np.floor(angle * 3 / np.pi + 1e-9) == k) for k in range(6)]
    errors = np.abs(cells(tripod.channels(image, "opencv")) - shrunk(np.stack([*bins, magnitude, *luv]), 4))
    assert errors[:7].max() <= 0.5
    assert errors.max() <= 1.5


def test_tripod_channels_follow_their_definition():
    image = vtest_frame()[100:301, 200:503]
    magnitude, angle, luv = gradients_and_luv(image)
    root = 12 * magnitude / np.sqrt(magnitude + 16)
    bins = [7.5 * root * np.maximum(np.abs(np.cos(angle - k * np.pi / 6)) - np.cos(np.pi / 6), 0) for k in range(6)]
    expected = np.minimum(shrunk(np.stack([*bins, root, *luv]), 2), 255)
    errors = np.abs(cells(tripod.channels(image)) - expected)
    assert errors[:7].max() <= 0.51
    assert errors.max() <= 1.5


@pytest.fixture(scope="module")
def detector():
    return tripod.Detector()


def centres(boxes):
    return boxes[:, :2] + boxes[:, 2:4] / 2


def test_it_finds_the_people_in_colour_and_in_gray(detector):
    for image in vtest_frame(), tripod.gray(vtest_frame()):
        found = centres(detector.detect(image)[:3])
        assert np.abs(found[found[:, 0].argsort()] - [(268, 263), (514, 195), (654, 281)]).max() < 15


def test_layouts_and_devices_agree(detector):
    image = vtest_frame()[120:340, 200:560]
    expected = detector.detect(image, min_score=-np.inf)
    assert len(expected) >= 2
    assert (np.diff(expected[:, 4]) <= 0).all()
    assert np.array_equal(detector.detect(image[..., ::-1], min_score=-np.inf, order="rgb"), expected)
    assert np.array_equal(detector.detect(np.dstack([image, image[..., 0]]), min_score=-np.inf), expected)
    for device in devices():
        assert np.array_equal(tripod.Detector(device=device).detect(image, min_score=-np.inf), expected)


def test_ready_made_channels_give_the_same_boxes(detector):
    image = cv2.resize(vtest_frame()[120:340, 200:560], (541, 331))
    expected, octaves = detector.detect(image), detector.channels(image)
    assert expected[0, 3] > 96
    assert np.array_equal(detector.detect_in_channels(octaves, (541, 331)), expected)
    assert (detector.detect_in_channels(octaves[:1], (541, 331), min_score=-np.inf)[:, 3] < 96).all()
    with pytest.raises(ValueError, match="sums"):
        detector.detect_in_channels(octaves, (600, 331))


def test_a_mask_of_any_size_says_where_to_look(detector):
    (found,) = centres(detector.detect(vtest_frame(), mask=np.uint8([[1, 0]]), min_score=2))
    assert np.abs(found - (268, 263)).max() < 10
    assert not len(detector.detect(vtest_frame(), mask=np.zeros((576, 768), bool), min_score=-np.inf))


def test_heights_keep_to_their_range(detector):
    heights = detector.detect(vtest_frame(), 80, 100, min_score=-np.inf)[:, 3]
    assert len(heights)
    assert 80 <= heights.min() <= heights.max() <= 100
    with pytest.raises(ValueError, match="max_height is 40"):
        detector.detect(vtest_frame(), max_height=40)
    with pytest.raises(ValueError, match="max_height"):
        detector.detect(vtest_frame(), 100, 80)


@pytest.mark.parametrize("crop", [np.s_[219:309, 150:400], np.s_[150:400, 254:500], np.s_[219:309, 150:284]])
def test_people_at_the_edge_or_of_full_height_are_found(detector, crop):
    best = detector.detect(vtest_frame()[crop])[:1]
    assert np.abs(centres(best) + np.array([crop[1].start, crop[0].start]) - (268, 263)).max() < 10


@pytest.mark.parametrize("shape", [(1, 1), (63, 500), (500, 31)])
def test_a_picture_smaller_than_the_window_has_none(detector, shape):
    assert detector.model.window == (32, 64)
    assert detector.detect(vtest_frame()[: shape[0], : shape[1]], min_score=-np.inf).shape == (0, 5)


def test_a_crowd_loses_no_box_and_stays_inside():
    image = np.zeros((150, 203), np.uint8)
    expected = tripod.Detector(ACCEPT_ALL).detect(image, overlap=1)
    assert len(np.unique(expected, axis=0)) > 10000
    assert (expected[:, :2] >= 0).all()
    assert (expected[:, :2] + expected[:, 2:4] <= (203, 150)).all()
    thinned = tripod.Detector(ACCEPT_ALL).detect(image)
    for device in devices():
        assert np.array_equal(tripod.Detector(ACCEPT_ALL, device=device).detect(image), thinned)


@pytest.mark.parametrize(
    "save",
    [
        bytes,
        gzip.compress,
        lambda xml: b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n"),
        lambda xml: xml.decode().encode("utf-16"),
    ],
)
def test_an_opencv_model_finds_its_object(save):
    image = np.zeros((200, 300), np.uint8)
    image[60:132, 100:160] = 255
    found = tripod.Detector(save(BLOCK_XML)).detect(image)
    assert (found[:, 4] == 1.5).all()
    assert np.abs(found[0, :2] - (100, 60)).max() < 2


def patched(at, layout, value):
    return PERSON_MODEL[:at] + struct.pack(layout, value) + PERSON_MODEL[at + struct.calcsize(layout) :]


BAD_MODELS = {
    "empty": b"",
    "neither a tripod model": b"\x89PNG\r\n",
    "starts with <html>": b"<html></html>",
    "no <octaves>": b"<opencv_storage><a/></opencv_storage>",
    "line 19: the model is cut short": BLOCK_XML[: BLOCK_XML.index(b"-1. -1. 1.")],
    "gzipped model is cut short": gzip.compress(BLOCK_XML)[:-20],
    "more than the limit": gzip.compress(b"<opencv_storage>" + b" " * (65 << 20), 1),
    "outside the window": BLOCK_XML.replace(b"2 1 4 6", b"2 3 4 6"),
    "-2 in <rect> is out of range": BLOCK_XML.replace(b"2 1 4 6", b"-2 1 4 6"),
    "feature index 3, out of range": BLOCK_XML.replace(b"1 2 0 5800", b"1 2 3 5800"),
    "child index 7": BLOCK_XML.replace(b"1 2 0 5800", b"1 7 0 5800"),
    "reads channel 10": BLOCK_XML.replace(b"<channel>7", b"<channel>10"),
    "<weaks> says 2000000000": BLOCK_XML.replace(b"<weaks>2", b"<weaks>2000000000"),
    "must hold 4 numbers": BLOCK_XML.replace(b"-1. -1. 1. -1.", b"-1. -1. 1."),
    "holds nan": BLOCK_XML.replace(b"5800.", b"nan"),
    "window of 250000x8": BLOCK_XML.replace(b"<width>32", b"<width>1000000"),
    "cut short, at 5000 bytes": PERSON_MODEL[:5000],
    "format 2": patched(16, "<I", 2),
    "4000000000 octaves": patched(24, "<I", 4000000000),
    "4000000000 trees": patched(48, "<I", 4000000000),
    "outside the window of 16x32": patched(54, "<H", 16),
    "checksum": patched(64, "<f", 1.0),
}


@pytest.mark.parametrize("cause", BAD_MODELS)
def test_a_bad_model_is_refused_with_its_cause(cause):
    with pytest.raises(ValueError, match=cause):
        tripod.Detector(BAD_MODELS[cause])
