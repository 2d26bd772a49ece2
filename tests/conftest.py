import pytest
from hypothesis import settings
from support import scene, write_video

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
