import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import PROGRAM, ROOT, event_times, needs_device, needs_namespaces, rows, run, summary

from tripod._cluster import write_merged

pytestmark = pytest.mark.heavy
ENVIRONMENT = os.environ | {
    "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT / "build/python"),
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "500",
}


def test_two_nodes_of_which_one_is_killed(clip, tmp_path, out):
    needs_device("opencl")
    recordings = [tmp_path / name for name in ("north/a.mp4", "south/a.mp4", "=b.mp4", "missing.mp4")]
    for recording in recordings[:3]:
        recording.parent.mkdir(exist_ok=True)
        shutil.copy(clip, recording)
    os.mkfifo(tmp_path / "slow.mp4")
    script = [sys.executable, Path(__file__).with_name("two_nodes.py"), tmp_path / "slow.mp4", clip]
    options = ["-o", out, "--gpu-api", "opencl", "--per-gpu", "1", "--", "--line", "door=80,120,80,0"]
    command = [*needs_namespaces("--net", "--pid", "--mount-proc", "--kill-child"), *script, *recordings, *options]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 3, done.stderr
    assert "missing.mp4: No such file" in done.stderr
    expected = {"recordings": 5, "complete": False, "frames": 320, "lines": {"door": {"left": 0, "right": 4}}}
    assert expected.items() <= summary(out).items()
    assert event_times(out / "slow.mp4") == event_times(out / "south/a.mp4") == [(2, 4)]
    assert summary(out / "slow.mp4")["device"] == "cpu"
    assert [(row["recording"], row["state"], row["door right"]) for row in rows(out / "counts.csv")] == [
        ("slow.mp4", "complete", "1"),
        ("north/a.mp4", "complete", "1"),
        ("south/a.mp4", "complete", "1"),
        ("'=b.mp4", "complete", "1"),
        ("missing.mp4", "cannot be read", ""),
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "no recording"),
        ("a.mp4 -- --join", "--join cannot"),
        ("a.mp4 -- --config=cameras.json", 'has "cameras"'),
        ("--list none.txt", "none.txt"),
        ("a.mp4", "index.html exists"),
        ("a.mp4 -y", "tripod did not write it"),
    ],
)
def test_wrong_usage_is_refused_before_ray_starts(tmp_path, words, cause):
    (tmp_path / "cameras.json").write_text('{"cameras": {}}')
    (tmp_path / "index.html").touch()
    command = [sys.executable, "-m", "tripod._cluster", "-o", ".", *words.split()]
    done = subprocess.run(command, env=ENVIRONMENT, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert cause in done.stderr


def test_names_stay_text_in_the_index(tmp_path):
    write_merged(tmp_path, {tmp_path / "<b>.mp4": 3})
    assert "&#60;b&#62;.mp4" in (tmp_path / "index.html").read_text()


def test_merging_adds_up_what_this_run_read(clip, out):
    shapes = "--line", "=a,b=80,120,80,0", "--zone", "hall=0,0,60,0,60,120,0,120"
    for name in "one", "two", "stale":
        run("watch", clip, "-o", out / name, *shapes)
    assert write_merged(out, {out / "one": 0, out / "two": 4, out / "stale": 3}) == 3
    merged, hall = summary(out), summary(out / "one")["zones"]["hall"]
    assert [merged[key] for key in ("recordings", "complete", "frames", "duration_s")] == [3, False, 160, 16]
    assert merged["zones"] == {"hall": {"visits": 2, "seconds": 2 * hall["seconds"], "most_inside": 1}}
    assert (out / "counts.csv").read_text().splitlines() == [
        """recording,state,start_time,frames,duration_s,events,tracks,"'=a,b left","'=a,b right\"""",
        "one,complete,,80,8.0,1,1,0,1",
        "two,partly read,,80,8.0,1,1,0,1",
        "stale,cannot be read,,,,,,,",
    ]
