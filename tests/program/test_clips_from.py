"""--clips-from: a small stream is analysed, and the clips come from a large one."""

import time

import numpy as np
import pytest
from servers import rtsp_server, serving
from support import RAW_H264, ffmpeg, next_record, read_video, refusal, rows, run, stop, the_day

LARGE = 240, 180


def frames_with_square(clip):
    return np.flatnonzero(read_video(clip, *LARGE).max(axis=(1, 2)) > 200)


@pytest.mark.parametrize(
    ("name", "coding"),
    [("a.mp4", "-g 5"), ("a.ts", "-g 5 -c:v libx265 -x265-params log-level=none"), ("a.mkv", "-vf fps=20 -g 10 -bf 0")],
)
@pytest.mark.parametrize("options", [[], ["--start", "7.9"], ["--skim"]])
def test_two_recordings_are_matched_by_their_starts(clip, out, tmp_path, name, coding, options):
    ffmpeg("-stream_loop", 1, "-i", clip, "-c", "copy", small := tmp_path / "small.mp4")
    ffmpeg("-i", small, "-s", "240x180", "-sc_threshold", 0, *coding.split(), large := tmp_path / name)
    run("watch", small, "-o", out, "--clips-from", large, "--time-before-event", "1", *options)
    event = rows(out / "events.csv")[-1]
    seen = frames_with_square(out / event["clip"]) / (20 if "fps" in coding else 10)
    assert 1 <= seen[0] <= 1.5
    assert seen[-1] - seen[0] == pytest.approx(2, abs=0.11)


def test_the_sound_is_the_large_ones(clip, out, tmp_path):
    ffmpeg("-i", clip, "-f", "lavfi", "-i", "sine=d=8", "-s", "240x180", large := tmp_path / "large.mp4")
    assert run("watch", clip, "-o", out, "-q", "--clips-from", large, "--clip-audio").stderr == ""
    assert len(ffmpeg("-i", out / "clips/event-000001.mp4", "-ar", 1000, "-f", "u8", "-")) > 5000


def test_two_live_streams_are_matched_by_their_arrival(clip, short_film, watch_live, out, stack):
    """The large one is joined between two key frames."""
    large = ffmpeg("-i", clip, "-frames:v", 50, "-s", "240x180", *RAW_H264, "-g", 25, "-")
    began = time.monotonic()
    hosts = [stack.enter_context(serving(rtsp_server(film, began=began))) for film in (short_film, large)]
    options = "--jsonl", "--time-before-event", "1", "--time-post-event", "0.7"
    process = watch_live(f"rtsp://{hosts[0]}/small", "--clips-from", f"rtsp://{hosts[1]}/large", *options)
    event = next(one for _ in range(9) if (one := next_record(process, "event"))["start_s"] > 5)
    stop(process)
    assert frames_with_square(the_day(out) / event["clip"]).tolist() == list(range(20, 41))


def test_the_camera_goes_on_without_its_large_stream(short_film, watch_live, port, tmp_path):
    with serving(rtsp_server(short_film)) as host:
        options = "--jsonl", "--metrics", "metrics", "--clips-from", f"rtsp://admin:s3cr3t@127.0.0.1:{port}/large"
        process = watch_live(f"rtsp://{host}/small", *options)
        assert next_record(process, "event")["clip"] is None
        messages = stop(process)
    assert messages.count("there are no clips until it is back") == 1
    assert "s3cr3t" not in messages
    assert 'output="clips"} 0' not in (tmp_path / "metrics").read_text()


def test_what_cannot_be_matched_is_refused(clip, short_film, out, tmp_path):
    assert "for one input" in refusal("watch", clip, clip, "-o", out, "--clips-from", clip)
    assert "joined" in refusal("watch", clip, clip, "--join", "-o", out, "--clips-from", clip)
    assert "No such file" in refusal("watch", clip, "-o", out, "--clips-from", tmp_path / "missing", exits=3)
    with serving(rtsp_server(short_film)) as host:
        assert "is live, but" in refusal("watch", clip, "-o", out, "--clips-from", f"rtsp://{host}/large")
        assert "is a recording, but" in refusal("watch", f"rtsp://{host}/small", "-o", out, "--clips-from", clip)
    assert not out.exists()
