"""Measures `--objects` and `--people` beside a network on every frame. docs/accuracy.md says where the data lies."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from program import PROGRAM, ROOT, processor_cost

DATA = Path(os.environ.get("TRIPOD_DATA", ROOT.parent / "shared/data"))
MODEL = DATA / "models/yolox/yolox_nano.onnx"
PEOPLE = "--objects", "person", "--model", MODEL


def tool(name: str, *arguments: str | Path) -> bytes:
    return subprocess.check_output([sys.executable, DATA.parent / "tools" / name, *arguments])


def make_peer(scratch: Path) -> Path:
    """The scorer wants a program."""
    peer = scratch / "peer"
    peer.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, str(ROOT / "bench/every_frame.py")])} "$@"\n')
    peer.chmod(0o755)
    return peer


def watch(program: Path, video: Path, scratch: Path, *options: str | Path) -> float:
    results = scratch / program.name.upper()
    return processor_cost(program, "watch", video, "-o", results, "-y", "-q", "--device=cpu", "--threads=1", *options)[
        0
    ]


def on_footage(scratch: Path) -> Iterator[list[Any]]:
    for name, program in ("every frame", make_peer(scratch)), ("`--objects`", PROGRAM):
        options = "--json", "--from", DATA / "footage", "--", "--objects", "CLASSES", "--model", MODEL
        scores = json.loads(tool("footage.py", program, *options))
        means = (scores["mean"][kind] for kind in ("crossings", "zones", "events"))
        yield [name, *means, sum(clip["cpu_s"] for clip in scores["clips"].values())]


def on_pets(video: Path, scratch: Path) -> Iterator[list[Any]]:
    runs = (
        ("every frame", make_peer(scratch), PEOPLE),
        ("`--objects person`", PROGRAM, PEOPLE),
        ("`--people`", PROGRAM, ["--people"]),
    )
    for name, program, options in runs:
        seconds = watch(program, video, scratch, *options)
        tracks = scratch / program.name.upper() / "tracks.txt"
        scores = json.loads(tool("score.py", "tracks", DATA / "tracking/PETS09-S2L1/gt.txt", tracks))
        yield [name, scores["mota"], scores["idf1"], seconds]


def cost_on_archive(video: Path, scratch: Path) -> float:
    """Over that of motion alone."""
    archive = scratch / "archive.mp4"
    tool("archive.py", video, archive)
    return watch(PROGRAM, archive, scratch, *PEOPLE) / watch(PROGRAM, archive, scratch)
