"""--skim, against a full run of the same recording."""

import films
import numpy as np
import pytest
from films import Film, path
from support import VTEST, YOLOX, event_times, ffmpeg, needs, onnx_runtime, read_video, rows, run, summary, write_video

import tripod

H264 = "-pix_fmt yuv420p -c:v libx264 -preset veryfast -g 20 -sc_threshold 0"
HEVC = "-pix_fmt yuv420p -c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none:keyint=20:scenecut=0"
SHAPES = "--line", "middle=160,240,160,0", "--zone", "bay=180,120,300,120,300,200,180,200"
VISITS = [(20.7, 24.7), (45.3, 48.3)]


def shoot(name, seconds, draw, coding=H264, film=None):
    frames = np.stack(list((film or Film()).frames(seconds, draw)))
    return write_video(name, frames[..., ::-1], *coding.split())


def two_walkers(film):
    def draw(picture, time_s):
        for (start_s, end_s), ends in zip(VISITS, ((20, 300), (290, 100)), strict=True):
            if start_s <= time_s <= end_s:
                film.walker(picture, np.interp(time_s, (start_s, end_s), ends))

    return draw


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    film = Film()
    return shoot(tmp_path_factory.mktemp("yard") / "yard.mp4", 66, two_walkers(film), H264 + " -crf 18", film)


def numbers(folder, table, *columns):
    return np.float64([[row[column] for column in columns] for row in rows(folder / table)])


def compare(video, out, *options):
    """Gives the skimmed run's folder, which has what a full run has."""
    full, skimmed = out / "full", out / "skimmed"
    run("watch", video, "-o", full, *options)
    run("watch", video, "-o", skimmed, "--skim", *options)
    for table, times, frames in (
        ("events.csv", ("start_s", "end_s"), ("first_frame", "last_frame")),
        ("crossings.csv", ("time_s",), ("frame",)),
        ("zones.csv", ("enter_s", "leave_s"), ()),
    ):
        np.testing.assert_allclose(numbers(skimmed, table, *times), numbers(full, table, *times), atol=0.3)
        np.testing.assert_allclose(numbers(skimmed, table, *frames), numbers(full, table, *frames), atol=3)
    for key in "frames", "duration_s", "lines":
        assert summary(skimmed)[key] == summary(full)[key]
    return skimmed


def decoded_share(folder):
    return summary(folder)["decoded_frames"] / summary(folder)["frames"]


@pytest.mark.parametrize(
    ("name", "coding"),
    [
        ("a.mp4", "-c copy"),
        ("a.ts", H264 + " -bf 0"),
        ("a.mkv", H264 + " -x264-params open-gop=1:b-adapt=0"),
        ("a.h264", H264 + " -bf 0"),
        ("a.mp4", HEVC + ":open-gop=0"),
        ("a.ts", HEVC + ":open-gop=1"),
        ("a.avi", "-c:v mjpeg -q:v 3"),
    ],
)
def test_it_finds_the_visits_in_every_kind_of_file(yard, tmp_path, out, name, coding):
    ffmpeg("-i", yard, *coding.split(), tmp_path / name)
    skimmed = compare(tmp_path / name, out, *SHAPES)
    np.testing.assert_allclose(event_times(skimmed), VISITS, atol=0.3)
    assert decoded_share(skimmed) < 0.6


def test_the_results_say_what_was_skipped(yard, out):
    shown = run("watch", yard, "-o", out, "--skim").stdout
    facts, skipped = summary(out), numbers(out, "skipped.csv", "start_s", "end_s", "first_frame", "last_frame")
    assert (facts["skimmed"], facts["shortest_sure_visit_s"], facts["frames"]) == (True, 2, 660)
    assert "a visit of under 2.0 s may have been missed" in shown
    assert len(skipped) == 3
    np.testing.assert_allclose(skipped[:, 2:], 10 * skipped[:, :2] + (2, 1))
    assert facts["skipped_s"] == pytest.approx(np.ptp(skipped[:, :2], axis=1).sum())
    unseen = {n for *_, first, last in skipped for n in range(int(first), int(last) + 1) if n % 20 != 1}
    assert facts["decoded_frames"] == 660 - len(unseen)
    run("watch", yard, "-o", out, "-y")
    assert (summary(out)["skimmed"], summary(out)["decoded_frames"]) == (False, 660)
    assert not (out / "skipped.csv").exists()


