"""Intervals, turns, occupancy and speeds, from boxes whose paths are known."""

import json
import os
import shutil

import cv2
import numpy as np
import pytest
from studies import GROUND, LINES, ZONE, Walk, blank_video, count, give
from support import DATA, VTEST, ffmpeg, mot_rows, needs, refusal, rows, run, summary

WALKS = [
    Walk("car", 2, 6, (20, 30), (140, 30)),
    Walk("car", 12, 16, (140, 60), (20, 60)),
    Walk("bike", 13, 21, (20, 90), (140, 90)),
    Walk("car", 43, 45, (20, 30), (80, 30)),
]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return blank_video(tmp_path_factory.mktemp("blank") / "road.mp4", 55)


@pytest.fixture
def watch(video, tmp_path, out):
    def with_options(*options, walks=WALKS, zone="UTC", inputs=(video,)):
        boxes = give(tmp_path / "boxes.csv", walks)
        return run("watch", *inputs, "-o", out, "-y", "--detections", boxes, *options, env=os.environ | {"TZ": zone})

    return with_options


def columns(table, *names):
    return [tuple(row[name] for name in names) for row in rows(table)]


def bins(out):
    return list(dict.fromkeys(columns(out / "intervals.csv", "start_s", "end_s", "watched_s", "start_time")))


def test_intervals_have_a_row_for_each_bin_line_direction_and_class(watch, out):
    watch(*LINES, "--interval", "10", "--directions", "west=out, in")
    table = rows(out / "intervals.csv")
    assert len(table) == 6 * 2 * 2 * 2
    found = {
        (float(r["start_s"]), r["line"], r["direction"], r["class"]): int(r["count"])
        for r in table
        if r["count"] != "0"
    }
    assert found == {
        (0, "west", "in", "car"): 1,
        (0, "east", "right", "car"): 1,
        (10, "west", "out", "car"): 1,
        (10, "east", "left", "car"): 1,
        (10, "west", "in", "bike"): 1,
        (10, "east", "right", "bike"): 1,
        (40, "west", "in", "car"): 1,
    }
    assert bins(out)[-1] == ("50.000", "60.000", "5.000", "")
    assert {row["direction"] for row in rows(out / "crossings.csv")} == {"in", "out", "left", "right"}


def test_movements_and_objects(watch, out):
    watch(*LINES)
    moves = columns(out / "movements.csv", "track", "class", "from", "to")
    assert moves == [("1", "car", "west", "east"), ("2", "car", "east", "west"), ("3", "bike", "west", "east")]
    np.testing.assert_allclose(np.float64(columns(out / "movements.csv", "start_s", "end_s"))[0], (3, 5), atol=0.11)
    objects = columns(out / "objects.csv", "class", "first_s", "last_s", "distance_m", "speed_m_s")
    assert objects == [(walk.name, f"{walk.start_s}.000", f"{walk.end_s}.000", "", "") for walk in WALKS]


def test_occupancy(watch, out):
    watch(*ZONE, "--interval", "10")
    found = np.float64(columns(out / "occupancy.csv", "mean", "most"))
    np.testing.assert_allclose(found, [(0.2, 1), (0.6, 2), (0, 0), (0, 0), (0.1, 1), (0, 0)], atol=0.021)


def test_bins_start_on_the_clocks_multiples(watch, out):
    watch(*LINES, "--interval", "30", "--recorded-at", "2026-03-14 08:14:50", zone="Asia/Kathmandu")
    assert bins(out) == [
        ("-20.000", "10.000", "10.000", "2026-03-14T08:14:30.000+05:45"),
        ("10.000", "40.000", "30.000", "2026-03-14T08:15:00.000+05:45"),
        ("40.000", "70.000", "15.000", "2026-03-14T08:15:30.000+05:45"),
    ]


