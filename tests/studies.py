"""Made-up traffic in a picture of 160x120, as boxes for --detections."""

from typing import NamedTuple

import numpy as np
from support import RATE, ffmpeg, rows

LINES = "--line", "west=50,120,50,0", "--line", "east=110,120,110,0"
ZONE = "--zone", "middle=50,0,110,120"
# Ten pixels to a metre.
GROUND = "--ground=0,0=0,0", "--ground=100%,0=16,0", "--ground=160,120=16,12", "--ground=0,120=0,12"


class Walk(NamedTuple):
    name: str
    start_s: float
    end_s: float
    start: tuple  # of its feet
    end: tuple
    jitter: float = 0


def blank_video(path, seconds):
    ffmpeg("-f", "lavfi", "-i", f"color=gray:160x120:{RATE}", "-t", seconds, "-pix_fmt", "yuv420p", path)
    return path


def give(path, walks):
    random, lines = np.random.default_rng(0), ["frame,id,left,top,width,height,score,class"]
    for walk in walks:
        frames = range(round(walk.start_s * RATE) + 1, round(walk.end_s * RATE) + 2)
        for frame, feet in zip(frames, np.linspace(walk.start, walk.end, len(frames)), strict=True):
            left, top = feet + random.normal(0, walk.jitter, 2) - (7, 19)
            lines.append(f"{frame},-1,{left:.3f},{top:.3f},16,20,0.9,{walk.name}")
    path.write_text("\n".join(lines))
    return path


def count(table, **wanted):
    return sum(int(row["count"]) for row in rows(table) if wanted.items() <= row.items())
