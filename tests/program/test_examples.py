import subprocess

import pytest
from support import PROGRAM, ffmpeg, vtest_frame


def test_events(clip):
    raw = ffmpeg("-i", clip, "-vf", "fps=10,scale=640:360", "-pix_fmt", "gray", "-f", "rawvideo", "-")
    assert subprocess.check_output(PROGRAM.with_name("example-events"), input=raw) == b"motion from 2.0 s to 4.0 s\n"


def test_people():
    found = subprocess.check_output(PROGRAM.with_name("example-people"), input=vtest_frame().tobytes())
    lefts = [int(line.split()[2].split(b",")[0]) for line in found.splitlines()[:3]]
    assert sorted(lefts) == pytest.approx([253, 499, 635], abs=15)


def test_count(clip):
    assert subprocess.check_output([PROGRAM.with_name("example-count"), clip, "80,120,80,0"]) == b"0 left, 1 right\n"
    done = subprocess.run([PROGRAM.with_name("example-count"), "none.mp4", "80,120,80,0"], capture_output=True)
    assert (done.returncode, done.stderr) == (3, b"cannot read none.mp4: No such file or directory\n")
