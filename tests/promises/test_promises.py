"""What scripts and programs may rely on. names.json only ever grows; running this file adds today's names to it."""

import inspect
import json
import re
import subprocess
import tempfile
from pathlib import Path

from support import ROOT, run, scene, summary, write_video

import tripod

RECORD = Path(__file__).with_name("names.json")
COMMANDS = "bench", "detect", "devices", "flatfield apply", "flatfield calibrate", "flatfield estimate", "flow", "mask"


def python_calls():
    for name in tripod.__all__:
        yield name, (thing := getattr(tripod, name))
        methods = inspect.getmembers(thing, inspect.isroutine) if inspect.isclass(thing) else []
        yield from ((f"{name}.{key}", one) for key, one in methods if key[0] != "_" and not hasattr(tuple, key))


def present_names(folder):
    """The places of `ordered` ones matter too."""
    ordered, unordered = {}, {}
    for command in *COMMANDS, "fetch", "recount", "train", "watch":
        unordered[command] = re.findall(r"^  (?:-., )?(--[\w-]+)", run(*command.split(), "--help").stdout, re.MULTILINE)
    for name, call in python_calls():
        parameters = inspect.signature(call).parameters.values()
        ordered[f"tripod.{name}"] = [one.name for one in parameters if one.kind != one.KEYWORD_ONLY]
        unordered[f"tripod.{name}"] = [one.name for one in parameters if one.kind == one.KEYWORD_ONLY]
    video = write_video(folder / "in.mkv", scene(5), "-pix_fmt", "yuv420p")
    shapes = "--line", "a=80,120,80,0", "--zone", "a=60,0,100,120"
    told = "--records", "all", "--metrics", folder / "metrics"
    done = run("watch", video, "-o", folder, "--recorded-at", "2025-01-01T12:00:00", "--skim", *shapes, *told)
    for record in map(json.loads, done.stdout.splitlines()):
        unordered[f"record {record['type']}"] = list(record)
    unordered["metrics"] = re.findall(r"^# TYPE (\w+)", (folder / "metrics").read_text(), re.MULTILINE)
    for table in sorted(folder.glob("*.csv")):
        ordered[table.name] = table.read_text().splitlines()[0].split(",")
    unordered["summary.json"] = [*summary(folder), *(f"settings.{key}" for key in summary(folder)["settings"])]
    return {"ordered": ordered, "unordered": {key: names for key, names in unordered.items() if names}}


def test_no_name_is_lost_or_moved(tmp_path):
    recorded, present = json.loads(RECORD.read_text()), present_names(tmp_path)
    for key, names in recorded["ordered"].items():
        assert present["ordered"][key][: len(names.split())] == names.split(), key
    for key, names in recorded["unordered"].items():
        assert set(present["unordered"][key]) >= set(names.split()), key


def symbols(*options):
    listed = subprocess.check_output(["nm", "--defined-only", "--extern-only", "--just-symbols", *options], text=True)
    return {name for name in listed.split() if not name.endswith(":")}


def test_the_shared_library_exports_what_the_headers_declare_and_no_more():
    headers = "".join(header.read_text() for header in (ROOT / "include/tripod").iterdir())
    library = ROOT / "build/libtripod.so"
    assert symbols("--dynamic", library) == set(re.findall(r"^TRIPOD_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    assert "[libtripod.so.0]" in subprocess.check_output(["readelf", "--dynamic", library], text=True)


def test_the_static_library_keeps_to_two_prefixes():
    assert {name.split("_")[0] for name in symbols(ROOT / "build/libtripod.a")} == {"tripod", "tp"}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = present_names(Path(scratch))
    joined = {kind: {key: " ".join(names) for key, names in found[kind].items()} for kind in found}
    RECORD.write_text(json.dumps(joined, indent=1) + "\n")
