"""The whole pipeline for one camera."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripod import _native
from tripod._arrays import Array, choice, color_order, image_from
from tripod._call import Stateful
from tripod._counter import (
    Classified,
    Crossing,
    LineCount,
    Shapes,
    Visit,
    ZoneCount,
    anchor_number,
    classify,
    packed_corners,
    unpack,
)
from tripod._detect import model_bytes
from tripod._engine_calls import Name
from tripod._finder import OTHER, Classes, Finder
from tripod._flatfield import FlatField
from tripod._motion import blobs_from
from tripod._network import Network
from tripod._pixel import Order, YuvFrame, yuv_color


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


class _Sighting(NamedTuple):
    frame: int
    track: int
    time_s: float
    left: float
    top: float
    width: float
    height: float
    score: float
    was_seen: bool
    """False where a gap was filled."""


class Sighting(_Sighting, Classified):
    """Where a track is in one frame."""


class WatchResult(NamedTuple):
    """What a frame brought. From `tracks` on, it is as of `settled_frame`, which lags by `look_ahead`."""

    frame: int
    objects: NDArray[np.int32]
    """Rows of left, top, width, height and area, of what moves."""
    ended: Event | None
    """The event that is now over."""
    ongoing: Event | None
    settled_frame: int
    tracks: list[Sighting]
    crossings: list[Crossing]
    visits: list[Visit]
    lines: dict[str, LineCount]
    zones: dict[str, ZoneCount]


def _event_from(copied: bytearray) -> Event | None:
    return next((Event(*fields) for fields in unpack("qddqq5i", copied)), None)


class Watcher(Stateful):
    """Finds events, tracks, crossings and visits, with the settings of `tripod watch`. Times are in seconds.

    It tracks whatever moves. With `people` it tracks what the built-in model finds, or the model in that file, and with
    `detections` the boxes that are given to `push`. With `objects` it tracks those classes of the neural detector
    `model`. `finder` stands in for that: it gets BGR pictures of `finder_size`, and returns rows of left, top, width,
    height and a score from 0.1 to 1, and a class for each. `lines` and `zones` map names to points. `pixel_aspect` is
    a pixel's width divided by its height, as `Video` gives it.
    """

    def __init__(
        self,
        *,
        people: bool | str | os.PathLike[str] | bytes = False,
        detections: bool = False,
        objects: str | Iterable[str] = (),
        model: Name | None = None,
        labels: Name | None = None,
        finder: Finder | None = None,
        finder_size: tuple[int, int] | None = None,
        lines: Mapping[str, ArrayLike] | None = None,
        zones: Mapping[str, ArrayLike] | None = None,
        anchor: Literal["feet", "centre", "center"] = "feet",
        max_objects: int | None = None,
        events: Literal["motion", "objects"] | None = None,
        event_zone: str | Iterable[str] = (),
        ignore: Iterable[ArrayLike] = (),
        sensitivity: float = 50,
        min_size: float = 3,
        analysis_size: int = 360,
        min_height: int = 0,
        pixel_aspect: float = 1,
        min_event_length: float = 0.1,
        time_post_event: float = 2,
        hold_time: float = 60,
        look_ahead: float = 0,
        flatfield: FlatField | None = None,
        seed: int = 0,
        device: str | None = None,
    ) -> None:
        wanted = [name.strip() for name in objects.split(",")] if isinstance(objects, str) else list(objects)
        is_neural = model is not None or labels is not None or bool(wanted and not detections and not finder)
        if bool(people) + detections + is_neural + bool(finder) > 1 or (people and wanted):
            raise ValueError(
                "a watcher tracks either people or given detections, or the objects of a model or a finder"
            )
        finder = Network(model, wanted or None, labels=labels, device=device) if is_neural else finder
        size = finder_size or (finder.size if isinstance(finder, Network) else (640, 640))
        unnamed = OTHER if finder else "person" if people is True else None
        self._classes = Classes(
            () if is_neural else wanted, unnamed, finder._find if isinstance(finder, Network) else finder
        )
        lines, zones, source = lines or {}, zones or {}, 1 if people else 2 if detections else 3 if finder else 0
        times = min_event_length, time_post_event, hold_time, look_ahead
        event_zones = [event_zone] if isinstance(event_zone, str) else list(event_zone)
        for name in event_zones:
            if name not in zones:
                raise ValueError(f"event_zone names {name!r}, but no zone has that name")
        choices = (
            anchor_number(anchor),
            choice("events", events or ("objects" if finder or wanted else "motion"), ("motion", "objects")),
        )
        self._shapes = Shapes(lines, zones)
        self._params = (
            (seed, sensitivity, min_size, *times, source, min_height, pixel_aspect),
            (*choices, max_objects or 0, analysis_size),
            (self._classes, *size, OTHER in wanted),
            tuple(packed_corners(zones[name]) for name in event_zones),
            tuple(map(packed_corners, ignore)),
            self._shapes.lines,
            self._shapes.zones,
        )
        self._model = None if isinstance(people, bool) else model_bytes(people)
        self._calibration, self._uses = flatfield.to_bytes() if flatfield else None, 1
        super().__init__(device)

    def _create(self, ctx: _native.Context) -> _native.Handle:
        detectors = [] if self._model is None else [_native.detector_create(ctx, self._model)]
        watcher = _native.watcher_create(ctx, *self._params, *detectors)
        self._install_calibration(ctx, watcher)
        self._detectors = detectors
        return watcher

    def _install_calibration(self, ctx: _native.Context, watcher: _native.Handle) -> None:
        stored = self._calibration
        field = _native.flatfield_load(ctx, stored) if stored else _native.flatfield_create(ctx)
        _native.watcher_set_flatfield(watcher, self._uses, field)
        self._field = field

    def set_flatfield(self, flatfield: FlatField | None) -> None:
        """Gives the watcher a copy of the calibration, or an empty one, and corrects the following frames with it."""
        with self._lock:
            self._calibration, self._uses = flatfield.to_bytes() if flatfield else None, 1
            self._install_calibration(self._session.ctx, self._handle)

    def use_flatfield(self, correct: bool = True, calibrate: Literal["flats", "darks"] | None = None) -> None:
        """Says whether the following frames are corrected, and whether they are first added to the calibration."""
        with self._lock:
            self._uses = bool(correct) + (2 << choice("calibrate", calibrate, ("flats", "darks")) if calibrate else 0)
            _native.watcher_set_flatfield(self._handle, self._uses, self._field)

    def flatfield(self) -> FlatField:
        """A copy of the calibration as it is now."""
        with self._lock:
            return FlatField.from_bytes(_native.flatfield_save(self._field))

    def _result_from(self, native: tuple[Any, ...]) -> WatchResult:
        frame, settled, objects, ended, ongoing, sightings, crossings, visits, lines, zones, classes = native
        return WatchResult(
            frame,
            blobs_from(objects),
            _event_from(ended),
            _event_from(ongoing),
            settled,
            classify(self._classes, [Sighting(*fields) for fields in unpack("qqd5f?", sightings)], classes[0]),
            *self._shapes.counts_from(self._classes, (crossings, visits, lines, zones, *classes[1:])),
        )

    def push(
        self,
        frame: Array | YuvFrame,
        time_s: float,
        order: Order = "bgr",
        *,
        detections: ArrayLike | None = None,
        classes: Iterable[str] | None = None,
    ) -> WatchResult:
        """Analyses the next frame: uint8, uint16, or float32 from 0 to 1, or a `YuvFrame` from `Video`.

        `detections` are rows of left, top, width, height and score, on the host. `classes` has a name for each.
        """
        if isinstance(frame, YuvFrame):
            color = yuv_color(frame.matrix, frame.full_range)
            planes = [plane for plane in (frame.y, frame.u, frame.v) if plane is not None]
        else:
            color, planes = color_order(order), [frame]
        with self._call(planes[0]) as call:
            views = [call.read(call.picture("the frame", plane), stages=False) for plane in planes]
            if detections is not None:
                _native.watcher_give(self._handle, self._classes.pack(detections, classes))
            return self._result_from(_native.watcher_push(self._handle, time_s, color, *views))

    def flush(self) -> WatchResult:
        """Ends what is in progress, and gives all that was held back. Call it after the last frame."""
        with self._lock:
            return self._result_from(_native.watcher_flush(self._handle))

    def heat(self) -> NDArray[np.uint32]:
        """For each pixel at the analysed size, the frames in which it moved."""
        with self._lock:
            return image_from(_native.watcher_heat(self._handle), "uint32")
