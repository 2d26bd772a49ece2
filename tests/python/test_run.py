"""tripod.watch, against the program."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from support import ROOT, ffmpeg, rows, run, summary, wait_for

import tripod
from tripod._run import WatchOptions

DOOR = {"door": [80, 120, 80, 0]}
WITH_MODULE = os.environ | {"PYTHONPATH": str(ROOT / "build/python")}


def files(folder):
    return {
        str(file.relative_to(folder)): re.sub(rb'"(decode|analyse|write|total)": [\d.e-]+', b"", file.read_bytes())
        for file in folder.rglob("*")
        if file.is_file()
    }


def in_python(script, *arguments, **options):
    return subprocess.Popen([sys.executable, "-c", script, *arguments], env=WITH_MODULE, **options)


@pytest.fixture
def pipe(tmp_path):
    """A pipe whose writer stays, so that a reader waits for ever."""
    os.mkfifo(name := tmp_path / "pipe")
    with name.open("r+b", buffering=0) as writer:
        yield name, writer


def test_it_gives_the_records_and_the_files_of_the_program(clip, tmp_path, out):
    options = "--line door=80,120,80,0 --zone hall=0,0,60,0,60,120,0,120 --ignore 150,0,160,0,160,9 --clips --annotate"
    options += " --start 0.5 --time-post-event 1.5 --recorded-at 2025-06-30T12:00:00Z --seed 7 --threads 1 --jsonl"
    printed = run("watch", clip, "-o", tmp_path / "program", *options.split()).stdout
    records = tripod.watch(
        clip,
        output=out,
        lines=DOOR,
        zones={"hall": np.array([(0, 0), (60, 0), (60, 120), (0, 120)])},
        ignore=[(150, 0, 160, 0, 160, 9)],
        clips=True,
        annotate=True,
        start=np.float32(0.5),
        time_post_event=timedelta(seconds=1.5),
        recorded_at=datetime(2025, 6, 30, 12, tzinfo=timezone.utc),
        seed=7,
        threads=1,
        model=None,
    )
    assert list(records) == [json.loads(line) for line in printed.splitlines()]
    assert len(printed.splitlines()) == 3
    assert files(out) == files(tmp_path / "program")


def test_without_an_output_nothing_is_written_or_printed(clip, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert [record["type"] for record in tripod.watch(clip, lines=DOOR)] == ["event", "crossing"]
    assert list(tmp_path.iterdir()) == []
    assert capfd.readouterr() == ("", "")


def test_every_option_is_a_keyword_and_a_key_of_the_config(clip, tmp_path):
    names = re.findall(r"^  (?:-., )?--([\w-]+)", run("watch", "--help").stdout, re.MULTILINE)
    keys = {name.replace("-", "_") for name in names} - {"help"}
    assert set(WatchOptions.__annotations__) == keys | {"lines", "zones", "cameras"}
    for key in keys:
        with pytest.raises(ValueError, match=f'"{key}" (is .*, but )?must be'):
            tripod.watch(clip, **{key: [[[]]]})


def test_keywords_override_a_config_whose_cameras_are_watched(clip, tmp_path):
    cameras = {"a": {"input": str(clip)}, "b": {"input": str(clip), "frames": 10}}
    (tmp_path / "site.json").write_text(
        json.dumps({"output": "results", "frames": 5, "threads": 1, "cameras": cameras})
    )
    assert {record["camera"] for record in tripod.watch(config=tmp_path / "site.json", frames=70)} == {"a"}
    assert [summary(tmp_path / "results" / name)["frames"] for name in "ab"] == [70, 10]


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"peple": True}, TypeError, "'peple'"),
        ({"sensitivity": 400}, ValueError, "from 0 to 100"),
        ({"lines": {"far": [200, 0, 300, 100]}}, ValueError, "the line 'far'"),
        ({"clips": True}, ValueError, "need an output"),
        ({"device": "abacus"}, ValueError, "abacus"),
        ({"model": "missing.model"}, OSError, "missing.model: No such file"),
        ({"output": "/proc/results"}, RuntimeError, "cannot make the folder"),
    ],
)
def test_what_goes_wrong_is_raised_with_its_cause(clip, options, kind, cause):
    with pytest.raises(kind, match=cause):
        list(tripod.watch(clip, **options))


def test_results_are_overwritten_only_with_consent(clip, out):
    list(tripod.watch(clip, output=out))
    with pytest.raises(ValueError, match="exists"):
        tripod.watch(clip, output=out)
    tripod.watch(clip, output=out, yes=True)
    assert summary(out)["complete"]
    list(tripod.watch(clip, output=out, yes=True, frames=5))
    assert summary(out)["frames"] == 5


def test_a_bad_input_stops_no_other_and_damage_is_a_warning(clip, tmp_path):
    cut = tmp_path / "cut.mp4"
    cut.write_bytes(clip.read_bytes()[: clip.stat().st_size * 3 // 4])
    cameras = []
    with pytest.warns(RuntimeWarning) as warned, pytest.raises(OSError, match=r"missing\.mp4"):
        cameras.extend(record["camera"] for record in tripod.watch([tmp_path / "missing.mp4", cut], clip))
    assert sorted(cameras) == ["clip", "cut"]
    assert any("cut.mp4 was only partly read" in str(one.message) for one in warned)


def test_leaving_the_loop_stops_the_run_and_no_other(clip, tmp_path, pipe, out):
    stream = ffmpeg("-i", clip, "-f", "yuv4mpegpipe", "-frames:v", 70, "-")
    feeder = threading.Thread(target=pipe[1].write, args=[stream], daemon=True)
    feeder.start()
    other = tripod.watch(clip, lines=DOOR, output=tmp_path / "other")
    assert next(other)["type"] == "event"
    endless = tripod.watch(pipe[0], output=out, annotate=True)
    for record in endless:
        assert record["type"] == "event"
        feeder.join(60)
        break
    assert not summary(out)["complete"]
    assert len(rows(out / "events.csv")) == 1
    assert len(list(tripod.Video(out / "annotated.mp4"))) == summary(out)["frames"] > 60
    assert [record["type"] for record in other] == ["crossing"]
    assert summary(tmp_path / "other")["complete"]


def test_another_thread_runs_meanwhile_and_can_stop_it(clip, pipe, out):
    endless = tripod.watch(pipe[0], output=out)
    stream = ffmpeg("-i", clip, "-f", "yuv4mpegpipe", "-frames:v", 40, "-")
    with ThreadPoolExecutor() as pool:
        records = pool.submit(list, endless)
        pool.submit(pipe[1].write, stream).result(60)
        endless.stop()
        assert [record["type"] for record in records.result(30)] == ["event"]


def test_runs_in_several_threads_give_what_each_gives_alone(clip, tmp_path):
    def watch(column, folder):
        records = list(tripod.watch(clip, lines={"door": [column, 120, column, 0]}, seed=column, output=folder))
        return records, files(folder)

    columns = 40, 70, 100, 120
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda column: watch(column, tmp_path / f"together-{column}"), columns))
    assert together == [watch(column, tmp_path / f"alone-{column}") for column in columns]


@pytest.mark.parametrize("call", ["list(tripod.watch(name))", "tripod.Video(name)"])
def test_ctrl_c_ends_a_wait(pipe, call):
    with in_python(f"import sys, tripod; name = sys.argv[1]; {call}", pipe[0], stderr=subprocess.PIPE) as process:
        pipe[1].write(b"Y")
        wait_for(lambda: any(os.path.realpath(file) == str(pipe[0]) for file in os.scandir(f"/proc/{process.pid}/fd")))
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=20)[1]


@pytest.mark.parametrize("live", [False, True])
def test_a_slow_reader_holds_up_a_recording_but_not_a_camera(clip, tmp_path, out, live, recwarn):
    """With long names, each pass of the square makes a third of a megabyte of records."""
    ffmpeg("-stream_loop", 15, "-i", clip, "-c", "copy", video := tmp_path / "long.ts")
    lines = {f"{number:0200}": [80, 120, 80, 0] for number in range(1000)}
    records = tripod.watch(video, lines=lines, output=out, live=live)
    first = next(records)
    if live:
        wait_for(lambda: list(out.rglob("report.html")))
    else:
        wait_for(lambda: (out / "crossings.csv").read_bytes().count(b"\n") > 11000)
        time.sleep(0.3)
        assert not summary(out)["complete"]
    received = len([first, *records])
    dropped = sum(int(str(one.message).split()[0]) for one in recwarn if "records were dropped" in str(one.message))
    assert (dropped > 0) == live
    tables = *out.rglob("crossings.csv"), *out.rglob("events.csv")
    assert received + dropped == sum(len(rows(table)) for table in tables) > 15000


def test_the_callers_locale_changes_no_number(clip, tmp_path, out):
    source = tmp_path / "comma"
    source.write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    (tmp_path / "charmap").write_text("CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n")
    subprocess.run(["localedef", "-c", "-f", tmp_path / "charmap", "-i", source, tmp_path / "xx"], capture_output=True)
    script = """import locale, os, sys, tripod
os.environ["LOCPATH"] = sys.argv[1]
locale.setlocale(locale.LC_NUMERIC, "xx")
assert locale.str(0.5) == "0,5"
list(tripod.watch(sys.argv[2], output=sys.argv[3], lines={"door": "80.5,120,80.5,0"}, min_size=2.5))
assert locale.str(0.5) == "0,5"
"""
    assert in_python(script, tmp_path, clip, out).wait(60) == 0
    run("watch", clip, "-o", tmp_path / "program", "--line", "door=80.5,120,80.5,0", "--min-size", "2.5")
    assert files(out) == files(tmp_path / "program")


def test_the_kernels_work_without_the_engine():
    script = """import sys
sys.modules["tripod._engine"] = None
import tripod
assert tripod.reduce([1, 2], "sum") == 3 and "libavcodec" not in open("/proc/self/maps").read()
tripod.watch("door.mp4")
"""
    with in_python(script, stderr=subprocess.PIPE, text=True) as process:
        assert "ImportError: reading video needs tripod's engine" in process.communicate(timeout=60)[1]
