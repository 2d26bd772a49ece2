"""--on-event, and the passwords that must not reach it."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from servers import rtsp_server, serving
from support import ffmpeg, next_record, refusal, rows, run, stop, summary, the_day, wait_for

PASSWORD = "s3 cr@t/%41#"


@pytest.fixture(scope="module")
def ten_events(clip, tmp_path_factory):
    ffmpeg("-stream_loop", 9, "-i", clip, "-c", "copy", video := tmp_path_factory.mktemp("long") / "long.mp4")
    return video


def is_alive(process):
    state = Path(f"/proc/{process}/stat")
    return state.exists() and state.read_text().split()[2] != "Z"


def test_it_gets_each_start_and_end_in_order(ten_events, out, tmp_path):
    options = "--records", "event_start,event", "--on-event", "cat >>log; echo said"
    done = run("watch", ten_events, "-o", out, *options, cwd=tmp_path)
    assert (tmp_path / "log").read_text() == done.stdout
    assert [json.loads(line)["type"] for line in done.stdout.splitlines()] == ["event_start", "event"] * 10
    assert done.stderr.count("said") == 20


def test_names_stay_text_and_the_files_are_whole(clip, out, tmp_path):
    name = "$(touch made); `touch made` 'a\" b"
    shutil.copy(clip, video := tmp_path / f"{name}.mp4")
    command = 'printf %s "$TRIPOD_CAMERA" >name; cp "$TRIPOD_SNAPSHOT$TRIPOD_CLIP" "$TRIPOD_TYPE"'
    run("watch", video, "-o", "out", "--clips", "--on-event", command, cwd=tmp_path)
    assert (tmp_path / "name").read_text() == name
    assert not (tmp_path / "made").exists()
    assert (tmp_path / "event_start").read_bytes() == (out / "snapshots/event-000001.jpg").read_bytes()
    assert (tmp_path / "event").read_bytes() == (out / "clips/event-000001.mp4").read_bytes()


@pytest.mark.parametrize(("command", "fault"), [("exit 7 # t0ken", "exit code 7"), ("kill -PIPE $$", "signal 13")])
def test_a_failure_is_reported_without_the_command(clip, out, command, fault):
    messages = run("watch", clip, "-o", out, "-q", "--on-event", command).stderr.splitlines()
    assert [fault in line and "event 1" in line and "t0ken" not in line for line in messages] == [True, True]
    assert summary(out)["complete"]


def test_those_that_hang_are_few_and_are_killed_with_their_children(ten_events, out, tmp_path):
    command = "sleep 600 & echo $! >>children; wait"
    done = run("watch", ten_events, "-o", out, "--on-event", command, "--on-event-timeout", "5", cwd=tmp_path)
    children = (tmp_path / "children").read_text().split()
    assert 4 <= len(children) == done.stderr.count("was killed") <= 7
    assert f"was not run for the last {20 - len(children)} records" in done.stderr
    wait_for(lambda: not any(map(is_alive, children)))
    assert len(rows(out / "events.csv")) == 10


def test_a_camera_goes_on_while_they_hang_and_still_stops(short_film, watch_live, out, tmp_path):
    with serving(rtsp_server(short_film)) as host:
        process = watch_live(f"rtsp://{host}/door", "--jsonl", "--on-event", "echo $$ >>children; exec sleep 600")
        for _ in range(6):
            next_record(process, "event")
        stop(process)
    children = (tmp_path / "children").read_text().split()
    assert len(children) == 4
    assert not any(map(is_alive, children))
    assert summary(the_day(out))["dropped_frames"] == 0


def test_a_log_that_nobody_reads_holds_no_camera_up(short_film, watch_live, out):
    unread, log = os.pipe2(os.O_NONBLOCK)
    with pytest.raises(BlockingIOError):
        [os.write(log, b"." * 4096) for _ in range(10000)]
    os.set_blocking(log, True)
    with serving(rtsp_server(short_film)) as host:
        options = "--jsonl", "--on-event", "exit 1", "--metrics", "metrics", "--clips", "--clips-limit", "1kB"
        process = watch_live(f"rtsp://{host}/door", *options, stderr=log)
        assert [next_record(process, "event")["event"] for _ in range(3)] == [1, 2, 3]
        process.send_signal(signal.SIGKILL)
    os.close(log)
    os.close(unread)


@pytest.mark.parametrize("way", ["variable", "file", "shell"])
def test_a_password_reaches_the_camera_and_nothing_else(short_film, watch_live, out, tmp_path, way):
    password = "s3cr3t" if way == "shell" else PASSWORD
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/secret").write_bytes(f"\ufeff{password}\r\n".encode())
    typed = {"variable": "${DOOR}", "file": "${file:secret}", "shell": password}[way]
    with serving(rtsp_server(short_film, password=password)) as host:
        url = f"rtsp://admin:{typed}@{host}/door"
        (tmp_path / "etc/config").write_text(json.dumps({"cameras": {"door": {"input": url, "clips_from": url}}}))
        options = "--records", "all", "--metrics", out / "metrics", "--on-event", "env; ls -l /proc/$$/fd"
        variables = {"KEPT": "yes"} | ({} if way == "file" else {"DOOR": password})
        process = watch_live("--config=etc/config", *options, env=variables)
        shown = json.dumps([next_record(process, kind) for kind in ("event_start", "event")]) + stop(process)
    assert "KEPT=yes" in shown
    assert "socket" not in shown
    for text in shown.encode(), *(file.read_bytes() for file in out.rglob("*") if file.is_file()):
        assert b"s3cr" not in text
        assert b"s3 cr" not in text
        assert b"s3%20" not in text


def test_a_password_that_is_not_there(short_film, out, tmp_path):
    with serving(rtsp_server(short_film, password="${UNSET}")) as host:
        done = run("watch", f"rtsp://admin:${{UNSET}}@{host}/door", "-o", out, "--frames", "3")
        assert "UNSET is not set" in done.stderr
        missing = tmp_path / "missing"
        assert f"{missing}: No such file" in refusal(
            "watch", f"rtsp://admin:${{file:{missing}}}@{host}/door", "-o", out
        )
