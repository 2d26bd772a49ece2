import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import DEPTHS, INTEGERS, arrays

import tripod

SHAPES = st.lists(st.sampled_from([1, 2, 3, 5, 17, 70, 300]), max_size=5).filter(lambda sides: math.prod(sides) < 9000)
EXACT = {
    "sum": sum,
    "mean": lambda values: round(Fraction(sum(values), len(values))),
    "min": min,
    "max": max,
    "prod": math.prod,
    "sumsq": lambda values: sum(value * value for value in values),
}


def draw_axes(data, array):
    return tuple(i for i in range(-array.ndim, 0) if data.draw(st.booleans()))


@given(arrays(INTEGERS, SHAPES), st.sampled_from(list(EXACT)), st.sampled_from(INTEGERS), st.data())
def test_integers_are_exact_or_saturate(array, reduction, dtype, data):
    if reduction == "prod" and data.draw(st.booleans()):
        array = np.where(array % 50 > 1, 1, array // 3).astype(array.dtype)
    axes, limits = draw_axes(data, array), np.iinfo(dtype)
    result = tripod.reduce(array, reduction, axes, dtype)
    groups = np.moveaxis(array, axes, range(-len(axes), 0)).reshape(result.size, -1).tolist()
    assert result.dtype == dtype
    assert result.ravel().tolist() == [min(max(EXACT[reduction](group), limits.min), limits.max) for group in groups]


@given(arrays(DEPTHS, SHAPES), st.sampled_from(["sum", "mean", "min", "max"]), st.booleans(), st.data())
def test_shapes_dtypes_and_values_are_numpys(array, reduction, keepdims, data):
    axes = data.draw(st.sampled_from([None, draw_axes(data, array)]))
    result = tripod.reduce(array, reduction, axes, keepdims=keepdims)
    expected = getattr(np, reduction)(array, axes, keepdims=keepdims)
    assert (type(result), result.dtype, result.shape) == (type(expected), expected.dtype, expected.shape)
    precise = getattr(np, reduction)(array.astype(np.float64), axes, keepdims=keepdims)
    np.testing.assert_allclose(result, precise, rtol=2**-24 if result.dtype == np.float32 else 1e-13, atol=1e-9)


@given(arrays(DEPTHS, SHAPES), st.sampled_from(["float32", "float64"]), st.data())
def test_squares_and_products_in_floating_point(array, dtype, data):
    axes, wide = draw_axes(data, array), array.astype(np.float64)
    rtol = 2**-23 if dtype == "float32" else 1e-12
    np.testing.assert_allclose(tripod.reduce(array, "sumsq", axes, dtype), (wide**2).sum(axes), rtol)
    near_one = (1 + np.tanh(wide) / 999).astype(dtype)
    np.testing.assert_allclose(tripod.reduce(near_one, "prod", axes), near_one.prod(axes, np.float64), rtol)


@pytest.mark.parametrize("reduction", list(EXACT))
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_nan_spreads_to_its_own_results_only(reduction, dtype):
    array = np.ones((40, 300), dtype)
    array[7, 123] = -np.nan
    assert np.flatnonzero(np.isnan(tripod.reduce(array, reduction, 0))).tolist() == [123]
    assert np.flatnonzero(np.isnan(tripod.reduce(array, reduction, 1))).tolist() == [7]
    assert tripod.reduce(array, reduction, dtype="int16") == 0


def test_floats_round_half_to_even_and_saturate():
    array = np.array([[0.5, 1.5, -2.5, 1e30, -np.inf]], np.float32)
    assert tripod.reduce(array, "sum", 0, "int8").tolist() == [0, 2, -2, 127, -128]
    assert tripod.reduce(array, "max", 0, "uint64").tolist() == [0, 2, 0, 2**64 - 1, 0]


def test_sums_that_only_pass_through_overflow_are_exact():
    array = np.array([2**63 - 1] * 3 + [-(2**63)] * 3 + [10])
    assert tripod.reduce(array, "sum") == 7
    assert tripod.reduce(np.array([2**40, 2**40, 0]), "prod") == 0
    assert tripod.reduce(np.array([2**40, -(2**40)]), "prod", dtype=float) == -(2.0**80)


@pytest.mark.parametrize("dtype", INTEGERS[:5])
@pytest.mark.parametrize("shape", [(70_000, 130), (3, 3_000_001), (2_000_000, 3)])
def test_no_lane_overflows_on_the_largest_values(dtype, shape):
    value = max(np.iinfo(dtype).min, np.iinfo(dtype).max, key=abs)
    array = np.full(shape, value, dtype)
    for axis, count in (None, array.size), (0, shape[0]), (1, shape[1]):
        assert np.all(tripod.reduce(array, "sum", axis) == value * count)
        assert np.all(tripod.reduce(array, "sumsq", axis, "uint64") == min(value**2 * count, 2**64 - 1))


def test_the_thread_count_does_not_change_a_float_sum():
    array, results = np.random.default_rng(1).normal(size=(3000, 1000)), set()
    for threads in 1, 3, 0:
        tripod.set_threads(threads)
        results.add(b"".join(tripod.reduce(array, "sum", axis).tobytes() for axis in (None, 0, 1)))
    assert len(results) == 1


def test_booleans_count():
    flags = np.array([[True, False, True], [False, False, True]])
    assert tripod.reduce(flags, "sum", 1).tolist() == [2, 1]
    assert tripod.reduce(flags, "min", 0).tolist() == [False, False, True]


@pytest.mark.slow
@pytest.mark.parametrize(
    "device", [device.name for device in tripod.devices() if device.is_gpu or device.name == "cpu"]
)
def test_more_than_four_gigabytes(device):
    array = np.full((2**16 + 1, 2**16 + 3), 255, np.uint8)
    array[-1, -1] = 5
    assert tripod.reduce(array, "sum", device=device) == 255 * array.size - 250
    assert tripod.reduce(array, "min", 0, device=device)[-2:].tolist() == [255, 5]
    assert tripod.convert(array, "uint8", -1, 255, device=device)[-1, -2:].tolist() == [0, 250]
