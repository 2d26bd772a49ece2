import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import arrays, images

import tripod


def test_every_width():
    pixels = np.random.default_rng(1).integers(0, 256, (5, 1030), np.uint8)
    for width in range(1, 1026):
        image = pixels[:, 3 : 3 + width]
        np.testing.assert_array_equal(tripod.integral(image), cv2.integral(image))


@given(images(["uint8"], [None]), st.sampled_from(["uint32", "int32", "uint64", "int64"]))
def test_like_opencv(image, dtype):
    np.testing.assert_array_equal(tripod.integral(image, dtype), cv2.integral(image).astype(dtype), strict=True)


@given(arrays(["uint8"], st.tuples(st.integers(1, 10), st.integers(1, 20), st.integers(5, 90))))
def test_planes_are_separate(stack):
    np.testing.assert_array_equal(tripod.integral(stack), [cv2.integral(plane) for plane in stack])


@pytest.mark.parametrize(
    "device", [device.name for device in tripod.devices() if device.is_gpu or device.name == "cpu"]
)
def test_box_sums_on_a_white_8k_frame(device):
    white = np.full((4320, 7680), 255, np.uint8)
    sums = tripod.integral(white, device=device)
    assert sums.dtype == np.uint32
    assert np.all(
        sums[4000:, 4000:] - sums[:-4000, 4000:] - sums[4000:, :-4000] + sums[:-4000, :-4000] == 255 * 4000**2
    )
    wide = tripod.integral(white, np.uint64, device=device)
    assert wide[-1, -1] == 255 * white.size > 2**32
    assert np.array_equal(wide.astype(np.uint32), sums)
