"""What the build makes of an nvcc that it cannot use. The nvcc is a script."""

import subprocess

import pytest
from support import ROOT

pytestmark = pytest.mark.heavy
NVCC = """#!/bin/sh
[ "$1" != --version ] || exec echo "Cuda compilation tools, release {release}, V{release}.119"
[ -z "{complaint}" ] || {{ echo "{complaint}" >&2; exit 1; }}
"""


def test_an_nvcc_that_cannot_do_the_work_gives_a_build_without_cuda(tmp_path):
    def configure(release, complaint=""):
        nvcc = tmp_path / "nvcc"
        nvcc.write_text(NVCC.format(release=release, complaint=complaint))
        nvcc.chmod(0o755)
        parts = [f"-DTRIPOD_{part}=OFF" for part in ("PROGRAM", "PYTHON", "TESTS", "OPENCV_MODELS")]
        command = ["cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja", "--log-level=NOTICE", f"-DTRIPOD_NVCC={nvcc}"]
        said = subprocess.run(command + parts, check=True, capture_output=True, text=True).stderr
        rules = (tmp_path / "build.ninja").read_text()
        return " ".join(said.split()), f"{nvcc} -fatbin" in rules, "TP_WITH_CUDA=1" in rules

    said, *uses = configure("11.5")
    assert "without CUDA kernels" in said and "is release 11.5, and they need 11.8" in said
    assert uses == [False, False]
    said, *uses = configure("12.0", "unsupported GNU version")
    assert "without CUDA kernels" in said and "unsupported GNU version" in said
    assert uses == [False, False]
    assert configure("12.0") == ("", True, True)
