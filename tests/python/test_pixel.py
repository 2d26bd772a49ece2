import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import DEPTHS, NARROW, images, random_values

import tripod

PIXELS = np.random.default_rng(1).integers(0, 256, (7, 1030, 3), np.uint8)


def saturated(values, dtype):
    if np.dtype(dtype).kind == "f":
        return values.astype(dtype)
    return np.clip(np.rint(values.astype(np.float64)), np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


def test_gray_and_the_pyramid_step_at_every_width():
    for width in range(1, 1026):
        image = PIXELS[:, 2 : 2 + width]
        gray = tripod.gray(image)
        np.testing.assert_array_equal(gray, (image @ np.array([1868, 9617, 4899]) + 8192) >> 14)
        np.testing.assert_array_equal(tripod.pyr_down(gray), cv2.pyrDown(gray))
        np.testing.assert_array_equal(tripod.pyr_down(image), cv2.pyrDown(image))


@given(images(["uint8"], [3, 4]))
def test_the_order_of_colours(image):
    for function in tripod.gray, tripod.luv:
        np.testing.assert_array_equal(function(image, order="rgb"), function(image[..., 2::-1]))


def test_luv_and_gray_are_within_a_level_of_opencv_for_every_colour():
    colours = np.arange(2**24, dtype="<u4").view(np.uint8).reshape(4096, 4096, 4)[..., :3].copy()
    assert cv2.absdiff(tripod.luv(colours), cv2.cvtColor(colours, cv2.COLOR_BGR2Luv)).max() <= 1
    assert cv2.absdiff(tripod.gray(colours), cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY)).max() <= 1


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize(("matrix", "kr", "kb"), [("bt601", 0.299, 0.114), ("bt709", 0.2126, 0.0722)])
def test_yuv_is_within_a_level_of_the_formula(matrix, kr, kb, full_range):
    random = np.random.default_rng(2)
    y, uv = random_values(random, (301, 403), "uint8"), random_values(random, (151, 202, 2), "uint8")
    luma = y if full_range else (y - 16.0) * 255 / 219
    u, v = np.moveaxis((uv - 128.0).repeat(2, 0).repeat(2, 1)[:301, :403] * (1 if full_range else 255 / 224), 2, 0)
    red, blue = luma + 2 * (1 - kr) * v, luma + 2 * (1 - kb) * u
    expected = np.clip(np.dstack([blue, (luma - kr * red - kb * blue) / (1 - kr - kb), red]), 0, 255)
    for planes in (uv,), (uv[..., 0], uv[..., 1]):
        assert np.abs(tripod.from_yuv(y, *planes, matrix=matrix, full_range=full_range) - expected).max() < 1


@given(images([*NARROW, "int32"]))
def test_the_pyramid_step_of_every_depth(image):
    exact = cv2.pyrDown(image.astype(np.float64))
    result = tripod.pyr_down(image).reshape(exact.shape)
    if image.dtype == np.float32:
        np.testing.assert_allclose(result, exact, atol=1e-4)
    else:
        np.testing.assert_array_equal(result, np.floor(exact + 0.5))


@given(
    images(DEPTHS),
    st.sampled_from(DEPTHS),
    st.sampled_from([1, 0.5, -3.3, 1 / 257, 1e9]),
    st.sampled_from([0, 0.5, -70.1]),
)
def test_convert(image, dtype, scale, offset):
    real = np.float32 if image.dtype.name in NARROW and dtype in NARROW else np.float64
    expected = saturated(image.astype(real) * real(scale) + real(offset), dtype)
    np.testing.assert_array_equal(tripod.convert(image, dtype, scale, offset), expected, strict=True)


@pytest.mark.parametrize("source", ["float32", "float64"])
def test_convert_at_the_edges(source):
    values = np.tile(np.array([np.nan, np.inf, -np.inf, 0.5, 1.5, 2.5, -0.5, 254.5, 255.5], source), 20)
    assert tripod.convert(values, "uint8").tolist() == [0, 255, 0, 0, 2, 2, 0, 254, 255] * 20
    assert tripod.convert(values, "int32").tolist() == [0, 2**31 - 1, -(2**31), 0, 2, 2, 0, 254, 256] * 20
    assert tripod.convert(values.reshape(2, 2, 5, 9), "int8").shape == (2, 2, 5, 9)


@given(images(DEPTHS), st.sampled_from(DEPTHS))
def test_multiply(image, dtype):
    other = random_values(np.random.default_rng(1), image.shape, dtype)
    real = np.float32 if image.dtype.name in NARROW and dtype in NARROW else np.float64
    expected = saturated(image.astype(real) * other.astype(real) / 64, image.dtype)
    np.testing.assert_array_equal(tripod.multiply(image, other, 1 / 64), expected, strict=True)
    np.testing.assert_array_equal(tripod.multiply(image, 0.5), saturated(image / 2, image.dtype))


@given(images(DEPTHS))
def test_transpose(image):
    np.testing.assert_array_equal(tripod.transpose(image), image.swapaxes(0, 1), strict=True)


def test_fill_stays_inside_a_slice():
    image, expected = PIXELS.copy(), PIXELS.copy()
    tripod.fill(image[1:5, 7:900], (300, -4, 6.5))
    tripod.fill(image[6, ::2], 9)
    expected[1:5, 7:900], expected[6, ::2] = (255, 0, 6), 9
    np.testing.assert_array_equal(image, expected)


@given(images(NARROW), st.floats(0.05, 1), st.floats(0.05, 1))
def test_resize_like_opencv(image, across, down):
    height, width = image.shape[:2]
    smaller, larger = (
        (int(width * across) + (width * across < 1), int(height * down) + (height * down < 1)),
        (width + 9, int(height * 2.3)),
    )
    span = float(image.max()) - float(image.min())
    for size, method in (smaller, cv2.INTER_AREA), (larger, cv2.INTER_LINEAR):
        exact = cv2.resize(image.astype(np.float64), size, interpolation=method)
        assert np.abs(tripod.resize(image, size).reshape(exact.shape) - exact).max() <= 0.5 + 1e-3 * span
