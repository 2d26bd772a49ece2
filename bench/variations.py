"""Makes altered copies of labelled clips, to show whether a change helps on more than the clips themselves.

usage: python bench/variations.py FOOTAGE OUTPUT

FOOTAGE has a NAME.json beside each video, as docs/accuracy.md describes. OUTPUT gets such a folder for each variation.
"""

import json
import sys
from pathlib import Path
from typing import Any

import cv2
from program import ffmpeg

FILTERS = {
    "mirrored": "hflip",
    "smaller": "scale=2*trunc(iw*0.35):2*trunc(ih*0.35)",
    "darker": "lutrgb=r=val/2:g=val/2:b=val/2",
    "noisier": "noise=alls=10:allf=t",
    "half-rate": "framestep=2",
}
OPPOSITE = {"left": "right", "right": "left"}


def picture_size(video: Path) -> tuple[int, int]:
    height, width = cv2.VideoCapture(str(video)).read()[1].shape[:2]
    return width, height


def move_truth(truth: dict[str, Any], old: tuple[int, int], new: tuple[int, int], is_mirrored: bool) -> None:
    for shape in (*truth["lines"].values(), *truth["zones"].values()):
        points = [value * new[i % 2] / old[i % 2] for i, value in enumerate(shape["points"])]
        shape["points"] = [new[0] - value if is_mirrored and i % 2 == 0 else value for i, value in enumerate(points)]
        for crossing in (*shape.get("crossings", ()), *shape.get("optional", ())):
            crossing[1] = OPPOSITE[crossing[1]] if is_mirrored else crossing[1]


def main(footage: Path, output: Path) -> None:
    for video in (path for path in sorted(footage.iterdir()) if path.suffix not in (".json", ".md")):
        for name, graph in FILTERS.items():
            copy = output / name / f"{video.stem}.mkv"
            copy.parent.mkdir(parents=True, exist_ok=True)
            ffmpeg("-i", video, "-an", "-vf", graph, "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", "20", copy)
            truth = json.loads(video.with_suffix(".json").read_text())
            move_truth(truth, picture_size(video), picture_size(copy), name == "mirrored")
            copy.with_suffix(".json").write_text(json.dumps(truth))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
