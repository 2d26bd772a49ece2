import gzip
import json
import re
import subprocess

import pytest
from support import PROGRAM, ROOT, refusal, run


def test_every_command_has_help_with_an_example():
    commands = re.findall(r"^  (\w+) ", run("--help").stdout, re.MULTILINE)
    assert {"watch", "mask", "devices", "bench"} <= set(commands)
    for command in commands:
        text = run(command, "--help").stdout
        assert f"example: tripod {command}" in text
        assert "--device" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--anotate", "'--anotate'"),
        ("--threads", "needs a value"),
        ("--threads two", "'two'"),
        ("--sensitivity 101", "from 0 to 100"),
        ("--min-event-length soon", "a duration"),
        ("--ignore 1,2", "three or more corners"),
        ("--ignore 500,500,600,500,600,600", "covers none of the 160x120 picture"),
        ("--start 9", "no frame from --start"),
        ("--device cuda:99", "cuda:99"),
        ("--device opencl:99", "opencl:99"),
        ("--device abacus", "abacus"),
    ],
)
def test_a_wrong_option_gets_one_line(clip, out, options, cause):
    assert cause in refusal("watch", clip, "-o", out, *options.split())
    assert not out.exists()


def test_missing_arguments(clip):
    assert "no command" in refusal()
    assert "'look'" in refusal("look")
    assert "-o DIR" in refusal("watch", clip)
    assert "needs an input" in refusal("watch", "-o", "results")


@pytest.mark.heavy
def test_devices_names_every_kind_or_why_it_is_absent():
    listed = json.loads(run("devices", "--json").stdout)
    assert {device["name"].split(":")[0] for device in listed} == {"cpu", "cuda", "opencl"}
    assert all(device["description"] in run("devices").stdout for device in listed)


@pytest.mark.heavy
def test_bench_reports_every_kernel():
    small = ["--size", "96x64", "--frames", "6", "--rounds", "1", "--device", "cpu"]
    kernels = json.loads(run("bench", "--json", *small).stdout)["kernels"]
    assert list(kernels) == run("bench", "--list").stdout.split()
    assert all(kernel["microseconds"] > 0 and kernel["memory_share"] > 0 for kernel in kernels.values())
    assert "'warp'" in refusal("bench", "warp")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("w", "watch"),
        ("watch a.mp4 --pe", "--people"),
        ("watch --ou", "--output"),
        ("mask --device cu", "cuda"),
        ("flatfield e", "estimate"),
        ("flatfield calibrate --da", "--dark"),
        ("bench vibe_g", "vibe_gray"),
        ("watch vid", ""),
    ],
)
def test_bash_completion(typed, offered):
    script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _tripod "$1"; echo "${COMPREPLY[*]}"'
    command = ["bash", "-c", script, ROOT / "packaging/completion.bash", PROGRAM, *typed.split()]
    assert subprocess.check_output(command, text=True).strip() == offered


def test_the_man_page_has_every_option():
    page = gzip.decompress((ROOT / "build/tripod.1.gz").read_bytes()).decode().replace("\\-", "-")
    assert ".TP\n.B --line NAME=X0,Y0,X1,Y1\n\\&count the tracks" in page
    assert ".TP\n.B --people\n\\&track people" in page
    assert ".SS tripod flatfield calibrate\n" in page
