from itertools import pairwise

import numpy as np
import pytest
from support import RATE, scene

import tripod

BLANK = np.full((240, 320), 100, np.uint8)
DOOR = {"door": [(160, 200), (160, 100)]}


def pushed(frames, **settings):
    watcher = tripod.Watcher(**settings)
    return [*(watcher.push(frame, number / RATE, order="rgb") for number, frame in enumerate(frames)), watcher.flush()]


def events_in(frames, **settings):
    return [(result.ended.start_s, result.ended.end_s) for result in pushed(frames, **settings) if result.ended]


def walk(feet, **settings):
    """`feet` has each frame's list of people's positions."""
    watcher, results = tripod.Watcher(detections=True, **settings), []
    for number, people in enumerate(feet):
        boxes = [(x - 15, y - 70, 30, 70, 1) for x, y in people]
        results.append(watcher.push(BLANK, number / RATE, detections=boxes))
    return [*results, watcher.flush()]


def along(*xs, y=150):
    """One person goes from each x to the next, at four pixels a frame."""
    legs = (np.linspace(a, b, max(abs(b - a) // 4, 1), endpoint=False) for a, b in pairwise(xs))
    return [[(x, y)] for x in np.concatenate(list(legs))]


def test_events_of_any_depth():
    frames = scene(5)
    assert events_in(frames) == events_in(frames * np.uint16(257)) == events_in(frames / np.float32(255)) == [(2, 4)]
    assert events_in(frames, ignore=[[(80, 0), (160, 0), (160, 120), (80, 120)]]) == [(2, 3.1)]
    watcher = tripod.Watcher()
    watcher.push(frames[0], 0)
    assert watcher.push(frames[20], 1).objects[:, :4].tolist() == [[10, 50, 20, 20]]
    assert watcher.heat()[60, 20] == 1


@pytest.mark.parametrize("look_ahead", [0, 4])
@pytest.mark.parametrize(
    ("feet", "expected"),
    [
        (along(100, 220), (0, 1)),
        (along(220, 100), (1, 0)),
        (along(100, 220, 100), (1, 1)),
        (along(100, 162, *[157, 163] * 20, 220), (0, 1)),
        (along(100, *[160] * 150, 220), (0, 1)),
        (along(100, 162, 100), (0, 0)),
        (along(100, 220, y=220), (0, 0)),
        (along(100, 148) + [[]] * 6 + along(172, 220), (0, 1)),
    ],
    ids=["right", "left", "both", "jitter", "pause", "turns back", "past the end", "hidden on the line"],
)
def test_counting(feet, expected, look_ahead):
    assert walk(feet, lines=DOOR, look_ahead=look_ahead)[-1].lines["door"] == expected


def test_occupancy_and_time_in_a_zone():
    feet = [first + second for first, second in zip(along(50, 250), along(250, 50, y=230), strict=True)]
    results = walk(feet, zones={"hall": [(100, 0), (200, 0), (200, 240), (100, 240)]})
    assert results[25].zones["hall"].inside == 2
    assert results[-1].zones["hall"] == (2, pytest.approx(4.8, abs=0.21), 0, 2)


def test_looking_ahead_fills_a_gap():
    tracks = [
        one for result in walk(along(20, 100) + [[]] * 10 + along(140, 220), look_ahead=2) for one in result.tracks
    ]
    assert [(one.frame, one.track, one.was_seen) for one in tracks] == [(n, 1, not 20 < n <= 30) for n in range(1, 51)]
    assert [one.left for one in tracks] == pytest.approx(range(5, 205, 4), abs=0.01)


def test_two_who_pass_each_other_keep_their_identities():
    frames = np.repeat(scene(1)[:1], 60, 0)
    for step, frame in enumerate(frames[20:52]):
        frame[40:80, 8 + 4 * step : 24 + 4 * step] = (240, 40, 40)
        frame[44:84, 136 - 4 * step : 152 - 4 * step] = (40, 40, 240)
    paths = {}
    for sighting in (one for result in pushed(frames, look_ahead=4) for one in result.tracks):
        paths.setdefault(sighting.track, []).append(sighting.left)
    assert sorted(path[-1] - path[0] for path in paths.values()) == pytest.approx([-124, 124], abs=5)


SHADING = np.where(np.arange(120) < 80, 0.04, 1)[:, None, None] * np.ones((120, 160, 3))


def test_correction_shows_what_moves_in_a_dark_corner():
    frames, field = np.uint8(scene(5) * SHADING), tripod.FlatField()
    field.add_flat(np.uint8(250 * SHADING))
    assert events_in(frames) == []
    assert events_in(frames, flatfield=field) == [(2, 4)]


def test_calibration_and_correction_are_switched_between_frames():
    watcher, frames, clock = tripod.Watcher(), np.uint8(scene(5) * SHADING), iter(range(1000))

    def sees_motion():
        return any([len(watcher.push(frame, next(clock) / RATE).objects) for frame in frames][20:])

    watcher.use_flatfield(correct=False, calibrate="flats")
    watcher.push(np.uint8(250 * SHADING), 0)
    watcher.use_flatfield()
    assert sees_motion()
    watcher.use_flatfield(correct=False)
    assert not sees_motion()
    assert watcher.flatfield().describe().flats == 1
