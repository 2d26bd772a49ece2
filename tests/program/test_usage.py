import json
import re

import pytest
from support import refusal, run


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
        ("--ignore 1,2,3,4", "three or more corners"),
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
