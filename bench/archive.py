"""Measures the search of a long, mostly still recording, beside DVR-Scan and FFmpeg, and that of a busy one."""

import csv
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from objects import DATA, tool
from program import PROGRAM, ROOT, ROUNDS, ffmpeg, processor_cost

MAKER = DATA.parent / "tools/archive.py"
DVR_SCAN = ROOT / "build/dvr-scan/bin/dvr-scan"
Command = list[str | Path]


class Search(NamedTuple):
    name: str
    seconds: float
    megabytes: float
    found: str = ""


def decode(video: Path, *options: str) -> Command:
    return ["ffmpeg", "-v", "error", "-nostdin", "-threads", "1", *options, "-i", video, "-f", "null", "-"]


def watch(video: Path, results: Path, *options: str) -> Command:
    return [PROGRAM, "watch", video, "-o", results, "-y", "-q", "--device=cpu", "--threads=1", *options]


def spans(table: Path) -> list[tuple[float, float]]:
    return [(float(row["start_s"]), float(row["end_s"])) for row in csv.DictReader(table.read_text().splitlines())]


def visits_found(truth: Path, events: Path) -> str:
    found = sum(
        any(abs(start - begins) <= 0.3 and abs(end - ends) <= 0.3 for begins, ends in spans(events))
        for start, end in spans(truth)
    )
    return f"{found} of {len(spans(truth))}, and {len(spans(events)) - found} false"


def on_archive(video: Path, scratch: Path) -> Iterator[Search]:
    archive, results = scratch / "archive.mp4", scratch / "results"
    tool(MAKER.name, video, archive)
    yield Search("`ffmpeg`, all frames", *processor_cost(*decode(archive)))
    yield Search("`ffmpeg`, key frames alone", *processor_cost(*decode(archive, "-skip_frame", "nokey")))
    yield Search("DVR-Scan", *processor_cost(DVR_SCAN, "--input", archive, "--scan-only", "--quiet"))
    for options in [], ["--skim"]:
        cost = processor_cost(*watch(archive, results, *options))
        name = f"`{' '.join(['watch', *options])}`"
        yield Search(name, *cost, visits_found(archive.with_suffix(".csv"), results / "events.csv"))


def on_busy_recording(video: Path, scratch: Path) -> list[Search]:
    busy, results = scratch / "busy.mp4", scratch / "results"
    coding = "-c:v", "libx264", "-preset", "veryfast", "-b:v", "2M"
    ffmpeg("-i", video, "-vf", "scale=1920:1080,noise=alls=3:allf=t", *coding, busy)
    commands = {
        "`ffmpeg`, all frames": decode(busy),
        "`watch`": watch(busy, results),
        "`watch --skim`": watch(busy, results, "--skim"),
        "`watch --annotate`": watch(busy, results, "--annotate"),
    }
    rounds = [{name: processor_cost(*command) for name, command in commands.items()} for _ in range(ROUNDS)]
    return [Search(name, statistics.median(one[name][0] for one in rounds), rounds[0][name][1]) for name in commands]
