"""Brings the arrays of one call to the library, with a copy only where there must be one."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tripod import _native
from tripod._arrays import HOST, Array, DType, Host, Shape, dtype_name, is_contiguous, is_plain, locate
from tripod._session import Session, device_for, thread_session

if TYPE_CHECKING:
    from typing_extensions import Self


class Call:
    """A context manager. `first` decides where the call's arrays live; `result` is complete after the block."""

    def __init__(self, first: Array, device: str | Session | None) -> None:
        self.first, self.place = locate(first)
        session = device if isinstance(device, Session) else thread_session(device_for(device, self.place))
        session.follow(self.place)
        self.session, self.ctx = session, session.ctx
        self.result: Array = None
        self._staged = self.place.device != session.device
        self._read: list[tuple[int, int]] = []
        self._finish: list[Callable[[], object]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        steps, self._finish = self._finish, []
        for step in () if failure else steps:
            step()

    def array(self, name: str, given: Array) -> Array:
        """Checks an argument."""
        array, place = (given, self.place) if given is self.first else locate(given)
        if place.device != self.place.device:
            raise ValueError(f"{name} is on {place.device}, but the first array is on {self.place.device}")
        if 0 in array.shape:
            raise ValueError(f"{name} is empty: its shape is {tuple(array.shape)}")
        return array

    def picture(self, name: str, given: Array) -> Array:
        array = self.array(name, given)
        if array.ndim not in (2, 3):
            raise ValueError(f"{name} has the shape {tuple(array.shape)}, but must be (height, width[, channels])")
        return array

    def read(self, array: Array, as_image: bool = True, stages: bool = True) -> _native.View:
        """A view of a checked array on the call's device."""
        if not is_plain(array):
            array = array.astype(dtype_name(array.dtype), order="C")
        view = self.place.view(array, False)
        is_image, first, end = _native.layout(view)
        if stages and self._staged:
            view = self.place.view(self.place.contiguous(array), False)
            on_device = _native.allocate_like(self.ctx, view)
            _native.transfer(self.ctx, view, on_device)
            return on_device
        if as_image and not is_image:
            return self.place.view(self.place.contiguous(array), False)
        self._read.append((first, end))
        return view

    def image(self, name: str, given: Array) -> _native.View:
        return self.read(self.picture(name, given))

    def write(
        self, shape: Shape, dtype: DType, out: Array, seen_as: Shape | None = None, as_image: bool = True
    ) -> _native.View:
        """A view for the result, which the library sees reshaped to `seen_as`. Read the inputs first."""
        shape, name = tuple(shape), dtype_name(dtype)
        seen_as = shape if seen_as is None else seen_as
        if out is None:
            target = self.result = self.place.empty(shape, name)
        else:
            self.result = out
            target = self._target_for(out, shape, name, seen_as, as_image)
        view = self.place.view(target if seen_as == shape else target.reshape(seen_as), True)
        if not self._staged:
            return view
        on_device = _native.allocate_like(self.ctx, view)
        self._finish.insert(0, lambda: _native.transfer(self.ctx, on_device, view))
        return on_device

    def _target_for(self, given: Array, shape: Shape, dtype: str, seen_as: Shape, as_image: bool) -> Array:
        """`out` itself, or a stand-in that is copied to it afterwards."""
        if not hasattr(given, "__dlpack__"):
            raise TypeError(f"out is a {type(given).__name__}, but must be an array")
        out = self.array("out", given)
        if (tuple(out.shape), dtype_name(out.dtype)) != (shape, dtype):
            raise ValueError(f"out is {dtype_name(out.dtype)} {tuple(out.shape)}, but must be {dtype} {shape}")
        if self.place is HOST and not out.flags.writeable:
            raise ValueError("out is read-only")
        is_image, first, end = _native.layout(self.place.view(out, True))
        overlaps = any(first < read_end and read_first < end for read_first, read_end in self._read)
        fits = is_contiguous(out) or (seen_as == shape and (is_image or not as_image) and not self._staged)
        if fits and is_plain(out) and not overlaps:
            return out
        stand_in = self.place.empty(shape, dtype)
        self._finish.append(lambda: out.__setitem__(..., stand_in))
        return stand_in


class Stateful:
    """Something with a context of its own, on `device`, or else where its first frame lives. Threads take turns."""

    def __init__(self, device: str | None) -> None:
        self._device = device
        self._lock = threading.RLock()
        self._has_frames = False
        self._open(device or "cpu")

    def _create(self, ctx: _native.Context) -> _native.Handle:
        raise NotImplementedError

    def _open(self, device: str) -> None:
        session = Session(device)
        self._handle, self._session = self._create(session.ctx), session

    def _settle(self, place: Host) -> None:
        device = device_for(self._device, place)
        if not self._has_frames and place is not HOST and device != self._session.device:
            self._open(device)

    @contextmanager
    def _call(self, frame: Array) -> Iterator[Call]:
        with self._lock:
            self._settle(locate(frame)[1])
            with Call(frame, self._session) as call:
                yield call
            self._has_frames = True
