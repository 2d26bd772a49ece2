"""Cameras on loopback. They play support.scene() at twice its speed, so the square moves from 1 s to 2 s."""

import itertools
import json
import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from servers import rtsp_server, serving
from support import (
    PROGRAM,
    event_times,
    ffmpeg,
    next_record,
    read_video,
    refusal,
    rows,
    run,
    start,
    stop,
    summary,
    the_day,
    wait_for,
)

LIVE_RATE = 20


@pytest.fixture
def url(port):
    return f"rtsp://127.0.0.1:{port}/door"


@pytest.fixture
def camera(stack, port, clip, tmp_path):
    def switch_on(size="160x120", password=()):
        film = tmp_path / f"{size}.h264"
        coding = ["-crf", 14, "-g", 10, "-bf", 0, "-x264-params", "aud=1"]
        ffmpeg("-r", LIVE_RATE, "-i", clip, "-s", size, "-frames:v", 60, *coding, film)
        script = Path(__file__).with_name("rtsp_camera.py")
        server = start(stack, "/usr/bin/python3", script, str(port), film, str(LIVE_RATE), *password)
        assert server.stdout.readline() == "ready\n"
        return server

    return switch_on


def midnight_in(seconds):
    ahead = int(-time.time() - seconds) % 86400
    ahead -= ahead % 60 if seconds > 60 else 0
    return os.environ | {"TZ": f"ZONE-{ahead // 3600}:{ahead // 60 % 60}:{ahead % 60}"}


@pytest.fixture
def watch(stack, out):
    at_noon = midnight_in(43200)

    def begin(source, *options, env=at_noon, **others):
        command = PROGRAM, "watch", source, "-o", out, "--jsonl", "--time-post-event", "0.3", *options
        return start(stack, *command, stderr=subprocess.PIPE, env=env, **others)

    return begin


def test_a_camera_gives_results_as_they_happen_and_keeps_its_password(camera, watch, url, out):
    camera(password=["s3cr3t"])
    assert "wr0ng" not in refusal("watch", url.replace("//", "//admin:wr0ng@"), "-o", out, exits=3)
    process = watch(url.replace("//", "//admin:s3cr3t@"), "--line", "door=80,120,80,0", "--clips")
    assert next_record(process, "crossing")["direction"] == "right"
    event = next_record(process, "event")
    assert event["end_s"] - event["start_s"] == pytest.approx(1, abs=0.11)
    assert -3 < time.time() - datetime.fromisoformat(event["end_time"]).timestamp() < 30
    assert event_times(the_day(out))[0] == (event["start_s"], event["end_s"])
    assert "s3cr3t" not in stop(process)
    assert not any(b"s3cr3t" in file.read_bytes() for file in out.rglob("*.*") if file.is_file())
    assert {"live": True, "complete": False}.items() <= summary(the_day(out)).items()
    has_square = read_video(the_day(out) / event["clip"]).max(axis=(1, 2)) > 200
    assert has_square.argmax() >= 10
    assert has_square.sum() == 21


def test_a_camera_that_is_late_then_drops_out_and_returns_at_another_size(camera, watch, url, out):
    process = watch(url, "--line", "door=80,120,80,0", "--clips", "--annotate")
    assert "Connection refused" in process.stderr.readline()
    server = camera()
    assert "refused" in next_record(process, "gap")["cause"]
    next_record(process, "event")
    server.kill()
    camera("320x240")
    gap = next_record(process, "gap")
    assert next_record(process, "crossing")["time_s"] > gap["end_s"] > gap["start_s"]
    later = next_record(process, "event")
    assert "is back" in stop(process)
    first, *_, last = rows(the_day(out) / "events.csv")
    assert int(last["width"]) == pytest.approx(int(first["width"]), abs=3)
    assert len(read_video(the_day(out) / later["clip"], 320, 240)) > 21
    assert len(rows(the_day(out) / "gaps.csv")) == summary(the_day(out))["gaps"] == 2


def test_a_stalled_camera_times_out(camera, watch, url):
    server, process = camera(), watch(url, "--timeout", "2")
    next_record(process, "event")
    server.send_signal(signal.SIGSTOP)
    assert "no frame came for 2 s" in process.stderr.readline()
    server.send_signal(signal.SIGCONT)
    gap = next_record(process, "gap")
    assert gap["end_s"] - gap["start_s"] >= 1.9
    stop(process)


