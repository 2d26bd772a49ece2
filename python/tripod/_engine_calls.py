"""What `watch` and `Video` share: loading the engine, its settings as JSON, and its exit codes as exceptions."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from importlib import import_module

Name = str | bytes | os.PathLike[str]
Duration = float | str | timedelta

FAILED, WRONG_USAGE, UNREADABLE, PARTLY_READ, INTERRUPTED = 1, 2, 3, 4, 130
ERRORS = {FAILED: RuntimeError, WRONG_USAGE: ValueError, UNREADABLE: OSError}
# Python sees Ctrl-C only between calls, so no call waits for longer than this.
WAIT_S = 0.05


def load_engine() -> None:
    """Call this before you import tripod._engine, which is left until it is needed because it brings in FFmpeg."""
    try:
        import_module("tripod._engine")
    except ImportError as error:
        advice = "install FFmpeg's libraries and headers and then tripod again, or install tripod's wheel"
        raise ImportError(f"reading video needs tripod's engine, which cannot be loaded ({error}); {advice}") from error


def _as_plain(value: object) -> object:
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, datetime):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise TypeError(f"a setting cannot be a {type(value).__name__}")


def as_config(settings: Mapping[str, object]) -> str:
    """None stands for the default."""
    given = {key: value for key, value in settings.items() if value is not None}
    return json.dumps(given, default=_as_plain, allow_nan=False)


def warn(text: str) -> None:
    warnings.warn(text, RuntimeWarning, stacklevel=2)


def check(code: int, text: str) -> None:
    if code in ERRORS:
        raise ERRORS[code](text)
