"""Corners and optical flow. Pictures are uint8, uint16 or float32, with one, three or four channels."""

from __future__ import annotations

from typing import Literal

import numpy as np

from tripod import _native
from tripod._arrays import Array, choice, color_order, dtype_name, locate
from tripod._call import Call, Stateful
from tripod._pixel import Order, convert, gray
from tripod._sums import reduce

Range = tuple[float, float]
Measure = Literal["difference", "eigenvalue"]


def _range_of(value_range: Range | None, *pictures: Array) -> Range:
    """Deep pictures often use little of their dtype's range, so theirs is measured."""
    if value_range is not None:
        return value_range
    if dtype_name(pictures[0].dtype) == "uint8":
        return 0, 0
    ends = [float(reduce(picture, end, dtype="float64")) for picture in pictures for end in ("min", "max")]
    if not np.isfinite(ends).all():
        raise ValueError("a picture has values that are not finite, so it needs a value_range")
    return min(ends), max(ends) if max(ends) > min(ends) else min(ends) + max(abs(min(ends)), 1)


def corners(
    image: Array,
    count: int = 1000,
    quality: float = 0.01,
    min_distance: float = 7,
    mask: Array = None,
    *,
    order: Order = "bgr",
    device: str | None = None,
) -> Array:
    """Shi-Tomasi corners as (n, 2) float32 rows of x and y, strongest first. A `count` of 0 gives all."""
    with Call(image, device) as call:
        picture = call.picture("the image", image)
        if dtype_name(picture.dtype) != "uint8":
            black, white = _range_of(None, picture)
            picture = convert(picture, "uint8", 255 / (white - black), -255 * black / (white - black))
        if picture.ndim == 3 and picture.shape[2] > 1:
            picture = gray(picture, order)
        views = call.read(picture), None if mask is None else call.image("the mask", mask)
        found = _native.find_corners(call.ctx, *views, count, quality, min_distance)
    return call.place.floats(np.frombuffer(found, np.float32).reshape(-1, 2))


def _settings(
    window: int | tuple[int, int],
    iterations: int,
    stop_distance: float,
    min_eigenvalue: float,
    check: bool | float,
    error: Measure,
) -> tuple[float, ...]:
    sides = window if isinstance(window, tuple | list) else (window, window)
    measure = choice("error", error, ("difference", "eigenvalue"))
    return (
        *sides,
        iterations,
        stop_distance,
        min_eigenvalue,
        bool(check),
        0.5 if check is True else float(check),
        measure,
    )


def _points(call: Call, name: str, given: Array) -> Array:
    points = call.place.floats(locate(given)[0])
    if 0 not in points.shape and (points.ndim < 1 or points.shape[-1] != 2):
        raise ValueError(f"{name} has the shape {tuple(points.shape)}, but must be rows of x and y")
    return points.reshape(0 if 0 in points.shape else 1, -1 if 0 not in points.shape else 0, 2)


def _follow(
    call: Call, pyramids: list[_native.Handle], settings: tuple[float, ...], given: Array, guesses: Array, out: Array
) -> tuple[Array, Array, Array]:
    points = _points(call, "points", given)
    count = points.shape[1]
    if not count:
        _native.track_points(pyramids[0], pyramids[1], settings)
        return call.place.empty((0, 2), "float32"), call.place.empty((0,), "bool"), call.place.empty((0,), "float32")
    starts = None if guesses is None else _points(call, "guesses", guesses)
    if starts is not None and starts.shape[1] != count:
        raise ValueError(f"there are {starts.shape[1]} guesses for {count} points")
    inputs = call.read(points), None if starts is None else call.read(starts)
    found = call.write((count, 2), "float32", out, (1, count, 2)), call.result
    status = call.write((count,), "bool", None, (1, count)), call.result
    errors = call.write((count,), "float32", None, (1, count)), call.result
    _native.track_points(pyramids[0], pyramids[1], settings, *inputs, found[0], status[0], errors[0])
    return found[1], status[1], errors[1]


