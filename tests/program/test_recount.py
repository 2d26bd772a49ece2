"""`recount`, against a new `watch`."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from studies import GROUND, LINES, ZONE, Walk, blank_video, count, give
from support import PROGRAM, ROOT, VTEST, event_times, ffmpeg, needs, refusal, rows, run, summary

TABLES = "events", "crossings", "zones", "objects", "movements", "intervals", "occupancy"
NEW = *LINES, *ZONE, *GROUND, "--directions", "west=out,in", "--anchor", "centre", "--interval", "5"
FORMER = ROOT / "tests/formats/format-1-results"


def tables(folder):
    return {name: (folder / name).read_text() for name in ("tracks.txt", *(f"{table}.csv" for table in TABLES))}


def check_recount(tmp_path, inputs, options, new=NEW):
    first, again, fresh = (tmp_path / name for name in ("first", "again", "fresh"))
    run("watch", *inputs, "-o", first, *options, "--line", "old=10,100,10,0", "--directions", "old=a,b")
    assert run("recount", first, "-o", again, *new).stderr == ""
    run("watch", *inputs, "-o", fresh, *options, *new)
    assert tables(again) == tables(fresh)
    assert len(rows(again / "crossings.csv")) > 1
    for key in "lines", "zones", "settings", "frames", "duration_s", "tracks", "complete":
        assert summary(again)[key] == summary(fresh)[key]
    return again


@pytest.mark.parametrize(
    "options", [[], ["--start", "1.5", "--look-ahead", "0", "--recorded-at", "2026-03-14 08:15:01.234"]]
)
def test_it_writes_what_a_new_watch_would(clip, tmp_path, options):
    again = check_recount(tmp_path, [clip], options)
    assert summary(again)["recounted"] == "exactly"
    for name in "scene.jpg", "heatmap.png", "tracks.bin", "thumbnails/event-000001.jpg":
        assert (again / name).read_bytes() == (tmp_path / "fresh" / name).read_bytes()


def test_with_classes(tmp_path):
    random = np.random.default_rng(2)
    names = "car", "a class with a name of more than twenty-four bytes", "exactly twenty-four bytes"[:24]
    walks = [
        Walk(names[n % 3], 2 * n, 2 * n + 5, *random.uniform((5, 25), (155, 120), (2, 2)), jitter=1) for n in range(28)
    ]
    boxes = give(tmp_path / "boxes.csv", walks)
    again = check_recount(tmp_path, [blank_video(tmp_path / "a.mp4", 60)], ["--detections", boxes])
    assert {row["class"] for row in rows(again / "objects.csv")} == set(names)


def test_with_a_pause_between_joined_recordings(clip, tmp_path):
    parts = [shutil.copy(clip, tmp_path / f"20260314_{time}.mp4") for time in ("081500", "081640")]
    check_recount(tmp_path, parts, ["--join", "--recorded-at", "name"])


def test_without_a_store_the_events_tell_of_that_pause(clip, tmp_path, out):
    parts = [shutil.copy(clip, tmp_path / f"20260314_{time}.mp4") for time in ("081500", "081640")]
    run("watch", *parts, "-o", out, "--join", "--recorded-at", "name", *LINES)
    (out / "tracks.bin").unlink()
    run("recount", out, "-o", tmp_path / "new")
    assert rows(tmp_path / "new/crossings.csv") == rows(out / "crossings.csv")


def test_after_skimming(clip, tmp_path):
    ffmpeg("-i", clip, "-vf", "tpad=start_duration=30:start_mode=clone", "-g", 20, video := tmp_path / "a.mp4")
    again = check_recount(tmp_path, [video], ["--skim"])
    assert rows(again / "skipped.csv") == rows(tmp_path / "fresh/skipped.csv") != []


@pytest.mark.heavy
@pytest.mark.parametrize("options", [[], ["--people", "--look-ahead", "0"]])
def test_on_real_footage(tmp_path, options):
    new = "--line", "a=50%,0,50%,100%", "--line", "edge=760,0,760,576", "--zone", "z=30%,30%,90%,60%", "--interval", "7"
    check_recount(tmp_path, [needs(VTEST)], ["--frames", "300", *options], (*new, *GROUND))


def test_what_is_not_given_stays(clip, tmp_path, out):
    run("watch", clip, "-o", out, *NEW, "--clips", "--crossing-pictures", "--annotate")
    run("recount", out, "-o", same := tmp_path / "same")
    assert tables(same) == tables(out)
    assert (same / "clips/event-000001.mp4").exists()
    assert not (same / "crossings").exists()
    run("recount", same, "-o", other := tmp_path / "other", "--line", "new=80,120,80,0")
    assert list(summary(other)["lines"]) == ["new"]
    assert (other / "zones.csv").read_text() == (out / "zones.csv").read_text()


def test_a_live_camera_and_several_inputs(clip, tmp_path, out):
    for _ in range(2):
        run("watch", clip, "-o", tmp_path / "site/camera", "--live", "--resume")
    run("watch", clip, clip, "-o", tmp_path / "site/files")
    run("recount", tmp_path / "site", "-o", out, *LINES)
    assert sum(count(table) for table in out.glob("camera/*/intervals.csv")) == 4
    assert sum(len(rows(table)) for table in out.glob("camera/*/gaps.csv")) == 1
    assert count(out / "files/clip-2/intervals.csv") == 2
    assert count(out / "intervals.csv") == 8
    assert (out / "index.html").exists()


@pytest.mark.parametrize("name", ["recording", "live/2025-06-30"])
def test_the_results_of_release_0_1(out, name):
    said = run("recount", FORMER / name, "-o", out, "--zone", "z=50,0,110,120", *GROUND).stderr
    assert "earlier release" in said
    former, found = (
        [list(row.values())[:5] for row in rows(folder / "crossings.csv")] for folder in (FORMER / name, out)
    )
    assert found == former
    assert summary(out)["zones"]["z"]["visits"] == 2
    assert [float(row["speed_m_s"]) for row in rows(out / "objects.csv")] == pytest.approx([6, 6], abs=0.2)
    assert (summary(out)["recounted"], event_times(out)) == ("approximately", event_times(FORMER / name))


def test_refusals(clip, tmp_path, out):
    run("watch", clip, "-o", out)
    new, before = tmp_path / "new", tables(out)
    assert "is an input" in refusal("recount", out, "-o", out, "-y")
    assert "-o NEW" in refusal("recount", out)
    assert "outside the 160x120 picture" in refusal("recount", out, "-o", new, "--line", "a=200,0,200,99")
    assert "no --line has that name" in refusal("recount", out, "-o", new, "--directions", "a=in,out")
    assert "no results of watch" in refusal("recount", clip, "-o", new, exits=3)
    assert not new.exists()
    run("recount", out, "-o", new)
    assert "give -y" in refusal("recount", out, "-o", new)
    run("recount", out, "-o", new, "-y")
    assert tables(out) == before
    facts = summary(out)
    (out / "summary.json").write_text(json.dumps(facts | {"settings": facts["settings"] | {"lines": [1]}}))
    assert 'damaged in its "lines"' in refusal("recount", out, "-o", new, "-y", exits=3)


def test_a_store_that_is_cut_damaged_or_too_new(clip, tmp_path, out):
    run("watch", clip, "-o", out)
    store, new = out / "tracks.bin", tmp_path / "new"
    whole = store.read_bytes()
    store.write_bytes(whole[:-45])
    run("recount", out, "-o", new, *LINES)
    assert count(new / "intervals.csv") == 2
    middle = whole.index(b"B\0\0\0") + 32 * 3 * 10
    store.write_bytes(whole[:middle] + b"\xff" * 64 + whole[middle + 64 :])
    assert f"damaged at byte {middle}" in refusal("recount", out, "-o", new, "-y", *LINES, exits=4)
    assert (count(new / "intervals.csv"), summary(new)["complete"]) == (1, False)
    store.write_bytes(whole.replace(b"format 1", b"format 2"))
    assert "newer release" in refusal("recount", out, "-o", new, "-y", exits=3)


def test_wrong_bytes_in_the_store_never_crash_it(clip, tmp_path, out):
    run("watch", clip, "-o", out, "--recorded-at", "2026-03-14 08:15")
    whole, random = np.fromfile(out / "tracks.bin", np.uint8), np.random.default_rng(0)
    for _ in range(30):
        spoilt = whole.copy()
        places = 32 * random.integers(1, len(whole) // 32, 12) + random.choice([4, 15, 19, 22, 23, 27, 31], 12)
        spoilt[places] = random.choice([0, 0x47, 0x7E, 0x7F, 0xC3, 0xFF], 12)
        spoilt.tofile(out / "tracks.bin")
        command = [PROGRAM, "recount", out, "-o", tmp_path / "new", "-y", *NEW]
        assert subprocess.run(command, capture_output=True, timeout=20).returncode in (0, 4)