def test_threads_and_a_pipe_change_nothing(yard, tmp_path):
    def tables(name, *options, **pipe):
        run("watch", name, "-o", tmp_path / "out", "-y", "--skim", *SHAPES, *options, **pipe)
        return [(tmp_path / "out" / table).read_text() for table in ("tracks.txt", "events.csv", "skipped.csv")]

    ffmpeg("-i", yard, "-c", "copy", stream := tmp_path / "a.ts")
    with stream.open("rb") as pipe:
        assert tables(yard, "--threads", "1") == tables(yard, "--threads", "7") == tables("-", stdin=pipe)


@pytest.mark.parametrize(
    "limits", [("--start", "5", "--end", "58"), ("--end", "40"), ("--frames", "401"), ("--frames", "390")]
)
def test_it_keeps_to_the_part_that_is_asked_for(yard, out, limits):
    assert decoded_share(compare(yard, out, *limits)) < 0.8


def test_joined_recordings_are_each_skimmed(yard, out):
    run("watch", yard, yard, "--join", "-o", out, "--skim")
    np.testing.assert_allclose(event_times(out), VISITS + [(66 + a, 66 + b) for a, b in VISITS], atol=0.3)
    assert decoded_share(out) < 0.6


def test_clips_begin_in_what_was_skipped_and_the_video_leaves_it_out(yard, out):
    skimmed = compare(yard, out, "--clips", "--time-before-event", "6", "--annotate")
    for event in rows(skimmed / "events.csv"):
        clips = [read_video(folder / event["clip"], 320, 240) for folder in (skimmed, out / "full")]
        assert abs(len(clips[0]) - len(clips[1])) <= 3
        assert np.array_equal(clips[0][:100], clips[1][:100])
    left_out = np.ptp(numbers(skimmed, "skipped.csv", "first_frame", "last_frame"), axis=1) + 1
    assert len(read_video(skimmed / "annotated.mp4", 320, 240)) == 660 - left_out.sum()


def test_a_clock_grain_and_dusk_do_not_defeat_it(tmp_path, out):
    film = Film(noise=4)
    clock, walkers, light = films.clock(film), two_walkers(film), path((0, 1), (150, 0.45))

    def draw(picture, time_s):
        walkers(picture, time_s - 80)
        return clock(picture * light(time_s) * (1 - 0.3 * film.glow(time_s, 120, 60, 200)), time_s)

    skimmed = compare(shoot(tmp_path / "a.mp4", 150, draw, film=film), out, *SHAPES)
    np.testing.assert_allclose(event_times(skimmed), np.add(VISITS, 80), atol=0.3)
    assert decoded_share(skimmed) < 0.45


@pytest.mark.parametrize("stay_s", [30, 100])
def test_a_parked_car_keeps_its_visit_and_is_seen_to_leave_between_two_key_frames(tmp_path, out, stay_s):
    film = Film()
    place = path((14, -30), (17, 240), (stay_s + 20.2, 240), (stay_s + 21.7, 360))
    # The grain fills the packets, so their sizes say nothing.
    coding = H264 + " -crf 14"
    video = shoot(tmp_path / "a.ts", stay_s + 36, lambda picture, t: film.car(picture, place(t)), coding, film)
    skimmed = compare(video, out, *SHAPES)
    assert (len(event_times(skimmed)), len(rows(skimmed / "zones.csv")), summary(skimmed)["tracks"]) == (2, 1, 1)
    assert summary(skimmed)["skipped_s"] > stay_s - 15


