import resource
import signal
import subprocess
import time

import cv2
import numpy as np
import pytest
from support import PROGRAM, event_times, ffmpeg, read_video, refusal, rows, run, summary


def test_results_describe_the_motion(clip, out):
    shown = run("watch", clip, "-o", out, "--annotate").stdout
    (event,) = rows(out / "events.csv")
    assert list(event.items())[:7] == [
        ("event", "1"),
        ("start_s", "2.000"),
        ("end_s", "4.000"),
        ("first_frame", "21"),
        ("last_frame", "41"),
        ("clip_start_s", "0.500"),
        ("clip_end_s", "6.000"),
    ]
    assert [int(event[key]) for key in ("left", "top", "width", "height")] == pytest.approx([10, 50, 140, 20], abs=4)
    expected = {"format": 1, "frames": 80, "duration_s": 8, "complete": True, "device": "cpu", "events": 1}
    assert expected.items() <= summary(out).items()
    assert "0:00:02.0" in shown

    tint = np.ptp(cv2.imread(str(out / "heatmap.png")), axis=2)
    assert tint[55:65, 40:120].min() > 30
    assert tint[:40].max() == 0
    colorful = np.ptp(read_video(out / "annotated.mp4", pixels="rgb24"), axis=3) > 120
    assert len(colorful) == 80
    assert colorful[30, 46:74, 66:94].sum() > 40
    assert not colorful[10].any()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--ignore 80,0,160,0,160,120,80,120", [(2, 3.1)]),
        ("--ignore 80,0,160,0,160,120,80,120 --ignore=0,0,80,0,80,120,0,120", []),
        ("--min-event-length 2.5s", []),
        ("--min-event-length 00:00:01.5", [(2, 4)]),
        ("--start 1 --end 3s", [(2, 2.9)]),
        ("--frames 25", [(2, 2.4)]),
    ],
)
def test_options(clip, out, options, expected):
    run("watch", clip, "-o", out, *options.split())
    assert event_times(out) == expected


@pytest.mark.parametrize("size", ["160x120", "1440x1080"])
def test_size_and_sensitivity_mean_the_same_at_any_resolution(clip, tmp_path, out, size):
    faint = tmp_path / "faint.mkv"
    ffmpeg("-i", clip, "-t", 4.5, "-vf", "eq=contrast=0.2:saturation=0", "-s", size, "-preset", "ultrafast", faint)
    for options, events in ("--min-size 14", 1), ("--min-size 20", 0), ("--sensitivity 10", 0):
        run("watch", faint, "-o", out, "-y", *options.split())
        assert summary(out)["events"] == events, options


def test_nothing_is_overwritten_without_consent(clip, tmp_path, out):
    run("watch", clip, "-o", out)
    assert "-y" in refusal("watch", clip, "-o", out, "--frames", "5")
    run("watch", tmp_path / "missing.mp4", "-o", out, "-y", exits=3)
    assert summary(out)["frames"] == 80
    run("watch", clip, "-o", out, "--frames", "5", "-y")
    assert summary(out)["frames"] == 5


def test_quiet_says_nothing(clip, out):
    done = run("watch", clip, "-o", out, "--quiet")
    assert done.stdout == done.stderr == ""


def test_ctrl_c_leaves_valid_files(clip, out):
    stream = ffmpeg("-i", clip, "-f", "yuv4mpegpipe", "-")
    with subprocess.Popen([PROGRAM, "watch", "-", "-o", out, "--annotate"], stdin=subprocess.PIPE) as process:
        process.stdin.write(stream)
        process.stdin.flush()
        while process.poll() is None and not ((out / "events.csv").exists() and event_times(out)):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    assert event_times(out) == [(2, 4)]
    assert not summary(out)["complete"]
    assert len(read_video(out / "annotated.mp4")) == summary(out)["frames"]


def test_a_full_disk_is_a_failure_that_names_the_file(clip, out):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    assert "heatmap.png" in run("watch", clip, "-o", out, exits=1, preexec_fn=limit_files).stderr
    assert event_times(out) == [(2, 4)]
    assert not summary(out)["complete"]
