import os
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest
from hypothesis import settings
from support import PROGRAM, RAW_H264, ffmpeg, scene, start, write_video

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """support.scene() as H.264."""
    path = tmp_path_factory.mktemp("clip") / "clip.mp4"
    return write_video(path, scene(), "-pix_fmt", "yuv420p", "-crf", 14, "-g", 10, "-movflags", "faststart")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def stack():
    with ExitStack() as exits:
        yield exits


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def short_film(clip):
    """For rtsp_server. The square moves from 2 s to 4 s of 5."""
    return ffmpeg("-i", clip, "-frames:v", 50, *RAW_H264, "-")


@pytest.fixture
def watch_live(stack, out, tmp_path):
    """Starts the program at noon, in the test's folder."""

    def begin(source, *options, env=(), **others):
        others.setdefault("stderr", subprocess.PIPE)
        variables = os.environ | {"TZ": f"ZONE{time.gmtime().tm_hour - 12:+}"} | dict(env)
        command = PROGRAM, "watch", source, "-o", out, "--time-post-event", "0.3", *options
        return start(stack, *command, env=variables, cwd=tmp_path, **others)

    return begin
