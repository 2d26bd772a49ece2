"""How the watcher joins a detector to motion. The detector here finds patches of pure colours."""

import cv2
import numpy as np
import pytest
from films import Film, path, rain
from support import devices

import tripod

MIDDLE = {"middle": (160, 240, 160, 0)}
FLOOR = {"floor": (100, 120, 220, 120, 220, 230, 100, 230)}
COLORS = {"car": (250, 20, 20), "truck": (20, 250, 20), "dog": (20, 20, 250)}
GRAY = (40, 40, 40)


class Finder:
    def __init__(self):
        self.pictures = []

    def __call__(self, picture):
        self.pictures.append(picture)
        found = [
            ([*box[:4], 0.9], name)
            for name, color in COLORS.items()
            for box in cv2.connectedComponentsWithStats(np.uint8(np.abs(picture - np.int16(color)).max(2) < 45))[2][1:]
            if box[4] > 300
        ]
        return [box for box, _ in found], [name for _, name in found]


@pytest.fixture
def film():
    return Film()


@pytest.fixture
def finder():
    return Finder()


def watch(film, finder, seconds, draw, objects="car,truck", **settings):
    return film.watch(seconds, draw, finder=finder, finder_size=(256, 192), objects=objects, **settings)


def classes(seen):
    return {one.track: one.class_name for one in seen.sightings}


def drives(film, color_at, seconds=6):
    return lambda picture, t: film.car(picture, path((1, -35), (1 + seconds, 355))(t), paint=color_at(t))


def test_an_empty_scene_in_rain_is_hardly_searched(film, finder):
    seen = watch(film, finder, 40, rain(film))
    assert (seen.events, seen.tracks) == ([], 0)
    assert len(finder.pictures) < 20


def test_one_sighting_names_a_whole_track(film, finder):
    seen = watch(
        film, finder, 9, drives(film, lambda t: COLORS["car"] if 4.5 < t < 4.75 else (130, 20, 20)), lines=MIDDLE
    )
    assert classes(seen) == {1: "car"}
    np.testing.assert_allclose([seen.sightings[0].time_s, seen.sightings[-1].time_s], (1.2, 6.9), atol=0.3)
    assert [(one.class_name, len(one)) for one in seen.crossings] == [("car", 5)]


def test_a_crossing_counts_though_the_name_comes_after_the_look_ahead(film, finder):
    draw = drives(film, lambda t: COLORS["car"] if t > 6 else (130, 20, 20))
    seen = watch(film, finder, 9, draw, lines=MIDDLE, zones=FLOOR, look_ahead=0)
    assert [(one.class_name, round(one.time_s)) for one in seen.crossings] == [("car", 4)]
    np.testing.assert_allclose(seen.visits, [(3.1, 4.9)], atol=0.2)


def test_the_class_is_a_vote(film, finder):
    seen = watch(film, finder, 9, drives(film, lambda t: COLORS["car" if t < 2 else "truck"]))
    assert {one.class_name for one in seen.sightings} == {"truck"}


@pytest.mark.parametrize("color", [GRAY, COLORS["dog"]])
def test_what_is_never_named_counts_only_as_other(film, finder, color):
    seen = watch(film, finder, 9, drives(film, lambda t: color), lines=MIDDLE)
    assert (seen.events, seen.tracks, seen.counts["middle"]) == ([], 0, (0, 0))
    assert watch(film, finder, 9, drives(film, lambda t: color), events="motion").has_events((1, 7))
    seen = watch(film, finder, 9, drives(film, lambda t: color), "car,other", lines=MIDDLE)
    assert (classes(seen), seen.counts["middle"]) == ({1: "other"}, (0, 1))


def test_a_dog_that_looks_like_a_car_once_is_no_car(film, finder):
    assert watch(film, finder, 9, drives(film, lambda t: COLORS["car" if 5 < t < 5.3 else "dog"])).tracks == 0


