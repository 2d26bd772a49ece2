"""--metrics, as Prometheus' own parser reads it."""

import json

from prometheus_client.parser import text_string_to_metric_families
from servers import rtsp_server, serving
from support import refusal, run, stop, wait_for

NAME = 'a "b" \\n {c},'


def read(file):
    return {
        (sample.name.removeprefix("tripod_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(file.read_text() if file.exists() else "")
        for sample in family.samples
    }


def test_a_recording(clip, out, tmp_path):
    shapes = "--line", f"{NAME}=80,120,80,0", "--directions", f"{NAME}=in,out", "--zone", "mat=60,0,100,120"
    run("watch", clip, "-o", out, "--metrics", file := tmp_path / "tripod.prom", *shapes, "--on-event", "false")
    assert {key: value for key, value in read(file).items() if value} == {
        ("frames_total", "clip"): 80,
        ("events_total", "clip"): 1,
        ("tracks_total", "clip"): 1,
        ("crossings_total", "clip", NAME, "out"): 1,
        ("visits_total", "clip", "mat"): 1,
        ("lost_total", "clip", "commands"): 2,
    }
    assert [one.name for one in tmp_path.iterdir() if one.is_file()] == ["tripod.prom"]


def test_cameras_that_are_there_and_away(short_film, watch_live, tmp_path, port):
    with serving(rtsp_server(short_film)) as host:
        cameras = {"door": {"input": f"rtsp://{host}/door"}, "a\nb": {"input": f"rtsp://127.0.0.1:{port}/"}}
        (tmp_path / "config").write_text(json.dumps({"metrics": "tripod.prom", "cameras": cameras}))
        process = watch_live("--config=config")
        found = wait_for(lambda: (now := read(tmp_path / "tripod.prom")).get(("events_total", "door")) and now, process)
        assert (found["camera_up", "door"], found["camera_up", "a\nb"]) == (1, 0)
        assert 0 <= found["delay_seconds", "door"] < 60
        stop(process)
    assert read(tmp_path / "tripod.prom")["camera_up", "door"] == 0


def test_no_other_file_is_replaced(clip, out, tmp_path):
    (notes := tmp_path / "notes").write_text("mine")
    assert "-y" in refusal("watch", clip, "-o", out, "--metrics", notes)
    assert "an input" in refusal("watch", clip, "-o", out, "-y", "--metrics", clip)
    assert "not a plain file" in refusal("watch", clip, "-o", out, "-y", "--metrics", tmp_path)
    assert "notes" in refusal("watch", clip, "-o", out, "--metrics", notes / "below")
    assert notes.read_text() == "mine"
    assert not out.exists()
    for folder in "first", "second":
        run("watch", clip, "-o", tmp_path / folder, "--metrics", tmp_path / "own")
