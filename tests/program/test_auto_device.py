"""`auto` passes over a GPU that cannot do the work."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from support import event_times, run, summary


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    # All of them, since FFmpeg may be linked to OpenCL too.
    header = subprocess.check_output(["cc", "-E", "-DCL_TARGET_OPENCL_VERSION=300", "-"], input=b"#include <CL/cl.h>")
    calls = set(re.findall(r"\bcl[A-Z]\w+", header.decode()))
    (folder / "rest.c").write_text("".join(f"__attribute__((weak)) int {call}() {{ return 0; }}\n" for call in calls))
    sources = Path(__file__).with_name("unfit_gpu.c"), folder / "rest.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "libOpenCL.so.1", *sources], check=True)
    return folder


@pytest.mark.parametrize("cause", ["division", "memory", "compiler", "kernels that do nothing"])
def test_the_cpu_does_the_work(driver, clip, tmp_path, out, cause):
    search = os.pathsep.join(filter(None, [str(driver), os.environ.get("LD_LIBRARY_PATH")]))
    env = {
        **os.environ,
        "LD_LIBRARY_PATH": search,
        "CUDA_VISIBLE_DEVICES": "",
        "XDG_CACHE_HOME": tmp_path,
        "UNFIT": cause,
    }
    listed = json.loads(run("devices", "--json", env=env).stdout)[-1]
    assert (listed["name"], listed["available"], listed["is_gpu"]) == ("opencl:0", True, True)
    run("watch", clip, "-o", out, "--people", "--frames", "45", env=env)
    assert (summary(out)["device"], event_times(out)) == ("cpu", [(2, 4)])
