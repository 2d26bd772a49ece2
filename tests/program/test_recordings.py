"""Times, seeking and damage in video files."""

import os
import re
import warnings

import pytest
from support import event_times, ffmpeg, rows, run, summary

import tripod

HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none:keyint=20"
H264 = "-c:v libx264 -preset veryfast -g 20"


@pytest.fixture
def coded(clip, tmp_path):
    def encode(name, coding, passes=2):
        ffmpeg("-stream_loop", passes - 1, "-i", clip, *coding.split(), tmp_path / name)
        return tmp_path / name

    return encode


@pytest.mark.parametrize(
    ("name", "coding", "skips"),
    [
        ("a.mp4", H264, True),
        ("a.mkv", H264 + " -x264-params open-gop=1:b-adapt=0", True),
        ("a.ts", HEVC, True),
        ("a.avi", H264 + " -bf 0", True),
        ("a.mp4", H264 + " -x264-params intra-refresh=1", False),
        ("a.mpg", "-c:v mpeg2video -bf 2 -q:v 3", False),
    ],
)
def test_a_late_start_gives_the_same_frames_with_the_same_numbers(coded, out, name, coding, skips):
    passes = 10 if (name, skips) == ("a.mp4", True) else 2
    video, start = coded(name, coding, passes), 8 * passes - 7.3
    whole = [(frame.tobytes(), time_s) for frame, time_s in tripod.Video(video)]
    first = next(number for number, (_, time_s) in enumerate(whole) if time_s > start - 0.01)
    assert [(frame.tobytes(), time_s) for frame, time_s in tripod.Video(video, start=start)] == whole[first:]
    if skips:
        # Only a decoder would notice this, in the middle of the second key frame.
        data = bytearray(video.read_bytes())
        key = ffmpeg("-i", video, "-c", "copy", "-f", "data", "-map", "0:v", "-ss", 1.5, "-frames:v", 1, "-")
        middle = next(at for piece in range(200, 2000, 40) if (at := data.find(key[piece : piece + 40])) > 0)
        data[middle : middle + 40] = b"\xaa" * 40
        video.write_bytes(data)
    run("watch", video, "-o", out, "--start", str(start))
    (event,) = rows(out / "events.csv")
    assert whole[int(event["first_frame"]) - 1][1] == pytest.approx(float(event["start_s"]), abs=0.001)
    assert summary(out)["frames"] == len(whole) - first


def with_leaps(video, frames, bit):
    """Flips a bit, from 15 to 21 or from 30 to 32, of the timestamps of some frames of an MPEG-TS."""
    data = bytearray(video.read_bytes())
    starts = [found.start() for found in re.finditer(b"\0\0\1\xe0", data)]
    for frame in frames:
        data[starts[frame] + (9 if bit >= 30 else 11)] ^= 2 << bit % 15
    video.write_bytes(data)
    return video


@pytest.mark.parametrize("offset", [0, 15000], ids=["forward", "back"])
@pytest.mark.parametrize("frame", [0, 55, 159])
def test_one_damaged_timestamp_shifts_nothing(coded, out, frame, offset):
    video = with_leaps(coded("a.ts", f"{H264} -bf 0 -output_ts_offset {offset}"), [frame], 30)
    run("watch", video, "-o", out, "--clips")
    assert event_times(out) == [(2, 4), (10, 12)]
    assert summary(out)["duration_s"] == 16
    assert [len(list(tripod.Video(out / row["clip"]))) for row in rows(out / "events.csv")] == [61, 61]


def test_several_damaged_timestamps_are_put_right_or_reported(coded, out):
    run("watch", with_leaps(coded("a.ts", f"{H264} -bf 0 -output_ts_offset 25"), range(55, 60), 21), "-o", out)
    assert event_times(out) == [(2, 4), (10, 12)]
    video = with_leaps(coded("b.ts", f"{H264} -bf 0"), range(55, 60), 21)
    assert "timestamps are damaged" in run("watch", video, "-o", out, "-y", exits=4).stderr


def test_a_real_pause_stays(coded, out):
    run("watch", coded("a.mkv", f"{H264} -vf setpts=PTS+gte(N\\,70)*100/TB -fps_mode passthrough"), "-o", out)
    assert event_times(out) == [(2, 4), (110, 112)]


@pytest.mark.parametrize(
    ("name", "coding"), [("a.ts", HEVC), ("a.ts", H264), ("a.avi", "-c:v mjpeg"), ("a.flv", H264), ("a.mkv", HEVC)]
)
def test_a_hole_that_loses_frames_is_reported(coded, name, coding, recwarn):
    video = coded(name, coding)
    warnings.simplefilter("always")
    whole, lossy = video.read_bytes(), 0
    for tenth in range(3, 9):
        at, size = len(whole) * tenth // 10, 700 * tenth
        video.write_bytes(whole[:at] + bytes(size) + whole[at + size :])
        recwarn.clear()
        frames = len(list(tripod.Video(video)))
        lossy += frames < 160
        assert frames == 160 or any("only partly read" in str(one.message) for one in recwarn), tenth
    assert lossy


@pytest.mark.parametrize("threads", ["1", "3"])
def test_hevc_that_lacks_a_reference_is_reported(coded, out, threads):
    units = coded("a.hevc", HEVC + ":bframes=0").read_bytes().split(b"\0\0\1")
    (out.parent / "a.hevc").write_bytes(b"\0\0\1".join(units[:12] + units[14:]))
    assert "damaged" in run("watch", out.parent / "a.hevc", "-o", out, "--threads", threads, exits=4).stderr


def test_a_raw_stream_takes_its_rate_from_the_option(coded, out):
    assert run("watch", coded("a.h264", H264), "-o", out, "--fps", "5", "--quiet").stderr == ""
    assert event_times(out) == [(4, 8), (20, 24)]


def test_a_piped_mp4_with_its_index_at_the_end_gets_that_cause(coded, out):
    data = coded("a.mp4", f"{H264} -crf 1").read_bytes()
    assert (
        "index is at its end"
        in run("watch", "-", "-o", out, stdin=None, input=data.decode("latin-1"), encoding="latin-1", exits=3).stderr
    )


def test_joined_recordings_keep_their_own_wall_clock_times(coded, out):
    videos = [
        coded(f"{number}.mp4", f"-c copy -metadata creation_time=2025-06-30T{time}Z", 1)
        for number, time in enumerate(["08:00:00", "08:00:09", "17:00:00", "12:00:00"])
    ]
    done = run("watch", *videos, "--join", "-o", out, "--line", "a=80,120,80,0", env=os.environ | {"TZ": "UTC"})
    assert "3.mp4 says that it began" in done.stderr
    assert [row["start_time"][11:19] for row in rows(out / "events.csv")] == [
        "08:00:02",
        "08:00:10",
        "17:00:02",
        "17:00:10",
    ]
    assert [row["time"][11:16] for row in rows(out / "crossings.csv")] == ["08:00", "08:00", "17:00", "17:00"]
    assert summary(out)["start_time"].startswith("2025-06-30T08:00:00")
