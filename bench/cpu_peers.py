"""Times tripod's CPU kernels and their peers in turn, on one thread and the same frames."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from program import ROUNDS, Timing, ffmpeg, time_kernels

WIDTH, HEIGHT, FRAMES = 1920, 1080, 120

Image = NDArray[Any]
Call = Callable[[Image], object]


@dataclass
class Peer:
    kernel: str  # as `tripod bench` names it
    frames: str  # a key of CONVERSIONS
    name: str
    prepare: Callable[[], Call]  # makes a round's state and output
    count: int = FRAMES  # fewer for the slowest


def bgr(yuv: Image) -> Image:
    return cv2.cvtColor(yuv, cv2.COLOR_YUV2BGR_I420)


def gray(yuv: Image) -> Image:
    return cv2.cvtColor(bgr(yuv), cv2.COLOR_BGR2GRAY)


def floats(yuv: Image) -> Image:
    return gray(yuv).astype(np.float32)


CONVERSIONS: dict[str, Callable[[Image], Image]] = {"yuv": np.copy, "bgr": bgr, "u8": gray, "f32": floats}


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


def flatfield(gain_dtype: type[np.generic], scale: float) -> Callable[[], Call]:
    dark, gain = np.full((HEIGHT, WIDTH), 3, np.uint8), np.full((HEIGHT, WIDTH), 1.1 / scale, gain_dtype)
    return reusing(lambda a, out: cv2.multiply(cv2.subtract(a, dark, out), gain, out, scale, cv2.CV_8U))


def reductions(name: str, depth: str, shape: str) -> list[Peer]:
    axis = {"rows": 1, "columns": 0}[shape]
    widens = name == "sum" and depth == "u8"
    operation, wide = cv2.REDUCE_SUM if name == "sum" else cv2.REDUCE_MAX, cv2.CV_32S if widens else -1
    function, dtype = np.add if name == "sum" else np.maximum, np.int32 if widens else None
    kernel = f"{name}_{depth}_{shape}"
    return [
        Peer(kernel, depth, "reduce", reusing(lambda a, out: cv2.reduce(a, axis, operation, out, wide))),
        Peer(kernel, depth, "NumPy", reusing(lambda a, out: function.reduce(a, axis, dtype, out))),
    ]


def scaling(depth: int) -> Callable[[], Call]:
    return reusing(lambda a, out: cv2.addWeighted(a, 1.5, a, 0, 3, out, depth))


def pairs(function: Callable[[Image, Image], object]) -> Call:
    """Calls `function` on each frame's predecessor and the frame."""
    last: Image | None = None

    def call(frame: Image) -> None:
        nonlocal last
        function(frame if last is None else last, frame)
        last = frame

    return call


def lucas_kanade() -> Call:
    corners: list[Image] = []

    def follow(a: Image, b: Image) -> None:
        if not corners:
            corners.append(cv2.goodFeaturesToTrack(a, 1000, 1e-9, 7))
        cv2.calcOpticalFlowPyrLK(a, b, corners[0], corners[0].copy())

    return pairs(follow)


def dis(preset: int) -> Call:
    method: Any = cv2.DISOpticalFlow.create(preset)
    return pairs(lambda a, b: method.calc(a, b, None))


def hog() -> Call:
    """With its defaults, whose window of 64x128 also finds people from 96 px."""
    descriptor: Any = cv2.HOGDescriptor()
    descriptor.setSVMDetector(descriptor.getDefaultPeopleDetector())
    return lambda a: descriptor.detectMultiScale(a)


