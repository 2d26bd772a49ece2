import cv2
import numpy as np
import pytest
from support import HEIGHT, RATE, WIDTH, ffmpeg, mot_rows, read_video, run, scene, write_video

import tripod


def test_frames_are_bgr_with_their_times(tmp_path):
    frames = scene(3)
    video = tripod.Video(write_video(tmp_path / "exact.mkv", frames, "-c:v", "ffv1"))
    assert (video.width, video.height) == (WIDTH, HEIGHT)
    for _ in range(2):
        read, times = zip(*video, strict=True)
        np.testing.assert_array_equal(read, frames[..., ::-1])
        assert times == tuple(number / RATE for number in range(30))


@pytest.mark.parametrize(
    "coding",
    ["-pix_fmt yuv420p", "-pix_fmt yuv444p -colorspace bt709", "-c:v mjpeg -q:v 2", "-c:v rawvideo -pix_fmt nv12"],
)
def test_they_are_the_frames_that_the_program_sees(clip, tmp_path, coding):
    ffmpeg("-i", clip, "-frames:v", 30, *coding.split(), video := tmp_path / "coded.mkv")
    run("mask", video, "-o", tmp_path / "mask.mkv", "--model", "vibe", "--radius", "3")
    model = tripod.Background(model="vibe", radius=3)
    masks = [model.apply(frame) for frame, _ in tripod.Video(video)]
    np.testing.assert_array_equal(masks, read_video(tmp_path / "mask.mkv"))


def test_a_watcher_finds_the_programs_tracks_in_their_planes(clip, out):
    run("watch", clip, "-o", out, "--look-ahead", "0")
    watcher = tripod.Watcher()
    results = [watcher.push(frame, time_s) for frame, time_s in tripod.Video(clip, yuv=True)] + [watcher.flush()]
    found = [(one.frame, one.track, one.left + 1, one.top + 1) for result in results for one in result.tracks]
    assert len(found) > 10
    np.testing.assert_allclose(found, mot_rows(out / "tracks.txt")[:, :4], atol=0.0051)


def test_a_part_of_a_folder_of_gray_pictures(tmp_path):
    for number in range(12):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((4, 6), number, np.uint8))
    part = list(tripod.Video(tmp_path, fps=2, start="0:01", frames=9))
    assert [(frame[3, 5].tolist(), time_s) for frame, time_s in part] == [([n] * 3, n / 2) for n in range(2, 11)]


def test_what_cannot_be_read_is_raised_and_damage_is_a_warning(clip, tmp_path):
    with pytest.raises(OSError, match=r"missing\.mp4: No such file"):
        tripod.Video(tmp_path / "missing.mp4")
    with pytest.raises(ValueError, match="not after --start"):
        tripod.Video(clip, start=2, end=1)
    with pytest.warns(RuntimeWarning, match="--fps does not apply"):
        tripod.Video(clip, fps=5)
    (tmp_path / "cut.mp4").write_bytes(clip.read_bytes()[: clip.stat().st_size * 3 // 4])
    with pytest.warns(RuntimeWarning, match="only partly read"):
        assert 40 < len(list(tripod.Video(tmp_path / "cut.mp4"))) < 80
