import cv2
import numpy as np
import pytest
import tifffile
from support import event_times, read_video, refusal, run, scene, write_video

import tripod

SHADING = np.linspace(0.5, 1, 160) * np.ones((120, 1))


def write_stack(path, pages):
    tifffile.imwrite(path, pages, photometric="rgb" if pages.ndim == 4 else "minisblack")
    return path


def calibrate(folder, flats, *options):
    return run(
        "flatfield", "calibrate", write_stack(folder / "flats.tif", flats), "-o", folder / "camera.cal", "-y", *options
    )


@pytest.mark.parametrize(("dtype", "top"), [("uint8", 255), ("uint16", 60000), ("float32", 7000.0)])
@pytest.mark.parametrize("colour", [(), (3,)])
def test_the_program_agrees_with_the_library_and_keeps_the_depth(tmp_path, dtype, top, colour):
    random, shading = np.random.default_rng(1), SHADING.reshape(120, 160, *[1] * len(colour))
    flats = (top * shading * random.uniform(0.8, 0.9, (5, 120, 160, *colour))).astype(dtype)
    darks, frames = (flats[:2] / 30).astype(dtype), (top * random.random(flats[:2].shape)).astype(dtype)
    calibrate(tmp_path, flats, "--dark", write_stack(tmp_path / "darks.tif", darks))
    field = tripod.FlatField()
    for flat in flats:
        field.add_flat(flat)
    for dark in darks:
        field.add_dark(dark)
    expected = np.array([field.apply(frame) for frame in frames])

    apply = "flatfield", "apply", tmp_path / "camera.cal", write_stack(tmp_path / "in.tif", frames), "-o"
    run(*apply, tmp_path / "out.tif")
    with tifffile.TiffFile(tmp_path / "out.tif") as result:
        np.testing.assert_array_equal([page.asarray() for page in result.pages], expected, strict=True)
    if dtype == "float32":
        assert "floating-point" in refusal(*apply, tmp_path / "out.mkv")
        return
    assert "one frame" in refusal(*apply, tmp_path / "out.png")
    run(*apply, tmp_path / "out.png", "--frames", "1")
    picture = cv2.imread(str(tmp_path / "out.png"), cv2.IMREAD_UNCHANGED)
    np.testing.assert_array_equal(picture[..., ::-1] if colour else picture, expected[0], strict=True)
    run(*apply, tmp_path / "out.mkv")
    for written in "out.mkv", "out.png":
        run(*apply[:3], tmp_path / written, "-o", tmp_path / "twice.tif", "-y")
        np.testing.assert_array_equal(tifffile.imread(tmp_path / "twice.tif", key=0), field.apply(expected[0]))


def test_calibration_reports_what_it_found(tmp_path):
    flats = np.uint8(200 * SHADING + np.random.default_rng(1).normal(0, 1.5, (30, 120, 160)))
    flats[:, 40, 100] = 0
    done = calibrate(tmp_path, flats)
    before, after = (float(word[:-1]) for word in done.stdout.split() if word.endswith("%"))
    assert before == pytest.approx(100 * flats[-1].std() / flats[-1].mean(), abs=0.01)
    assert after == pytest.approx(1.1, abs=0.1)
    assert "1 dead, 0 hot, at (100, 40)" in done.stdout
    assert "warning" not in done.stderr
    gain = cv2.imread(str(tmp_path / "camera.cal.png"))
    assert gain[:, 0].mean() > 240 > 15 > gain[:, -1].mean()
    assert gain[40, 100].tolist() == [255, 80, 0]


@pytest.mark.parametrize(
    ("flat", "warning"),
    [
        (np.uint8(np.minimum(300 * SHADING, 255)), "saturated"),
        (np.uint16(np.minimum(5000 * SHADING, 4095)), "saturated"),
        (np.uint8(20 * SHADING), "too dark"),
    ],
)
def test_warnings(tmp_path, flat, warning):
    assert warning in calibrate(tmp_path, flat[None], "--quiet").stderr


def test_estimate_and_a_video(tmp_path):
    levels = np.random.default_rng(1).uniform(80, 250, (12, 1, 1, 3))
    video = write_video(tmp_path / "in.mkv", np.uint8(levels * SHADING[..., None]), "-c:v", "ffv1")
    assert "warning" not in run("flatfield", "estimate", video, "-o", tmp_path / "camera.cal").stderr
    run("flatfield", "apply", tmp_path / "camera.cal", video, "-o", tmp_path / "even.mp4")
    assert read_video(tmp_path / "even.mp4").std((1, 2)).max() < 1.5
    still = write_video(tmp_path / "still.mkv", scene(1), "-c:v", "ffv1")
    assert "scene itself" in run("flatfield", "estimate", still, "-o", tmp_path / "still.cal").stderr


@pytest.mark.parametrize(("dtype", "scale", "corner"), [("uint8", 1, 0.04), ("uint16", 257, 0.01)])
def test_watch_sees_into_a_dark_corner(tmp_path, out, dtype, scale, corner):
    shading = scale * np.where(np.arange(120) < 80, corner, 1)[:, None] * np.ones(160)
    calibrate(tmp_path, (250 * shading[None]).astype(dtype))
    watch = (
        "watch",
        write_stack(tmp_path / "in.tif", (scene(5)[..., 0] * shading).astype(dtype)),
        "--fps",
        "10",
        "-y",
        "-o",
        out,
    )
    run(*watch)
    assert event_times(out) == []
    run(*watch, "--flatfield", tmp_path / "camera.cal")
    assert event_times(out) == [(2, 4)]


def test_errors(clip, tmp_path, out):
    calibration, small = tmp_path / "camera.cal", np.full((1, 8, 9), 99, np.uint8)
    calibrate(tmp_path, small)
    assert "160x120, but the calibration is for 9x8" in refusal("watch", clip, "-o", out, "--flatfield", calibration)
    assert "for 9x8" in refusal("flatfield", "apply", calibration, clip, "-o", out / "even.mkv")
    assert not out.exists()
    assert ".tif" in refusal("flatfield", "apply", calibration, clip, "-o", "even.gif")
    assert "calibrate, estimate or apply" in refusal("flatfield", "fix")

    stored = calibration.read_bytes()
    for content, cause in (stored[:-9], "cut short"), (stored[:-1] + b"?", "damaged"), (b"", "not a flat-field"):
        calibration.write_bytes(content)
        line = refusal("watch", clip, "-o", out, "--flatfield", calibration, exits=3)
        assert "camera.cal" in line
        assert cause in line

    (tmp_path / "mixed").mkdir()
    cv2.imwrite(str(tmp_path / "mixed/1.png"), small[0])
    cv2.imwrite(str(tmp_path / "mixed/2.png"), small[0].T)
    assert "8x9, but" in refusal("flatfield", "calibrate", tmp_path / "mixed", "-o", out / "camera.cal")
