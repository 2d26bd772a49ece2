"""Measures live runs, with cameras and a Mosquitto on loopback."""

import getpass
import json
import os
import re
import shutil
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from program import PROGRAM, ffmpeg
from rtsp_cameras import Film, cameras

RATE, LOOP_S, ENTERS, STEP, FIGURE = 10, 12, 30, 10, (110, 44)
IN_FULL_VIEW = ENTERS + -(-FIGURE[1] // STEP) - 1
RAW_H264 = "-c:v", "libx264", "-preset", "veryfast", "-bf", "0", "-x264-params", "aud=1:scenecut=0", "-f", "h264"
SMALL = "-s", "640x360", "-pix_fmt", "yuv420p", "-b:v", "400k", "-g", "20", *RAW_H264
LARGE = "-vf", "fps=25,scale=1920:1080,noise=alls=3:allf=t", "-pix_fmt", "yuv420p", "-b:v", "4M", "-g", "50", *RAW_H264


class Usage(NamedTuple):
    seconds: float  # of processor time
    megabytes: float


def walker_films(video: Path, scratch: Path) -> dict[str, Film]:
    """The video's empty scene, which a figure crosses in each loop, from beyond its left edge."""
    raw = ffmpeg("-i", video, "-vf", "fps=0.5,scale=640:360", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    scene = np.median(np.frombuffer(raw, np.uint8).reshape(-1, 360, 640, 3), axis=0)
    random, (height, width) = np.random.default_rng(0), FIGURE
    clothes = np.kron(random.integers(10, 70, (height // 11, width // 11, 3)), np.ones((11, 11, 1)))
    with (frames := scratch / "walker.rgb").open("wb") as file:
        for number in range(LOOP_S * RATE):
            wide = np.pad(scene, ((0, 0), (width, width + STEP), (0, 0)))
            if 0 < (left := STEP * (number - ENTERS + 1)) < 640 + width:
                wide[180 : 180 + height, left : left + width] = clothes
            picture = wide[:, width : width + 640] + random.normal(0, 2, (360, 640, 1))
            file.write(np.clip(picture, 0, 255).astype(np.uint8).tobytes())
    source = "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "640x360", "-r", str(RATE), "-i", frames
    return {"small": Film(ffmpeg(*source, *SMALL, "-"), RATE), "large": Film(ffmpeg(*source, *LARGE, "-"), 25)}


def busy_films(video: Path) -> dict[str, Film]:
    source = "-t", "20", "-i", video
    return {"small": Film(ffmpeg(*source, *SMALL, "-"), RATE), "large": Film(ffmpeg(*source, *LARGE, "-"), 25)}


@contextmanager
def running(*command: str | Path, output: Path | None = None) -> Iterator[subprocess.Popen[bytes]]:
    with (output or Path(os.devnull)).open("wb") as file, subprocess.Popen(command, stdout=file) as process:
        try:
            yield process
        finally:
            process.terminate()


def watch(scratch: Path, inputs: dict[str, dict[str, str]], *options: str) -> list[str | Path]:
    shutil.rmtree(scratch / "results", ignore_errors=True)
    settings = {"output": "results", "metrics": "metrics", "device": "cpu", "quiet": True, "cameras": inputs}
    (scratch / "config").write_text(json.dumps(settings))
    return [PROGRAM, "watch", "--config", scratch / "config", *options]


def metric(scratch: Path, name: str) -> list[float]:
    return [
        float(one) for one in re.findall(rf"^tripod_{name}\S* (.*)", (scratch / "metrics").read_text(), re.MULTILINE)
    ]


def usage(process: subprocess.Popen[bytes]) -> Usage:
    fields = Path(f"/proc/{process.pid}/stat").read_text().split()
    ticks, pages = int(fields[13]) + int(fields[14]), int(fields[23])
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGESIZE") / 1e6)


def broker(scratch: Path) -> tuple[list[str | Path], str]:
    """Its command, and its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    settings = f"listener {port} 127.0.0.1", "allow_anonymous true", "log_dest none", f"user {getpass.getuser()}"
    (scratch / "broker").write_text("\n".join([*settings, "persistence true", f"persistence_location {scratch}/\n"]))
    return [shutil.which("mosquitto") or "/usr/sbin/mosquitto", "-c", scratch / "broker"], port


def subscriber(port: str, topic: str) -> list[str]:
    time.sleep(1)
    return ["mosquitto_sub", "-h", "127.0.0.1", "-p", port, "-q", "1", "-c", "-i", "bench", "-t", topic, "-F", "%U %p"]


def delays(films: dict[str, Film], scratch: Path, events: int = 10) -> Iterator[list[object]]:
    """From when the camera sends the frame in which the figure is first in full view."""
    mosquitto, port = broker(scratch)
    command = f'[ "$TRIPOD_TYPE" = event ] || date +%s.%N >>{scratch}/commands'
    with running(*mosquitto), running(*subscriber(port, "tripod/door/motion"), output=scratch / "motion"):
        began = time.time() - LOOP_S + 1
        options = "--on-event", command, "--mqtt", f"mqtt://127.0.0.1:{port}"
        with cameras(films, began) as url, running(*watch(scratch, {"door": {"input": f"{url}/small/0"}}, *options)):
            time.sleep(events * LOOP_S)
    for name, file, pattern in ("the command", "commands", r".+"), ("`ON` at a subscriber", "motion", r"(.*) ON"):
        times = np.array(re.findall(pattern, (scratch / file).read_text()), float)
        late = (times - began - IN_FULL_VIEW / RATE + LOOP_S / 2) % LOOP_S - LOOP_S / 2
        yield [name, f"{len(times)} of {events}", statistics.median(late), late.max()]


def restart(films: dict[str, Film], scratch: Path, away_s: int = 30) -> tuple[int, int, int]:
    """The records that were made, those that never reached the subscriber, and the frames that were dropped."""
    mosquitto, port = broker(scratch)
    options = "--records", "all", "--mqtt", f"mqtt://127.0.0.1:{port}", "--line", "a=50%,100%,50%,0"
    with cameras(films, time.time()) as url, running(*mosquitto) as first:
        inputs = {str(i): {"input": f"{url}/small/{-3 * i}"} for i in range(4)}
        with (
            running(*subscriber(port, "tripod/+/records"), output=scratch / "heard"),
            running(*watch(scratch, inputs, *options, "--on-event", "sleep 600"), output=scratch / "made") as process,
        ):
            time.sleep(LOOP_S)
            first.terminate()
            time.sleep(away_s)
            with running(*mosquitto):
                time.sleep(LOOP_S)
                process.terminate()
                process.wait()
                time.sleep(1)
    made = set((scratch / "made").read_text().splitlines())
    heard = {line.split(" ", 1)[1] for line in (scratch / "heard").read_text().splitlines()}
    return len(made), len(made - heard), round(sum(metric(scratch, "dropped")))


def on_one_core(films: dict[str, Film], scratch: Path, count: int, has_both: bool, seconds: int = 60) -> list[object]:
    """The cameras themselves keep to the other cores. The first 15 seconds count only for the drops."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores - {min(cores)})
    with cameras(films, time.time()) as url:
        small, large = (f"{url}/{name}/-{{}}.37" for name in ("small", "large"))
        keys = {"input": small, "clips_from": large} if has_both else {"input": large}
        inputs = {str(i): {key: one.format(i) for key, one in keys.items()} for i in range(count)}
        with running("taskset", "-c", str(min(cores)), *watch(scratch, inputs, "--clips")) as process:
            time.sleep(15)
            before = usage(process)
            time.sleep(seconds)
            after, delay = usage(process), max(metric(scratch, "delay"))
    os.sched_setaffinity(0, cores)
    share = 100 * (after.seconds - before.seconds) / seconds
    name = "640x360, with `--clips-from`" if has_both else "1080p, with `--clips`"
    return [name, count, share, share / count, round(sum(metric(scratch, "dropped"))), delay, round(after.megabytes)]


def many(films: dict[str, Film], scratch: Path, count: int = 50, minutes: int = 10) -> list[object]:
    """Only the walks count that lie wholly between the first 10 seconds and the end."""
    began = time.time()
    phases = [LOOP_S * i / count for i in range(count)]
    with cameras(films, began) as url:
        inputs = {str(i): {"input": f"{url}/small/{-phase}"} for i, phase in enumerate(phases)}
        with running(
            *watch(scratch, inputs, "--records", "event_start", "--clips"), output=scratch / "made"
        ) as process:
            used = []
            for _ in range(minutes):
                time.sleep(60)
                used.append(usage(process))
    first_s, last_s = 10, 60 * minutes - 10
    walks = {
        (str(i), loop)
        for i, phase in enumerate(phases)
        for loop in range(60 * minutes // LOOP_S + 2)
        if first_s < loop * LOOP_S + ENTERS / RATE - phase < last_s
    }
    found, false = set(), 0
    for record in map(json.loads, (scratch / "made").read_text().splitlines()):
        time_s = datetime.fromisoformat(record["time"]).timestamp() - began
        loops = (time_s + phases[int(record["camera"])] - ENTERS / RATE) / LOOP_S
        is_walk = abs(loops - round(loops)) < 0.2 and (record["camera"], round(loops)) not in found
        found.add((record["camera"], round(loops)))
        false += not is_walk and time_s > first_s
    share = 100 * (used[-1].seconds - used[0].seconds) / (60 * minutes - 60)
    memory = ", ".join(f"{used[minute - 1].megabytes:.0f}" for minute in (1, minutes // 2 + 1, minutes))
    dropped = round(sum(metric(scratch, "dropped")))
    return [count, f"{len(walks & found)} of {len(walks)}, and {false} false", dropped, share, memory]
