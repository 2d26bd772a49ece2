import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from support import (
    PROGRAM,
    ROOT,
    event_times,
    ffmpeg,
    needs_namespaces,
    refusal,
    rows,
    run,
    scene,
    summary,
    write_video,
)

DOOR = "--line", "door=80,120,80,0"


def tables(folder):
    return [(folder / name).read_bytes() for name in ("events.csv", "tracks.txt", "crossings.csv", "heatmap.png")]


def test_each_gives_what_it_gives_alone_and_a_bad_one_stops_no_other(clip, tmp_path, out):
    twin, other = shutil.copy(clip, tmp_path), tmp_path / "<other> #1.mkv"
    ffmpeg("-i", clip, "-s", "200x130", "-r", 25, other)
    run("watch", clip, tmp_path / "missing.mp4", twin, other, "-o", out, *DOOR, "--jobs", "3", exits=3)
    for name, alone in ("clip", clip), ("clip-2", clip), (other.stem, other):
        run("watch", alone, "-o", tmp_path / "alone", "-y", *DOOR)
        assert tables(out / name) == tables(tmp_path / "alone")
    index = (out / "index.html").read_text()
    assert '"./%3Cother%3E%20%231/report.html">&#60;other&#62; #1<' in index
    assert index.count("door: 0 left, 1 right") == 3
    assert "cannot be read" in index


def test_joined_files_are_one_recording(tmp_path, out):
    frames = scene()
    whole, *parts = (
        write_video(tmp_path / f"{number}.mkv", part, "-c:v", "ffv1")
        for number, part in enumerate([frames, frames[:29], frames[29:]])
    )
    run("watch", whole, "-o", tmp_path / "whole", *DOOR)
    run("watch", *parts, "--join", "-o", out, *DOOR)
    assert tables(out) == tables(tmp_path / "whole")


def test_wall_clock_times_come_from_the_metadata_or_the_option(clip, tmp_path, out):
    dated, zone = tmp_path / "dated.mp4", os.environ | {"TZ": "ZONE-2"}
    ffmpeg("-i", clip, "-c", "copy", "-metadata", "creation_time=2025-06-30T12:00:00Z", dated)
    for given, hour in ("", "14"), ("2025-06-30 09:00:00", "09"), ("2025-06-30T09:00:00-05:00", "16"):
        options = ["--recorded-at", given] if given else []
        run("watch", dated, "-o", out, "-y", *DOOR, *options, env=zone)
        assert rows(out / "events.csv")[0]["start_time"] == f"2025-06-30T{hour}:00:02.000+02:00"
        assert rows(out / "crossings.csv")[0]["time"].startswith(f"2025-06-30T{hour}:00:03")


def test_resuming_skips_what_is_finished(clip, tmp_path, out):
    late = tmp_path / "late.mp4"
    late.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    run("watch", clip, late, "-o", out, exits=4)
    written = (out / "clip/summary.json").stat().st_mtime_ns
    shutil.copy(clip, late)
    run("watch", clip, late, "-o", out, "--resume")
    assert (out / "clip/summary.json").stat().st_mtime_ns == written
    assert tables(out / "late") == tables(out / "clip")


def test_a_config_of_format_1(clip, tmp_path, out):
    config = shutil.copy(ROOT / "tests/formats/format-1.json", tmp_path)
    for name in "door.mp4", "yard-1.mp4", "yard-2.mp4":
        shutil.copy(clip, tmp_path / name)
    run("watch", "--config", config, "-o", out, "--min-size", "4")
    door, yard = summary(out / "door"), summary(out / "yard")
    assert (door["lines"], door["zones"]["hall"]["visits"]) == ({"in": {"left": 0, "right": 1}}, 1)
    assert [one["settings"][key] for one in (door, yard) for key in ("min_size", "sensitivity")] == [4, 45, 5, 45]
    assert event_times(out / "yard") == [(2, 3.1), (10, 11.1)]
    assert rows(out / "door/events.csv")[0]["clip"] == "clips/event-000001.mp4"


