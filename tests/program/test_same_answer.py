"""Every device, instruction set and thread count writes the same files."""

import os

import pytest
from support import VTEST, devices, needs, needs_device, run

pytestmark = pytest.mark.heavy


def results(folder, *options, **environment):
    common = [needs(VTEST), "--frames", "60", *options]
    shapes = ["--ignore", "0,0,300,0,0,300", "--line", "mid=384,576,384,0", "--zone", "z=400,0,768,0,768,576,400,576"]
    run("watch", *common, "-o", folder, *shapes, env=os.environ | environment)
    run("watch", *common, "-o", folder / "people", "--people", "--frames", "12", env=os.environ | environment)
    run("mask", *common, "-o", folder / "mask.mkv", "--frames", "20", env=os.environ | environment)
    names = "events.csv", "tracks.txt", "crossings.csv", "zones.csv", "report.html", "mask.mkv", "people/tracks.txt"
    return {name: (folder / name).read_bytes() for name in names}


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    files = results(tmp_path_factory.mktemp("scalar"), "--threads", "1", TRIPOD_CPU="scalar")
    assert all(content.count(b"\n") > 1 for content in files.values())
    return files


@pytest.mark.parametrize("device", devices())
def test_devices(reference, out, device):
    assert results(out, "--device", device) == reference


@pytest.mark.parametrize("threads", ["1", "7"])
def test_threads(reference, out, threads):
    assert results(out, "--threads", threads) == reference


def test_a_damaged_program_cache_is_built_anew(tmp_path):
    def mask(device):
        options = "--model", "vibe", "--frames", "20", "--device", device, "-y"
        run("mask", needs(VTEST), "-o", tmp_path / "mask.mkv", *options, env=os.environ | cache)
        return (tmp_path / "mask.mkv").read_bytes()

    needs_device("opencl")
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    mask("opencl")
    stored = list((tmp_path / "cache/tripod").iterdir())
    assert stored
    for file in stored:
        file.write_bytes(file.read_bytes()[:-100])
    assert mask("opencl") == mask("cpu")
