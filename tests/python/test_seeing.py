"""What the watcher makes of scenes whose truth is known."""

import cv2
import numpy as np
import pytest
from films import NUISANCES, Film, Seen, path, ramp, yard

import tripod

MIDDLE = {"middle": (160, 240, 160, 0)}
FLOOR = {"floor": (100, 120, 220, 120, 220, 230, 100, 230)}


@pytest.fixture
def film():
    return Film()


@pytest.mark.parametrize("nuisance", NUISANCES)
def test_a_change_that_is_no_object_opens_no_event(film, nuisance):
    seen = film.watch(12, nuisance(film), lines=MIDDLE)
    assert (seen.events, seen.tracks) == ([], 0), seen


@pytest.mark.parametrize("nuisance", NUISANCES)
def test_a_walker_among_such_changes_is_seen(film, nuisance):
    disturb = nuisance(film)

    def draw(picture, time_s):
        film.walker(picture, path((5, -12), (11, 332))(time_s), coat=(230, 220, 210))
        return disturb(picture, time_s)

    seen = film.watch(14, draw, lines=MIDDLE)
    assert seen.has_events((5, 11), within=1.2), seen
    assert seen.counts["middle"] == (0, 1), seen


def comes_and_goes(stay_s):
    return path((1, -35), (4, 160), (4 + stay_s, 160), (7 + stay_s, 355))


def test_someone_who_stands_for_over_a_minute_is_one_track_one_visit_and_one_event(film):
    def draw(picture, time_s):
        film.walker(picture, comes_and_goes(70)(time_s) + 1.5 * np.sin(1.3 * time_s) * (time_s % 6 < 2.4))

    seen = film.watch(80, draw, zones=FLOOR)
    assert seen.has_events((1.3, 76.7)), seen
    assert (seen.tracks, len(seen.visits)) == (1, 1), seen


@pytest.mark.parametrize(("stay_s", "hold_time"), [(8, 60), (14, 60), (20, 12), (8, 3)])
def test_a_car_that_waits_on_a_line(film, stay_s, hold_time):
    def draw(picture, time_s):
        film.car(picture, comes_and_goes(stay_s)(time_s))

    seen = film.watch(stay_s + 10, draw, lines=MIDDLE, zones=FLOOR, hold_time=hold_time)
    events = [(1, 7 + stay_s)] if stay_s < min(10, hold_time) else [(1, 4), (4 + stay_s, 7 + stay_s)]
    assert seen.has_events(*events), seen
    assert (seen.tracks, seen.counts["middle"]) == (1, (0, 1)), seen
    assert np.allclose(seen.visits, [(3.1, 4.9 + stay_s)], atol=0.5), seen


@pytest.mark.parametrize("hold_time", [60, 11])
def test_a_parked_car_is_not_woken_by_a_passer_by_or_the_weather(film, hold_time):
    def draw(picture, time_s):
        film.car(picture, comes_and_goes(99)(time_s))
        film.walker(picture, path((18, -12), (24, 332))(time_s), feet=195)
        return picture * (1 - 0.4 * film.glow(90 * (time_s - 30), 140, 120, 200))

    seen = film.watch(36, draw, lines={"far": (250, 240, 250, 0)}, zones=FLOOR, hold_time=hold_time)
    assert seen.has_events((1, 4), (18, 24)), seen
    assert (seen.tracks, len(seen.visits), seen.counts["far"]) == (2, 2, (0, 1)), seen


@pytest.mark.parametrize("start_s", [0, 6])
def test_what_is_in_the_first_frame_is_found_when_it_moves_and_leaves_no_ghost(film, start_s):
    def draw(picture, time_s):
        film.car(picture, path((start_s, 80), (start_s + 4, 355))(time_s))

    seen = film.watch(start_s + 10, draw, lines=MIDDLE)
    assert seen.has_events((start_s, start_s + 4)), seen
    assert (seen.tracks, seen.counts["middle"]) == (1, (0, 1)), seen