REDUCTIONS = [
    peer for case in product(("sum", "max"), ("u8", "f32"), ("rows", "columns")) for peer in reductions(*case)
]
CONVERT_ABS = reusing(lambda a, out: cv2.convertScaleAbs(a, out, 1.5, 3))
PYR_DOWN = reusing(cv2.pyrDown)
PEERS = [
    Peer("gray", "bgr", "cvtColor", reusing(lambda a, out: cv2.cvtColor(a, cv2.COLOR_BGR2GRAY, out))),
    Peer("luv", "bgr", "cvtColor", reusing(lambda a, out: cv2.cvtColor(a, cv2.COLOR_BGR2Luv, out))),
    Peer("from_yuv", "yuv", "cvtColor", reusing(lambda a, out: cv2.cvtColor(a, cv2.COLOR_YUV2BGR_I420, out))),
    Peer("resize", "u8", "resize", reusing(lambda a, out: cv2.resize(a, (640, 360), out, 0, 0, cv2.INTER_AREA))),
    Peer("convert_u8_u8", "u8", "convertScaleAbs", CONVERT_ABS),
    Peer("convert_f32_u8", "f32", "convertScaleAbs", CONVERT_ABS),
    Peer("convert_u8_f32", "u8", "addWeighted", scaling(cv2.CV_32F)),
    Peer("convert_u8_f32", "u8", "NumPy, only scaling", reusing(lambda a, out: np.multiply(a, np.float32(1.5), out))),
    Peer("transpose", "u8", "transpose", reusing(cv2.transpose)),
    Peer("pyr_down", "u8", "pyrDown", PYR_DOWN),
    Peer("pyr_down_color", "bgr", "pyrDown", PYR_DOWN),
    Peer("pyr_down_f32", "f32", "pyrDown", PYR_DOWN),
    Peer("integral", "u8", "integral", reusing(cv2.integral)),
    *REDUCTIONS,
    Peer("flatfield", "u8", "subtract, multiply by f32", flatfield(np.float32, 1)),
    Peer("flatfield", "u8", "subtract, multiply by u8", flatfield(np.uint8, 1 / 128)),
    Peer("vibe_gray", "u8", "MOG2", mog2),
    Peer("vibe_color", "bgr", "MOG2", mog2),
    Peer("adaptive", "bgr", "MOG2", mog2),
    Peer("corners", "u8", "goodFeaturesToTrack", lambda: lambda a: cv2.goodFeaturesToTrack(a, 1000, 0.01, 7)),
    Peer("points_1000", "u8", "calcOpticalFlowPyrLK", lucas_kanade),
    Peer("flow_dis", "u8", "DIS, medium", lambda: dis(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM), 18),
    Peer("people", "bgr", "HOG", hog, 12),
]


class Row(NamedTuple):
    kernel: str
    ours: float
    peer: str
    theirs: float
    floor: float
    second_thread: float  # times faster


def time_peer(peer: Peer, frames: list[Image]) -> float:
    """As in `tripod bench`, the first sixth of the frames warm up."""
    warm_up, call = len(frames) // 6, peer.prepare()
    for frame in frames[:warm_up]:
        call(frame)
    started = time.perf_counter()
    for frame in frames[warm_up:]:
        call(frame)
    return 1e6 * (time.perf_counter() - started) / (len(frames) - warm_up)


def measure(source: Path, scratch: Path) -> Iterator[Row]:
    cv2.setNumThreads(1)
    video = scratch / "frames.y4m"
    ffmpeg("-i", source, "-frames:v", str(FRAMES), "-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", "yuv420p", video)
    yuv = np.frombuffer(ffmpeg("-i", video, "-f", "rawvideo", "-"), np.uint8).reshape(-1, HEIGHT * 3 // 2, WIDTH)
    theirs: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    ours: defaultdict[tuple[str, int], list[Timing]] = defaultdict(list)
    for _, count in product(range(ROUNDS), {peer.count for peer in PEERS}):
        peers = [peer for peer in PEERS if peer.count == count]
        for peer in peers:
            # Just made, as tripod's are: memory that has lain idle can be slower.
            frames = [CONVERSIONS[peer.frames](frame) for frame in yuv[:count]]
            theirs[peer.kernel, peer.name].append(time_peer(peer, frames))
        for threads in 1, 2:
            options = f"--device cpu --threads {threads} --frames {count} --rounds 1".split()
            for kernel, timing in time_kernels(video, *(peer.kernel for peer in peers), *options).items():
                ours[kernel, threads].append(timing)
    for kernel in dict.fromkeys(peer.kernel for peer in PEERS):
        best, name = min((statistics.median(times), name) for (of, name), times in theirs.items() if of == kernel)
        (alone, floor), (shared, _) = (np.median(ours[kernel, threads], axis=0) for threads in (1, 2))
        yield Row(kernel, alone, name, best, floor, alone / shared)