def test_what_covers_the_whole_picture_for_one_key_frame_is_looked_at(tmp_path, out):
    def draw(picture, time_s):
        return films.yard(1)[::-1] * 0.4 if 19.9 < time_s < 20.1 else None

    run("watch", shoot(tmp_path / "a.mp4", 30, draw), "-o", out, "--skim")
    assert [start < 20 <= end for start, end in numbers(out, "skipped.csv", "start_s", "end_s")] == [False, False]


def test_larger_packets_betray_a_visit_between_two_key_frames(tmp_path, out):
    film = Film(noise=0.5)

    def draw(picture, time_s):
        if 24.3 < time_s < 25.6:
            film.walker(picture, 40 + 180 * (time_s - 24.3), height=90)

    skimmed = compare(shoot(tmp_path / "a.mp4", 36, draw, film=film), out, *SHAPES)
    assert len(event_times(skimmed)) == 1
    assert decoded_share(skimmed) < 0.6


def test_where_nothing_can_be_skipped_the_results_are_the_same_bytes(yard, tmp_path, out):
    ffmpeg("-i", yard, *H264.split(), "-crf", 16, "-x264-params", "intra-refresh=1", video := tmp_path / "a.mp4")
    skimmed = compare(video, out)
    assert (skimmed / "tracks.txt").read_bytes() == (out / "full/tracks.txt").read_bytes()
    assert "too few key frames" in run("watch", video, "-o", out, "--skim").stdout
    assert "cannot be skimmed, since it is live" in run("watch", video, "-o", out / "live", "--skim", "--live").stderr


def test_damage_in_what_is_skipped_is_reported(yard, tmp_path, out):
    ffmpeg("-i", yard, "-c", "copy", video := tmp_path / "a.ts")
    data = video.read_bytes()
    hole = len(data) * 35 // 66 // 188 * 188
    video.write_bytes(data[:hole] + data[hole + 188 * 50 :])
    assert "data is missing" in run("watch", video, "-o", out, "--skim", exits=4).stderr
    np.testing.assert_allclose(event_times(out), VISITS, atol=0.3)


def test_a_long_still_run_mentions_it(tmp_path, out):
    still = "-f", "lavfi", "-i", "smptebars=160x120:10", *H264.split()
    for seconds, is_mentioned in (60, False), (130, True):
        ffmpeg(*still, "-t", seconds, tmp_path / "a.mp4")
        assert ("--skim" in run("watch", tmp_path / "a.mp4", "-o", out, "-y").stdout) == is_mentioned


def test_python_skims_too(yard):
    events = [record for record in tripod.watch(yard, skim=True) if record["type"] == "event"]
    assert [event["start_s"] for event in events] == pytest.approx([20.7, 45.3], abs=0.3)


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    """The empty scene of vtest.avi, which one of its people crosses."""
    frames = read_video(needs(VTEST), 768, 576, "rgb24")
    scene, person = np.uint8(np.median(frames[::40], axis=0)), frames[400, 290:415, 690:748]
    is_person = np.abs(np.int16(person) - scene[290:415, 690:748]).max(axis=2, keepdims=True) > 30
    film = np.repeat(scene[None], 340, axis=0)
    for step, frame in enumerate(film[187:237]):
        np.copyto(frame[290:415, 250 + 6 * step : 308 + 6 * step], person, where=is_person)
    return write_video(tmp_path_factory.mktemp("campus") / "a.mp4", film, *H264.split())


@pytest.mark.heavy
@pytest.mark.parametrize("detector", [["--people"], ["--objects", "person,car", "--model", YOLOX]])
def test_detectors_work_in_what_is_decoded(campus, out, detector, monkeypatch):
    if YOLOX in detector:
        needs(YOLOX)
        monkeypatch.setenv("TRIPOD_ONNXRUNTIME", str(onnx_runtime()))
    skimmed = compare(campus, out, *detector, "--line", "middle=420,576,420,0")
    assert [row["class"] for row in rows(skimmed / "crossings.csv")] == ["person"]
    assert decoded_share(skimmed) < 0.7