@pytest.mark.parametrize(
    ("start", "interval", "expected"),
    [
        ("2025-03-30T01:59:40+01:00", "15:00", [("01:45+01", 900), ("03:00+02", 900)]),
        ("2025-03-30T01:59:40+01:00", "2h", [("00:00+01", 7200), ("03:00+02", 3600)]),
        ("2025-03-30T01:59:40+01:00", "24h", [("00:00+01", 23 * 3600)]),
        ("2025-03-30T03:59:40+02:00", "4h", [("00:00+01", 3 * 3600), ("04:00+02", 4 * 3600)]),
        ("2025-10-26T02:59:40+02:00", "60:00", [("02:00+02", 3600), ("02:00+01", 3600)]),
        ("2025-10-26T02:59:40+02:00", "3h", [("00:00+02", 4 * 3600)]),
        ("2025-10-26T23:59:40+01:00", "1d", [("00:00+02", 25 * 3600), ("00:00+01", 24 * 3600)]),
        ("2025-06-30T23:59:40+02:00", "7min", [("23:55+02", 300), ("00:00+02", 420)]),
    ],
)
def test_bins_follow_summer_time(watch, out, start, interval, expected):
    watch(*LINES, "--interval", interval, "--recorded-at", start, zone="Europe/Berlin")
    assert [(time[11:16] + time[23:26], float(b) - float(a)) for a, b, _, time in bins(out)] == expected
    assert count(out / "intervals.csv") == 7


def test_a_pause_between_recordings_is_not_watched(watch, video, tmp_path, out):
    parts = [shutil.copy(video, tmp_path / f"cam1_20260314_{time}.mp4") for time in ("081500", "081740")]
    watch(*LINES, *ZONE, "--interval", "1:00", "--recorded-at", "name", "--join", inputs=parts)
    assert [(time[11:16], watched) for *_, watched, time in bins(out)] == [
        ("08:15", "55.000"),
        ("08:16", "0.000"),
        ("08:17", "20.000"),
        ("08:18", "35.000"),
    ]
    assert columns(out / "occupancy.csv", "mean", "most")[1] == ("", "")


def test_a_hole_in_a_recording_is_not_watched(watch, video, tmp_path, out):
    holed = tmp_path / "holed.mkv"
    ffmpeg("-i", video, "-vf", "select=not(between(t\\,24.95\\,32.95))", "-fps_mode", "passthrough", holed)
    watch(*LINES, "--interval", "10", inputs=[holed])
    assert [float(watched) for _, _, watched, _ in bins(out)] == [10, 10, 5, 7, 10, 5]


def test_several_inputs_are_summed(video, tmp_path, out):
    names = "20260314_081500", "20260314_081555"
    inputs = [shutil.copy(video, tmp_path / f"{name}.mp4") for name in names]
    cameras = {name: {"detections": str(give(tmp_path / "boxes.csv", WALKS))} for name in names}
    (config := tmp_path / "c.json").write_text(
        json.dumps({"cameras": cameras, "interval": "1:00", "recorded_at": "name"})
    )
    run("watch", *inputs, "-o", out, "--config", config, *LINES, *ZONE)
    assert [(time[11:16], watched) for *_, watched, time in bins(out)] == [("08:15", "60.000"), ("08:16", "50.000")]
    assert count(out / "intervals.csv") == 14
    occupancy = np.float64(columns(out / "occupancy.csv", "mean", "watched_s"))
    assert occupancy.prod(axis=1).sum() == pytest.approx(
        2 * summary(out / names[0])["zones"]["middle"]["seconds"], abs=0.02
    )
    assert [row["input"] for row in rows(out / "movements.csv")] == [names[0]] * 3 + [names[1]] * 3
    assert len(rows(out / "objects.csv")) == 8
    (out / "objects.csv").write_text("mine\n")
    assert "tripod did not write it" in refusal("watch", *inputs, "-o", out, "-y")