@pytest.mark.parametrize("dimming_s", [0.01, 3])
def test_dimmed_light_does_not_end_a_track(film, dimming_s):
    def draw(picture, time_s):
        film.walker(picture, comes_and_goes(8)(time_s))
        return picture * (1 - 0.7 * ramp(time_s, 6, 6 + dimming_s))

    seen = film.watch(18, draw, zones=FLOOR)
    assert seen.has_events((1.3, 14.7)), seen
    assert (seen.tracks, len(seen.visits)) == (1, 1), seen


def test_what_fills_the_picture_has_an_event_that_ends(film):
    coat = np.hstack([yard(7), yard(8)]) * 0.4
    coat = cv2.resize(coat, None, fx=film.unit, fy=film.unit)

    def draw(picture, time_s):
        columns = np.arange(picture.shape[1]) - round(400 * film.unit * (time_s - 3)) + coat.shape[1]
        covered = (columns >= 0) & (columns < coat.shape[1])
        picture[:, covered] = coat[:, columns[covered]]

    seen = film.watch(14, draw)
    assert seen.has_events((3, 5.4), within=1.5), seen


def test_a_dark_animal_at_night(film):
    def draw(picture, time_s):
        picture = np.repeat(picture.mean(2, keepdims=True), 3, 2) * 0.25
        shape = np.zeros(picture.shape[:2], np.float32)
        cv2.ellipse(shape, film.at(path((2, -20), (9, 340))(time_s), 170), film.at(16, 9), 0, 0, 360, 1, -1)
        return picture * (1 - 0.5 * shape[..., None])

    seen = film.watch(12, draw)
    assert seen.has_events((2.2, 8.8), within=1.2), seen


def test_a_walker_in_heavy_grain(film):
    film.noise = 18
    seen = film.watch(
        12, lambda picture, t: film.walker(picture, path((3, -12), (9, 332))(t), coat=(70, 70, 70)), lines=MIDDLE
    )
    assert seen.has_events((3, 9)), seen
    assert seen.counts["middle"] == (0, 1), seen


@pytest.mark.parametrize("abreast", [False, True])
def test_people_who_touch_are_counted_from_above(film, abreast):
    """Two come alone, and then three in a queue or side by side."""
    coats = (40, 40, 60), (120, 50, 30), (40, 50, 140)

    def draw(picture, time_s):
        for start_s in 1, 4:
            film.from_above(picture, 160, 70 * (time_s - start_s) - 15)
        for place, coat in enumerate(coats):
            x, behind = (126 + 33 * place, 3 * place) if abreast else (158 + 3 * place, 21 * place)
            film.from_above(picture, x, 70 * (time_s - 8) - 15 - behind, coat)

    seen = film.watch(14, draw, lines={"door": (0, 120, 320, 120)}, anchor="centre")
    assert seen.counts["door"] == (0, 5), seen


def test_a_queue_that_leaves_a_door(film):
    def draw(picture, time_s):
        for place in range(6):
            film.walker(
                picture,
                40 + 40 * (time_s - 2) - 21 * place,
                190 - 2 * (place % 2),
                (50 + 30 * place, 60, 200 - 30 * place),
            )
        picture[:, : film.at(60)[0]] = film.ground[:, : film.at(60)[0]]

    seen = film.watch(14, draw, lines=MIDDLE)
    assert seen.counts["middle"] == (0, 6), seen


def test_a_post_does_not_cut_an_object_in_two(film):
    def draw(picture, time_s):
        film.car(picture, path((1, -35), (7, 355))(time_s))
        picture[:, slice(*film.at(150, 164))] = 70

    seen = film.watch(9, draw, lines={"past": (185, 240, 185, 0), **MIDDLE})
    assert (seen.tracks, *seen.counts.values()) == (1, (0, 1), (0, 1)), seen


@pytest.mark.parametrize("look_ahead", [0, 4])
@pytest.mark.parametrize("speed", [50, 250])
def test_lines_near_the_edges(film, speed, look_ahead):
    right = film.ground.shape[1] / film.unit - 8
    lines = {"left": (8, 240, 8, 0), "right": (right, 240, right, 0)}
    seen = film.watch(
        11, lambda picture, t: film.car(picture, speed * (t - 1) - 35), lines=lines, look_ahead=look_ahead
    )
    assert seen.counts == {"left": (0, 1), "right": (0, 1)}, seen


