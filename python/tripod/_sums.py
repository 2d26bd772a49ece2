"""Reductions and integral images."""

import operator
from collections.abc import Sequence
from math import prod
from typing import Literal

import numpy as np

from tripod import _native
from tripod._arrays import HOST, Array, DType, choice, dtype_name
from tripod._call import Call

_REDUCTIONS = "sum", "mean", "min", "max", "prod", "sumsq"


def _axes(axis: int | Sequence[int] | None, rank: int) -> set[int]:
    if axis is None:
        return set(range(rank))
    given = [operator.index(each) for each in (axis if isinstance(axis, Sequence) else [axis])]
    for each in given:
        if not -rank <= each < rank:
            raise np.exceptions.AxisError(each, rank)
    axes = {each % rank for each in given}
    if len(axes) < len(given):
        raise ValueError(f"axis is {axis}, which names an axis twice")
    return axes


def _numpy_dtype(reduction: str, source: str) -> str:
    if reduction in ("min", "max") or source.startswith("float"):
        return source
    return "float64" if reduction == "mean" else "uint64" if source.startswith("uint") else "int64"


def reduce(
    array: Array,
    reduction: Literal["sum", "mean", "min", "max", "prod", "sumsq"],
    axis: int | Sequence[int] | None = None,
    dtype: DType = None,
    *,
    keepdims: bool = False,
    device: str | None = None,
    out: Array = None,
) -> Array:
    """Reduces over NumPy's axes, to NumPy's dtypes, with any strides.

    Unlike NumPy's, `dtype` applies only to the result: integers are exact where they fit and saturate where they do
    not, and floats are accumulated in double precision.
    """
    kind = choice("reduction", reduction, _REDUCTIONS)
    with Call(array, device) as call:
        values = call.array("the array", array)
        axes, source = _axes(axis, values.ndim), dtype_name(values.dtype)
        if dtype is None:
            dtype = getattr(out, "dtype", _numpy_dtype(reduction, source))
        if dtype_name(dtype) == "bool" and _numpy_dtype(reduction, source) != "bool":
            raise TypeError(f"the {reduction} of {source} cannot be bool")
        kept = tuple(1 if i in axes else size for i, size in enumerate(values.shape))
        shape = kept if keepdims else tuple(size for i, size in enumerate(kept) if i not in axes)
        src = call.read(values, as_image=False)
        _native.reduce(call.ctx, src, kind, call.write(shape, dtype, out, kept, as_image=False))
    return call.result[()] if out is None and call.place is HOST else call.result


def integral(gray: Array, dtype: DType = None, *, device: str | None = None, out: Array = None) -> Array:
    """The sums above and left of each corner of a uint8 (height, width), or of each of (planes, height, width).

    The default dtype, uint32, wraps, which keeps the sums of boxes exact; uint64 does not.
    """
    with Call(gray, device) as call:
        *stack, height, width = call.picture("the image", gray).shape
        if stack and width <= 4 < min(stack[0], height):
            raise ValueError(f"the image has the shape {tuple(call.first.shape)}, but must be gray, or planes of it")
        planes = prod(stack)
        src = call.read(call.first.reshape(planes * height, width))
        dtype = getattr(out, "dtype", "uint32") if dtype is None else dtype
        sums = call.write((*stack, height + 1, width + 1), dtype, out, (planes * (height + 1), width + 1))
        _native.integral(call.ctx, src, planes, sums)
    return call.result
