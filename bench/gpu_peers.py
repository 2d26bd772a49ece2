"""Times tripod beside CUB, NPP, PyTorch and a kernel that only moves the same bytes, on one NVIDIA GPU."""

import ctypes
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import torch

import tripod

CALLS, ROUNDS, INPUT_BYTES = 100, 5, 1 << 30
FRAMES = {"1080p": (1080, 1920), "4K": (2160, 3840)}
SHAPES = FRAMES | {"16384x16384": (16384, 16384), "4194304x16": (1 << 22, 16), "16x4194304": (16, 1 << 22)}

Call = Callable[[Any], object]


@cache
def compiled() -> ctypes.CDLL:
    source = Path(__file__).with_suffix(".cu")
    library = source.parent.parent / "build/gpu_peers.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        library.parent.mkdir(exist_ok=True)
        flags = ["-O2", "-arch=native", "-shared", "-Xcompiler", "-fPIC", "-lnppist", "-lnppif", "-lnppc"]
        subprocess.run(["nvcc", source, "-o", library, *flags], check=True)
    return ctypes.CDLL(str(library))


def native(name: str, out: Any, sizes: tuple[int, int] | None = None) -> Call:
    def call(array: Any) -> None:
        pointers = (ctypes.c_void_p(each.data_ptr()) for each in (array, out))
        if getattr(compiled(), name)(*pointers, *(sizes or reversed(array.shape))):
            raise NotImplementedError(name)

    return call


def empty(shape: tuple[int, ...], dtype: str) -> Any:
    return torch.empty(shape, dtype=getattr(torch, dtype), device="cuda")


@dataclass
class Row:
    ours: Call
    peers: dict[str, Call]
    written: int  # bytes


def sums(axis: int | None, array: Any) -> Row:
    dtype, kept = str(array.dtype).removeprefix("torch."), () if axis is None else (array.shape[1 - axis],)
    out = empty(kept, "float32" if dtype == "float32" else "int64" if axis is None else "int32")
    peers: dict[str, Call] = {"PyTorch": lambda a: torch.sum(a, axis, dtype=out.dtype, out=out)}
    if axis is None:
        peers |= {"CUB": native(f"cub_whole_{dtype}", out), "NPP": native(f"npp_whole_{dtype}", empty((), "float64"))}
    if axis == 1:
        peers["CUB"] = native(f"cub_rows_{dtype}", out)
    return Row(lambda a: tripod.reduce(a, "sum", axis, out=out), peers, out.nbytes)


def integral(array: Any) -> Row:
    out = empty((array.shape[0] + 1, array.shape[1] + 1), "int32")
    return Row(partial(tripod.integral, out=out), {"NPP": native("npp_integral", out)}, out.nbytes)


def pyr_down(array: Any) -> Row:
    out = empty((array.shape[0] // 2, array.shape[1] // 2), "uint8")
    return Row(partial(tripod.pyr_down, out=out), {"NPP": native("npp_pyr_down", out)}, out.nbytes)


def flatfield(array: Any) -> Row:
    field, out, flat = tripod.FlatField(), torch.empty_like(array), array // 4 + 150
    field.add_flat(flat)
    gain = 180 / flat
    return Row(
        partial(field.apply, out=out), {"PyTorch": lambda a: (a * gain).round_().clamp_(0, 255).byte()}, out.nbytes
    )


def rows() -> Iterator[tuple[str, tuple[int, int], str, Callable[[Any], Row]]]:
    for make, (size, shape) in product((integral, pyr_down, flatfield), FRAMES.items()):
        yield f"{make.__name__} {size}", shape, "uint8", make
    for dtype, (size, shape) in product(("uint8", "float32"), SHAPES.items()):
        for name, axis in ("whole", None), ("by row", 1), ("by column", 0):
            yield f"sum {dtype} {size} {name}", shape, dtype, partial(sums, axis)


def microseconds(call: Call, inputs: list[Any]) -> float:
    start, stop, times = torch.cuda.Event(True), torch.cuda.Event(True), []
    try:
        call(inputs[0])
    except NotImplementedError:
        return float("inf")
    for _ in range(ROUNDS):
        torch.cuda._sleep(40_000_000)
        start.record()
        for i in range(CALLS):
            call(inputs[i % len(inputs)])
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop) / CALLS)
    return float(statistics.median(times))


def measure() -> Iterator[tuple[str, float, str, float, float]]:
    """Rows of a name, tripod's time, the best peer, its time, and the floor."""
    for name, shape, dtype, make in rows():
        count = min(max(INPUT_BYTES // empty(shape, dtype).nbytes, 2), CALLS)
        inputs = [empty(shape, dtype).random_(0, 256) for _ in range(count)]
        row = make(inputs[0])
        theirs, peer = min((microseconds(call, inputs), peer) for peer, call in row.peers.items())
        floor = native("floor_of", empty((row.written + 16,), "uint8"), (inputs[0].nbytes, row.written))
        yield name, microseconds(row.ours, inputs), peer, theirs, microseconds(floor, inputs)
