"""Lines and zones, for the watcher's tracks or for those of another tracker."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tripod import _native
from tripod._arrays import choice
from tripod._call import Stateful
from tripod._finder import Classes


class _Crossing(NamedTuple):
    frame: int
    track: int
    time_s: float
    line: str
    direction: Literal["left", "right"]
    """As seen from the line's first point, facing its second."""


class _Visit(NamedTuple):
    track: int
    enter_s: float
    leave_s: float
    zone: str


class Classified:
    class_name: str | None = None
    """The track's class, where it is known. It is not one of the tuple's items."""


class Crossing(_Crossing, Classified):
    """A track passed between a line's ends."""


class Visit(_Visit, Classified):
    """A track was in a zone."""


class LineCount(NamedTuple):
    left: int
    right: int


class ZoneCount(NamedTuple):
    visits: int
    """Those that have ended, as for `seconds`."""
    seconds: float
    inside: int
    most_inside: int


def unpack(layout: str, copied: bytearray) -> Iterable[tuple[Any, ...]]:
    """C structs, all of which are padded to eight bytes."""
    return struct.iter_unpack(layout + "0q", copied)


class CountResult(NamedTuple):
    """The crossings and the visits that are new, and the totals so far."""

    crossings: list[Crossing]
    visits: list[Visit]
    lines: dict[str, LineCount]
    zones: dict[str, ZoneCount]


_Record = TypeVar("_Record", bound=Classified)


def classify(classes: Classes, records: list[_Record], numbers: bytearray) -> list[_Record]:
    for record, (number,) in zip(records, struct.iter_unpack("i", numbers), strict=True):
        record.class_name = classes.name(number)
    return records


def anchor_number(anchor: str) -> int:
    return choice("anchor", "centre" if anchor == "center" else anchor, ("feet", "centre"))


def packed_corners(shape: ArrayLike, is_line: bool = False) -> bytes:
    """A polygon of two corners is a rectangle."""
    corners = np.asarray(shape, np.float64)
    if corners.size % 2 or corners.shape[1:] not in ((), (2,)) or (is_line and corners.size != 4):
        kind, wanted = ("line", "two ") if is_line else ("polygon", "")
        raise ValueError(f"a {kind} has the shape {corners.shape}, but must be {wanted}pairs of x and y")
    return (corners if is_line or corners.size != 4 else corners.ravel()[[0, 1, 2, 1, 2, 3, 0, 3]]).tobytes()


class Shapes:
    """Named lines and zones, as the library takes them."""

    def __init__(self, lines: Mapping[str, ArrayLike], zones: Mapping[str, ArrayLike]) -> None:
        self._line_names, self._zone_names = list(lines), list(zones)
        self.lines = b"".join(packed_corners(line, is_line=True) for line in lines.values())
        self.zones = tuple(map(packed_corners, zones.values()))

    def counts_from(self, classes: Classes, native: tuple[bytearray, ...]) -> CountResult:
        crossings, visits, lines, zones, crossing_classes, visit_classes = native
        crossed = [
            Crossing(at, track, time_s, self._line_names[line], "right" if direction else "left")
            for at, track, time_s, line, direction in unpack("qqdii", crossings)
        ]
        visited = [
            Visit(track, enter, leave, self._zone_names[zone]) for track, enter, leave, zone in unpack("qddi", visits)
        ]
        return CountResult(
            classify(classes, crossed, crossing_classes),
            classify(classes, visited, visit_classes),
            dict(zip(self._line_names, map(LineCount._make, unpack("qq", lines)), strict=True)),
            dict(zip(self._zone_names, map(ZoneCount._make, unpack("qdii", zones)), strict=True)),
        )


class Counter(Stateful):
    """Counts any tracker's boxes across lines and in zones, as `Watcher` counts its own.

    With the picture's `size`, as a width and a height, a track that comes or goes at its edge also crosses a line that
    is close to that edge. A track has ended once it has had no box for `lost_time` seconds.
    """

    def __init__(
        self,
        *,
        lines: Mapping[str, ArrayLike] | None = None,
        zones: Mapping[str, ArrayLike] | None = None,
        anchor: Literal["feet", "centre", "center"] = "feet",
        size: tuple[int, int] = (0, 0),
        lost_time: float = 3,
    ) -> None:
        self._shapes, self._classes = Shapes(lines or {}, zones or {}), Classes((), None, None)
        self._params = size, anchor_number(anchor), lost_time, self._shapes.lines, self._shapes.zones
        self._frame = 0
        super().__init__("cpu")

    def _create(self, ctx: _native.Context) -> _native.Handle:
        self._frame = 0
        return _native.counter_create(ctx, *self._params)

    def push(
        self, tracks: Iterable[int], boxes: ArrayLike, time_s: float, classes: Iterable[str] | None = None
    ) -> CountResult:
        """Takes the next frame: its tracks' ids, a row of left, top, width and height for each, and their classes."""
        ids, places = [int(track) for track in tracks], np.asarray(boxes, np.float32)
        if (ids or places.size) and (places.shape != (len(ids), 4) or len(set(ids)) < len(ids)):
            raise ValueError(
                f"boxes has the shape {places.shape}, but must have a row of left, top, width and height for each of "
                f"{len(ids)} different tracks"
            )
        with self._lock:
            scored, frame = np.c_[places.reshape(-1, 4), np.ones(len(ids))], self._frame + 1
            seen = (
                struct.pack("qqd5fi", frame, track, time_s, *box, 1) for track, box in zip(ids, scored, strict=True)
            )
            numbers = self._classes.pack(scored, classes)[1]
            counted = _native.counter_push(self._handle, frame, time_s, b"".join(seen), numbers)
            self._frame = frame
            return self._shapes.counts_from(self._classes, counted)

    def flush(self) -> CountResult:
        """Ends all tracks, and gives all that was held back. Call it after the last frame."""
        with self._lock:
            return self._shapes.counts_from(self._classes, _native.counter_flush(self._handle))
