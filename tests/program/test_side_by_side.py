"""Many threads decode a recording's stretches side by side, and give what one thread gives."""

import numpy as np
import pytest
from support import ffmpeg, read_video, run

import tripod

H264 = "-c:v libx264 -preset veryfast -g 25"
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none:keyint=25"
MANY = 48


@pytest.fixture
def coded(clip, tmp_path):
    def encode(name, coding):
        ffmpeg("-stream_loop", 3, "-i", clip, *coding.split(), tmp_path / name)
        return tmp_path / name

    return encode


def frames(video, **options):
    return [(frame.tobytes(), time_s) for frame, time_s in tripod.Video(video, **options)]


@pytest.mark.parametrize(
    ("name", "coding"),
    [
        ("a.mp4", H264),
        ("a.mkv", H264 + " -x264-params open-gop=1:b-adapt=0"),
        ("a.mp4", H264 + " -x264-params intra-refresh=1"),
        ("a.h264", H264 + " -bf 0"),
        ("a.h264", H264),
        ("a.ts", HEVC),
        ("a.avi", "-c:v mjpeg"),
    ],
)
def test_the_frames_are_the_same(coded, name, coding):
    video = coded(name, coding)
    alone = frames(video, threads=1)
    assert len(alone) == 320
    assert frames(video, threads=MANY) == alone
    assert frames(video, threads=MANY, start=11.05, end=25.05) == alone[111:251]


def test_a_late_start_decodes_nothing_before_it(coded, out):
    """Only a decoder would notice the wrong bytes."""
    video = coded("a.ts", H264)
    data = bytearray(video.read_bytes())
    key = ffmpeg("-i", video, "-c", "copy", "-f", "data", "-map", "0:v", "-ss", 9, "-frames:v", 1, "-")
    middle = next(at for piece in range(200, 2000, 40) if (at := data.find(key[piece : piece + 40])) > 0)
    data[middle : middle + 40] = b"\xaa" * 40
    video.write_bytes(data)
    run("watch", video, "-o", out, "--threads", str(MANY), exits=4)
    run("watch", video, "-o", out, "-y", "--threads", str(MANY), "--start", "26")


def test_a_clock_that_starts_anew_and_another_size_lose_no_frame(coded, tmp_path):
    parts = coded("a.ts", H264), coded("b.ts", H264 + " -s 128x96"), coded("c.ts", H264 + " -bf 0")
    (joined := tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    alone = frames(joined, threads=1)
    assert len(alone) == 960
    assert frames(joined, threads=MANY) == alone


def test_damage_counts_only_once_it_is_reached(coded, out):
    video = coded("a.ts", H264)
    data = video.read_bytes()
    hole = len(data) * 2 // 3 // 188 * 188
    video.write_bytes(data[:hole] + data[hole + 188 * 30 :])
    run("watch", video, "-o", out, "--threads", str(MANY), "--end", "15")
    said = [run("watch", video, "-o", out, "-y", "-q", "--threads", str(n), exits=4).stderr for n in (1, MANY)]
    near_s = [float(text.split("near ")[1].split()[0]) for text in said]
    assert near_s[0] == pytest.approx(21, abs=2)
    assert near_s[1] == pytest.approx(near_s[0], abs=0.5)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj444p"])
def test_the_results_and_the_clips_are_the_same(coded, tmp_path, pixels):
    """The small analysed size makes the decoding thread scale the frames."""

    def results(threads):
        folder = tmp_path / str(threads)
        run("watch", video, "-o", folder, "--threads", str(threads), "--clips", "--analysis-size", "70")
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.[tcpm][xsnp][tvg4]")}

    video = coded("a.mp4", f"{H264} -pix_fmt {pixels}")
    alone = results(1)
    assert sum(name.suffix == ".mp4" for name in alone) == 4
    assert results(MANY) == alone


@pytest.mark.heavy
def test_large_frames_are_read_again_to_be_drawn_on(clip, tmp_path):
    """A pipe cannot be, so its frames are held."""

    def annotated(name, **pipe):
        run("watch", name, "-o", tmp_path / "out", "-y", "--annotate", "--look-ahead", "10", **pipe)
        return read_video(tmp_path / "out/annotated.mp4", 800, 600)

    ffmpeg("-i", clip, "-s", "800x600", *H264.split(), video := tmp_path / "a.ts")
    with video.open("rb") as pipe:
        held = annotated("-", stdin=pipe)
    assert len(held) == 80
    assert np.array_equal(annotated(video), held)
