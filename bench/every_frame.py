"""The peer of `--objects`: YOLOX on every whole frame, and a tracker after ByteTrack (Zhang and others, 2022).

It takes as much of `tripod watch`'s command line, and writes as much of its results, as the scorers need.
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Array = NDArray[Any]
CLASSES = {"person": 0, "bicycle": 1, "car": 2, "motorcycle": 3, "bus": 5, "truck": 7, "bird": 14, "cat": 15, "dog": 16}
LEAST_SCORE, SURE_SCORE, LONGEST_LOST_S, LONGEST_PAUSE_S = 0.1, 0.4, 1, 2


class Yolox:
    def __init__(self, model: str, objects: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(model, options)
        self.input = self.session.get_inputs()[0]
        self.side, self.columns = self.input.shape[2], [5 + CLASSES[name] for name in objects.split(",")]
        grids = [np.indices((self.side // step,) * 2)[::-1].reshape(2, -1).T for step in (8, 16, 32)]
        self.cells, self.steps = np.vstack(grids), np.repeat((8, 16, 32), list(map(len, grids)))[:, None]

    def __call__(self, frame: Array) -> tuple[Array, Array]:
        """Boxes as left, top, width and height, and their scores."""
        scale = self.side / max(frame.shape)
        small = cv2.resize(frame, None, fx=scale, fy=scale)
        planes = np.full((1, 3, self.side, self.side), 114, np.float32)
        planes[0, :, : small.shape[0], : small.shape[1]] = np.moveaxis(small, 2, 0)
        rows = self.session.run(None, {self.input.name: planes})[0][0]
        scores = rows[:, 4] * rows[:, self.columns].max(1)
        near = scores > LEAST_SCORE
        sizes = np.exp(rows[near, 2:4])
        boxes = np.hstack([rows[near, :2] + self.cells[near] - sizes / 2, sizes]) * self.steps[near] / scale
        kept = list(cv2.dnn.NMSBoxes(boxes.tolist(), scores[near].tolist(), LEAST_SCORE, 0.45))
        return boxes[kept], scores[near][kept]


@dataclass
class Track:
    number: int
    box: Array
    seen: int
    hits: int = 1
    step: Array = field(default_factory=lambda: np.zeros(4))
    sides: dict[str, bool] = field(default_factory=dict)


def overlap(a: Array, b: Array) -> float:
    shared = np.prod(np.maximum(np.minimum(a[:2] + a[2:], b[:2] + b[2:]) - np.maximum(a[:2], b[:2]), 0))
    return float(shared / (np.prod(a[2:]) + np.prod(b[2:]) - shared))


def match(tracks: list[Track], boxes: Array, frame: int, least: float) -> list[Array]:
    """Updates the tracks that are free in this frame, and gives the boxes that are left."""
    free = [track for track in tracks if track.seen < frame]
    gains = np.reshape([overlap(track.box, box) for track in free for box in boxes], (len(free), len(boxes)))
    pairs = {j: free[i] for i, j in zip(*linear_sum_assignment(gains, True), strict=True) if gains[i, j] > least}
    for j, track in pairs.items():
        error = boxes[j] - track.box
        track.step[:2] += 0.3 * (error[:2] + error[2:] / 2) / (frame - track.seen)
        track.box, track.seen, track.hits = track.box + 0.7 * error, frame, track.hits + 1
    return [box for j, box in enumerate(boxes) if j not in pairs]


def follow(video: str, detector: Yolox) -> tuple[list[list[tuple[Track, Array]]], float]:
    """Each frame's tracks with their boxes, and the frame rate."""
    capture = cv2.VideoCapture(video, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    rate, count = capture.get(cv2.CAP_PROP_FPS), 0
    tracks: list[Track] = []
    frames: list[list[tuple[Track, Array]]] = []
    while (read := capture.read())[0]:
        frame, (boxes, scores) = len(frames), detector(read[1])
        tracks = [track for track in tracks if frame - track.seen <= (LONGEST_LOST_S * rate if track.hits > 1 else 1)]
        for track in tracks:
            track.box = track.box + track.step
        left = match(tracks, boxes[scores >= SURE_SCORE], frame, 0.1)
        match(tracks, boxes[scores < SURE_SCORE], frame, 0.4)
        tracks += [Track(count := count + 1, box, frame) for box in left]
        frames.append([(track, track.box) for track in tracks if track.seen == frame and track.hits > 1])
    return frames, rate


def cross(track: Track, name: str, line: Array, feet: Array) -> str | None:
    along, away = line[1] - line[0], feet - line[0]
    distance = (along[0] * away[1] - along[1] * away[0]) / np.hypot(*along)
    if abs(distance) < 3:
        return None
    has_changed = track.sides.get(name, distance > 0) != (distance > 0)
    track.sides[name] = distance > 0
    return ("right" if distance > 0 else "left") if has_changed and 0 <= along @ away <= along @ along else None


def main() -> None:
    parser = argparse.ArgumentParser()
    for word in "command", "video", "-o", "--objects", "--model":
        parser.add_argument(word)
    for word in "--line", "--zone":
        parser.add_argument(word, action="append", default=[])
    given = parser.parse_known_args()[0]
    lines, zones = (
        {text.split("=")[0]: np.array(text.split("=")[1].split(","), np.float32).reshape(-1, 2) for text in shapes}
        for shapes in (given.line, given.zone)
    )
    cv2.setNumThreads(1)
    frames, rate = follow(given.video, Yolox(given.model, given.objects))
    tables = {"tracks.txt": [], "crossings.csv": ["time_s,line,direction"]}
    inside: dict[str, Counter[int]] = {name: Counter() for name in zones}
    for frame, seen in enumerate(frames):
        for track, (left, top, width, height) in seen:
            feet = np.array([left + width / 2, top + height])
            tables["tracks.txt"].append(f"{frame + 1},{track.number},{left + 1},{top + 1},{width},{height},1")
            ways = {name: cross(track, name, line, feet) for name, line in lines.items()}
            tables["crossings.csv"] += [f"{frame / rate},{name},{way}" for name, way in ways.items() if way]
            for name in (name for name, zone in zones.items() if cv2.pointPolygonTest(zone, feet.tolist(), False) >= 0):
                inside[name][track.number] += 1
    busy = np.flatnonzero(list(map(len, frames))) / rate
    spans = np.split(busy, np.flatnonzero(np.diff(busy) > LONGEST_PAUSE_S) + 1)
    tables["events.csv"] = ["start_s,end_s", *(f"{span[0]},{span[-1]}" for span in spans if len(span))]
    totals = {name: {"visits": len(counts), "seconds": counts.total() / rate} for name, counts in inside.items()}
    tables["summary.json"] = [json.dumps({"lines": list(lines), "zones": totals})]
    Path(given.o).mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        Path(given.o, name).write_text("".join(f"{row}\n" for row in rows))


if __name__ == "__main__":
    main()
