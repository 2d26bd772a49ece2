"""How arrays go in and come out."""

import multiprocessing
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import devices

import tripod

IMAGE = np.random.default_rng(1).integers(0, 256, (300, 400, 3), np.uint8)
GRAY = np.uint8((IMAGE @ np.array([1868, 9617, 4899]) + 8192) >> 14)


def test_slices_and_read_only_arrays_are_not_copied():
    frozen, out = np.frombuffer(IMAGE.tobytes(), np.uint8).reshape(IMAGE.shape), np.zeros((300, 500), np.uint8)
    tracemalloc.start()
    result = tripod.gray(frozen[::-1, 10:390], out=out[:, 7:387])
    total = tripod.reduce(frozen[:, ::2].T, "sum")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000
    assert result.base is out
    assert np.array_equal(result, GRAY[::-1, 10:390])
    assert total == IMAGE[:, ::2].sum()


@pytest.mark.parametrize("device", devices())
def test_any_layout_on_any_device(device):
    out = np.zeros((400, 300, 2), np.uint8)[..., 1].T
    assert tripod.gray(np.asfortranarray(IMAGE), device=device, out=out) is out
    assert np.array_equal(out, GRAY)
    assert np.array_equal(tripod.reduce(IMAGE[::-2], "max", (0, 2), device=device), IMAGE[::-2].max((0, 2)))


def test_other_byte_orders_unaligned_memory_and_buffers():
    values = np.arange(600, dtype=np.uint16).reshape(20, 30)
    unaligned = np.frombuffer(b"x" + values.tobytes(), np.uint16, offset=1).reshape(20, 30)
    for array in values.astype(">u2"), unaligned, memoryview(values), values.tolist():
        assert np.array_equal(tripod.transpose(array), values.T)
    assert np.array_equal(tripod.transpose(values, out=np.empty((30, 20), ">u2")), values.T)


def test_the_output_may_overlap_the_input():
    square = GRAY[:200, :200].copy()
    tripod.transpose(square, out=square)
    assert np.array_equal(square, GRAY[:200, :200].T)
    tripod.convert(square[:-1], "uint8", out=square[1:])
    assert np.array_equal(square[1:], GRAY[:200, :199].T)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: tripod.reduce(GRAY[:0], "sum"), ValueError, r"empty: its shape is \(0, 400\)"),
        (lambda: tripod.gray(IMAGE[:, :0]), ValueError, "empty"),
        (lambda: tripod.reduce(GRAY, "sum", axis=2), np.exceptions.AxisError, "axis 2"),
        (lambda: tripod.reduce(GRAY, "sum", axis=(1, -1)), ValueError, "twice"),
        (lambda: tripod.reduce(GRAY, "sum", axis=0.5), TypeError, "float"),
        (lambda: tripod.reduce(GRAY, "median"), ValueError, "'median'"),
        (lambda: tripod.reduce(GRAY, "sum", dtype=complex), TypeError, "complex128"),
        (lambda: tripod.reduce(GRAY, "sum", dtype=bool), TypeError, "bool"),
        (lambda: tripod.reduce(np.ones((1,) * 17), "sum"), ValueError, "17 axes"),
        (lambda: tripod.reduce(np.ma.masked_less(GRAY, 9), "sum"), TypeError, "mask"),
        (lambda: tripod.convert(GRAY.astype(np.float16), "uint8"), TypeError, "float16"),
        (lambda: tripod.integral(np.float32(GRAY)), ValueError, "f32, but must be u8"),
        (lambda: tripod.integral(IMAGE), ValueError, "must be gray"),
        (lambda: tripod.gray(GRAY), ValueError, "1 channels"),
        (lambda: tripod.gray(None), TypeError, "None"),
        (lambda: tripod.gray(IMAGE[0, 0]), ValueError, r"shape \(3,\)"),
        (lambda: tripod.gray(IMAGE, order="yuv"), ValueError, "'yuv'"),
        (lambda: tripod.gray(IMAGE, out=GRAY.T), ValueError, r"must be uint8 \(300, 400\)"),
        (lambda: tripod.gray(IMAGE, out=np.broadcast_to(GRAY, GRAY.shape)), ValueError, "read-only"),
        (lambda: tripod.gray(IMAGE, device="cuda:99"), RuntimeError, "cuda:99"),
        (lambda: tripod.resize(IMAGE, (0, 5)), ValueError, "positive"),
        (lambda: tripod.Background(samples=1), ValueError, "samples is 1"),
        (lambda: tripod.Background().picture(), ValueError, "no frame"),
        (lambda: tripod.set_threads(-1), ValueError, "threads is -1"),
    ],
)
def test_errors_name_their_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_threads_work_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(result, GRAY) for result in pool.map(tripod.gray, [IMAGE] * 50))


def test_calls_release_the_gil():
    """With no switching by time, the main thread runs again only when the worker lets go."""
    finished, interval = threading.Event(), sys.getswitchinterval()
    large, out = np.zeros((3000, 3000, 3), np.uint8), np.empty((3000, 3000, 3), np.uint8)

    def work():
        for _ in range(20):
            tripod.luv(large, out=out)
        finished.set()

    sys.setswitchinterval(100)
    worker = threading.Thread(target=work)
    worker.start()
    ran_meanwhile = not finished.is_set()
    worker.join()
    sys.setswitchinterval(interval)
    assert ran_meanwhile


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_go_on():
    large = np.tile(IMAGE, (4, 4, 1))
    expected = tripod.gray(large)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(tripod.gray, [large]).get(30), expected)