def test_a_zone_that_is_thinner_than_a_step(film):
    def draw(picture, time_s):
        film.car(picture, 37 * film.rate * (time_s % 3 - 1) + 9 * (time_s // 3))

    zones = {"strip": (158, 100, 162, 100, 162, 220, 158, 220)}
    seen = film.watch(12, draw, zones=zones, event_zone="strip", min_event_length=0)
    assert len(seen.visits) == len(seen.events) == 4, seen


def test_the_anchor_decides_what_is_in_a_zone(film):
    def visits(anchor):
        zones = {"band": (0, 145, 320, 145, 320, 175, 0, 175)}
        return film.watch(8, lambda picture, t: film.walker(picture, 60 * t - 70), zones=zones, anchor=anchor).visits

    assert [len(visits(anchor)) for anchor in ("feet", "centre", "center")] == [0, 1, 1]


@pytest.mark.parametrize("look_ahead", [0, 4])
def test_max_objects_keeps_the_largest(film, look_ahead):
    def draw(picture, time_s):
        film.walker(picture, 50 * time_s - 60, feet=70, height=30)
        film.car(picture, 50 * time_s - 130)

    assert film.watch(11, draw).tracks == 2
    seen = film.watch(11, draw, lines=MIDDLE, max_objects=1, look_ahead=look_ahead)
    assert len({one.frame for one in seen.sightings}) == len(seen.sightings)
    assert seen.counts["middle"] == (0, 1), seen
    assert all(one.width > one.height for one in seen.sightings if 4 < one.time_s < 8)


def test_an_event_can_need_a_place(film):
    def draw(picture, time_s):
        film.car(picture, path((1, -35), (4, 355))(time_s), y=50)
        film.walker(picture, path((7, -20), (13, 340))(time_s))

    assert film.watch(16, draw, zones=FLOOR).has_events((1, 4), (7.2, 12.8))
    assert film.watch(16, draw, zones=FLOOR, event_zone="floor").has_events((9, 11), within=0.3)


def test_an_event_can_need_a_track(film):
    def draw(picture, time_s):
        if 1 < time_s < 3:
            cv2.rectangle(picture, film.at(40, 30), film.at(100, 80), (20, 240, 240), -1)
        film.walker(picture, path((7, -20), (13, 340))(time_s))

    assert film.watch(16, draw).has_events((1, 3), (7.2, 12.8))
    assert film.watch(16, draw, events="objects").has_events((7.2, 12.8))


def test_someone_far_away_who_only_steps_out_of_a_gate(film):
    def draw(picture, time_s):
        if 2 < time_s < 10:
            film.walker(picture, 160, path((2, 100), (5, 114), (10, 100))(time_s), height=32, phase=time_s)

    seen = film.watch(14, draw)
    assert seen.has_events((2, 10), within=1), seen


def test_twelve_bits_in_sixteen_give_what_eight_do(film):
    def events(convert):
        watcher = tripod.Watcher()
        frames = film.frames(11, lambda picture, t: film.walker(picture, path((2, -12), (8, 332))(t)))
        results = [watcher.push(convert(frame), number / film.rate) for number, frame in enumerate(frames)]
        return Seen([*results, watcher.flush()])

    assert events(lambda frame: frame).has_events((2, 8))
    assert events(lambda frame: frame * np.uint16(16)).has_events((2, 8))


def test_a_class_with_low_scores_is_tracked_beside_one_with_high_ones():
    watcher = tripod.Watcher(detections=True, lines={"middle": (160, 240, 160, 0)})
    for number in range(60):
        cars = [(5 * number, 10 + 40 * lane, 60, 30, 0.95) for lane in range(3)]
        result = watcher.push(np.uint8(yard()), number / 10, detections=[*cars, (5 * number, 160, 20, 50, 0.3)])
    assert result.lines["middle"] == (0, 4)
