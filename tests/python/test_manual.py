"""The examples in the README and the manual, on small stand-ins for the files that they name."""

import itertools
import re
import shlex
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import cv2
import networks
import numpy as np
import pytest
import tifffile
from support import ROOT, hills, rows, run, scene

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, pages=PAGES):
    return [block for page in pages for block in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]


def commands(page, server=None):
    """Cameras become a recording, and all other servers the given one."""
    recorded = re.sub(r"rtsp://[^\s']+", "door.mp4", "".join(blocks("sh", [page]))).replace("\\\n", "")
    recorded = re.sub(r"(mqtt|http)s?://[^\s'/]+", rf"\1://{server}", recorded)
    return [
        shlex.split(line, comments=True)[1:] for line in re.findall(r"^(?:build/)?tripod .*", recorded, re.MULTILINE)
    ]


@pytest.fixture(autouse=True)
def fetched_model(tmp_path, monkeypatch):
    (tmp_path / "tripod").mkdir()
    networks.yolox(tmp_path / "tripod/yolox_s.onnx")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pytest.mark.parametrize("example", blocks("python"), ids=itertools.count())
def test_python(example, clip, tmp_path, monkeypatch):
    for name in "door", "street":
        shutil.copy(clip, tmp_path / f"{name}.mp4")
    monkeypatch.chdir(tmp_path)
    exec(example, {})


@pytest.mark.parametrize("example", blocks("c"), ids=itertools.count())
def test_c(example, clip, tmp_path):
    shutil.copy(clip, tmp_path / "door.mp4")
    linking = f"-L{ROOT}/build", f"-Wl,-rpath,{ROOT}/build", "-ltripod-engine", "-ltripod"
    command = "cc", "-Wall", "-Werror", f"-I{ROOT}/include", "-x", "c", "-", "-o", tmp_path / "example", *linking
    subprocess.run(command, input=example, text=True, check=True)
    assert subprocess.run(tmp_path / "example", cwd=tmp_path).returncode == 0


@pytest.fixture
def stand_ins(clip, tmp_path):
    for name in "door", "yard", "street", "walk", "arena", "20260314_081500":
        shutil.copy(clip, tmp_path / f"{name}.mp4")
    gray = scene(2)[..., 0]
    for name, stack in {"flats": gray + 100, "darks": gray // 30, "tiles": gray, "slides": gray}.items():
        tifffile.imwrite(tmp_path / f"{name}.tif", stack)
    pictures = {"a.png": hills(), "b.png": hills(2, 1), "roads/1.png": hills()}
    pictures |= {f"cars/{n}.png": np.pad(np.full((48, 96), 200 + n, np.uint8), 8) for n in range(10)}
    for name, picture in pictures.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        cv2.imwrite(str(tmp_path / name), picture)
    (tmp_path / "points.csv").write_text("x,y\n50,50\n")
    (tmp_path / "cameras.json").write_text(re.sub(r'rtsp://[^"]+', "door.mp4", *blocks("json")))
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands(page, stand_ins, port):
    for words in commands(page, f"127.0.0.1:{port}"):
        if words == ["fetch"]:
            assert str(stand_ins) in run("fetch").stdout
            continue
        run(*words, "-y", *["--trees", "4"] * (words[0] == "train"), cwd=stand_ins)
        assert (stand_ins / words[words.index("-o") + 1]).exists()


def test_the_recipes_answer_their_questions(stand_ins):
    for words in commands(ROOT / "docs/studies.md"):
        run(*words, cwd=stand_ins)
    survey = rows(stand_ins / "survey/intervals.csv")
    assert {(row["start_time"][:16], row["class"]) for row in survey} == {
        ("2026-03-14T08:15", name) for name in ("car", "truck", "bicycle")
    }
    assert [row["direction"] for row in rows(stand_ins / "moved/intervals.csv")] == ["out", "in"]
    (animal,) = rows(stand_ins / "trial/objects.csv")
    assert float(animal["distance_m"]) == pytest.approx(120 / 160 * 0.6, rel=0.03)
    assert float(rows(stand_ins / "trial/occupancy.csv")[0]["mean"]) == pytest.approx(80 / 60 / 8, abs=0.03)


def test_the_notification_has_the_picture(stand_ins, monkeypatch):
    received = []

    class Phone(BaseHTTPRequestHandler):
        def do_PUT(self):
            received.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Phone) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        words = commands(ROOT / "docs/cameras.md", f"127.0.0.1:{server.server_port}")[1]
        assert run(*words, "-q", cwd=stand_ins).stderr == ""
    assert received == [(stand_ins / "drive/snapshots/event-000001.jpg").read_bytes()]


def test_the_services_config_runs(stand_ins, port):
    text = re.sub(r'rtsp://[^"]+', "door.mp4", (ROOT / "examples/cameras.json").read_text())
    (stand_ins / "cameras.json").write_text(re.sub(r'@[^"]+', f"@127.0.0.1:{port}", text).replace("/run/", "run/"))
    (command,) = re.findall(r"ExecStart=\S+ (.*)", (ROOT / "packaging/tripod.service").read_text())
    run(*command.replace("/etc/tripod/", "").replace("/var/lib/tripod/", "").split(), cwd=stand_ins)
    assert len(rows(stand_ins / "results/drive/events.csv")) == 1
    assert 'tripod_events_total{camera="drive"} 1' in (stand_ins / "run/tripod/tripod.prom").read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
