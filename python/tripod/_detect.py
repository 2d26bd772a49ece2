"""The people detector, and its channels."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tripod import _native
from tripod._arrays import Array, choice, color_order
from tripod._call import Call, Stateful
from tripod._pixel import Order, resize

Kind = Literal["tripod", "opencv"]
_KINDS: tuple[Kind, ...] = "tripod", "opencv"
_CHANNELS = 10
_LONGEST_SIDE = 32768


def channels(
    image: Array, kind: Kind = "tripod", order: Order = "bgr", *, device: str | None = None, out: Array = None
) -> Array:
    """The integrals of six gradient orientations, the magnitude and Luv, as uint32 (10, rows + 1, columns + 1).

    A cell is 2x2 pixels, or 4x4 for OpenCV's models.
    """
    number = choice("kind", kind, _KINDS)
    with Call(image, device) as call:
        src = call.image("the image", image)
        rows, columns = (side // _native.channel_cell(number) + 1 for side in call.first.shape[:2])
        sums = call.write((_CHANNELS, rows, columns), "uint32", out, (_CHANNELS * rows, columns))
        _native.channels(call.ctx, src, color_order(order), number, sums)
    return call.result


class Model(NamedTuple):
    channels: Kind
    window: tuple[int, int]
    """The smallest, as width and height. A smaller picture has no detections."""
    smallest_object: tuple[int, int]
    trees: int


def model_bytes(model: str | os.PathLike[str] | bytes | None) -> bytes | None:
    return model if model is None or isinstance(model, bytes) else Path(model).read_bytes()


def _boxes_from(copied: bytearray) -> NDArray[np.float32]:
    return np.frombuffer(copied, np.float32).reshape(-1, 5)


class Detector(Stateful):
    """Finds upright people, or the objects of `model`: a file from `tripod train`, or OpenCV's soft-cascade XML.

    The terms of the built-in model's training data are unclear: see models/README.md.
    """

    def __init__(self, model: str | os.PathLike[str] | bytes | None = None, *, device: str | None = None) -> None:
        self._model = model_bytes(model)
        super().__init__(device)

    def _create(self, ctx: _native.Context) -> _native.Handle:
        return _native.detector_create(ctx, self._model)

    @property
    def model(self) -> Model:
        kind, window, smallest, trees = _native.detector_model(self._handle)
        return Model(_KINDS[kind], window, smallest, trees)

    def detect(
        self,
        image: Array,
        min_height: int = 0,
        max_height: int = _LONGEST_SIDE,
        *,
        min_score: float = 0,
        overlap: float = 0.65,
        mask: Array = None,
        order: Order = "bgr",
    ) -> NDArray[np.float32]:
        """Rows of left, top, width, height and score, best first, always on the host.

        `mask`, of any size, is stretched over the image, and only objects whose centre is not on 0 are looked for.
        A box is dropped if it shares more than `overlap` of the smaller one's area with a better box.
        """
        with self._call(image) as call:
            src = call.image("the image", image)
            search = min_height, max_height, min_score, overlap, None if mask is None else call.image("the mask", mask)
            return _boxes_from(_native.detect(self._handle, src, color_order(order), search))

    def channels(self, image: Array, order: Order = "bgr") -> list[Array]:
        """Those of the image and of each halving of it, for `detect_in_channels` with any model of this kind."""
        kind = self.model.channels
        octaves = [channels(image, kind, order, device=self._device)]
        while min(image.shape[:2]) >= 2 * _native.channel_cell(_KINDS.index(kind)):
            height, width = (side // 2 for side in image.shape[:2])
            image = resize(image[: 2 * height, : 2 * width], (width, height), "area", device=self._device)
            octaves.append(channels(image, kind, order, device=self._device))
        return octaves

    def detect_in_channels(
        self,
        octaves: Sequence[Array],
        size: tuple[int, int],
        min_height: int = 0,
        max_height: int = _LONGEST_SIDE,
        *,
        min_score: float = 0,
        overlap: float = 0.65,
        mask: Array = None,
    ) -> NDArray[np.float32]:
        """Like `detect`, on the channels of an image of `size`, which is its width and height."""
        if not len(octaves):
            raise ValueError("there are no octaves")
        with self._call(octaves[0]) as call:
            views = tuple(call.image("an octave", sums.reshape(-1, sums.shape[-1])) for sums in octaves)
            search = min_height, max_height, min_score, overlap, None if mask is None else call.image("the mask", mask)
            return _boxes_from(_native.detect_in_channels(self._handle, views, *size, search))
