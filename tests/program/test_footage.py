"""The options that say what counts, and whole recordings whose truth is known."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
from films import Film, path, yard
from support import DATA, PROGRAM, event_times, needs, read_video, refusal, rows, run, summary, write_video

ZONES = ["--zone", "band=0,55,160,55,160,65,0,65", "--zone", "right=100,0,160,0,160,120,100,120"]


@pytest.mark.parametrize(("anchor", "visits"), [("feet", 0), ("centre", 1), ("Center", 1)])
def test_the_anchor(clip, out, anchor, visits):
    run("watch", clip, "-o", out, *ZONES, "--anchor", anchor)
    assert summary(out)["zones"]["band"]["visits"] == visits


def test_a_config_says_what_opens_an_event(clip, tmp_path, out):
    camera = {
        "input": str(clip),
        "zones": {"right": [100, 0, 160, 0, 160, 120, 100, 120]},
        **{"events": "objects", "event_zone": ["right"], "max_objects": 1, "analysis_size": 100, "anchor": "centre"},
    }
    (tmp_path / "config.json").write_text(json.dumps({"format": 1, "cameras": {"a": camera}}))
    run("watch", "--config", tmp_path / "config.json", "-o", out)
    np.testing.assert_allclose(event_times(out / "a"), [(3.4, 4)], atol=0.15)
    del camera["input"]
    assert summary(out / "a")["settings"].items() >= camera.items()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--anchor head", "feet or centre"),
        ("--events tracks", "motion or objects"),
        ("--event-zone drive", "no --zone has that name"),
        ("--max-objects 0", "from 1 to 1000"),
        ("--analysis-size 8", "from 16 to"),
    ],
)
def test_a_wrong_choice_gets_its_cause(out, options, cause):
    assert cause in refusal("watch", "absent.mp4", "-o", out, *options.split())


def test_a_speck_of_three_pixels_needs_a_larger_analysis(tmp_path, out):
    frames = np.full((50, 720, 800, 3), 170, np.uint8)
    for step, frame in enumerate(frames[10:45]):
        frame[300:303, 100 + 5 * step : 103 + 5 * step] = 20
    video = write_video(tmp_path / "speck.mkv", frames, "-c:v", "ffv1")
    run("watch", video, "-o", out, "--min-size", "0.3", "--analysis-size", "720")
    np.testing.assert_allclose(event_times(out), [(1, 4.4)], atol=0.3)
    run("watch", video, "-o", out, "-y", "--min-size", "0.3")
    assert event_times(out) == []


def test_coarse_key_frames_open_no_event(tmp_path, out):
    film = Film(noise=4)
    frames = np.array(list(film.frames(20, lambda picture, t: film.walker(picture, path((11, -12), (17, 332))(t)))))
    coding = "-pix_fmt", "yuv420p", "-g", 30, "-qp", 22, "-x264-params", "ipratio=0.08:scenecut=0"
    video = write_video(tmp_path / "pulse.mp4", frames, *coding)
    decoded = read_video(video, 320, 240).astype(int)
    assert np.abs(decoded[30] - decoded[29]).max() > 25
    run("watch", video, "-o", out)
    np.testing.assert_allclose(event_times(out), [(11, 17)], atol=0.6)


def test_a_clip_holds_its_event_through_a_pause(tmp_path, out):
    film = Film(cv2.resize(yard(), (160, 120)))
    place = path((3, -35), (5, 160), (12, 160), (14, 355))
    frames = np.array(list(film.frames(20, lambda picture, time_s: film.car(picture, place(time_s)))))
    run("watch", write_video(tmp_path / "car.mp4", frames, "-pix_fmt", "yuv420p", "-g", 5), "-o", out, "--clips")
    (event,) = rows(out / "events.csv")
    assert len(read_video(out / event["clip"])) == pytest.approx(10 * (1.5 + 11 + 2), abs=8)


@pytest.mark.slow
def test_accuracy_on_real_footage():
    scorer = needs(DATA.parent / "tools/footage.py")
    done = subprocess.check_output([sys.executable, scorer, PROGRAM, "--json", "--from", needs(DATA / "footage")])
    means = json.loads(done)["mean"]
    assert means["crossings"] >= 0.96
    assert means["zones"] >= 0.95
    assert means["events"] >= 0.96
