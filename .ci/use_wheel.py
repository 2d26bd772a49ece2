"""Uses the engine of an installed wheel, beside Python's own OpenSSL. The argument is vtest.avi."""

import json
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tripod

assert Path(tripod.__file__).is_relative_to(sys.prefix)
ssl.create_default_context()
video = sys.argv[1]


def crossings(records):
    return [record for record in records if record["type"] == "crossing"]


def watch(_=None):
    return crossings(tripod.watch(video, lines={"middle": [384, 576, 384, 0]}, frames=60, device="cpu"))


options = ["-o", "counted", "--jsonl", "--quiet", "--line", "middle=384,576,384,0", "--frames", "60", "--device", "cpu"]
lines = subprocess.check_output([Path(sys.prefix, "bin/tripod"), "watch", video, *options]).splitlines()
expected = crossings(map(json.loads, lines))
assert expected and watch() == expected
with ThreadPoolExecutor(2) as threads:
    assert list(threads.map(watch, range(2))) == [expected, expected]
assert [frame.shape for frame, _ in tripod.Video(video, frames=3)] == [(576, 768, 3)] * 3
