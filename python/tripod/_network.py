"""Neural detectors, in ONNX Runtime."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripod._engine_calls import Name, as_config, check, load_engine
from tripod._finder import OTHER


class Found(NamedTuple):
    boxes: NDArray[np.float32]
    """Rows of left, top, width, height and score, best first."""
    classes: list[str]


class Network:
    """Finds `objects`, or all the classes that `model` has. It is what `tripod watch --objects` uses.

    `model` is an ONNX file, or by default the one that `tripod fetch` downloads. `size` is the width and the height of
    its input. A `Watcher` takes a network as its `finder`.
    """

    def __init__(
        self,
        model: Name | None = None,
        objects: str | Iterable[str] | None = None,
        *,
        labels: Name | None = None,
        device: str | None = None,
        threads: int | None = None,
    ) -> None:
        load_engine()
        from tripod import _engine

        settings = {"model": model, "objects": objects, "labels": labels, "device": device, "threads": threads}
        self._handle, code, text = _engine.network_create(as_config(settings))
        check(code, text)
        self.size, self.classes = _engine.network_describe(self._handle)
        self._lock = threading.Lock()

    def __call__(self, image: ArrayLike) -> Found:
        """`image` is uint8 BGR or gray of any size, on the host. Scores are from 0.1 to 1."""
        boxes, names = self._find(image)
        return Found(boxes[[name != OTHER for name in names]], [name for name in names if name != OTHER])

    def _find(self, image: ArrayLike) -> Found:
        """With the other things that move, which a watcher needs to tell them from its own."""
        from tripod import _engine

        picture = np.asarray(image)
        if picture.dtype != np.uint8 or picture.ndim < 2 or picture.shape[2:] not in ((), (3,)) or not picture.size:
            raise ValueError(
                f"the image is {picture.dtype} of the shape {picture.shape}, but must be uint8 BGR or gray"
            )
        picture = picture if picture.ndim == 3 else np.dstack([picture] * 3)
        with self._lock:
            boxes, classes = _engine.network_find(self._handle, picture.tobytes(), picture.shape[1], picture.shape[0])
        names = [OTHER if index < 0 else self.classes[index] for index in np.frombuffer(classes, np.int32)]
        return Found(np.frombuffer(boxes, np.float32).reshape(-1, 5), names)
