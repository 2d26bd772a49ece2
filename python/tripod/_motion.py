"""From frames to masks, and from masks to objects."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tripod import _native
from tripod._arrays import HOST, Array, Shape, choice
from tripod._call import Call, Stateful


class Background(Stateful):
    """Separates what moves from a still scene.

    In "vibe", a pixel keeps `samples` values, and is background when `matches` of them are closer than `radius`.
    "adaptive" fits its thresholds to each pixel's noise, sees objects from a contrast of about `radius`, and cleans
    the mask. It copes with shake, shadows, changes of light and ghosts, and takes what has stood for `hold_frames`
    into the background. Both learn more slowly with a larger `update_interval`.
    """

    def __init__(
        self,
        model: Literal["adaptive", "vibe"] = "adaptive",
        *,
        samples: int = 20,
        matches: int = 2,
        radius: int = 20,
        update_interval: int = 16,
        hold_frames: int = 3000,
        seed: int = 0,
        device: str | None = None,
    ) -> None:
        kind = choice("model", model, ("adaptive", "vibe"))
        self._params = kind, seed, samples, matches, radius, update_interval, hold_frames
        self._shape: Shape = (1, 1)
        self._place = HOST
        super().__init__(device)

    def _create(self, ctx: _native.Context) -> _native.Handle:
        return _native.background_create(ctx, *self._params)

    def apply(self, frame: Array, *, out: Array = None) -> Array:
        """Learns from a uint8 frame of 1, 3 or 4 channels, and gives its mask: 255 foreground, 0 background."""
        with self._call(frame) as call:
            src = call.image("the frame", frame)
            _native.background_apply(self._handle, src, call.write(call.first.shape[:2], "uint8", out))
            self._shape, self._place = call.first.shape, call.place
        return call.result

    def picture(self, *, out: Array = None) -> Array:
        """The scene as the model knows it."""
        with self._lock:
            out = self._place.empty(self._shape, "uint8") if out is None else out
            with self._call(out) as call:
                _native.background_picture(self._handle, call.write(call.first.shape, "uint8", out))
        return out

    def reset(self) -> None:
        """Forgets the scene, and its size."""
        with self._lock:
            self._handle = self._create(self._session.ctx)


def clean_mask(
    mask: Array, close_radius: int = 2, keep: Array = None, *, device: str | None = None, out: Array = None
) -> Array:
    """A 3x3 majority vote, then a closing that reaches `close_radius` each way. Where `keep` is 0 is background."""
    with Call(mask, device) as call:
        views = call.image("the mask", mask), None if keep is None else call.image("keep", keep)
        _native.clean_mask(call.ctx, *views, close_radius, call.write(call.first.shape, "uint8", out))
    return call.result


def blobs_from(copied: bytearray) -> NDArray[np.int32]:
    return np.frombuffer(copied, np.int32).reshape(-1, 5)


def find_blobs(mask: Array, min_area: int = 1, *, device: str | None = None) -> NDArray[np.int32]:
    """Rows of left, top, width, height and area, for pixels that touch by sides or corners. Always on the host."""
    with Call(mask, device) as call:
        return blobs_from(_native.find_blobs(call.ctx, call.image("the mask", mask), min_area))
