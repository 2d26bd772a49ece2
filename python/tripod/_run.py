"""All that `tripod watch` does, as a loop over its records."""

from __future__ import annotations

import json
import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from numpy.typing import ArrayLike

from tripod._engine_calls import (
    ERRORS,
    FAILED,
    INTERRUPTED,
    WAIT_S,
    Duration,
    Name,
    as_config,
    check,
    load_engine,
    warn,
)

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from tripod._engine import Handle

Record = dict[str, Any]


class WatchOptions(TypedDict, total=False):
    """The options of `tripod watch`, which are the keys of a config too. None stands for the default."""

    output: Name | None
    config: Name | None
    cameras: Mapping[str, Mapping[str, Any]] | None
    join: bool | None
    resume: bool | None
    jsonl: bool | None
    records: str | Iterable[str] | None
    metrics: Name | None
    jobs: int | None
    people: bool | None
    objects: str | Iterable[str] | None
    model: Name | None
    labels: Name | None
    min_height: int | None
    detections: Name | None
    line: Mapping[str, ArrayLike] | None
    lines: Mapping[str, ArrayLike] | None
    zone: Mapping[str, ArrayLike] | None
    zones: Mapping[str, ArrayLike] | None
    anchor: Literal["feet", "centre", "center"] | None
    directions: Mapping[str, Iterable[str]] | None
    ground: Iterable[ArrayLike] | None
    interval: Duration | None
    crossing_pictures: bool | None
    max_objects: int | None
    events: Literal["motion", "objects"] | None
    event_zone: str | Iterable[str] | None
    ignore: Iterable[ArrayLike] | None
    skim: bool | None
    annotate: bool | None
    clips: bool | None
    clip_audio: bool | None
    clips_from: Name | None
    clips_limit: float | str | None
    flatfield: Name | None
    sensitivity: float | None
    min_size: float | None
    analysis_size: int | None
    min_event_length: Duration | None
    time_before_event: Duration | None
    time_post_event: Duration | None
    hold_time: Duration | None
    look_ahead: Duration | None
    recorded_at: datetime | str | None
    decoder: Literal["auto", "cpu", "nvdec"] | None
    on_event: str | None
    on_event_timeout: Duration | None
    mqtt: str | None
    mqtt_ca: Name | None
    live: bool | None
    once: bool | None
    timeout: Duration | None
    tls_verify: bool | None
    tls_ca: Name | None
    fps: float | None
    start: Duration | None
    end: Duration | None
    frames: int | None
    device: str | None
    threads: int | None
    seed: int | None
    yes: bool | None
    quiet: bool | None


def _read_records(run: Handle, has_several: bool) -> Generator[Record, None, None]:
    from tripod import _engine

    try:
        while True:
            while not _engine.wait(run, WAIT_S):
                pass
            if (line := _engine.run_next(run)) is None:
                break
            record = json.loads(line)
            if record["type"] != "message":
                yield record
            # A failure is raised at the end, which other cameras may put off for ever.
            elif record["code"] != INTERRUPTED and (has_several or record["code"] not in ERRORS):
                warn(record["text"])
    finally:
        code, text = _engine.destroy(run)
        # Even if the loop was left, since the files may not be whole.
        if code == FAILED:
            raise RuntimeError(text)
    check(code, text)


class Run:
    """The records of `watch`. The work starts with the first that is asked for, and stops when a loop is left."""

    def __init__(self, handle: Handle, has_several: bool) -> None:
        self._handle = handle
        self._records = _read_records(handle, has_several)

    def __iter__(self) -> Iterator[Record]:
        # A generator of its own, which is closed when the loop lets go of it, even if a variable still holds the run.
        yield from self._records

    def __next__(self) -> Record:
        return next(self._records)

    def stop(self) -> None:
        """Ends the run as Ctrl-C ends the program: the last records still come. Any thread may call this."""
        from tripod import _engine

        _engine.run_stop(self._handle)

    def close(self) -> None:
        """Stops the run, and waits until its files are whole."""
        self._records.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def watch(*inputs: Name | Iterable[Name], **options: Unpack[WatchOptions]) -> Run:
    """Does what `tripod watch` does, and gives its events, crossings, visits and gaps as dicts, as `--jsonl` has them.

    Each option of the program is a keyword, with `_` for `-`: `output="results"`, `people=True`, `yes=True` to
    overwrite. `lines` and `zones` map names to points. `records` chooses other types, such as "event_start".
    Without `output`, no file is written.

    A bad setting raises ValueError, an input that cannot be read OSError, and a failure while running RuntimeError.
    Damage that was skipped, and a camera that is away, give a RuntimeWarning.
    """
    for key in options.keys() - WatchOptions.__annotations__.keys():
        raise TypeError(f"watch() got an unexpected keyword argument {key!r}")
    load_engine()
    from tripod import _engine

    names = [name for given in inputs for name in ([given] if isinstance(given, str | bytes | os.PathLike) else given)]
    handle, code, text = _engine.run_create(tuple(map(os.fsencode, names)), as_config(options))
    check(code, text)
    return Run(handle, len(names) != 1 or bool(options.get("config") or options.get("cameras")))
