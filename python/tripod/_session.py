"""Devices, and the contexts that run on them."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import NamedTuple

from tripod import _native
from tripod._arrays import HOST, Host

_LEGACY_STREAM = 1  # CUDA's name for the stream that PyTorch and CuPy call 0
_threads = 0


class Device(NamedTuple):
    name: str
    available: bool
    is_gpu: bool
    description: str
    """The hardware, or why it is not available."""


def devices() -> list[Device]:
    """Every device, and an entry for each kind that has none."""
    return [Device(*entry) for entry in _native.devices()]


def set_threads(count: int) -> None:
    """Sets the CPU threads of later calls and objects. 0 means TRIPOD_THREADS, or one for each core."""
    global _threads
    _native.open_context("cpu", count)
    _threads = count


class Session:
    """A context. One thread at a time may use it."""

    def __init__(self, device: str) -> None:
        self.ctx, self.device = _native.open_context(device, _threads)
        self._stream: tuple[object, int] = None, -1
        self._kept: dict[str, tuple[tuple[float, ...], _native.Handle]] = {}

    def kept(self, name: str, create: Callable[..., _native.Handle], params: tuple[float, ...]) -> _native.Handle:
        """A handle that is made anew only when its parameters change, so that calls reuse its memory."""
        if name not in self._kept or self._kept[name][0] != params:
            self._kept[name] = params, create(self.ctx, *params)
        return self._kept[name][1]

    def follow(self, place: Host) -> None:
        """Gets ready to work on arrays that live there."""
        if place is HOST:
            return
        if place.device != self.device:
            raise ValueError(f"the array is on {place.device}, but the work is to run on {self.device}")
        stream = place.stream()
        if stream[1] != self._stream[1]:
            _native.set_stream(self.ctx, stream[1] or _LEGACY_STREAM)
            self._stream = stream

    def __del__(
        self, set_stream: Callable[[_native.Context, int], None] = _native.set_stream, legacy: int = _LEGACY_STREAM
    ) -> None:
        # Freeing a context waits for its stream, which may be gone by the time that its handles let go of it.
        # The arguments outlive this module's globals at exit.
        if getattr(self, "_stream", (None,))[0] is not None:
            set_stream(self.ctx, legacy)


def device_for(device: str | None, place: Host) -> str:
    if device is None or (place is not HOST and device in ("auto", "cuda")):
        return place.device
    return str(device)


class _ThreadSessions(threading.local):
    def __init__(self) -> None:
        self.opened: dict[tuple[str, int], Session] = {}


_sessions = _ThreadSessions()


def thread_session(device: str) -> Session:
    """The calling thread's own, for calls that keep no state."""
    key = device, _threads
    if key not in _sessions.opened:
        _sessions.opened[key] = Session(device)
    return _sessions.opened[key]
