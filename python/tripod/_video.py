"""The frames of any input of the program."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from tripod._arrays import Array, image_from
from tripod._engine_calls import PARTLY_READ, WAIT_S, Duration, Name, as_config, check, load_engine, warn
from tripod._pixel import MATRICES, YuvFrame, from_yuv

if TYPE_CHECKING:
    from typing_extensions import Self

_Frame = tuple[Any, float]


def _as_decoded(planes: list[Array], color: int) -> Array | YuvFrame:
    if len(planes) == 1:
        return planes[0]
    y, u, v = (*planes, None)[:3]
    return YuvFrame(y, u, v, MATRICES[color % 2], full_range=color >= 4)


def _as_bgr(frame: Array | YuvFrame) -> Array:
    if isinstance(frame, YuvFrame):
        return from_yuv(frame.y, frame.u, frame.v, matrix=frame.matrix, full_range=frame.full_range)
    return frame if frame.ndim == 3 else np.dstack([frame] * 3)


def _read_frames(name: bytes, config: str, yuv: bool) -> Generator[tuple[Any, float, float], None, None]:
    from tripod import _engine

    video, code, text = _engine.video_create(name, config)
    check(code, text)
    try:
        while True:
            is_ready = _engine.wait(video, WAIT_S)
            while warning := _engine.video_warning(video):
                warn(warning)
            if not is_ready:
                continue
            if (frame := _engine.video_next(video)) is None:
                break
            planes, color, time_s, pixel_aspect = frame
            picture = _as_decoded([image_from(plane, "uint8") for plane in planes], color)
            yield picture if yuv else _as_bgr(picture), time_s, pixel_aspect
    finally:
        code, text = _engine.destroy(video)
    check(code, text)
    if code == PARTLY_READ:
        warn(text)


class Video:
    """A video, an image, a TIFF, a folder of images, a URL or a camera. A loop over it gives `frame, time_s`.

    A frame is an upright uint8 BGR array that is yours to keep. With `yuv` it stays as it was decoded, which is a
    `YuvFrame` for most video, and `Watcher.push` then finds exactly what the program does. The other keywords are the
    program's options. Each loop reads the input from its start.

    Opening waits for the first frame, and raises OSError if there is none. Damage that was skipped, and a camera that
    is away, give a RuntimeWarning.
    """

    width: int
    height: int
    """Of the first frame."""
    pixel_aspect: float
    """A pixel's width divided by its height. Give it to a `Watcher` that looks for people."""

    def __init__(
        self,
        source: Name,
        *,
        yuv: bool = False,
        fps: float | None = None,
        start: Duration | None = None,
        end: Duration | None = None,
        frames: int | None = None,
        live: bool = False,
        once: bool = False,
        timeout: Duration | None = None,
        tls_verify: bool = False,
        tls_ca: Name | None = None,
        threads: int | None = None,
    ) -> None:
        load_engine()
        part = {"fps": fps, "start": start, "end": end, "frames": frames}
        network = {"live": live, "once": once, "timeout": timeout, "tls_verify": tls_verify, "tls_ca": tls_ca}
        self._settings = os.fsencode(source), as_config({**part, **network, "threads": threads}), yuv
        # A pipe can be read only once, so the first loop goes on from here.
        self._frames = _read_frames(*self._settings)
        self._first = [next(self._frames)]
        first, _, self.pixel_aspect = self._first[0]
        self.height, self.width = (first.y if isinstance(first, YuvFrame) else first).shape[:2]

    def __iter__(self) -> Iterator[_Frame]:
        frames = self._frames = self._frames if self._first else _read_frames(*self._settings)
        try:
            if self._first:
                yield self._first.pop()[:2]
            for frame in frames:
                yield frame[:2]
        finally:
            frames.close()

    def close(self) -> None:
        """Lets go of the input. Leaving a loop does that too."""
        self._first.clear()
        self._frames.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()
