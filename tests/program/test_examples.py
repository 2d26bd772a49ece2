import subprocess

from support import PROGRAM, ffmpeg


def test_events(clip):
    raw = ffmpeg("-i", clip, "-vf", "fps=10,scale=640:360", "-pix_fmt", "gray", "-f", "rawvideo", "-")
    assert subprocess.check_output(PROGRAM.with_name("example-events"), input=raw) == b"motion from 2.0 s to 4.0 s\n"
