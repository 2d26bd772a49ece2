"""tripod.Counter, for another tracker's boxes."""

import numpy as np
import pytest
from support import RATE, scene

import tripod

SHAPES = {"lines": {"door": [80, 120, 80, 0]}, "zones": {"hall": [40, 0, 120, 120]}}


def test_it_counts_a_watchers_tracks_as_the_watcher_does():
    watcher, counter = tripod.Watcher(**SHAPES), tripod.Counter(**SHAPES, size=(160, 120))
    watched, counted = [], []
    for number, frame in enumerate(scene()):
        watched.append(watcher.push(frame, number / RATE))
        tracks = watched[-1].tracks
        counted.append(counter.push([one.track for one in tracks], [one[3:7] for one in tracks], number / RATE))
    watched.append(watcher.flush())
    counted.append(counter.flush())
    for kind in "crossings", "visits":
        found = [[one for result in results for one in getattr(result, kind)] for results in (watched, counted)]
        assert found[0] == found[1] != []
    assert (counted[-1].lines, counted[-1].zones) == (watched[-1].lines, watched[-1].zones)


def test_classes_and_lost_tracks():
    counter = tripod.Counter(**SHAPES, lost_time=2)
    counter.push(np.array([7, 2**40]), [[50, 40, 10, 20], [100, 40, 10, 20]], 0, ["car", "dog"])
    crossed = counter.push([2**40, 7], [[50, 40, 10, 20], [100, 40, 10, 20]], 1, ["dog", "car"]).crossings
    assert {(one.track, one.direction, one.class_name) for one in crossed} == {
        (7, "right", "car"),
        (2**40, "left", "dog"),
    }
    assert counter.push([], [], 2.5).visits == []
    assert [(one.enter_s, one.leave_s) for one in counter.push([], [], 3.5).visits] == [(0, 1)] * 2
    assert counter.push([7], [[50, 40, 10, 20]], 4).crossings == []


@pytest.mark.parametrize(
    ("tracks", "boxes", "time_s", "cause"),
    [
        ([1], [], 1, "a row of left"),
        ([1, 1], [[0, 0, 1, 1]] * 2, 1, "different tracks"),
        ([1], [[0, np.nan, 1, 1]], 1, "must be finite"),
        ([1], [[0, 0, -1, 1]], 1, "no negative size"),
        ([], [], -1, "not be before the last"),
    ],
)
def test_refusals(tracks, boxes, time_s, cause):
    counter = tripod.Counter(**SHAPES)
    counter.push([], [], 0)
    with pytest.raises(ValueError, match=cause):
        counter.push(tracks, boxes, time_s)
