"""A live camera's results, when the disk, the clock or the reader fails. The camera is a pipe that the test feeds."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from support import PROGRAM, ffmpeg, read_video, rows, summary, wait_for

NOON = {"TZ": f"ZONE{datetime.now(timezone.utc).hour - 12:+d}"}


@pytest.fixture(scope="module")
def stream(clip):
    """One pass of the square. At one frame a second, even a busy machine drops none."""
    return ffmpeg(
        "-r", 1, "-i", clip, "-frames:v", 60, "-c:v", "libx264", "-crf", 14, "-g", 5, "-bf", 0, "-f", "mpegts", "-"
    )


@pytest.fixture
def camera(stream, out):
    """Starts the program on a pipe that repeats the stream."""

    def feed(process):
        with suppress(BrokenPipeError, ValueError):
            while not ended.wait(0.2):
                process.stdin.write(stream)

    def start(*options, env=NOON):
        command = PROGRAM, "watch", "-", "--live", "-o", out, "--jsonl", "--quiet", *options
        process = subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, bufsize=0, env=os.environ | env)
        exits.enter_context(process)
        exits.callback(process.kill)
        threading.Thread(target=feed, args=[process], daemon=True).start()
        return process

    ended = threading.Event()
    with ExitStack() as exits:
        yield start
        ended.set()


def next_event(process):
    return next(record for record in map(json.loads, process.stdout) if record["type"] == "event")


def stop(process):
    process.terminate()
    assert process.wait(20) == 130


def test_it_outlasts_a_full_disk_and_loses_no_row(camera, out):
    process = camera("--clips", "--annotate")
    next_event(process)
    (day,) = out.glob("????-??-??")
    subprocess.check_call(["prlimit", f"--pid={process.pid}", "--fsize=1:"])
    assert b"File too large; the camera goes on" in process.stderr.readline()
    during = [next_event(process)["event"] for _ in range(3)][-1]
    assert len(rows(day / "events.csv")) < during
    subprocess.check_call(["prlimit", f"--pid={process.pid}", "--fsize=unlimited:"])
    assert b"can be written again" in process.stderr.readline()
    stop(process)
    events = rows(day / "events.csv")
    assert [int(row["event"]) for row in events] == list(range(1, summary(day)["events"] + 1))
    assert summary(day)["write_errors"] > 0
    assert len(read_video(day / events[-2]["clip"])) > 20
    assert len(read_video(max(day.glob("annotated-*.mp4"), key=os.path.getmtime))) > 20


def test_a_folder_that_is_deleted_is_made_again(camera, out):
    process = camera()
    next_event(process)
    (day,) = out.glob("????-??-??")
    shutil.rmtree(day, ignore_errors=True)
    wait_for(lambda: (day / "events.csv").exists() and rows(day / "events.csv"), process)
    stop(process)
    assert rows(day / "events.csv")[-1]["event"] == str(summary(day)["last"]["event"])


def test_after_a_kill_the_videos_play_and_stay(camera, out):
    process = camera("--clips", "--annotate", "--time-post-event", "1000")
    wait_for(lambda: sum(file.stat().st_size for file in out.glob("clips/*")) > 30000, process)
    wait_for(lambda: any(file.read_bytes().count(b"moof") > 25 for file in out.glob("*/annotated.mp4")), process)
    process.kill()
    process.wait()
    (cut_short,) = (out / "clips").iterdir()
    before = cut_short.read_bytes()
    assert len(read_video(*out.glob("*/annotated.mp4"))) > 20
    process = camera("--clips", "--resume")
    assert next_event(process)["clip"] == "../clips/event-000002.mp4"
    assert cut_short.read_bytes() == before


@pytest.mark.parametrize("reader", ["stalls", "leaves"])
def test_a_reader_of_the_records_holds_nothing_up(camera, out, reader):
    process = camera(*(f"--line={number:0200}=80,120,80,0" for number in range(200)))
    if reader == "leaves":
        process.stdout.close()
        assert b"Broken pipe; the camera goes on" in process.stderr.readline()
    wait_for(lambda: sum(len(rows(table)) for table in out.glob("*/crossings.csv")) > 1000, process)
    stop(process)


@pytest.mark.heavy
def test_the_folder_follows_a_clock_that_is_set_either_way(camera, tmp_path, out):
    if not (library := next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)):
        pytest.skip("there is no libfaketime")

    def set_clock(days):
        (tmp_path / "next").write_text(f"{days:+d}d")
        (tmp_path / "next").rename(tmp_path / "clock")
        return out / f"{today + timedelta(days):%F}"

    today = datetime.now(timezone.utc) + timedelta(hours=-int(NOON["TZ"][4:]))
    set_clock(0)
    faked = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(tmp_path / "clock"), "FAKETIME_NO_CACHE": "1"}
    process = camera("--resume", env=NOON | faked | {"FAKETIME_DONT_FAKE_MONOTONIC": "1"})
    for days in 0, 365, 0, -2:
        folder = set_clock(days)
        while not next_event(process)["start_time"].startswith(folder.name):
            pass
    stop(process)
    numbers = sorted(int(row["event"]) for table in out.glob("*/events.csv") for row in rows(table))
    assert numbers == list(range(1, len(numbers) + 1))
    assert summary(set_clock(0))["events"] == len(rows(set_clock(0) / "events.csv")) >= 2
    assert next_event(camera("--resume"))["event"] == len(numbers) + 1


@pytest.mark.heavy
def test_the_index_follows_the_cameras(camera, clip, out):
    process = camera(clip)
    wait_for(lambda: (out / "index.html").exists() and '"./stdin/2' in (out / "index.html").read_text(), process)
