"""Times tripod's CPU kernels and their peers in one run, on one thread and the same frames.

usage: python bench/peers.py VIDEO [KERNEL...]

KERNEL may be a pattern. Frames are VIDEO's first 120, scaled to 1920x1080. As in `tripod bench`, a round sees
each frame once and times all but the first sixth, and a figure is the median of the rounds.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

PROGRAM = os.environ.get("TRIPOD_PROGRAM", str(Path(__file__).resolve().parent.parent / "build/tripod"))
WIDTH, HEIGHT, FRAMES, ROUNDS = 1920, 1080, 120, 5

Image = NDArray[Any]
Call = Callable[[Image], object]


@dataclass
class Peer:
    kernel: str  # as `tripod bench` names it
    frames: str  # a key of CONVERSIONS
    name: str
    prepare: Callable[[], Call]  # makes a round's state and output


def bgr(yuv: Image) -> Image:
    return cv2.cvtColor(yuv, cv2.COLOR_YUV2BGR_I420)


def gray(yuv: Image) -> Image:
    return cv2.cvtColor(bgr(yuv), cv2.COLOR_BGR2GRAY)


CONVERSIONS: dict[str, Callable[[Image], Image]] = {"yuv": np.copy, "bgr": bgr, "gray": gray}


def reusing(function: Callable[[Image, Any], Any]) -> Callable[[], Call]:
    """Hands each call the output of the one before, so that the peer allocates nothing either."""

    def prepare() -> Call:
        output = None

        def call(frame: Image) -> None:
            nonlocal output
            output = function(frame, output)

        return call

    return prepare


def mog2() -> Call:
    return reusing(cv2.createBackgroundSubtractorMOG2().apply)()


PEERS = [
    Peer("gray", "bgr", "cvtColor", reusing(lambda a, out: cv2.cvtColor(a, cv2.COLOR_BGR2GRAY, out))),
    Peer("from_yuv", "yuv", "cvtColor", reusing(lambda a, out: cv2.cvtColor(a, cv2.COLOR_YUV2BGR_I420, out))),
    Peer("resize", "gray", "resize", reusing(lambda a, out: cv2.resize(a, (640, 360), out, 0, 0, cv2.INTER_AREA))),
    Peer("vibe_gray", "gray", "MOG2", mog2),
    Peer("vibe_color", "bgr", "MOG2", mog2),
]


def time_peer(peer: Peer, frames: list[Image]) -> float:
    warm_up, rounds = len(frames) // 6, []
    for _ in range(ROUNDS):
        call = peer.prepare()
        for frame in frames[:warm_up]:
            call(frame)
        started = time.perf_counter()
        for frame in frames[warm_up:]:
            call(frame)
        rounds.append(1e6 * (time.perf_counter() - started) / (len(frames) - warm_up))
    return statistics.median(rounds)


def time_tripod(kernel: str, video: Path, threads: int) -> float:
    options = f"--json --device cpu --threads {threads} --frames {FRAMES} --rounds {ROUNDS}".split()
    report = json.loads(subprocess.check_output([PROGRAM, "bench", kernel, "--input", video, *options]))
    return float(report["kernels"][kernel]["microseconds"])


def ffmpeg(*arguments: str | Path) -> bytes:
    return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", *arguments])


def compare_kernels(source: Path, peers: list[Peer], scratch: Path) -> None:
    video = scratch / "frames.y4m"
    ffmpeg("-i", source, "-frames:v", str(FRAMES), "-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", "yuv420p", video)
    yuv = np.frombuffer(ffmpeg("-i", video, "-f", "rawvideo", "-"), np.uint8).reshape(-1, HEIGHT * 3 // 2, WIDTH)
    print("| kernel | tripod, µs | peer | peer, µs | times faster | gain from a second thread |")
    print("| --- | ---: | --- | ---: | ---: | ---: |")
    for kernel in dict.fromkeys(peer.kernel for peer in peers):
        rivals = [peer for peer in peers if peer.kernel == kernel]
        frames = [CONVERSIONS[rivals[0].frames](frame) for frame in yuv]
        theirs, name = min((time_peer(peer, frames), peer.name) for peer in rivals)
        ours, shared = time_tripod(kernel, video, 1), time_tripod(kernel, video, 2)
        print(
            f"| {kernel} | {ours:.0f} | {name} | {theirs:.0f} | {theirs / ours:.2f} | {ours / shared:.2f} |", flush=True
        )


def cost(*command: str | Path) -> tuple[float, float]:
    """Seconds of processor time, and the peak of memory in MB."""
    # A child's peak starts at its parent's size, so this runs before the frames are loaded.
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compare_watch(source: Path, scratch: Path) -> None:
    video = scratch / "camera.mp4"
    ffmpeg("-i", source, "-s", f"{WIDTH}x{HEIGHT}", "-c:v", "libx264", "-preset", "veryfast", "-crf", "20", video)
    decode = "ffmpeg", "-v", "error", "-nostdin", "-threads", "1", "-i", video, "-f", "null", "-"
    watch = PROGRAM, "watch", video, "-o", scratch / "results", "--threads", "1", "-y", "--quiet"
    theirs, _, ours, peak = np.median([(*cost(*decode), *cost(*watch)) for _ in range(ROUNDS)], axis=0)
    print(f"watch: {ours:.2f} s of processor time, {ours / theirs:.2f} times decoding alone, in {peak:.0f} MB\n")


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    source, patterns = Path(sys.argv[1]), sys.argv[2:] or ["*"]
    peers = [peer for peer in PEERS if any(fnmatch(peer.kernel, pattern) for pattern in patterns)]
    cv2.setNumThreads(1)
    hardware = subprocess.check_output([PROGRAM, "devices", "--device", "cpu"], text=True)
    print(f"{hardware.split(maxsplit=1)[1].strip()}; OpenCV {cv2.__version__}, NumPy {np.__version__}\n")
    with tempfile.TemporaryDirectory() as scratch:
        if any(fnmatch("watch", pattern) for pattern in patterns):
            compare_watch(source, Path(scratch))
        if peers:
            compare_kernels(source, peers, Path(scratch))


if __name__ == "__main__":
    main()
