"""The record that an event has started, its snapshot, and the choice of records."""

import json

import cv2
import networks
import numpy as np
import pytest
from support import RATE, WIDTH, event_times, onnx_runtime, refusal, run, scene, write_video

import tripod


def records(video, out, *options):
    return [json.loads(line) for line in run("watch", video, "-o", out, *options).stdout.splitlines()]


def square_in(snapshot):
    """The columns of the picture that are bright."""
    return np.flatnonzero((cv2.imread(snapshot).min(axis=2) > 170).sum(axis=0) > 10)


def test_the_usual_records_stay_as_they_are(clip, out):
    found = records(clip, out, "--jsonl", "--line", "door=80,120,80,0")
    assert sorted(record["type"] for record in found) == ["crossing", "event"]
    assert not (out / "snapshots").exists()


def test_all_records(clip, out):
    found = records(clip, out, "--records", "all", "--line", "door=80,120,80,0", "--zone", "z=60,0,100,120")
    assert sorted(record["type"] for record in found) == ["crossing", "event", "event_start", "track", "visit"]
    assert found[0] == {
        "type": "event_start",
        "camera": "clip",
        "event": 1,
        "time_s": event_times(out)[0][0],
        "time": None,
        "classes": [],
        "snapshot": str(out / "snapshots/event-000001.jpg"),
    }
    assert 14 <= len(square_in(found[0]["snapshot"])) <= 20


def test_a_new_run_takes_the_old_snapshots_away(clip, out):
    records(clip, out, "--records", " Event_Start, event")
    records(clip, out, "--jsonl", "-y")
    assert list(out.rglob("snapshots/*")) == []


def test_the_snapshot_waits_for_what_is_coming_in(tmp_path, out):
    frames = scene(9)[np.r_[0:20, 45:90]]
    for step, frame in enumerate(frames[2 * RATE :][:30]):
        frame[40:80, max(5 * step - 45, 0) : 5 * step + 5] = (250, 240, 200)
    video = write_video(tmp_path / "in.mkv", frames, "-c:v", "ffv1")
    (start,) = records(video, out, "--records", "event_start")
    columns = square_in(start["snapshot"])
    assert len(columns) >= 44
    assert columns[-1] < 70


def test_only_what_is_in_the_event_zone_is_announced(clip, out):
    (start,) = records(clip, out, "--records", "event_start", "--zone", "drive=100,0,160,120", "--event-zone", "drive")
    assert start["time_s"] == pytest.approx(3.4, abs=0.11)
    assert square_in(start["snapshot"]).mean() > 100
    assert records(clip, out, "-y", "--records", "event_start", "--zone", "sky=0,0,160,30", "--event-zone", "sky") == []


def test_only_the_wanted_objects_are_announced(clip, out, tmp_path, monkeypatch):
    monkeypatch.setenv("TRIPOD_ONNXRUNTIME", str(onnx_runtime()))
    networks.yolox(model := tmp_path / "model.onnx")
    options = "-y", "--records", "event_start", "--model", model, "--objects"
    (start,) = records(clip, out, *options, "person,car,dog")
    assert len(start["classes"]) == 1
    assert records(clip, out, *options, "giraffe") == []


def test_an_event_that_the_end_cuts_short_is_announced(tmp_path, out):
    frames = scene(3)[:28]
    frames[20:] = frames[:8]
    for step, frame in enumerate(frames[20:]):
        frame[40:80, WIDTH - 8 - 8 * step :] = 250
    found = records(write_video(tmp_path / "in.mkv", frames, "-c:v", "ffv1"), out, "--records", "event,event_start")
    assert [record["type"] for record in found] == ["event_start", "event"]
    assert len(square_in(found[0]["snapshot"])) > 50


def test_python_gets_them_without_a_folder(clip):
    (start,) = tripod.watch(clip, records=["event_start"])
    assert (start["event"], start["snapshot"]) == (1, None)


@pytest.mark.parametrize("given", ["events", "event,message", ",", ""])
def test_a_wrong_type_is_refused(clip, out, given):
    assert "event_start, event, crossing" in refusal("watch", clip, "-o", out, "--records", given)
