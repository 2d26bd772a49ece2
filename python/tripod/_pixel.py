"""Operations on pixels. An image is (height, width) or (height, width, channels), with up to four channels."""

import operator
from collections.abc import Sequence
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from tripod import _native
from tripod._arrays import Array, DType, Shape, choice, color_order, dtype_name
from tripod._call import Call

Order = Literal["bgr", "rgb"]
Matrix = Literal["bt601", "bt709"]
MATRICES: tuple[Matrix, ...] = "bt601", "bt709"


def gray(image: Array, order: Order = "bgr", *, device: str | None = None, out: Array = None) -> Array:
    """(4899 R + 9617 G + 1868 B + 8192) >> 14, of uint8 with three or four channels."""
    with Call(image, device) as call:
        src = call.image("the image", image)
        _native.gray(call.ctx, src, color_order(order), call.write(call.first.shape[:2], "uint8", out))
    return call.result


def luv(image: Array, order: Order = "bgr", *, device: str | None = None, out: Array = None) -> Array:
    """OpenCV's 8-bit Luv within one level, of uint8 with three or four channels."""
    with Call(image, device) as call:
        src = call.image("the image", image)
        _native.luv(call.ctx, src, color_order(order), call.write((*call.first.shape[:2], 3), "uint8", out))
    return call.result


class YuvFrame(NamedTuple):
    """A frame as it was decoded. Its fields are the arguments of `from_yuv`."""

    y: Array
    u: Array
    v: Array
    matrix: Matrix
    full_range: bool


def yuv_color(matrix: Matrix, full_range: bool) -> int:
    """As a tripod_color."""
    return 2 + choice("matrix", matrix, MATRICES) + 2 * bool(full_range)


def from_yuv(
    y: Array,
    u: Array,
    v: Array = None,
    *,
    matrix: Matrix = "bt601",
    full_range: bool = False,
    order: Order = "bgr",
    device: str | None = None,
    out: Array = None,
) -> Array:
    """Converts uint8 planes. For NV12, `u` has two channels and there is no `v`."""
    color = yuv_color(matrix, full_range)
    with Call(y, device) as call:
        planes = call.image("y", y), call.image("u", u), None if v is None else call.image("v", v)
        _native.from_yuv(
            call.ctx, color, *planes, color_order(order), call.write((*call.first.shape[:2], 3), "uint8", out)
        )
    return call.result


def pyr_down(image: Array, *, device: str | None = None, out: Array = None) -> Array:
    """Blurs with (1 4 6 4 1) / 16 each way and keeps every other pixel, like OpenCV's pyrDown."""
    with Call(image, device) as call:
        src = call.image("the image", image)
        height, width, *channels = call.first.shape
        shape = (height + 1) // 2, (width + 1) // 2, *channels
        _native.pyr_down(call.ctx, src, call.write(shape, call.first.dtype, out))
    return call.result


def resize(
    image: Array,
    size: tuple[int, int],
    filter: Literal["area", "bilinear"] | None = None,
    *,
    device: str | None = None,
    out: Array = None,
) -> Array:
    """Scales to (width, height). The default filter is bilinear if a side grows, and else area."""
    if len(size) != 2 or min(map(operator.index, size)) < 1:
        raise ValueError(f"size is {size}, but must be a positive (width, height)")
    with Call(image, device) as call:
        src = call.image("the image", image)
        height, width, *channels = call.first.shape
        kind = choice(
            "filter", filter or ("bilinear" if size[0] > width or size[1] > height else "area"), ("area", "bilinear")
        )
        _native.resize(call.ctx, src, kind, call.write((size[1], size[0], *channels), call.first.dtype, out))
    return call.result


def transpose(image: Array, *, device: str | None = None, out: Array = None) -> Array:
    """Makes the rows the columns."""
    with Call(image, device) as call:
        src = call.image("the image", image)
        height, width, *channels = call.first.shape
        _native.transpose(call.ctx, src, call.write((width, height, *channels), call.first.dtype, out))
    return call.result


def _as_image(shape: Shape) -> Shape:
    is_image = len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)
    return tuple(shape) if is_image else (prod(shape[:-1]), prod(shape[-1:]))


def _number_dtype(dtype: DType) -> str:
    if dtype_name(dtype) == "bool":
        raise TypeError("the result's dtype is bool, but must be a number's")
    return dtype_name(dtype)


def convert(
    array: Array, dtype: DType, scale: float = 1, offset: float = 0, *, device: str | None = None, out: Array = None
) -> Array:
    """array * scale + offset, of any shape. Integers are rounded half to even and saturated, with NaN as 0."""
    with Call(array, device) as call:
        values = call.array("the array", array)
        shape = _as_image(values.shape)
        src = call.read(values.reshape(shape))
        _native.convert(call.ctx, src, scale, offset, call.write(values.shape, _number_dtype(dtype), out, shape))
    return call.result


def multiply(
    a: Array, b: Array, scale: float = 1, dtype: DType = None, *, device: str | None = None, out: Array = None
) -> Array:
    """a * b * scale, rounded like `convert`, in the dtype of `a` by default. `b` is a number, or shaped like `a`."""
    with Call(a, device) as call:
        first = call.array("a", a)
        dtype = _number_dtype(first.dtype if dtype is None else dtype)
        if isinstance(b, int | float | np.number):
            return convert(a, dtype, float(b) * scale, device=device, out=out)
        second, shape = call.array("b", b), _as_image(first.shape)
        if tuple(second.shape) != tuple(first.shape):
            raise ValueError(f"b has the shape {tuple(second.shape)}, but must have {tuple(first.shape)}")
        views = call.read(first.reshape(shape)), call.read(second.reshape(shape))
        _native.multiply(call.ctx, *views, scale, call.write(first.shape, dtype, out, shape))
    return call.result


def fill(image: Array, value: float | Sequence[float], *, device: str | None = None) -> Array:
    """Sets every pixel in place, to one value or to one for each channel, rounded like `convert`."""
    with Call(image, device) as call:
        shape, values = call.picture("the image", image).shape, np.ravel(value).tolist()
        channels = prod(shape[2:])
        if len(values) not in (1, channels):
            raise ValueError(f"there are {len(values)} values for {channels} channels")
        _native.fill(call.ctx, call.write(shape, _number_dtype(call.first.dtype), image), *(values * 4)[:4])
    return call.result
