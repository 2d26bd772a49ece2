"""What the Python tests share: the program, small videos, and the data that is not in the repository."""

import csv
import json
import os
import subprocess
import sys
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import tripod

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("TRIPOD_PROGRAM", ROOT / "build/tripod"))
DATA = Path(os.environ.get("TRIPOD_DATA", ROOT.parent / "shared/data"))
VTEST = ROOT / "build/data/vtest.avi"
YOLOX = DATA / "models/yolox/yolox_nano.onnx"
WIDTH, HEIGHT, RATE = 160, 120, 10


def needs(path):
    if not path.exists():
        pytest.skip(f"{path} is not there; TRIPOD_DATA names the folder of public data sets")
    return path


RAW_H264 = "-crf", 14, "-g", 10, "-bf", 0, "-x264-params", "aud=1", "-f", "h264"


def run(*arguments, exits=0, **options):
    options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == exits, done.stderr
    return done


def start(stack, *command, **options):
    """A process that is killed when the ExitStack ends."""
    options.setdefault("stdout", subprocess.PIPE)
    process = stack.enter_context(subprocess.Popen(command, text=True, **options))
    stack.callback(process.kill)
    return process


def next_record(process, kind):
    return next(record for record in map(json.loads, process.stdout) if record["type"] == kind)


def stop(process):
    process.terminate()
    messages = process.communicate(timeout=20)[1]
    assert process.returncode == 130, messages
    return messages


def refusal(*arguments, exits=2):
    """The one line with which the program fails."""
    (line,) = run(*arguments, exits=exits).stderr.splitlines()
    return line


def onnx_runtime():
    (library,) = (Path(find_spec("onnxruntime").origin).parent / "capi").glob("libonnxruntime.so*")
    return library


def devices():
    return [device.name for device in tripod.devices() if device.available]


@cache
def fps_mode():
    """Before FFmpeg 5.1 that option had another name, which the newest do not know."""
    return "-fps_mode" if b"-fps_mode" in ffmpeg("-h", "long") else "-vsync"


def ffmpeg(*arguments, **options):
    command = ["ffmpeg", "-v", "error", "-y", *(fps_mode() if word == "-fps_mode" else str(word) for word in arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def scene(seconds=8):
    """RGB frames in which a square crosses a textured scene from 2 s to 4 s, along rows 50 to 70."""
    random = np.random.default_rng(1)
    still = np.kron(random.integers(60, 120, (HEIGHT // 8, WIDTH // 8, 3)), np.ones((8, 8, 1), int))
    frames = (still + random.integers(0, 6, (seconds * RATE, HEIGHT, WIDTH, 1))).astype(np.uint8)
    for step, frame in enumerate(frames[2 * RATE : 4 * RATE + 1]):
        frame[50:70, 10 + 6 * step : 30 + 6 * step] = (250, 240, 200)
    return frames


@cache
def hills(dx=0, dy=0):
    """A gray 200x150 view of a smooth texture, which has moved by (dx, dy)."""
    noise = np.random.default_rng(1).normal(size=(300, 400))
    texture = 128 + 200 * ndimage.gaussian_filter(noise, 2) + 400 * ndimage.gaussian_filter(noise, 8)
    return np.uint8(np.clip(np.rint(ndimage.shift(texture, (dy, dx))), 0, 255))[75:225, 100:300]


def write_video(path, frames, *arguments):
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", RATE, "-i", "-"]
    ffmpeg(*source, *arguments, f"file:{path}", input=frames.tobytes())
    return path


def read_video(path, width=WIDTH, height=HEIGHT, pixels="gray"):
    raw = ffmpeg("-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", pixels, "-")
    return np.frombuffer(raw, np.uint8).reshape((-1, height, width) + (() if pixels == "gray" else (3,)))


def rows(path):
    with path.open(newline="") as table:
        return list(csv.DictReader(table))


def event_times(folder):
    return [(float(row["start_s"]), float(row["end_s"])) for row in rows(folder / "events.csv")]


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def the_day(out):
    (day,) = out.glob("????-??-??")
    return day


def needs_device(name):
    if not any(device.startswith(name) for device in devices()):
        pytest.skip(f"there is no {name} device")


@cache
def vtest_frame():
    """The first, as BGR. Three people walk in it."""
    raw = ffmpeg("-i", needs(VTEST), "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "bgr24", "-")
    return np.frombuffer(raw, np.uint8).reshape(576, 768, 3)


def mot_rows(path):
    return np.loadtxt(path, delimiter=",", ndmin=2)


def score(kind, truth, result):
    """By the scorer that comes with the data."""
    return json.loads(
        subprocess.check_output([sys.executable, needs(DATA.parent / "tools/score.py"), kind, truth, result])
    )


def needs_namespaces(*kinds):
    """The start of a command that runs in new namespaces, as their root."""
    command = ["unshare", "--map-root-user", *kinds]
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("this user may not make namespaces")
    return command


def wait_for(condition, process=None):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        assert not process or process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    return result
