"""Inputs over a network, and the ways in which cameras differ. The square of support.scene() moves from 2 s to 4 s."""

import base64
import json
import os
import ssl
import subprocess
import threading
import time
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import pytest
from servers import certificate, rtsp_server, serving, web_server
from support import (
    PROGRAM,
    event_times,
    ffmpeg,
    needs,
    needs_namespaces,
    read_video,
    refusal,
    rows,
    run,
    summary,
    the_day,
    wait_for,
)

import tripod


@pytest.fixture(autouse=True)
def at_noon_without_proxy(monkeypatch):
    monkeypatch.setenv("TZ", f"ZONE{time.gmtime().tm_hour - 12:+}")
    for name in "http_proxy", "no_proxy":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def web(stack):
    def start(answer, tls=None):
        return f"http{'s' * bool(tls)}://{stack.enter_context(serving(web_server(answer), tls))}"

    return start


@pytest.fixture
def rtsp(stack, media):
    def start(tls=None, **faults):
        return stack.enter_context(serving(rtsp_server(media["raw.h264"], **faults), tls))

    return start


@pytest.fixture(scope="module")
def media(clip, tmp_path_factory):
    """Files by their names. The playlist has four segments of two seconds."""
    folder = tmp_path_factory.mktemp("media")
    outputs = [
        *("-c", "copy", "-hls_time", 2, "-hls_list_size", 0, folder / "part.m3u8"),
        *("-c", "copy", folder / "clip.ts"),
        *("-c", "copy", "-bsf:v", "h264_mp4toannexb,h264_metadata=aud=insert", folder / "raw.h264"),
        *("-q:v", 2, "-start_number", 0, folder / "%d.jpg"),
    ]
    ffmpeg("-i", clip, *outputs)
    return {file.name: file.read_bytes() for file in (clip, *folder.iterdir())}


def files(media):
    return lambda page: page.send_file(media.get(page.path.split("/")[-1]))


def watch(source, out, *options, **others):
    return run("watch", source, "-o", out, "-q", *map(str, options), timeout=100, **others)


