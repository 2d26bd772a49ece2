"""Limits, dates, configs and the names of outputs are checked before any work starts."""

import json
import os
import shutil

import pytest
from support import event_times, mot_rows, refusal, run, summary

from tripod._cluster import read_list

TRIANGLE = "0,0,9,0,0,9"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--zone", "z=" + ",".join(["1,2"] * 10001)], "at most 10000 corners"),
        (["--ignore", TRIANGLE] * 1001, "at most 1000"),
        (["--zone", f"{'z' * 201}={TRIANGLE}"], "at most 200 bytes"),
        (["--line", "a=0,0,2e9,0"], "from -1e9 to 1e9"),
        (["--look-ahead", "61s"], "from 0 to 60"),
        (["--recorded-at", "2025-02-29T10:00:00"], "a day that the month has"),
        (["--recorded-at", "2024-04-31 10:00:00Z"], "a day that the month has"),
        (["--recorded-at", "2025-03-30T02:30:00"], "does not skip"),
    ],
)
def test_a_limit_is_refused_before_the_input_is_opened(out, monkeypatch, options, cause):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    line = refusal("watch", "absent.mp4", "-o", out, *options)
    assert cause in line
    assert len(line) < 400


@pytest.mark.parametrize("time", ["2024-02-29T23:59:59", "2025-10-26 02:30:00.5", "2025-03-30T02:30:00+01:00"])
def test_rare_dates_are_taken(clip, out, monkeypatch, time):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    run("watch", clip, "-o", out, "--frames", "1", "--recorded-at", time)
    assert summary(out)["start_time"][:10] == time[:10]


def test_a_config_from_a_pipe_finds_files_from_the_working_folder(clip, out):
    reader, writer = os.pipe()
    camera = {"input": clip.name, "hold_time": [30], "lines": {"in": ["80", "120", "80", "0"]}}
    os.write(writer, json.dumps({"format": "1", "cameras": {"a": camera}}).encode())
    os.close(writer)
    with os.fdopen(reader) as pipe:
        run("watch", "--config", "/dev/stdin", "-o", out, stdin=pipe, cwd=clip.parent)
    assert event_times(out / "a") == [(2, 4)]
    assert summary(out / "a")["settings"]["hold_time_s"] == 30
    assert summary(out / "a")["lines"] == {"in": {"left": 0, "right": 1}}


def test_a_total_under_detections_is_passed_over(clip, tmp_path, out):
    boxes = "".join(f"{frame};-1;{5 * frame};21;30;40;1\n" for frame in range(1, 11))
    (tmp_path / "boxes.csv").write_text(boxes + "Total;-10;275;210;300;400;10\n")
    assert "line 11" in run("watch", clip, "-o", out, "--detections", tmp_path / "boxes.csv").stderr
    assert mot_rows(out / "tracks.txt")[:, 0].tolist() == list(range(1, 11))


def test_a_list_of_recordings_as_people_save_it(tmp_path):
    (tmp_path / "list").write_bytes(b'\xef\xbb\xbf# June\r\na.mp4 \r\n\r\n"b, c.mp4"\r\n""\r\n')
    assert read_list(tmp_path / "list") == [tmp_path / "a.mp4", tmp_path / "b, c.mp4"]
    (tmp_path / "list").write_text("a.mp4\n", "utf-16")
    with pytest.raises(ValueError, match="UTF-8"):
        read_list(tmp_path / "list")


@pytest.mark.parametrize("spelling", ["new/x.png", "./new//deeper/../x.png", "here/new/x.png", "link.png"])
def test_two_outputs_cannot_share_a_file(clip, tmp_path, spelling):
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "link.png").symlink_to("new/x.png")
    command = ["flow", clip, clip, "--picture"] if spelling == "link.png" else ["detect", clip, "--annotate"]
    assert "same file" in run(*command, spelling, "-o", "new/x.png", "-y", cwd=tmp_path, exits=2).stderr
    assert not (tmp_path / "new").exists()


def test_an_output_cannot_replace_a_file_of_an_input_folder(clip, tmp_path):
    recording = shutil.copy(clip, tmp_path / "1.mkv")
    assert "is an input" in refusal("mask", tmp_path, "-o", recording, "-y")
