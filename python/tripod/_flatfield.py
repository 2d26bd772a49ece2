"""Flat-field correction."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tripod import _native
from tripod._arrays import Array, image_from
from tripod._call import Stateful

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(frozen=True)
class Calibration:
    flats: int
    darks: int
    scenes: int
    """From which the flat was estimated, or 0."""
    levels: tuple[float, ...]
    """mean(flat - dark) of each channel."""
    saturated: float
    """The share of the flat that is at the top of the sensor's range."""
    flat: NDArray[np.float32]
    dark: NDArray[np.float32]
    gain: NDArray[np.float32]
    """Negative at defects."""
    defects: NDArray[np.int32]
    """Rows of x, y, channel, and 1 for hot or 0 for dead."""


class FlatField(Stateful):
    """(frame - dark) * mean(flat - dark) / (flat - dark), with defects filled from their neighbours.

    Adding and applying may alternate. A value is defective if flat - dark is `defect_ratio` times above or below its
    neighbours', or is nearly 0, or if its dark stands out.
    """

    def __init__(self, defect_ratio: float = 3, *, device: str | None = None) -> None:
        self._defect_ratio = defect_ratio
        self._stored: bytes | None = None
        super().__init__(device)

    def _create(self, ctx: _native.Context) -> _native.Handle:
        if self._stored is None:
            return _native.flatfield_create(ctx, self._defect_ratio)
        return _native.flatfield_load(ctx, self._stored)

    def add_flat(self, frame: Array) -> None:
        """Adds a frame of an evenly lit surface."""
        with self._call(frame) as call:
            _native.flatfield_add_flat(self._handle, call.image("the frame", frame))

    def add_dark(self, frame: Array) -> None:
        """Adds a frame taken with no light."""
        with self._call(frame) as call:
            _native.flatfield_add_dark(self._handle, call.image("the frame", frame))

    def estimate(self, frames: Iterable[Array]) -> None:
        """Without flats: finds the smooth shading that frames of varied scenes have in common. Add darks first."""
        with self._lock:
            for frame in frames:
                with self._call(frame) as call:
                    _native.flatfield_add_scene(self._handle, call.image("the frame", frame))
            _native.flatfield_estimate(self._handle)

    def apply(self, frame: Array, *, out: Array = None) -> Array:
        """The corrected frame, in its own dtype."""
        with self._call(frame) as call:
            src = call.image("the frame", frame)
            _native.flatfield_apply(self._handle, src, call.write(call.first.shape, call.first.dtype, out))
        return call.result

    def describe(self) -> Calibration:
        with self._lock:
            flats, darks, scenes, levels, saturated, images, defects = _native.flatfield_describe(self._handle)
        flat, dark, gain = (image_from(image, "float32") for image in images)
        listed = np.frombuffer(defects, np.int32).reshape(-1, 4)
        return Calibration(flats, darks, scenes, levels[: images[0][3]], saturated, flat, dark, gain, listed)

    def to_bytes(self) -> bytes:
        with self._lock:
            return _native.flatfield_save(self._handle)

    @classmethod
    def from_bytes(cls, stored: bytes, device: str | None = None) -> Self:
        field = cls.__new__(cls)
        field._stored = bytes(stored)
        Stateful.__init__(field, device)
        return field

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the file that `tripod flatfield apply` and `tripod watch --flatfield` read."""
        Path(path).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: str | PathLike[str], *, device: str | None = None) -> Self:
        try:
            return cls.from_bytes(Path(path).read_bytes(), device)
        except ValueError as error:
            raise ValueError(f"cannot load {path}: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(), self._device)
