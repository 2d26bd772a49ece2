"""Measures `recount` on a made-up day at a crossroads, with 100,000 tracks of 100 boxes, and the report of that day."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from program import PROGRAM, ffmpeg, processor_cost

TRACKS, BOXES, RATE, DAY_S = 100_000, 100, 10, 86_400
ROW = np.dtype([("kind", "<i4"), ("class", "<i4"), ("number", "<i8"), ("values", "<f4", 4)])
ARMS = np.array([[320, 0], [640, 180], [320, 360], [0, 180]])
SHAPES = [
    *("--line=north=220,70,420,70", "--line=east=500,100,500,260", "--line=south=420,290,220,290"),
    *("--line=west=140,260,140,100", "--zone=box=220,100,420,260"),
    *("--ground=0,0=0,0", "--ground=640,0=110,0", "--ground=640,360=110,60", "--ground=0,360=0,60"),
]


def rows_of(kind: str, numbers: np.ndarray, times: bool = False) -> np.ndarray:
    rows = np.zeros(len(numbers), ROW)
    rows["kind"], rows["number"] = ord(kind), numbers
    if times:
        rows["values"][:, :2] = ((numbers - 1) / RATE).view("<f4").reshape(-1, 2)
    return rows


def write_day(folder: Path) -> None:
    """A short run gives the summary and the pictures. Its tracks are replaced, in the form of docs/formats.md."""
    video = folder.with_suffix(".mp4")
    ffmpeg("-f", "lavfi", "-i", f"color=gray:640x360:{RATE}", "-t", "1", "-pix_fmt", "yuv420p", video)
    subprocess.run([PROGRAM, "watch", video, "-o", folder, "-q", "--recorded-at", "2026-03-14 00:00"], check=True)
    summary = (folder / "summary.json").read_text()
    summary = summary.replace('"duration_s": 1.0', f'"duration_s": {DAY_S}').replace(
        '"tracks": 0', f'"tracks": {TRACKS}'
    )
    (folder / "summary.json").write_text(summary.replace(f'"frames": {RATE},', f'"frames": {DAY_S * RATE},'))

    random = np.random.default_rng(0)
    hours = random.normal(random.choice([8, 13, 17.5], TRACKS), 2.5) % 23.99
    frames = (np.sort(hours * 3600 * RATE).astype(np.int64)[:, None] + np.arange(1, BOXES + 1)).ravel()
    arms = random.integers(4, size=TRACKS)
    ends = [
        ARMS[arm % 4][:, None] + random.normal(0, 15, (TRACKS, 1, 2))
        for arm in (arms, arms + random.integers(1, 4, TRACKS))
    ]
    share = np.linspace(0, 1, BOXES)[:, None] ** random.uniform(0.8, 1.25, (TRACKS, 1, 1))
    feet = ((1 - share) ** 2 * ends[0] + 2 * share * (1 - share) * (320, 180) + share**2 * ends[1]).reshape(-1, 2)
    boxes = rows_of("B", np.repeat(np.arange(1, TRACKS + 1), BOXES))
    boxes["class"], boxes["values"][:, 2:] = -1, 20
    boxes["values"][:, :2] = feet + random.normal(0, 0.4, feet.shape) - (10, 20)
    every = np.arange(1, DAY_S * RATE + 1)
    parts = [rows_of("T", every, True), boxes, rows_of("E", np.arange(1, TRACKS + 1)), rows_of("F", every, True)]
    order = np.argsort(np.concatenate([every, frames, frames[BOXES - 1 :: BOXES], every]), kind="stable")
    start = np.fromfile(folder / "tracks.bin", ROW)
    with (folder / "tracks.bin").open("wb") as store:
        start[: np.flatnonzero(start["kind"] == ord("F"))[0]].tofile(store)
        np.concatenate(parts)[order].tofile(store)
    boxes, frames = boxes[order := np.argsort(frames, kind="stable")], frames[order]
    table = np.c_[frames, boxes["number"], boxes["values"] + (1, 1, 0, 0)]
    np.savetxt(folder / "tracks.txt", table, "%d,%d,%.2f,%.2f,%.2f,%.2f,1.0000,-1,-1,-1")


def seconds_to_open(page: Path) -> float:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        tab.goto(page.as_uri())
        tab.screenshot()
        return time.perf_counter() - started


def recounts(scratch: Path) -> Iterator[list[object]]:
    """The day is made by another process, or its memory would count as the program's."""
    day, new = scratch / "day", scratch / "new"
    subprocess.run([sys.executable, __file__, day], check=True)
    for name in "`tracks.bin`", "`tracks.txt`, as release 0.1 left it":
        seconds, megabytes = processor_cost(PROGRAM, "recount", day, "-o", new, "-y", "-q", *SHAPES)
        page = new / "report.html"
        yield [name, seconds, round(megabytes), page.stat().st_size / 1e6, seconds_to_open(page)]
        (day / "tracks.bin").unlink(missing_ok=True)


if __name__ == "__main__":
    write_day(Path(sys.argv[1]))