def start(stack, *arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = stack.enter_context(subprocess.Popen([PROGRAM, "watch", *arguments], **pipes, **options))
    stack.callback(process.kill)
    return process


def playlist(numbers, folder=""):
    parts = "".join(f"#EXTINF:2,\n{folder}part{number}.ts\n" for number in numbers)
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:{numbers[0]}\n{parts}".encode()


def test_a_playlist_with_an_end_is_a_recording_and_a_lost_segment_is_damage(web, media, out):
    served = dict(media)
    url = f"{web(files(served))}/part.m3u8"
    watch(url, out)
    assert (event_times(out), summary(out)["live"]) == ([(2, 4)], False)
    del served["part2.ts"]
    assert "a segment cannot be fetched" in watch(url, out, "-y", exits=4).stderr


def test_a_playlist_of_encrypted_segments(web, clip, tmp_path, out):
    ffmpeg("-i", clip, "-c", "copy", "-hls_enc", 1, "-hls_enc_key", "0123456789abcdef", "secret.m3u8", cwd=tmp_path)
    served = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    assert b"AES-128" in served["secret.m3u8"]
    watch(f"{web(files(served))}/secret.m3u8", out)
    assert event_times(out) == [(2, 4)]


def test_a_playlist_without_an_end_is_live_and_is_not_seen_twice(web, media, stack, out):
    served = media | {"live.m3u8": playlist([0, 1, 2])}
    process = start(stack, f"{web(files(served))}/live.m3u8", "-o", out, "-q", "--frames", "75")
    wait_for(lambda: list(out.glob("*/summary.json")), process)
    del served["live.m3u8"]
    assert b"trying again" in process.stderr.readline()
    served["live.m3u8"] = playlist([1, 2, 3])
    assert process.wait(60) == 0
    assert {"live": True, "gaps": 1, "dropped_frames": 0}.items() <= summary(the_day(out)).items()
    assert event_times(the_day(out)) == [(2, 4)]


def test_the_wait_for_a_segment_is_no_gap(web, media, out):
    asked = []

    def answer(page):
        asked.append(time.monotonic())
        newer = playlist([1, 2, 3] if asked[-1] > asked[0] + 3 else [0, 1, 2])
        files(media | {"live.m3u8": newer})(page)

    watch(f"{web(answer)}/live.m3u8", out, "--timeout", 2, "--frames", 65)
    assert summary(the_day(out))["gaps"] == 0


@pytest.mark.parametrize("has_ranges", [False, True])
def test_a_camera_that_gives_one_picture_for_each_request(web, media, out, has_ranges):
    pictures = (media[f"{number}.jpg"] for number in range(10, 80))

    def answer(page):
        (page.send_file if has_ranges else page.send)(next(pictures))

    done = watch(f"{web(answer)}/still", out, "--fps", 20, "--frames", 35, "--clips", *["--live"] * has_ranges)
    assert done.stderr == ""
    assert {"frames": 35, "gaps": 0}.items() <= summary(the_day(out)).items()
    assert summary(the_day(out))["duration_s"] > 1.6
    event = rows(the_day(out) / "events.csv")[0]
    assert read_video(the_day(out) / event["clip"]).max() > 200


def test_once_reads_a_stream_without_a_length_as_a_recording(web, media, out):
    url = web(lambda page: page.send(media["clip.ts"]))
    watch(url, out, "--once")
    assert (event_times(out), summary(out)["complete"]) == ([(2, 4)], True)
    assert len(list(tripod.Video(url, once=True))) == 80
    assert "--once" in refusal("watch", url, "--once", "--live", "-o", out, "-y")


@pytest.mark.parametrize(("name", "status"), [("gone.mp4", 404), ("get?id=7", 410), ("busy.mp4", 503)])
def test_a_recording_that_is_not_there_ends_its_batch(web, clip, out, name, status):
    url = f"{web(lambda page: page.send(status=status))}/{name}"
    assert "cannot read" in run("watch", url, clip, "-o", out, exits=3, timeout=60).stderr
    assert event_times(out / "clip") == [(2, 4)]


def test_alone_only_a_camera_is_waited_for(web, media, out):
    statuses = iter([404, 404, 404, 503])
    server = web(lambda page: page.send(media["clip.ts"], next(statuses, 200)))
    assert "404" in refusal("watch", f"{server}/a.mp4?signed=1", "-o", out, exits=3)
    assert "404" in refusal("watch", f"{server}/export", "--once", "-o", out, exits=3)
    assert "is there" in watch(f"{server}/stream", out, "--frames", 5).stderr


def test_recordings_obey_jobs_and_cameras_do_not_count(web, media, out):
    unfinished, all_asked = [], threading.Event()

    def answer(page):
        if page.path.startswith("/camera"):
            page.send(media["clip.ts"])
            all_asked.wait(60)
            return
        finished = [file for file in out.glob("*/summary.json") if json.loads(file.read_text())["complete"]]
        unfinished.append(len(unfinished) - len(finished))
        page.send_file(media["clip.mp4"])
        if len(unfinished) == 3:
            all_asked.set()

    server = web(answer)
    names = "a.mp4", "b.mp4", "camera1", "camera2", "get?id=1"
    run("watch", *(f"{server}/{name}" for name in names), "-o", out, "--jobs", "1", "--frames", "80", "--timeout", "60")
    assert unfinished == [0, 0, 0]


@pytest.mark.parametrize("tcp", ["udp", "silence", 461, 500])
def test_a_camera_without_tcp_is_read_over_udp(rtsp, out, tcp):
    watch(f"rtsp://{rtsp(tcp=tcp)}/door", out, "--frames", 10, "--timeout", 2 if tcp == "silence" else 10)
    assert summary(the_day(out))["frames"] == 10


def test_a_digest_that_ffmpeg_lacks_is_named(rtsp, web, out):
    challenge = 'Digest realm="door", nonce="once", algorithm="SHA-256"'
    page = web(lambda page: page.send(status=401, WWW_Authenticate=challenge))
    for url in f"rtsp://{rtsp(password='right', digest='SHA-256')}/door", page:
        assert "SHA-256" in refusal("watch", url.replace("//", "//admin:right@"), "-o", out, exits=3)
    wrong = f"rtsp://admin:wrong@{rtsp(password='right', digest='MD5')}/door"
    assert "401" in refusal("watch", wrong, "-o", out, exits=3)


@pytest.mark.parametrize("password", ["Zq/x?y#Zq", "Zq@x/y Zq", "12/Zq", "Zq%:[+&é%", "Zq%41"])
def test_a_password_may_hold_any_character(web, rtsp, media, out, password):
    def answer(page):
        if page.headers["Authorization"] == "Basic " + base64.b64encode(f"admin:{password}".encode()).decode():
            return files(media)(page)
        return page.send(status=401, WWW_Authenticate='Basic realm="door"')

    server = web(answer)
    urls = [f"{server}/clip.mp4".replace("//", f"//admin:{typed}@") for typed in (password, quote(password, safe=""))]
    urls.append(f"rtsp://admin:{password}@{rtsp(password=password, digest='MD5')}/door")
    done = run("watch", *urls, "-o", out, "--frames", "2", timeout=60)
    assert "Zq" not in done.stderr + str(list(out.rglob("*")))
    assert not any(b"Zq" in file.read_bytes() for file in out.rglob("*.json"))


def test_an_at_sign_in_a_path_is_no_login(web, media, out):
    watch(f"{web(files(media))}/me@example.org/clip.mp4", out, "--frames", 2)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """By name: a self-signed certificate's file, and a server's context with it."""
    folder, made = tmp_path_factory.mktemp("certificates"), {}
    for name, address in ("ours", "127.0.0.1"), ("other", "127.0.0.1"), ("misnamed", "127.0.0.2"):
        file, key = certificate(folder, address, name)
        made[name] = file, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        made[name][1].load_cert_chain(file, key)
    return made


@pytest.mark.parametrize("way", ["https", "redirect", "segments", "rtsps"])
def test_a_certificate_is_verified_on_request(web, rtsp, media, certificates, out, way):
    ours, tls = certificates["ours"]
    secure = web(files(media), tls)
    url = {
        "https": lambda: f"{secure}/clip.mp4",
        "redirect": lambda: web(lambda page: page.send(status=302, Location=f"{secure}/clip.mp4")),
        "segments": lambda: web(files({"a.m3u8": playlist([0, 1], f"{secure}/") + b"#EXT-X-ENDLIST\n"})) + "/a.m3u8",
        "rtsps": lambda: f"rtsps://admin:right@{rtsp(tls, password='right', digest='MD5')}/door",
    }[way]()
    for option in ["--tls-verify"], ["--tls-ca", certificates["other"][0]]:
        assert "certificate is not trusted" in refusal("watch", url, "-o", out, *option, exits=3)
    assert watch(url, out, "--frames", 15).stderr.count("certificate is not verified") == 1
    assert watch(url, out, "--frames", 15, "-y", "--tls-ca", ours).stderr == ""


def test_rtmps_and_a_certificate_for_another_host_are_refused(web, media, certificates, out):
    file, tls = certificates["misnamed"]
    url = web(files(media), tls)
    assert "not trusted" in refusal("watch", f"{url}/clip.mp4", "-o", out, "--tls-ca", file, exits=3)
    assert "not trusted" in refusal("watch", url.replace("https", "rtmps") + "/a/b", "-o", out, "--tls-verify", exits=3)
    assert "--tls-ca" in refusal("watch", url, "-o", out, "--tls-ca", out / "absent.pem")


def test_the_systems_certificates_are_trusted(web, media, certificates, out):
    ours, tls = certificates["ours"]
    bundle = needs(Path("/etc/ssl/certs/ca-certificates.crt"))
    trusting = [*needs_namespaces("--mount"), "sh", "-c", f'mount --bind "$0" {bundle} && exec "$@"', ours]
    subprocess.run([*trusting, PROGRAM, "watch", f"{web(files(media), tls)}/clip.mp4", "-o", out, "--tls-verify"])
    assert event_times(out) == [(2, 4)]


def test_a_video_takes_the_options_of_tls(web, media, certificates):
    file, tls = certificates["ours"]
    url = f"{web(files(media), tls)}/clip.mp4"
    assert len(list(tripod.Video(url, tls_ca=file, frames=3))) == 3
    with pytest.raises(OSError, match="not trusted"):
        tripod.Video(url, tls_verify=True)


def test_a_proxy_is_used_unless_the_host_is_exempt(web, media, certificates, out, monkeypatch):
    asked = []

    def answer(page):
        asked.append(page.command)
        if page.command == "GET":
            files(media)(page)

    file, tls = certificates["ours"]
    monkeypatch.setenv("http_proxy", web(answer))
    # FFmpeg itself leaks a few bytes of a proxy's answer.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    urls = [f"{web(files(media), context)}/clip.mp4" for context in (None, tls)]
    for exempt, expected in ("", {"GET", "CONNECT"}), ("127.0.0.1", set()):
        monkeypatch.setenv("no_proxy", exempt)
        asked.clear()
        run("watch", *urls, "-o", out, "-y", "--frames", "2", "--tls-ca", file, timeout=60)
        assert set(asked) == expected


def test_a_stream_that_is_joined_long_before_a_key_frame_gets_clips(web, clip, media, out):
    lead_in = ffmpeg("-i", clip, "-c", "copy", "-bsf:v", "filter_units=remove_types=5", "-t", 3, "-f", "mpegts", "-")
    watch(web(lambda page: page.send(lead_in + media["clip.ts"])), out, "--clips", "--frames", 70)
    (event,) = rows(the_day(out) / "events.csv")
    assert (read_video(the_day(out) / event["clip"]).max(axis=(1, 2)) > 200).sum() == 21


def test_a_burst_of_live_frames_is_not_dropped(web, media):
    video = tripod.Video(web(lambda page: page.send(media["clip.ts"])), frames=40)
    time.sleep(0.5)
    assert [time_s for _, time_s in video] == pytest.approx([number / 10 for number in range(40)])


def send_frames(process, count, header=b""):
    process.stdin.write(header + (b"FRAME\n" + bytes(64 * 64)) * count)
    process.stdin.flush()


PIPE_HEADER = b"YUV4MPEG2 W64 H64 F10:1 Cmono\n"


def test_a_live_pipe_that_stalls_gets_a_gap(stack, out):
    process = start(stack, "-", "--live", "--timeout", "1", "-o", out, "-q")
    send_frames(process, 10, PIPE_HEADER)
    assert b"no frame came for 1 s" in process.stderr.readline()
    send_frames(process, 10)
    process.communicate(timeout=60)
    (gap,) = rows(the_day(out) / "gaps.csv")
    assert float(gap["start_s"]) == 0.9
    assert float(gap["end_s"]) >= 1.9
    assert summary(the_day(out))["duration_s"] == pytest.approx(float(gap["end_s"]) + 1, abs=0.01)
    assert (process.returncode, summary(the_day(out))["frames"]) == (0, 20)


@pytest.mark.parametrize("step_s", [-3600, 3, 3600])
def test_frames_follow_a_clock_that_is_set(stack, tmp_path, out, step_s):
    setting = tmp_path / "clock"
    setting.write_text("+0")
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    faked = {"FAKETIME_TIMESTAMP_FILE": setting, "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    process = start(stack, "-", "--live", "-o", out, env=preloading(library) | faked)
    send_frames(process, 10, PIPE_HEADER)
    wait_for(lambda: list(out.glob("*/summary.json")), process)
    began = datetime.fromisoformat(summary(the_day(out))["start_time"]).timestamp()
    (tmp_path / "next").write_text(f"{step_s:+}")
    (tmp_path / "next").replace(setting)
    send_frames(process, 10)
    process.communicate(timeout=60)
    last = summary(the_day(out))["last"]
    assert (last["time_s"], last["unix_time_of_0"] - began) == pytest.approx((1.9, step_s), abs=0.3)


def preloading(library):
    checks = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return os.environ | {"LD_PRELOAD": library, "ASAN_OPTIONS": checks}


def test_a_usb_camera_that_is_pulled_out_is_a_gap(tmp_path, out):
    library = tmp_path / "fake_v4l2.so"
    source = Path(__file__).with_name("fake_v4l2.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    watch("/dev/video99", out, "--frames", 50, env=preloading(library))
    assert [gap["cause"].endswith("No such device") for gap in rows(the_day(out) / "gaps.csv")] == [True, True]
    assert summary(the_day(out))["frames"] == 50