def test_after_a_kill_the_rows_are_whole_and_a_resumed_run_goes_on(camera, watch, url, out):
    camera()
    process = watch(url, "--line", "door=80,120,80,0")
    first = next_record(process, "event")
    process.kill()
    process.wait()
    day = the_day(out)
    assert not summary(day)["complete"]
    before = (day / "tracks.txt").read_text()
    assert before.endswith(",-1,-1,-1\n")
    assert watch(url).wait(20) == 2
    # As release 0.1 wrote it, without the class.
    (day / "crossings.csv").write_text(
        (day / "crossings.csv").read_text().replace(",class\n", "\n").replace(",\n", "\n")
    )
    process = watch(url, "--line", "door=80,120,80,0", "--resume")
    assert next_record(process, "gap")["cause"] == "tripod was not running"
    second = next_record(process, "event")
    stop(process)
    assert second["event"] == 2
    assert second["start_s"] > first["end_s"]
    assert (day / "tracks.txt").read_text().startswith(before)
    assert [(row["track"], row["class"]) for row in rows(day / "crossings.csv")][:2] == [("1", ""), ("2", "")]
    assert summary(day)["lines"]["door"]["right"] == len(rows(day / "crossings.csv"))


def test_each_day_has_a_folder(camera, watch, url, out):
    camera()
    process = watch(url, env=midnight_in(5))
    wait_for(lambda: len(list(out.glob("*/events.csv"))) == 2, process)
    stop(process)
    first, second = map(summary, sorted(out.glob("????-??-??")))
    assert (first["complete"], second["complete"]) == (True, False)
    assert second["start_s"] == pytest.approx(first["duration_s"], abs=0.2)


@pytest.fixture
def web(stack, clip):
    """Serves the clip at /clip.mp4, and as an endless stream of JPEGs at any other path."""
    pictures = ffmpeg("-i", clip, "-q:v", 2, "-f", "mjpeg", "-").split(b"\xff\xd9")[:60]
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            if self.path == "/clip.mp4":
                self.send_header("Content-Length", clip.stat().st_size)
                self.end_headers()
                self.wfile.write(clip.read_bytes())
                return
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
            self.end_headers()
            with suppress(ConnectionError):
                for picture in itertools.cycle(pictures):
                    header = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % (len(picture) + 2)
                    self.wfile.write(header + picture + b"\xff\xd9\r\n")
                    time.sleep(1 / LIVE_RATE)

    server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
    threading.Thread(target=server.serve_forever).start()
    stack.callback(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}", requests


def test_an_http_stream_is_live(web, watch, out):
    process = watch(f"{web[0]}/video.cgi?user=a&password=s3cr3t")
    event = next_record(process, "event")
    assert event["end_s"] > event["start_s"]
    assert "s3cr3t" not in stop(process) + json.dumps([event, summary(the_day(out))])


def test_a_file_on_a_web_server_is_a_recording(web, out):
    run("watch", f"{web[0]}/clip.mp4", "-o", out)
    assert event_times(out) == [(2, 4)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\n{}/clip.mp4\n#EXT-X-ENDLIST\n"),
        ("list.mp4", "ffconcat version 1.0\nfile {}/clip.mp4\n"),
    ],
)
def test_a_local_file_never_opens_a_network_address(web, tmp_path, out, name, text):
    (tmp_path / name).write_text(text.format(web[0]))
    run("watch", tmp_path / name, "-o", out, exits=3)
    assert web[1] == []


def test_frames_are_dropped_and_counted_when_analysis_falls_behind(clip, out):
    flood = ffmpeg("-i", clip, "-s", "640x480", "-f", "yuv4mpegpipe", "-").replace(b" F10:1 ", b" F9000:1 ", 1)
    command = PROGRAM, "watch", "-", "--live", "-o", out, "--people", "--min-height", "48", "--threads", "1"
    subprocess.run(command, input=flood, env=midnight_in(43200), check=True)
    result = summary(the_day(out))
    assert result["dropped_frames"] > 0
    assert result["frames"] + result["dropped_frames"] == 80


def test_wall_clock_times_are_not_late_by_the_probing(short_film, watch, stack):
    """This camera plays at its true speed, so the square sets off 2 s into each loop of 5 s. Its first connection
    waits for a key frame, and its second starts between two."""
    links, began = [], time.time() + 1

    class Camera(rtsp_server(short_film, began=time.monotonic() + 1)):
        def setup(self):
            super().setup()
            links.append(self.connection)

    process = watch(f"rtsp://{stack.enter_context(serving(Camera))}/door")
    for _ in "first", "second":
        event = next(one for _ in range(9) if (one := next_record(process, "event"))["end_s"] - one["start_s"] > 1.7)
        assert (datetime.fromisoformat(event["start_time"]).timestamp() - began) % 5 == pytest.approx(2, abs=0.5)
        links[-1].shutdown(socket.SHUT_RDWR)
        next_record(process, "gap")
