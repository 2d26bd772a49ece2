"""`--objects` in `watch` and `detect`, and `fetch`."""

import hashlib
import json
import shutil
import subprocess
import sys

import networks
import numpy as np
import pytest
from servers import serving, web_server
from support import (
    DATA,
    PROGRAM,
    ROOT,
    VTEST,
    YOLOX,
    needs,
    onnx_runtime,
    refusal,
    rows,
    run,
    scene,
    score,
    summary,
    write_video,
)

import tripod

RUNTIME = onnx_runtime()
SHAPES = "--line", "mid=384,576,384,0", "--zone", "east=400,0,768,0,768,576,400,576"


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    # A program that was built with sanitizers lies elsewhere.
    if PROGRAM.parent != ROOT / "build":
        monkeypatch.setenv("TRIPOD_ONNXRUNTIME", str(RUNTIME))


@pytest.fixture
def model(tmp_path):
    return networks.yolox(tmp_path / "model.onnx")


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    folder = tmp_path_factory.mktemp("street")
    options = "--objects", "person,car,other", "--model", needs(YOLOX), "--frames", "90", "--jsonl"
    return folder, run("watch", needs(VTEST), "-o", folder, *SHAPES, *options).stdout


@pytest.mark.heavy
def test_classes_reach_the_tables_and_the_records(street):
    folder, printed = street
    assert {row["class"] for row in rows(folder / "crossings.csv")} == {"person"}
    assert {row["class"] for row in rows(folder / "zones.csv")} >= {"person", "car"}
    assert {record["class"] for record in map(json.loads, printed.splitlines()) if record["type"] == "crossing"} == {
        "person"
    }
    assert summary(folder)["settings"]["events"] == "objects"


@pytest.mark.heavy
def test_stored_boxes_repeat_a_run_without_the_network(street, out, monkeypatch):
    monkeypatch.setenv("TRIPOD_ONNXRUNTIME", "absent")
    folder, printed = street
    options = "--detections", folder / "boxes.csv", "--frames", "90", "--jsonl"
    assert run("watch", VTEST, "-o", out, *SHAPES, *options).stdout == printed
    for name in "tracks.txt", "events.csv", "crossings.csv", "zones.csv":
        assert (out / name).read_bytes() == (folder / name).read_bytes()


@pytest.mark.heavy
def test_python_finds_what_the_program_finds(street):
    watcher = tripod.Watcher(objects="person,car,other", model=YOLOX, lines={"mid": (384, 576, 384, 0)}, look_ahead=4)
    results = [watcher.push(frame, time_s) for frame, time_s in tripod.Video(VTEST, frames=90, yuv=True)]
    crossings = [
        (one.frame, one.track, one.class_name) for result in (*results, watcher.flush()) for one in result.crossings
    ]
    assert crossings == [
        (int(row["frame"]), int(row["track"]), row["class"]) for row in rows(street[0] / "crossings.csv")
    ]


def test_detect_writes_classes_that_watch_reads(clip, tmp_path, model, out):
    boxes = tmp_path / "boxes.txt"
    run("detect", clip, "-o", boxes, "--model", model, "--objects", "car,person", "--annotate", tmp_path / "drawn.mp4")
    np.testing.assert_allclose(np.loadtxt(boxes, delimiter=",", usecols=range(7))[0], [1, -1, 81, 51, 60, 30, 0.9])
    for objects, expected in ([], ["car", "person"]), (["--objects", "Car"], ["car"]):
        run("watch", clip, "-o", out, "-y", "--detections", boxes, "--zone", "all=0,0,160,0,160,120,0,120", *objects)
        assert sorted(row["class"] for row in rows(out / "zones.csv")) == expected
    stderr = run("watch", clip, "-o", out, "-y", "--detections", boxes, "--objects", "cars", exits=2).stderr
    assert "Did you mean 'car'?" in stderr


def test_a_class_cannot_become_a_formula(clip, tmp_path, out):
    boxes = "".join(f"{frame};-1;{2 * frame};30;20;40;=A1\n" for frame in range(1, 60))
    (tmp_path / "boxes.csv").write_text("frame;id;left;top;width;height;Class\n" + boxes)
    run("watch", clip, "-o", out, "--detections", tmp_path / "boxes.csv", "--line", "mid=80,120,80,0")
    assert [row["class"] for row in rows(out / "crossings.csv")] == ["'=A1"]


