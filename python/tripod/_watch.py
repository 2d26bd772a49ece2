"""The whole pipeline for one camera."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripod import _native
from tripod._arrays import Array, color_order, image_from
from tripod._call import Stateful
from tripod._flatfield import FlatField
from tripod._motion import blobs_from
from tripod._pixel import Order


class Event(NamedTuple):
    """A stretch of time in which something moved, and the box around all of it. Frames count from 1."""

    number: int
    start_s: float
    end_s: float
    first_frame: int
    last_frame: int
    left: int
    top: int
    width: int
    height: int
    most_objects: int


class WatchResult(NamedTuple):
    frame: int
    objects: NDArray[np.int32]
    """Rows of left, top, width, height and area."""
    ended: Event | None
    """The event that is now over."""


def _result_from(frame: int, objects: bytearray, ended: tuple[Any, ...] | None) -> WatchResult:
    return WatchResult(frame, blobs_from(objects), Event(*ended) if ended else None)


def _packed_corners(polygon: ArrayLike) -> bytes:
    corners = np.asarray(polygon, np.float64)
    if corners.size % 2 or corners.shape[1:] not in ((), (2,)):
        raise ValueError(f"a polygon has the shape {corners.shape}, but must be pairs of x and y")
    return corners.tobytes()


class Watcher(Stateful):
    """Finds moving objects and events, with the settings of `tripod watch`. Times are in seconds."""

    def __init__(
        self,
        *,
        sensitivity: float = 50,
        min_size: float = 3,
        min_event_length: float = 0.1,
        time_post_event: float = 2,
        ignore: Iterable[ArrayLike] = (),
        flatfield: FlatField | None = None,
        seed: int = 0,
        device: str | None = None,
    ) -> None:
        self._params = (
            seed,
            sensitivity,
            min_size,
            min_event_length,
            time_post_event,
            tuple(map(_packed_corners, ignore)),
        )
        self._calibration = flatfield.to_bytes() if flatfield else None
        super().__init__(device)

    def _create(self, ctx: _native.Context) -> _native.Handle:
        watcher = _native.watcher_create(ctx, *self._params)
        self._install_calibration(ctx, watcher)
        return watcher

    def _install_calibration(self, ctx: _native.Context, watcher: _native.Handle) -> None:
        fields = [_native.flatfield_load(ctx, self._calibration)] if self._calibration else []
        _native.watcher_set_flatfield(watcher, *fields)
        self._fields = fields

    def set_flatfield(self, flatfield: FlatField | None) -> None:
        """Corrects the following frames with the calibration as it is now, or with none."""
        with self._lock:
            self._calibration = flatfield.to_bytes() if flatfield else None
            self._install_calibration(self._session.ctx, self._handle)

    def push(self, frame: Array, time_s: float, order: Order = "bgr") -> WatchResult:
        """Analyses the next frame: uint8, uint16, or float32 from 0 to 1."""
        with self._call(frame) as call:
            view = call.read(call.picture("the frame", frame), stages=False)
            result = _native.watcher_push(self._handle, view, color_order(order), time_s)
        return _result_from(*result)

    def flush(self) -> WatchResult:
        """Ends the event in progress. Call it after the last frame."""
        with self._lock:
            return _result_from(*_native.watcher_flush(self._handle))

    def heat(self) -> NDArray[np.uint32]:
        """For each pixel at the analysed size, the frames in which it moved."""
        with self._lock:
            return image_from(_native.watcher_heat(self._handle), "uint32")