def test_what_has_no_name_takes_no_place_among_the_most_objects(film, finder):
    def draw(picture, time_s):
        for y, delay_s, color in (50, 0, GRAY), (120, 1, COLORS["car"]), (190, 1.5, COLORS["truck"]):
            film.car(picture, path((1, -35), (7, 355))(time_s - delay_s), y, color)

    seen = watch(film, finder, 10, draw, lines=MIDDLE, max_objects=1)
    assert [one.class_name for one in seen.crossings] == ["car"]


def test_a_poster_is_found_but_opens_no_event_even_when_someone_passes(film, finder):
    def draw(picture, time_s):
        film.car(picture, 160, paint=COLORS["car"])
        film.walker(picture, path((8, -12), (14, 332))(time_s), coat=GRAY)

    seen = watch(film, finder, 30, draw, zones=FLOOR)
    assert (seen.events, classes(seen)) == ([], {1: "car"})
    np.testing.assert_allclose(seen.visits, [(0, 29.9)], atol=0.3)


def test_what_stands_from_the_start_keeps_its_track_when_it_leaves(film, finder):
    def draw(picture, time_s):
        film.car(picture, path((20, 80), (24, 355))(time_s), paint=COLORS["car"])

    seen = watch(film, finder, 27, draw, lines=MIDDLE)
    assert seen.has_events((20, 24)), seen
    assert (seen.tracks, seen.sightings[0].frame, seen.counts["middle"]) == (1, 1, (0, 1))
    assert len(finder.pictures) < 60


def test_small_things_in_a_large_frame_are_shown_together_and_enlarged(finder):
    watcher = tripod.Watcher(finder=finder, finder_size=(256, 192), min_size=1)
    for number in range(30):
        frame = np.full((720, 1280, 3), 128, np.uint8)
        for left, top in (100, 100), (1000, 200), (500, 600):
            frame[top : top + 12, left + 3 * number : left + 3 * number + 20] = COLORS["car"] if number else 128
        result = watcher.push(frame, number / 10)
    np.testing.assert_allclose(
        sorted(one[3:7] for one in result.tracks), [(187, 100, 20, 12), (587, 600, 20, 12), (1087, 200, 20, 12)], atol=3
    )
    assert len(finder(finder.pictures[-1])[0]) == 3


@pytest.mark.parametrize("device", devices())
def test_every_device_and_layout_shows_the_finder_the_same_pictures(film, device):
    frames = list(film.frames(3, drives(film, lambda t: COLORS["car"])))

    def shown(device, convert, order="bgr"):
        finder = Finder()
        watcher = tripod.Watcher(finder=finder, finder_size=(256, 192), device=device)
        for number, frame in enumerate(frames):
            watcher.push(convert(frame), number / 10, order)
        return np.array(finder.pictures)

    expected = shown("cpu", np.asarray)
    np.testing.assert_array_equal(shown(device, np.asarray), expected)
    np.testing.assert_array_equal(
        shown(device, lambda frame: cv2.cvtColor(frame, cv2.COLOR_BGR2RGBA), "rgb")[:5], expected[:5]
    )


@pytest.mark.parametrize(
    ("finder", "error", "cause"),
    [
        (lambda picture: 1 / 0, ZeroDivisionError, "zero"),
        (lambda picture: ([[0, 0, 5, 5, 1]], []), ValueError, "1 boxes, but 0 classes"),
        (lambda picture: ([[0, 0, np.nan, 5, 1]], ["car"]), ValueError, "a box's width"),
    ],
)
def test_a_finder_that_fails(finder, error, cause):
    with pytest.raises(error, match=cause):
        tripod.Watcher(finder=finder).push(np.zeros((60, 80), np.uint8), 0)


def test_given_boxes_bring_their_classes():
    watcher = tripod.Watcher(detections=True, objects=["car"])
    for number in range(9):
        boxes = [(5 * number, 10, 60, 30, 1), (5 * number, 90, 20, 50, 1)]
        result = watcher.push(np.zeros((200, 200), np.uint8), number / 10, detections=boxes, classes=["car", "person"])
    assert [(one.class_name, len(one)) for one in result.tracks] == [("car", 9)]