def test_a_camera_of_a_config_has_its_own_objects(clip, tmp_path, model, out):
    cameras = {"a": {"input": str(clip)}, "b": {"input": str(clip), "objects": ["person", "dog"]}}
    (tmp_path / "config.json").write_text(
        json.dumps({"format": 1, "objects": "car", "model": model.name, "cameras": cameras})
    )
    run("watch", "--config", tmp_path / "config.json", "-o", out)
    assert [summary(out / name)["settings"]["objects"] for name in "ab"] == [["car"], ["person", "dog"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--objects car", "run 'tripod fetch' once"),
        ("--objects ,", "one or more classes"),
        ("--model a.onnx", "needs --objects"),
        ("--objects car --people", "give --objects person instead"),
        ("--labels names.txt", "needs --objects"),
    ],
)
def test_a_wrong_use_gets_its_cause(clip, out, options, cause):
    assert cause in refusal("watch", clip, "-o", out, *options.split())
    assert not out.exists()


def test_without_onnx_runtime_the_message_says_what_to_install(clip, model, out, monkeypatch):
    monkeypatch.setenv("TRIPOD_ONNXRUNTIME", str(model.parent))
    assert "pip install 'tripod-cv[objects]'" in refusal("watch", clip, "-o", out, "--objects", "car", "--model", model)
    monkeypatch.setenv("TRIPOD_ONNXRUNTIME", str(RUNTIME))
    run("watch", clip, "-o", out, "--objects", "car", "--model", model)


def test_a_fetched_model_is_the_default(clip, tmp_path, model, out):
    (tmp_path / "data/tripod").mkdir(parents=True)
    shutil.copy(model, tmp_path / "data/tripod/yolox_s.onnx")
    assert "yolox_s.onnx" in run("fetch", "--from", "absent").stdout
    run("watch", clip, "-o", out, "--objects", "car")
    assert rows(out / "boxes.csv")


def test_a_download_is_kept_only_if_it_has_the_hash(tmp_path):
    body, file = np.random.default_rng(0).bytes(300_000), tmp_path / "new/model.onnx"
    bodies = {"/model": body, "/short": body[:-1], "/long": body + b"!", "/other": body[::-1]}

    def answer(page):
        return (
            page.send(status=302, Location="/model") if page.path == "/moved" else page.send_file(bodies.get(page.path))
        )

    with serving(web_server(answer)) as host:
        for name in "short", "long", "other", "absent", "moved":
            command = (
                ROOT / "build/fetch-any",
                f"http://{host}/{name}",
                hashlib.sha256(body).hexdigest(),
                "300000",
                file,
            )
            assert (subprocess.run(command).returncode, file.exists()) == ((0, True) if name == "moved" else (3, False))
        assert "do not have the model's SHA-256" in refusal("fetch", "-q", "--from", f"http://{host}/model", exits=3)
    assert file.read_bytes() == body
    assert not (tmp_path / "data").exists()


def test_cameras_that_share_a_batch_on_a_gpu_each_get_their_own_boxes(tmp_path, monkeypatch):
    videos = [write_video(tmp_path / f"{n}.mkv", scene(5) // 4 + np.uint8(40 * n), "-c:v", "ffv1") for n in range(4)]
    options = "--objects", "person,car", "--model", networks.yolov8_of_any_size(tmp_path / "any.onnx"), "--jobs", "4"
    run("watch", *videos, "-o", tmp_path / "alone", *options)
    monkeypatch.setenv("REAL_ONNXRUNTIME", str(RUNTIME))
    monkeypatch.setenv("TRIPOD_ONNXRUNTIME", str(ROOT / "build/tests/libpretend-cuda.so"))
    assert {"batch 2", "batch 3"} & set(run("watch", *videos, "-o", tmp_path / "batched", *options).stdout.splitlines())
    alone, batched = (
        [(tmp_path / way / f"{n}/boxes.csv").read_text() for n in range(4)] for way in ("alone", "batched")
    )
    assert batched == alone
    assert len(set(alone)) == 4


@pytest.mark.slow
def test_accuracy_on_real_footage():
    scorer, options = needs(DATA.parent / "tools/footage.py"), ("--objects", "CLASSES", "--model", needs(YOLOX))
    done = subprocess.check_output(
        [sys.executable, scorer, PROGRAM, "--json", "--from", needs(DATA / "footage"), "--", *options]
    )
    assert min(json.loads(done)["mean"].values()) >= 0.9


@pytest.mark.heavy
@pytest.mark.parametrize(("sequence", "mota", "idf1"), [("PETS09-S2L1", 0.79, 0.82), ("TUD-Stadtmitte", 0.7, 0.7)])
def test_accuracy_of_tracks(out, sequence, mota, idf1):
    """The margins are wide, since a network's last digits differ between processors."""
    folder = needs(DATA / "tracking" / sequence)
    video = needs(VTEST) if sequence.startswith("PETS") else folder / "video.mkv"
    run("watch", video, "-o", out, "--objects", "person", "--model", needs(YOLOX), "--threads", "1")
    scores = score("tracks", folder / "gt.txt", out / "tracks.txt")
    assert scores["mota"] >= mota
    assert scores["idf1"] >= idf1
