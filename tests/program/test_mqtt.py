"""--mqtt, against Mosquitto on loopback."""

import getpass
import json
import re
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from types import SimpleNamespace

import pytest
from servers import certificate, rtsp_server, serving
from support import ffmpeg, next_record, refusal, run, start, stop, summary, the_day, wait_for

import tripod

SHAPES = "--line", "door=80,120,80,0", "--zone", "mat=60,0,100,120"
PASSWORD = "p@ss/w:rd"


class Broker:
    """It keeps its subscribers' sessions over a restart. The second port wants a login, and TLS if there is a key."""

    def __init__(self, stack, folder, port, tls=None):
        self.stack, self.port, self.config = stack, port, folder / "mosquitto.conf"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.guarded_port = probe.getsockname()[1]
        subprocess.run(["mosquitto_passwd", "-c", "-b", folder / "logins", "home", PASSWORD], check=True)
        lines = [
            *("per_listener_settings true", f"user {getpass.getuser()}", "log_dest none", "max_queued_messages 0"),
            *("persistence true", f"persistence_location {folder}/"),
            *(f"listener {port} 127.0.0.1", "allow_anonymous true"),
            *(f"listener {self.guarded_port} 127.0.0.1", f"password_file {folder}/logins"),
            *([f"certfile {tls[0]}", f"keyfile {tls[1]}"] if tls else []),
        ]
        self.config.write_text("\n".join(lines) + "\n")
        self.url = f"mqtt://127.0.0.1:{port}"
        self.client = "-h", "127.0.0.1", "-p", str(port), "-q", "1"
        self.start()

    def start(self):
        self.process = start(self.stack, shutil.which("mosquitto") or "/usr/sbin/mosquitto", "-c", self.config)
        wait_for(lambda: self.say("probe"))

    def say(self, topic):
        return subprocess.run(["mosquitto_pub", *self.client, "-t", topic, "-n"], capture_output=True).returncode == 0

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def listen(self, name="listener"):
        """A list that fills with the messages, beginning with those that are retained."""
        heard = []
        command = "mosquitto_sub", *self.client, "-c", "-i", name, "-t", "#", "-F", "%r|%x|%t"
        process = start(self.stack, "stdbuf", "-oL", *command)

        def read():
            with suppress(ValueError):
                for line in process.stdout:
                    retained, payload, topic = line[:-1].split("|", 2)
                    heard.append(SimpleNamespace(topic=topic, payload=bytes.fromhex(payload), retained=retained == "1"))

        threading.Thread(target=read, daemon=True).start()
        wait_for(lambda: self.say("ready") and said(heard, "ready"))
        return heard

    def retained(self):
        return {one.topic: one.payload for one in self.listen("late") if one.retained}


def said(heard, topic):
    return [one.payload for one in heard if one.topic == topic or one.topic.endswith(f"/{topic}")]


@pytest.fixture
def broker(stack, tmp_path, port):
    return Broker(stack, tmp_path, port)


def test_the_topics(broker, clip, out):
    heard = broker.listen()
    done = run("watch", clip, "-o", out, "-q", "--records", "all", "--mqtt", broker.url, *SHAPES)
    wait_for(lambda: b"offline" in said(heard, "available"))
    assert done.stderr == ""
    assert said(heard, "tripod/clip/available") == [b"online", b"offline"]
    assert said(heard, "tripod/clip/motion") == [b"OFF", b"ON", b"OFF"]
    assert said(heard, "tripod/clip/zone/mat") == [b"0", b"1", b"0"]
    assert said(heard, "tripod/clip/line/door/left") == [b"0"]
    assert said(heard, "tripod/clip/line/door/right") == [b"0", b"1"]
    assert said(heard, "tripod/clip/records") == done.stdout.encode().splitlines()
    assert said(heard, "tripod/clip/snapshot") == [(out / "snapshots/event-000001.jpg").read_bytes()]
    payloads = [one.payload for one in heard]
    assert payloads.index(*said(heard, "snapshot")) < payloads.index(b"ON")
    kept = {topic.removeprefix("tripod/clip/") for topic in broker.retained() if topic.startswith("tripod/")}
    assert kept == {"available", "motion", "snapshot", "zone/mat", "line/door/left", "line/door/right"}


def test_no_name_changes_a_topic_and_home_assistant_finds_each(broker, clip, out, tmp_path):
    names = ["a/b", "a%2Fb", "a+b", "#", "a b", "a-20b", "Tür", "\x85"]
    shutil.copy(clip, video := tmp_path / "c+#\udcff.mp4")
    shapes = [word for name in names for word in ("--zone", f"{name}=0,0,9,9", "--line", f"{name}=0,0,9,9")]
    run("watch", video, "-o", out, "--mqtt", broker.url, *shapes)
    kept = broker.retained()
    levels = {"a%2Fb", "a%252Fb", "a%2Bb", "%23", "a b", "a-20b", "Tür", "%C2%85"}
    assert {topic for topic in kept if "/zone/" in topic} == {f"tripod/c%2B%23%FF/zone/{level}" for level in levels}
    entities = {topic: json.loads(text) for topic, text in kept.items() if topic.startswith("homeassistant/")}
    assert len({entity["unique_id"] for entity in entities.values()}) == len(entities) == 2 + 3 * len(names)
    for topic, entity in entities.items():
        assert re.fullmatch(r"homeassistant/(binary_sensor|sensor|image)(/[\w-]+){2}/config", topic, re.ASCII)
        assert entity["image_topic" if "/image/" in topic else "state_topic"] in kept
        assert kept[entity["availability_topic"]] == b"offline"
        assert entity["device"]["name"] == "c+#?"
    assert set(names) < {entity["name"] for entity in entities.values()}


