"""Runs the tripod program, and measures it."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("TRIPOD_PROGRAM", ROOT / "build/tripod"))
ROUNDS, FILES_AT_ONCE = 5, 32


class Timing(NamedTuple):
    microseconds: float
    floor: float  # of moving its bytes at the device's copying speed


class Pace(NamedTuple):
    name: str
    rate: float  # frames a second
    megabytes: float = 0


class Load(NamedTuple):
    inputs: int
    frames: int  # of each
    seconds: float
    megabytes: float


def ffmpeg(*arguments: str | Path) -> bytes:
    return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", *arguments])


def hardware(device: str) -> str | None:
    listed = json.loads(subprocess.check_output([PROGRAM, "devices", "--json"]))
    return next((one["description"] for one in listed if one["name"].startswith(device) and one["available"]), None)


def time_kernels(video: Path, *options: str) -> dict[str, Timing]:
    report = json.loads(subprocess.check_output([PROGRAM, "bench", "--json", "--input", video, *options]))
    return {
        name: Timing(kernel["microseconds"], kernel["microseconds"] * kernel["memory_share"])
        for name, kernel in report["kernels"].items()
    }


def processor_cost(*command: str | Path) -> tuple[float, float]:
    """Seconds of processor time, and the peak of memory in MB, which starts at this process's own."""
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def paces_on_one_core(camera: Path, scratch: Path) -> list[Pace]:
    watch: list[str | Path] = [PROGRAM, "watch", camera, "-o", scratch, "--device", "cpu", "--threads", "1", "-y", "-q"]
    commands: dict[str, list[str | Path]] = {
        "decoding alone": ["ffmpeg", "-v", "error", "-nostdin", "-threads", "1", "-i", camera, "-f", "null", "-"],
        "`watch`": watch,
        "`watch --people`": [*watch, "--people"],
    }
    rounds = [{name: processor_cost(*command) for name, command in commands.items()} for _ in range(ROUNDS)]
    frames = json.loads((scratch / "summary.json").read_text())["frames"]
    return [
        Pace(name, frames / statistics.median(one[name][0] for one in rounds), rounds[0][name][1]) for name in commands
    ]


def growth(camera: Path, scratch: Path) -> Iterator[Load]:
    """The picture is small, so that what grows with frames or inputs is not hidden behind the pixels' cost."""
    clip, frames = scratch / "small.mkv", 500
    ffmpeg("-i", camera, "-frames:v", str(frames), "-s", "160x90", "-c:v", "libx264", clip)
    for inputs, loops in (1, 20), (1, 200), (1, 2000), (10, 2), (100, 2):
        video, results = scratch / f"{loops}.ts", scratch / f"{inputs}x{loops}"
        ffmpeg("-y", "-stream_loop", str(loops - 1), "-i", clip, "-c", "copy", video)
        options = "--line", "middle=80,90,80,0", "--device", "cpu", "--threads", "2", "-q"
        yield Load(
            inputs, frames * loops, *processor_cost(PROGRAM, "watch", *[video] * inputs, "-o", results, *options)
        )


def paces_on_one_gpu(camera: Path, scratch: Path) -> list[Pace]:
    """Each is timed as a whole process, start-up included."""
    files = [camera] * FILES_AT_ONCE
    watch: list[str | Path] = [PROGRAM, "watch", *files, "-o", scratch, "--device", "cuda", "-y", "-q"]
    commands: dict[str, list[str | Path]] = {
        "NVDEC alone": [PROGRAM.with_name("nvdec-rate"), *files],
        "`watch`": watch,
        "`watch --people`": [*watch, "--people"],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    shown = b""
    for name in [*commands] * 3:
        started = time.perf_counter()
        shown += subprocess.check_output(commands[name])
        seconds[name].append(time.perf_counter() - started)
    frames = int(shown.split()[0])
    return [Pace(name, frames / statistics.median(times)) for name, times in seconds.items()]


def paces_on_one_recording(video: Path, scratch: Path) -> list[Pace]:
    """The first is by processor time, on a part of the video. The others are by the clock, start-up included."""

    def frames() -> int:
        return int(json.loads((scratch / "summary.json").read_text())["frames"])

    watch: list[str | Path] = [PROGRAM, "watch", video, "-o", scratch, "-y", "-q"]
    seconds, megabytes = processor_cost(*watch, "--device", "cpu", "--threads", "1", "--frames", "1590")
    paces = [Pace("one thread", frames() / seconds, megabytes)]
    for name, device in (f"{os.cpu_count()} cores", "cpu"), ("the GPU", "cuda"):
        if hardware(device):
            started = time.perf_counter()
            _, megabytes = processor_cost(*watch, "--device", device)
            paces.append(Pace(name, frames() / (time.perf_counter() - started), megabytes))
    return paces