def track_points(
    a: Array,
    b: Array,
    points: Array,
    check: bool | float = True,
    *,
    guesses: Array = None,
    window: int | tuple[int, int] = 21,
    levels: int = 3,
    iterations: int = 30,
    stop_distance: float = 0.01,
    min_eigenvalue: float = 0.1,
    error: Measure = "difference",
    value_range: Range | None = None,
    device: str | None = None,
    out: Array = None,
) -> tuple[Array, Array, Array]:
    """Follows rows of x and y from `a` to `b`, and gives where they are, whether they were followed, and their errors.

    `check` follows each point back, and loses it if that ends over half a pixel, or that many, from its start.
    A lost point stays where it was. The error is the mean difference of the windows in levels of 255, or the least
    eigenvalue. `value_range` is black and white of deep pictures, by default their lowest and highest value.
    """
    settings = _settings(window, iterations, stop_distance, min_eigenvalue, check, error)
    with Call(a, device) as call:
        pictures = call.picture("a", a), call.picture("b", b)
        params = levels, *_range_of(value_range, *pictures)
        pyramids = [call.session.kept(name, _native.pyramid_create, params) for name in ("first", "second")]
        for pyramid, picture in zip(pyramids, pictures, strict=True):
            _native.pyramid_build(pyramid, call.read(picture))
        return _follow(call, pyramids, settings, points, guesses, out)


class PointTracker(Stateful):
    """`track_points` for a video: each frame's pyramid is built once. Deep frames span their dtype, or 0 to 1."""

    def __init__(
        self,
        check: bool | float = True,
        *,
        window: int | tuple[int, int] = 21,
        levels: int = 3,
        iterations: int = 30,
        stop_distance: float = 0.01,
        min_eigenvalue: float = 0.1,
        error: Measure = "difference",
        value_range: Range = (0, 0),
        device: str | None = None,
    ) -> None:
        self._settings = _settings(window, iterations, stop_distance, min_eigenvalue, check, error)
        self._params = levels, *value_range
        super().__init__(device)

    def _create(self, ctx: _native.Context) -> _native.Handle:
        self._spare = _native.pyramid_create(ctx, *self._params)
        return _native.pyramid_create(ctx, *self._params)

    def push(self, frame: Array, points: Array = (), guesses: Array = None) -> tuple[Array, Array, Array]:
        """Follows points from the last frame into this one. The first frame comes with none."""
        with self._call(frame) as call:
            _native.pyramid_build(self._spare, call.image("the frame", frame))
            last = self._handle if self._has_frames or len(points) else self._spare
            results = _follow(call, [last, self._spare], self._settings, points, guesses, None)
            self._handle, self._spare = self._spare, self._handle
        return results


def flow(
    a: Array,
    b: Array,
    method: Literal["dis", "dis-fast", "dis-accurate", "lk"] = "dis",
    *,
    initial: Array = None,
    errors: bool = False,
    window: int = 13,
    levels: int = 3,
    iterations: int = 6,
    value_range: Range | None = None,
    order: Order = "bgr",
    device: str | None = None,
    out: Array = None,
) -> Array:
    """The (height, width, 2) float32 field of u and v that takes each pixel of `a` to its place in `b`.

    With `errors`, it gives that and the mean absolute difference over each pixel's `window`, in levels of 255.
    `levels` and `iterations` are those of "lk".
    """
    kind = choice("method", method, ("dis", "dis-fast", "dis-accurate", "lk"))
    with Call(a, device) as call:
        pictures = call.picture("a", a), call.picture("b", b)
        params = kind, color_order(order), window, levels, iterations, *_range_of(value_range, *pictures)
        inputs = (
            call.read(pictures[0]),
            call.read(pictures[1]),
            None if initial is None else call.image("initial", initial),
        )
        size = pictures[0].shape[:2]
        field = call.write((*size, 2), "float32", out), call.result
        misses = call.write(size, "float32", None) if errors else None
        _native.flow_compute(call.session.kept("flow", _native.flow_create, params), *inputs, field[0], misses)
    return (field[1], call.result) if errors else field[1]
