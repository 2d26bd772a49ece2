import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import images
from support import devices, scene

import tripod


@given(images(["uint8"], [None]), st.integers(20, 240))
def test_blobs_are_opencvs_components(noise, threshold):
    mask = noise > threshold
    expected = cv2.connectedComponentsWithStats(np.uint8(mask), connectivity=8)[2][1:]
    assert sorted(tripod.find_blobs(mask).tolist()) == sorted(expected.tolist())


@given(images(["uint8"], [None]), st.integers(100, 220), st.integers(0, 15))
def test_cleaning_is_a_median_and_a_closing(noise, threshold, radius):
    mask = np.uint8(noise > threshold) * 255
    voted = cv2.medianBlur(np.pad(mask, 32), 3)
    closed = cv2.morphologyEx(voted, cv2.MORPH_CLOSE, np.ones((2 * radius + 1,) * 2, np.uint8))
    np.testing.assert_array_equal(tripod.clean_mask(mask, radius), closed[32:-32, 32:-32])


@pytest.mark.parametrize("device", devices())
def test_the_background_model(device):
    frames, model = scene(3), tripod.Background(model="vibe", radius=70, device=device)
    for frame in frames:
        np.testing.assert_array_equal(model.apply(frame), np.where(frame[..., 0] == 250, 255, 0))
    assert np.abs(model.picture() - frames[:20].mean(0)).mean() < 5
    model.reset()
    assert not model.apply(frames[-1, :50, :70, 1]).any()
