"""Places, dates and durations as users type them."""

import json
import os
import shutil

import pytest
from support import ffmpeg, refusal, run, summary

BERLIN = os.environ | {"TZ": "Europe/Berlin"}


def test_percentages_serve_a_cameras_two_streams(clip, tmp_path, out):
    ffmpeg("-i", clip, "-s", "320x240", large := tmp_path / "large.mp4")
    shapes = {
        "lines": {"a": ["50%", "100 %", "50%", 0]},
        "zones": {"z": "25%,0,75%,62.5%"},
        "ignore": [[[0, 0], ["5%", "5%"]]],
    }
    (config := tmp_path / "c.json").write_text(json.dumps(shapes))
    run("watch", clip, large, "-o", out, "--config", config)
    for name, scale in ("clip", 1), ("large", 2):
        found = summary(out / name)
        assert found["settings"]["lines"] == {"a": [scale * value for value in (80, 120, 80, 0)]}
        assert found["settings"]["zones"] == {"z": [scale * value for value in (40, 0, 120, 0, 120, 75, 40, 75)]}
        assert (found["lines"]["a"]["right"], found["zones"]["z"]["visits"]) == (1, 1)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--zone", "z=10,10,10,50", "two opposite corners"),
        ("--line", "a=50%%,0,1,1", "NAME=X0,Y0,X1,Y1"),
        ("--directions", "a=in,in", "two different names"),
        ("--directions", "a=in", "two different names"),
        ("--directions", "a=in,out", "no --line has that name"),
        ("--interval", "0", "from 1 s"),
        ("--interval", "25h", "from 1 s"),
        ("--recorded-at", "03/04/2026 08:15", "cannot be swapped"),
        ("--recorded-at", "3-4-2026 08:15", "cannot be swapped"),
        ("--recorded-at", "14/03/26 08:15", "such as 2025-06-30"),
        ("--recorded-at", "26/03/14 08:15", "such as 2025-06-30"),
        ("--recorded-at", "14 March 2026 08:15 EST", "such as 2025-06-30"),
        ("--recorded-at", "14 March 2026 25:00", "such as 2025-06-30"),
        ("--recorded-at", "30 Feb 2026 08:15", "a day that the month has"),
        ("--recorded-at", "name", "clip.mp4 has none"),
    ],
)
def test_refusals(clip, out, option, value, cause):
    assert cause in refusal("watch", clip, "-o", out, option, value)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2026-03-14 20:15",
            "2026-03-14T20:15:00",
            "2026/03/14 20:15:00",
            "2026.03.14 20.15.00",
            "2026:03:14 20:15:00",
        ),
        *("20260314_201500", "20260314T201500", "20260314201500", "2026-03-14_20-15-00", "20260314T191500Z"),
        *("14.03.2026 20:15", "14/03/2026 20:15", "3/14/2026 8:15 PM", "14-03-2026 20:15", "14-Mar-2026 20:15"),
        *("14 March 2026, 20:15", "March 14, 2026 8:15pm", "Sat, 14 Mar 2026 19:15:00 GMT", "2026-03-14 19:15 UTC"),
        *("2026-03-14 21:15:00 +0200", "2026-03-14T14:15-05:00", " 2026-3-14 20:15:00.000"),
    ],
)
def test_dates(clip, out, text):
    run("watch", clip, "-o", out, "--frames", "1", "--recorded-at", text, env=BERLIN)
    assert summary(out)["start_time"] == "2026-03-14T20:15:00.000+01:00"


@pytest.mark.parametrize(
    "name",
    [
        "20260314_201500",
        "ch01_20260314201500_20260314211500",
        "door 2026-03-14 20.15.00",
        "2026-03-14T19-15-00Z",
        "2026_03_14-2015",
    ],
)
def test_dates_in_file_names(clip, tmp_path, out, name):
    (folder := tmp_path / "20200101_000000").mkdir()
    run(
        "watch",
        shutil.copy(clip, folder / f"{name}.mp4"),
        "-o",
        out,
        "--frames",
        "1",
        "--recorded-at",
        "name",
        env=BERLIN,
    )
    assert summary(out)["start_time"] == "2026-03-14T20:15:00.000+01:00"


@pytest.mark.parametrize(
    ("zone", "given", "taken", "warns"),
    [
        ("Europe/Berlin", "2025-10-26 02:30", "2025-10-26T02:30:00.000+02:00", True),
        ("Europe/Berlin", "2025-10-26 02:00", "2025-10-26T02:00:00.000+02:00", True),
        ("Europe/Berlin", "2025-10-26 01:59", "2025-10-26T01:59:00.000+02:00", False),
        ("Europe/Berlin", "2025-10-26 03:00", "2025-10-26T03:00:00.000+01:00", False),
        ("Europe/Berlin", "2025-10-26 02:30+01:00", "2025-10-26T02:30:00.000+01:00", False),
        ("America/New_York", "2025-11-02 01:30", "2025-11-02T01:30:00.000-04:00", True),
        ("Australia/Lord_Howe", "2025-04-06 01:45", "2025-04-06T01:45:00.000+11:00", True),
    ],
)
def test_the_hour_that_repeats(clip, out, zone, given, taken, warns):
    done = run("watch", clip, "-o", out, "--frames", "1", "--recorded-at", given, env=os.environ | {"TZ": zone})
    assert (summary(out)["start_time"], "shows twice" in done.stderr) == (taken, warns)


@pytest.mark.parametrize("other", ["20250701_120000", "20251201_120000"])
def test_a_name_in_the_hour_that_repeats_does_not_depend_on_the_other_inputs(clip, tmp_path, out, other):
    files = [shutil.copy(clip, tmp_path / f"{name}.mp4") for name in (other, "20251026_023000")]
    done = run("watch", *files, "-o", out, "--frames", "1", "--jobs", "1", "--recorded-at", "name", env=BERLIN)
    assert summary(out / "20251026_023000")["start_time"] == "2025-10-26T02:30:00.000+02:00"
    assert done.stderr.count("shows twice") == 1


@pytest.mark.parametrize("text", ["1:00:00", "60:00", "3600", "1h", "60 min", "60m"])
def test_intervals(clip, out, text):
    run("watch", clip, "-o", out, "--frames", "1", "--interval", text)
    assert summary(out)["settings"]["interval_s"] == 3600