def test_a_live_camera_that_is_resumed_keeps_its_counts(clip, out):
    options = (
        "--live",
        "--resume",
        "--line",
        "a=80,120,80,0",
        "--directions",
        "a=right,left",
        "--interval",
        "24h",
        *GROUND,
    )
    for _ in range(2):
        run("watch", clip, "-o", out, *options)
    tables = list(out.glob("*/intervals.csv"))
    assert [sum(count(table, direction=way) for table in tables) for way in ("left", "right")] == [2, 0]
    assert sum(len(rows(table.with_name("objects.csv"))) for table in tables) == 2
    assert summary(tables[-1].parent)["lines"]["a"]["mean_speed_m_s"] == pytest.approx(6, abs=0.2)


def test_speeds(watch, out):
    shown = watch(*LINES, *GROUND).stdout
    speeds = np.float64(columns(out / "objects.csv", "distance_m", "speed_m_s"))
    np.testing.assert_allclose(speeds, [(12, 3), (12, 3), (12, 1.5), (6, 3)], rtol=0.01)
    at_west = [float(row["speed_m_s"]) for row in rows(out / "crossings.csv") if row["line"] == "west"]
    np.testing.assert_allclose(sorted(at_west), [1.5, 3, 3, 3], rtol=0.01)
    line = summary(out)["lines"]["west"]
    assert [line["mean_speed_m_s"], line["p85_speed_m_s"]] == pytest.approx(
        [np.mean(at_west), np.percentile(at_west, 85)], abs=0.001
    )
    assert "85th percentile 3.00 m/s" in shown


@pytest.mark.parametrize("look_ahead", ["0", "4"])
def test_a_jittering_box_adds_no_distance(watch, out, look_ahead):
    walks = [Walk("a", 1, 50, (40, 40), (40, 40), jitter=0.7), Walk("a", 1, 41, (20, 100), (140, 100), jitter=0.7)]
    watch(*GROUND, "--look-ahead", look_ahead, walks=walks)
    still, moving = sorted(float(row["distance_m"]) for row in rows(out / "objects.csv"))
    assert still < 0.3
    assert moving == pytest.approx(12, rel=0.03)


def test_the_ground_may_be_seen_in_perspective_and_far_from_its_origin(watch, out):
    pixels = np.float32([[50, 20], [110, 20], [160, 120], [0, 120]])
    to_metres = cv2.getPerspectiveTransform(pixels, np.float32([[0, 30], [8, 30], [8, 0], [0, 0]]))

    def places(points):
        return cv2.perspectiveTransform(np.float64([points]), to_metres)[0]

    points = [*pixels.tolist(), [80, 70]]
    options = [
        f"--ground={x},{y}={u + 500_000},{v + 5_400_000}" for (x, y), (u, v) in zip(points, places(points), strict=True)
    ]
    watch(*options, walks=[Walk("a", 1, 9, (70, 30), (100, 110))])
    assert summary(out)["ground_error_m"] == 0
    true_m = np.linalg.norm(np.diff(places([(70, 30), (100, 110)]), axis=0))
    assert float(rows(out / "objects.csv")[0]["distance_m"]) == pytest.approx(true_m, rel=0.01)
    assert "so one may be wrong" in watch(*options, "--ground=80,100=500004,5400012").stderr
    assert summary(out)["ground_error_m"] > 1


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ("0,0=0,0 9,0=1,0 9,9=1,1", "four or more"),
        ("0,0=0,0 50,0=1,0 100,0=1,1 0,100=0,1", "no plane"),
        ("0,0=0,0 100,0=1,0 100,100=2,0 0,100=0,1", "no plane"),
        ("0,0=0,0 100,0=1,0 100,100=0,1 0,100=1,1", "no plane"),
        ("0,0=0,0 100,0=1,0 90,80=0,1 0,100=1,1", "no plane"),
        ("0,0=0,0 0,0=0,0 100,100=1,1 0,100=0,1", "no plane"),
        ("5,5=1,1 5,5=1,1 5,5=1,1 5,5=1,1", "no plane"),
        ("0,0,0,0", "X,Y=GX,GY"),
        ("0,0=5%,0", "X,Y=GX,GY"),
    ],
)
def test_points_that_give_no_plane_are_refused(clip, out, points, cause):
    assert cause in refusal("watch", clip, "-o", out, *(f"--ground={point}" for point in points.split()))
    assert not out.exists()