def test_a_config_can_hold_the_whole_command_and_build_on_another(clip, tmp_path):
    base = {"threads": 1, "seed": 5, "quiet": True, "yes": True, "cameras": {"door": {"input": str(clip), "end": 3}}}
    (tmp_path / "base.json").write_text(json.dumps(base))
    (tmp_path / "site.json").write_text('{"config": "base.json", "output": "out", "cameras": {"door": {"end": "2s"}}}')
    for options, seed in ((), 5), (("--seed", "6"), 6):
        done = run("watch", "--config", tmp_path / "site.json", *options)
        assert done.stdout == done.stderr == ""
        result = summary(tmp_path / "out/door")
        assert (result["frames"], result["settings"]["seed"]) == (20, seed)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"sensitivty": 40}', 'unknown key "sensitivty"'),
        ('{"cameras": {"door": {"peple": true}}}', 'camera "door": unknown key "peple"'),
        ('{"people": "yes"}', '"people" must be true or false'),
        ('{"sensitivity": 400}', "\"sensitivity\" is '400'"),
        ('{"lines": {"a": [1, 2, 3]}}', '"lines"'),
        ('{"cameras": {"../up": {}}}', "a name that a folder can have"),
        ('{"cameras": {"door": {"threads": 2}}}', '"threads" holds for all cameras'),
        ('{"config": "config.json"}', "in a circle"),
        ('{"format": 2}', '"format" must be 1'),
        ('{"clips": true, "clips": false}', "duplicate"),
        ('{\n"clips": true,\n}', "line 3"),
    ],
)
def test_a_wrong_config_gets_its_cause(clip, tmp_path, out, text, cause):
    (tmp_path / "config.json").write_text(text)
    assert cause in refusal("watch", clip, "--config", tmp_path / "config.json", "-o", out)


@pytest.mark.parametrize("kilobytes", [12, 24, 64])
def test_a_full_disk_leaves_whole_rows(tmp_path, out, kilobytes):
    video = write_video(tmp_path / "long.mkv", np.tile(scene()[15:45], (40, 1, 1, 1)), "-preset", "ultrafast")
    script = f'mount -t tmpfs -o size={kilobytes}k none "$0" && "$@"; status=$?; cp -r "$0" "$0/../out"; exit $status'
    disk = tmp_path / "disk"
    disk.mkdir()
    command = [*needs_namespaces("--mount"), "sh", "-c", script, disk, PROGRAM, "watch", video, "-o", disk, *DOOR]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "No space left on device" in done.stderr
    assert not (out / "summary.json").exists() or not summary(out)["complete"]
    assert all(table.read_bytes()[-1:] in (b"", b"\n") for table in [*out.glob("*.csv"), *out.glob("*.txt")])


def test_json_lines_repeat_the_tables(clip, out):
    shown = run("watch", clip, "-o", out, "--jsonl", *DOOR, "--zone", "left=0,0,60,0,60,120,0,120").stdout
    records = {record["type"]: record for record in map(json.loads, shown.splitlines())}
    assert records["event"]["start_s"] == 2
    assert records["crossing"]["frame"] == int(rows(out / "crossings.csv")[0]["frame"])
    assert records["visit"]["leave_s"] == float(rows(out / "zones.csv")[0]["leave_s"])


@pytest.mark.slow
def test_memory_is_flat_over_a_million_frames(clip, tmp_path):
    def peak_kilobytes(loops):
        video = tmp_path / f"{loops}.mkv"
        ffmpeg("-stream_loop", loops - 1, "-i", clip, "-c", "copy", "-f", "mpegts", video)
        command = PROGRAM, "watch", video, "-o", tmp_path / str(loops), *DOOR, "--quiet"
        peak = int(subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, check=True).stderr)
        assert summary(tmp_path / str(loops))["lines"]["door"]["right"] == loops
        return peak

    assert peak_kilobytes(12500) < peak_kilobytes(125) + 4000
