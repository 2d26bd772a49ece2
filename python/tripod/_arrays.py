"""The arrays of NumPy, PyTorch and CuPy behind one interface."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tripod import _native

Array: TypeAlias = Any  # of any of the three
DType: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]

# In the order of tripod_depth.
_NAMES = "uint8", "int8", "uint16", "int16", "int32", "float32", "float64", "uint32", "int64", "uint64"
_DEPTHS = {name: depth for depth, name in enumerate(_NAMES)} | {"bool": 0}
_DLPACK_HOST_TYPES = 1, 3


@cache
def dtype_name(dtype: DType) -> str:
    name = str(dtype).removeprefix("torch.") if type(dtype).__module__ == "torch" else np.dtype(dtype).name
    if name not in _DEPTHS:
        raise TypeError(f"the dtype is {name}, but must be one of {', '.join(_NAMES)}")
    return name


class Host:
    """Where an array lives, and how its library makes more of them."""

    device = "cpu"

    def stream(self) -> tuple[object, int]:
        """The library's current stream, and its handle."""
        return None, 0

    def empty(self, shape: Shape, dtype: str) -> Array:
        return np.empty(shape, dtype)

    def contiguous(self, array: Array) -> Array:
        return np.asarray(array, order="C")

    def floats(self, values: Array) -> Array:
        """As float32, in this place."""
        return np.asarray(values, np.float32)

    def view(self, array: Array, writable: bool) -> _native.View:
        return _native.view_buffer(array, _DEPTHS[dtype_name(array.dtype)], writable)


class Gpu(Host):
    def __init__(self, library: str, index: int) -> None:
        self.library = sys.modules[library]
        self.index = index
        self.device = f"cuda:{index}"

    def view(self, array: Array, writable: bool) -> _native.View:
        # The work goes on the array's own current stream, so there is nothing to wait for.
        return _native.view_dlpack(array.__dlpack__(stream=-1), _DEPTHS[dtype_name(array.dtype)])


class Torch(Gpu):
    def stream(self) -> tuple[object, int]:
        stream = self.library.cuda.current_stream(self.index)
        return stream, stream.cuda_stream

    def empty(self, shape: Shape, dtype: str) -> Array:
        return self.library.empty(shape, dtype=getattr(self.library, dtype), device=self.device)

    def contiguous(self, array: Array) -> Array:
        return array.contiguous()

    def floats(self, values: Array) -> Array:
        return self.library.as_tensor(values, dtype=self.library.float32, device=self.device)

    def view(self, array: Array, writable: bool) -> _native.View:
        # Tensor.__dlpack__ refuses a GPU that is not the current one.
        return _native.view_dlpack(self.library.to_dlpack(array), _DEPTHS[dtype_name(array.dtype)])


class Cupy(Gpu):
    def stream(self) -> tuple[object, int]:
        stream = self.library.cuda.get_current_stream(self.index)
        return stream, stream.ptr

    def empty(self, shape: Shape, dtype: str) -> Array:
        with self.library.cuda.Device(self.index):
            return self.library.empty(shape, dtype)

    def contiguous(self, array: Array) -> Array:
        with self.library.cuda.Device(self.index):
            return self.library.asarray(array, order="C")

    def floats(self, values: Array) -> Array:
        with self.library.cuda.Device(self.index):
            return self.library.asarray(values, "float32")


HOST = Host()


def _is_from(array: Array, library: str, kind: str) -> bool:
    """Imports nothing: whoever has such an array has imported its library."""
    return isinstance(array, getattr(sys.modules.get(library), kind, ()))


def locate(array: Array) -> tuple[Array, Host]:
    """The array, as NumPy's if it is on the host, and where it lives."""
    if isinstance(array, np.ndarray):
        if _is_from(array, "numpy.ma", "MaskedArray"):
            raise TypeError("tripod would ignore a masked array's mask: pass array.filled(value)")
        return np.asarray(array), HOST
    if _is_from(array, "torch", "Tensor"):
        tensor = array.detach()
        return (tensor, Torch("torch", tensor.device.index)) if tensor.is_cuda else (tensor.numpy(), HOST)
    if _is_from(array, "cupy", "ndarray"):
        return array, Cupy("cupy", array.device.id)
    if hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] not in _DLPACK_HOST_TYPES:
        raise TypeError(f"a GPU array must be PyTorch's or CuPy's, whose from_dlpack takes a {type(array).__name__}")
    if array is None:
        raise TypeError("the array is None")
    return np.asarray(array), HOST


def is_plain(array: Array) -> bool:
    """Are its values aligned, and in this machine's byte order?"""
    return not isinstance(array, np.ndarray) or (array.flags.aligned and array.dtype.isnative)


def is_contiguous(array: Array) -> bool:
    return bool(array.is_contiguous() if hasattr(array, "is_contiguous") else array.flags.c_contiguous)


def image_from(copied: tuple[bytearray, int, int, int], dtype: str) -> NDArray[Any]:
    pixels, height, width, channels = copied
    return np.frombuffer(pixels, dtype).reshape((height, width) + ((channels,) if channels > 1 else ()))


def choice(name: str, value: str, choices: tuple[str, ...]) -> int:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(choices)}")
    return choices.index(value)


def color_order(order: str) -> int:
    return choice("order", order, ("bgr", "rgb"))