def test_names_stay_text(watch, out):
    name = '=1+1,"x"'
    shapes = "--line", f"{name}=50,120,50,0", "--line", "@b=110,120,110,0", "--zone", f"{name}=50,0,110,120"
    watch(*shapes, "--directions", f'{name}=-in;,+"out"', walks=[Walk("=car", 2, 6, (20, 30), (140, 30))])
    assert columns(out / "intervals.csv", "line", "direction", "class")[:2] == [
        (f"'{name}", "'-in;", "'=car"),
        (f"'{name}", '\'+"out"', "'=car"),
    ]
    assert columns(out / "movements.csv", "class", "from", "to") == [("'=car", f"'{name}", "'@b")]
    assert columns(out / "occupancy.csv", "zone") == [(f"'{name}",)]
    assert columns(out / "objects.csv", "class") == [("'=car",)]


@pytest.mark.parametrize("look_ahead", ["0", "4"])
def test_each_crossing_has_a_picture_of_its_object(clip, out, look_ahead):
    lines = "--line", "a=50,120,50,0", "--line", "b=110,120,110,0"
    run("watch", clip, "-o", out, *lines, "--crossing-pictures", "--look-ahead", look_ahead)
    names = [f"line{n}-frame{row['frame']}-track1.jpg" for n, row in enumerate(rows(out / "crossings.csv"), 1)]
    assert sorted(file.name for file in (out / "crossings").iterdir()) == names
    assert len(names) == 2
    for name in names:
        picture = cv2.imread(str(out / "crossings" / name), cv2.IMREAD_GRAYSCALE)
        assert picture.shape == (160, 160)
        assert picture[60:100, 60:100].mean() > 210 > 130 > picture[:25].mean()
    run("watch", clip, "-o", out, "-y")
    assert not list(out.glob("crossings/*"))


@pytest.mark.heavy
def test_speeds_on_pets(out):
    truth = mot_rows(needs(DATA / "tracking/PETS09-S2L1/gt.txt"))
    to_metres, _ = cv2.findHomography(truth[:, 2:4] - 1 + truth[:, 4:6] * (0.5, 1), truth[:, 7:9])
    pixels = np.float64([[100, 260], [700, 200], [740, 540], [60, 540]])
    places = cv2.perspectiveTransform(pixels[None], to_metres)[0]
    options = (f"--ground={x},{y}={u},{v}" for (x, y), (u, v) in zip(pixels, places, strict=True))
    run("watch", needs(VTEST), "-o", out, "--people", *options)
    tracks, errors = mot_rows(out / "tracks.txt"), []
    for row in rows(out / "objects.csv"):
        own = tracks[tracks[:, 1] == int(row["track"])]
        nearest = [
            (seen := truth[truth[:, 0] == box[0]])[np.abs(seen[:, 2:4] - box[2:4]).sum(1).argmin(), 1] for box in own
        ]
        path = truth[(truth[:, 1] == np.bincount(np.int64(nearest)).argmax()) & np.isin(truth[:, 0], own[:, 0])][::5]
        if len(path) > 3:
            speed = np.linalg.norm(np.diff(path[:, 7:9], axis=0), axis=1).sum() / (np.ptp(path[:, 0]) / 10)
            errors.append(abs(float(row["speed_m_s"]) / speed - 1))
    print(f"the median error of {len(errors)} tracks' speeds is {np.median(errors):.1%}")
    assert len(errors) > 15
    assert np.median(errors) < 0.04
