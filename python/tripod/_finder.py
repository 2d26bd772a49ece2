"""Classes by name, where the library numbers them."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripod._arrays import image_from

Finder = Callable[[NDArray[np.uint8]], tuple[ArrayLike, Iterable[str]]]
OTHER = "other"


class Classes:
    """Keeps the boxes of `wanted`, or all if that is empty. A finder's other boxes speak against a name."""

    def __init__(self, wanted: Iterable[str], unnamed: str | None, finder: Finder | None) -> None:
        self._wanted, self._unnamed, self._finder = set(wanted), unnamed, finder
        self._names: list[str] = []

    def name(self, number: int) -> str | None:
        return self._unnamed if number < 0 else self._names[number]

    def pack(self, detections: ArrayLike, classes: Iterable[str] | None) -> tuple[bytes, bytes]:
        boxes = np.asarray(detections, np.float32)
        if boxes.size and boxes.shape[1:] != (5,):
            raise ValueError(
                f"detections has the shape {boxes.shape}, but must be rows of left, top, width, height, score"
            )
        if classes is None:
            return boxes.tobytes(), np.full(boxes.size // 5, -1, np.int32).tobytes()
        names = list(map(str, classes))
        if len(names) != boxes.size // 5:
            raise ValueError(f"there are {boxes.size // 5} boxes, but {len(names)} classes")
        self._names += [name for name in dict.fromkeys(names) if name not in self._names and self._wants(name)]
        numbers = np.array([self._names.index(name) if self._wants(name) else -1 for name in names], np.int32)
        kept = (numbers >= 0) | bool(self._finder)
        return boxes.reshape(-1, 5)[kept].tobytes(), numbers[kept].tobytes()

    def _wants(self, name: str) -> bool:
        return name != self._unnamed and (not self._wanted or name in self._wanted)

    def __call__(self, picture: tuple[bytearray, int, int, int]) -> tuple[bytes, bytes]:
        """For the library, which reads the result after the call."""
        assert self._finder
        self._last = self.pack(*self._finder(image_from(picture, "uint8")))
        return self._last