def test_python_needs_no_folder(broker, clip):
    assert len(list(tripod.watch(clip, mqtt=broker.url))) == 1
    assert broker.retained()["tripod/clip/snapshot"].startswith(b"\xff\xd8")


def test_a_login(broker, clip, out, monkeypatch):
    address = f"@127.0.0.1:{broker.guarded_port}"
    messages = run("watch", clip, "-o", out, "-q", "--mqtt", f"mqtt://home:wr0ng{address}").stderr
    assert "not authorised" in messages
    assert "3 records did not reach the broker" in messages
    assert "wr0ng" not in messages
    monkeypatch.setenv("BROKER", PASSWORD)
    for password in PASSWORD, "p%40ss%2Fw:rd", "${BROKER}":
        assert run("watch", clip, "-o", out, "-q", "-y", "--mqtt", f"mqtt://home:{password}{address}").stderr == ""
    assert "tripod/clip/snapshot" in broker.retained()


@pytest.mark.parametrize(
    ("name", "option", "fault"),
    [
        ("127.0.0.1", "--mqtt-ca", ""),
        ("127.0.0.1", "--tls-ca", ""),
        ("127.0.0.1", None, "certificate"),
        ("127.0.0.2", "--mqtt-ca", "host name"),
    ],
)
def test_tls(stack, tmp_path, port, clip, out, name, option, fault):
    files = certificate(tmp_path, name)
    broker = Broker(stack, tmp_path, port, files)
    url = f"mqtts://home:{PASSWORD}@127.0.0.1:{broker.guarded_port}"
    messages = run("watch", clip, "-o", out, "-q", "--mqtt", url, *[option, files[0]] * bool(option)).stderr
    assert fault in messages if fault else not messages
    assert ("tripod/clip/snapshot" in broker.retained()) == (not fault)


def test_a_restart_of_the_broker_loses_nothing(broker, short_film, watch_live, out):
    heard = broker.listen()
    with serving(rtsp_server(short_film)) as host:
        process = watch_live(f"rtsp://{host}/door", "--records", "all", "--mqtt", broker.url, *SHAPES)
        wait_for(lambda: said(heard, "records"), process)
        broker.stop()
        assert "trying again" in process.stderr.readline()
        printed = [process.stdout.readline() for _ in range(15)]
        broker.start()
        assert "the broker is back" in process.stderr.readline()
        process.terminate()
        printed += process.stdout.readlines()
    wait_for(lambda: printed[-1].strip().encode() in said(heard, "records"))
    assert list(dict.fromkeys(said(heard, "records"))) == [line.strip().encode() for line in printed]
    day = summary(the_day(out))
    assert day["dropped_frames"] == 0
    assert int(said(heard, "door/right")[-1]) == sum('"crossing"' in line for line in printed) > 1


def test_availability_follows_the_camera_and_the_will_tells_of_a_kill(broker, short_film, watch_live):
    heard, playing = broker.listen(), threading.Event()
    plays = rtsp_server(short_film)

    class Camera(plays):
        def handle(self):
            links.append(self.connection)
            return playing.is_set() and super().handle()

    links = []
    with serving(Camera) as host:
        process = watch_live(f"rtsp://{host}/door", "--records", "gap_start", "--mqtt", broker.url)
        wait_for(lambda: said(heard, "available") == [b"offline"], process)
        playing.set()
        wait_for(lambda: said(heard, "available")[1:] == [b"online"], process)
        links[-1].shutdown(socket.SHUT_RDWR)
        assert next_record(process, "gap_start")["cause"]
        wait_for(lambda: said(heard, "available")[2:] == [b"offline", b"online"], process)
        process.send_signal(signal.SIGKILL)
        wait_for(lambda: said(heard, "available")[4:] == [b"offline"])


def test_a_broker_that_never_answers_holds_nothing_up(short_film, watch_live, out):
    with socket.create_server(("127.0.0.1", 0)) as silent, serving(rtsp_server(short_film)) as host:
        process = watch_live(f"rtsp://{host}/door", "--jsonl", "--mqtt", f"mqtt://127.0.0.1:{silent.getsockname()[1]}")
        assert "it does not answer" in process.stderr.readline()
        assert next_record(process, "event")["event"] == 1
        assert "did not reach the broker" in stop(process)
    assert summary(the_day(out))["dropped_frames"] == 0


@pytest.mark.heavy
def test_what_overflows_the_queue_is_counted(clip, out, tmp_path, port):
    ffmpeg("-stream_loop", 19, "-i", clip, "-c", "copy", video := tmp_path / "long.mp4")
    lines = [word for number in range(1000) for word in ("--line", f"{number:0>150}=80,120,80,0")]
    options = "--records", "all", "--metrics", tmp_path / "metrics", "--mqtt", f"mqtt://127.0.0.1:{port}"
    done = run("watch", video, "-o", out, *options, *lines)
    count = len(done.stdout.splitlines())
    assert done.stderr.count("the queue for the broker is full") == 1
    assert f"{count} records did not reach" in done.stderr
    assert f'output="mqtt"}} {count}\n' in (tmp_path / "metrics").read_text()


@pytest.mark.parametrize(
    "url",
    [
        "localhost:1883",
        "http://localhost",
        "mqtt://",
        "mqtt://localhost:99999",
        "mqtt://localhost/topic",
        "u:s3cr3t@localhost",
    ],
)
def test_a_wrong_url_is_refused(clip, out, url):
    message = refusal("watch", clip, "-o", out, "--mqtt", url)
    assert "mqtt://HOST:PORT" in message
    assert "s3cr3t" not in message
    assert not out.exists()
