"""Clips, as players see them."""

import json
import subprocess

import numpy as np
import pytest
from support import ffmpeg, read_video, rows, run, scene, write_video

B_FRAMES = "-c:v libx264 -preset veryfast -g 10 -bf 3 -x264-params b-adapt=0"
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none:keyint=10"


def probe(video, *entries):
    command = "ffprobe", "-v", "error", "-of", "json", *entries, video
    return json.loads(subprocess.check_output(command))


def second_clip(video, out, *options):
    run("watch", video, "-o", out, "--time-before-event", "0.5", *options)
    return out / rows(out / "events.csv")[1]["clip"]


@pytest.mark.parametrize(
    ("name", "coding"),
    [
        ("a.h264", B_FRAMES),
        ("a.avi", B_FRAMES),
        ("a.ts", B_FRAMES + ":open-gop=1"),
        ("a.hevc", HEVC),
        ("a.ts", HEVC),
        ("a.mp4", HEVC + " -tag:v hvc1"),
        ("a.avi", "-c:v mpeg4 -bf 2 -q:v 3 -g 10"),
    ],
)
def test_a_clip_starts_on_a_key_frame_and_keeps_its_frames_in_order(clip, tmp_path, out, name, coding):
    ffmpeg("-stream_loop", 1, "-i", clip, *coding.split(), video := tmp_path / name)
    cut = second_clip(video, out, "--clips")
    found = probe(cut, "-show_frames", "-show_streams")
    assert found["frames"][0]["key_frame"] == 1
    np.testing.assert_allclose(
        np.diff([float(frame["best_effort_timestamp_time"]) for frame in found["frames"][:40]]), 0.1, atol=0.002
    )
    assert read_video(cut)[:40].tobytes() in read_video(video)[80:].tobytes()
    assert "265" not in coding or found["streams"][0]["codec_tag_string"] == "hvc1"


@pytest.mark.parametrize(
    ("name", "sound", "container"), [("a.mp4", "aac", "mp4"), ("a.ts", "aac", "mp4"), ("a.avi", "pcm_alaw", "mkv")]
)
def test_the_sound_is_kept_in_step_if_asked(clip, tmp_path, out, name, sound, container):
    """It beeps as the square appears."""
    beep = "-f", "lavfi", "-i", r"aevalsrc=sin(3000*t)*between(mod(t\,8)\,2\,2.5):s=16000:d=16"
    coding = "-c:v", "libx264", "-g", 10, "-bf", 0 if name == "a.avi" else 3, "-c:a", sound
    ffmpeg("-stream_loop", 1, "-i", clip, *beep, *coding, video := tmp_path / name)
    assert len(probe(second_clip(video, out, "--clips"), "-show_streams")["streams"]) == 1
    cut = second_clip(video, out, "--clip-audio", "-y")
    assert cut.suffix == f".{container}"
    starts = [float(stream["start_time"]) for stream in probe(cut, "-show_streams")["streams"]]
    samples = np.frombuffer(ffmpeg("-i", cut, "-f", "s16le", "-"), np.int16)
    appears_s = starts[0] + (read_video(cut).max(axis=(1, 2)) > 200).argmax() / 10
    assert starts[1] + (samples > 9000).argmax() / 16000 == pytest.approx(appears_s, abs=0.07)
    assert len(samples) / 16000 > 4


def test_an_input_without_sound_is_pointed_out(clip, out):
    assert "has no sound" in run("watch", clip, "-o", out, "--clip-audio").stderr
    assert len(read_video(out / "clips/event-000001.mp4")) > 40


def frame_sums(video):
    return [line.split()[-1] for line in ffmpeg("-i", video, "-f", "framemd5", "-").splitlines() if line[:1] != b"#"]


def test_a_clip_holds_the_sources_own_frames_around_the_event(clip, out):
    run("watch", clip, "-o", out, "--clips", "--time-before-event", "0.5", "--time-post-event", "1")
    cut = frame_sums(out / rows(out / "events.csv")[0]["clip"])
    assert cut[:41] == frame_sums(clip)[10:51]
    assert len(cut) < 47


def test_a_clip_starts_after_a_change_of_size_that_comes_before_its_event(tmp_path, out):
    frames = scene()
    first = write_video(tmp_path / "1.mp4", frames[:15], "-pix_fmt", "yuv420p")
    second = write_video(tmp_path / "2.mp4", frames[15:], "-pix_fmt", "yuv420p", "-s", "320x240")
    run("watch", first, second, "--join", "-o", out, "--clips")
    assert frame_sums(out / rows(out / "events.csv")[-1]["clip"])[:40] == frame_sums(second)[:40]


def test_the_oldest_clips_make_room(tmp_path, out):
    video = write_video(tmp_path / "in.mp4", np.tile(scene(6), (6, 1, 1, 1)), "-pix_fmt", "yuv420p", "-g", 10)
    run("watch", video, "-o", out, "--clips", "--time-post-event", "1")
    sizes = [file.stat().st_size for file in (out / "clips").iterdir()]
    run("watch", video, "-o", out, "--clips", "--time-post-event", "1", "-y", "--clips-limit", str(sum(sizes) * 0.42))
    assert sorted(file.name for file in (out / "clips").iterdir()) == ["event-000005.mp4", "event-000006.mp4"]
