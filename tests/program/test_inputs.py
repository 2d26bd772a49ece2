"""However the footage is stored, the square moves from 2 s to 4 s."""

import re
import shutil

import cv2
import numpy as np
import pytest
import tifffile
from support import RATE, event_times, ffmpeg, refusal, rows, run, scene, summary

STORED = {
    "mjpeg.avi": "-c:v mjpeg -q:v 2",
    "raw.264": "-f h264",
    "av1.mp4": "-c:v libaom-av1 -usage realtime -cpu-used 8 -crf 10",
    "ten-bit.mkv": "-pix_fmt yuv420p10le -c:v ffv1",
    "gray.mkv": "-pix_fmt gray16le -c:v ffv1",
    "odd.mkv": "-vf format=yuv444p,crop=157:119 -c:v ffv1",
    "late.ts": "-c copy -output_ts_offset 3600",
    "wraps.ts": "-c copy -output_ts_offset 95440",
    "gaps.mkv": "-vf select='not(between(t,0.5,1.5))' -fps_mode vfr -c:v ffv1",
    "Tür 12:30 (100%d).MKV": "-c copy -f matroska",
}


@pytest.mark.parametrize("name", STORED)
def test_containers_and_names(clip, tmp_path, out, name):
    ffmpeg("-i", clip, *STORED[name].split(), f"file:{tmp_path / name}")
    run("watch", name, "-o", out, cwd=tmp_path)
    assert event_times(out) == [(2, 4)]
    assert summary(out)["input"] == name


def test_joined_recordings_of_two_sizes(clip, tmp_path, out):
    first = ffmpeg("-i", clip, "-t", 1, "-c:v", "libx264", "-crf", 14, "-f", "mpegts", "-")
    second = ffmpeg("-i", clip, "-ss", 1, "-s", "320x240", "-c:v", "libx264", "-crf", 14, "-f", "mpegts", "-")
    (tmp_path / "joined.ts").write_bytes(first + second)
    run("watch", tmp_path / "joined.ts", "-o", out)
    assert event_times(out) == [(2, 4)]


def test_standard_input(clip, out):
    with clip.open("rb") as video:
        run("watch", "-", "-o", out, stdin=video)
    assert event_times(out) == [(2, 4)]


def test_a_folder_is_read_in_natural_order(tmp_path, out):
    (tmp_path / "Thumbs.db").write_text("x")
    for number, frame in enumerate(scene(5)):
        cv2.imwrite(str(tmp_path / f"IMG_{number}.PNG"), frame)
    run("watch", tmp_path, "-o", out, "--fps", str(RATE))
    assert event_times(out) == [(2, 4)]


def test_a_folder_of_recordings_is_joined_in_natural_order(clip, tmp_path, out):
    folder = tmp_path / "recorder"
    folder.mkdir()
    for name, start, length in ("part9.mkv", 0, 1), ("part10.MKV", 1, 4), ("part11.avi", 5, 1):
        ffmpeg("-ss", start, "-t", length, "-i", clip, "-c:v", "ffv1", folder / name)
        cv2.imwrite(str(folder / f"{name}.jpg"), scene(1)[0])
    assert "images are passed over (3)" in run("watch", folder, "-o", out).stderr
    assert event_times(out) == [(2, 4)]
    assert summary(out)["frames"] == 6 * RATE


def test_a_sequence_of_images_is_read_though_a_video_lies_among_them(clip, tmp_path, out):
    shutil.copy(clip, tmp_path)
    for number, frame in enumerate(scene(1)):
        cv2.imwrite(str(tmp_path / f"{number}.png"), frame)
    assert "recordings are passed over (1)" in run("watch", tmp_path, "-o", out).stderr
    assert summary(out)["frames"] == RATE


@pytest.mark.parametrize("layout", [{}, {"tile": (32, 48)}, {"compression": "zlib", "byteorder": ">"}])
@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_a_multi_page_tiff(tmp_path, out, layout, depth):
    pages = scene(5)[..., 1].astype(depth) * (np.iinfo(depth).max // 255)
    tifffile.imwrite(tmp_path / "stack.tif", pages, **layout)
    run("watch", tmp_path / "stack.tif", "-o", out, "--fps", str(RATE))
    assert event_times(out) == [(2, 4)]
    assert int(rows(out / "events.csv")[0]["top"]) == 50


@pytest.mark.parametrize("container", ["mp4", "mkv", "avi"])
def test_a_file_that_is_cut_short_gives_its_part(clip, tmp_path, out, container):
    cut = tmp_path / f"cut.{container}"
    ffmpeg("-i", clip, "-c:v", "mjpeg", "-q:v", 2, "-movflags", "faststart", cut)
    starts = [found.start() for found in re.finditer(b"\xff\xd8\xff", cut.read_bytes())]
    cut.write_bytes(cut.read_bytes()[: (starts[59] + starts[60]) // 2])
    message = run("watch", cut, "-o", out, "--quiet", exits=4).stderr
    assert cut.name in message
    assert any(f"{seconds / 10} s" in message for seconds in range(55, 65))
    assert event_times(out) == [(2, 4)]
    assert not summary(out)["complete"]


@pytest.mark.parametrize("threads", ["1", "4"])
def test_lost_packets_are_reported(clip, tmp_path, out, threads):
    stream = ffmpeg("-i", clip, "-g", 1, "-crf", 10, "-c:v", "libx264", "-f", "mpegts", "-")
    middle = len(stream) * 3 // 4 // 188 * 188
    (tmp_path / "holed.ts").write_bytes(stream[:middle] + stream[middle + 3 * 188 :])
    assert "holed.ts" in run("watch", tmp_path / "holed.ts", "-o", out, "--threads", threads, exits=4).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"<html>401</html>\n", "not a video"),
        (b"II*\0junk", "not a TIFF"),
        (b"YUV4MPEG2 W40000 H2 F25:1 C420\nFRAME\n", "limit is 32768"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_cause(tmp_path, out, content, cause):
    if content is not None:
        (tmp_path / "door.mp4").write_bytes(content)
    line = refusal("watch", tmp_path / "door.mp4", "-o", out, exits=3)
    assert "door.mp4" in line
    assert cause in line
    assert not out.exists()


def test_a_name_that_is_not_unicode_still_gives_a_summary(clip, tmp_path, out):
    run("watch", shutil.copy(clip, tmp_path / "caf\udce9.mp4"), "-o", out)
    assert "caf?" in summary(out)["input"]
