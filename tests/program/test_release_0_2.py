"""What users stored with release 0.2 opens whole."""

import json
import shutil

import pytest
from support import ROOT, ffmpeg, rows, run, summary

STORED = ROOT / "tests/formats/release-0.2"


@pytest.fixture(autouse=True)
def in_its_zone(monkeypatch):
    monkeypatch.setenv("TZ", "UTC")


def test_the_config(clip, out, tmp_path):
    for name in "door.mp4", "20260314_081500.mp4":
        shutil.copy(clip, tmp_path / name)
    printed = run("watch", "--config", shutil.copy(STORED / "config.json", tmp_path), "-o", out, cwd=tmp_path).stdout
    door = [record for record in map(json.loads, printed.splitlines()) if record["camera"] == "door"]
    assert [record["type"] for record in door] == ["event_start", "crossing"]
    assert (door[1]["direction"], door[1]["speed_m_s"]) == ("out", pytest.approx(6, rel=0.05))
    assert len((tmp_path / "told").read_text().splitlines()) == 4
    assert 'tripod_events_total{camera="yard"} 1' in (tmp_path / "tripod.prom").read_text()
    assert len(rows(out / "door/intervals.csv")) == 4
    assert [len(list((out / "door" / name).iterdir())) for name in ("clips", "crossings")] == [1, 1]
    assert {"skimmed": True, "start_time": "2026-03-14T08:15:00.000+00:00"}.items() <= summary(out / "yard").items()


@pytest.mark.parametrize("folder", ["recording", "live/2026-03-14"])
def test_the_stored_tracks_give_the_stored_tables(folder, out):
    run("recount", STORED / folder, "-o", out)
    assert summary(out)["recounted"] == "exactly"
    for table in (STORED / folder).glob("*.csv"):
        for old, new in zip(rows(table), rows(out / table.name), strict=True):
            assert old.items() <= new.items()


def test_the_stored_boxes(clip, out):
    run("watch", clip, "-o", out, "--detections", STORED / "boxes.csv", "--frames", "45")
    assert "car" in {row["class"] for row in rows(out / "objects.csv")}


def test_the_list_says_what_to_overwrite(clip, out):
    shutil.copytree(STORED / "recording", out)
    (out / "mine.csv").touch()
    run("watch", clip, "-o", out, "-y")
    assert [(out / name).exists() for name in ("skipped.csv", "mine.csv")] == [False, True]


def test_a_live_folder_is_resumed(clip, out, tmp_path):
    shutil.copytree(STORED / "live", out)
    ffmpeg("-i", clip, "-c", "copy", stream := tmp_path / "door.ts")
    with stream.open() as pipe:
        printed = run("watch", "-", "--live", "-o", out, "--resume", "--records", "gap,event", stdin=pipe).stdout
    gap, event = map(json.loads, printed.splitlines())
    assert (gap["start_time"][:16], event["event"]) == ("2026-03-14T12:00", 2)
