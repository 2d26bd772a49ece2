import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from support import DATA, needs

import tripod

RANDOM = np.random.default_rng(1)


def vignette(height, width):
    y, x = np.mgrid[:height, :width]
    return (1 + ((x - 0.55 * width) ** 2 + (y - 0.45 * height) ** 2) / (0.9 * width) ** 2) ** -2


def calibrated(flats, darks=(), **options):
    field = tripod.FlatField(**options)
    for flat in flats:
        field.add_flat(flat)
    for dark in darks:
        field.add_dark(dark)
    return field


def assert_like_the_formula(flats, darks, frame, most_defects=0):
    field = calibrated(flats, darks)
    dark = np.mean(darks, 0, np.float64) if len(darks) else 0
    signal, good = np.mean(flats, 0, np.float64) - dark, field.describe().gain > 0
    expected = (frame.astype(np.float64) - dark) * signal.mean((0, 1)) / np.where(good, signal, 1)
    if frame.dtype.kind != "f":
        expected = np.clip(expected, np.iinfo(frame.dtype).min, np.iinfo(frame.dtype).max)
    result = field.apply(frame)
    assert result.dtype == frame.dtype
    assert np.mean(~good) <= most_defects
    assert np.abs(result - expected)[good].max() <= (1e-6 if frame.dtype.kind == "f" else 0.75)


@pytest.mark.parametrize(("dtype", "top"), [("uint8", 255), ("uint16", 65535), ("int16", 32767), ("float32", 1)])
@pytest.mark.parametrize("channels", [(), (3,)])
@pytest.mark.parametrize("dark_count", [0, 3])
def test_the_formula_without_wrapping(dtype, top, channels, dark_count):
    random, shape = np.random.default_rng(1), (50, 131, *channels)
    shading = vignette(50, 131).reshape(50, 131, *[1] * len(channels)) * random.uniform(0.7, 0.8, shape)
    flats = (top * (shading + random.uniform(0.05, 0.1, (40, *shape)))).astype(dtype)
    darks = (top * random.uniform(0.02, 0.06, (dark_count, *shape))).astype(dtype)
    assert_like_the_formula(flats, darks, (top * random.uniform(0, 1, shape)).astype(dtype))


def test_a_neutron_camera():
    flat, dark, scene = (
        tifffile.imread(needs(DATA / f"flatfield/neutron-edge/{name}.tif")) for name in ("flat", "dark", "scene")
    )
    assert_like_the_formula([flat], [dark], scene, most_defects=0.002)
    open_beam = calibrated([flat], [dark]).apply(scene)[:, :40]
    assert open_beam.std() / open_beam.mean() < 0.017


@pytest.mark.parametrize("name", ["flat_single", "level025", "level075"])
def test_a_cmos_camera(name):
    def read(stem):
        return cv2.imread(str(needs(DATA / f"flatfield/emva-cmos/{stem}.png")), cv2.IMREAD_UNCHANGED)

    flat, dark = (read(f"{kind}_mean_x16") / np.float32(16) for kind in ("flat", "dark"))
    assert_like_the_formula([flat], [dark], read(name))
    assert_like_the_formula([flat], [np.rint(dark).astype(np.uint8)], read(name))


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_the_brightness_of_the_flat_does_not_matter(dtype):
    signal, dark = np.rint(100 * vignette(40, 60)).astype(np.float32), RANDOM.integers(0, 9, (40, 60), dtype)
    frame = RANDOM.integers(0, 256, (40, 60), dtype)
    results = [calibrated([dark + np.float32(factor) * signal], [dark]).apply(frame) for factor in (1, 0.5, 2, 7)]
    assert all(np.array_equal(result, results[0]) for result in results)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_defects_are_listed_and_filled_and_never_spread(dtype):
    flat, dark = np.full((100, 300), 110, np.float32), np.full((100, 300), 10, dtype)
    flat[0, 0], flat[5, 5], flat[5, 9], flat[9, 9], flat[20:22, 70:72] = np.nan, 0, np.inf, 900, 10
    dark[30, 299] = 90
    frame = np.full((100, 300), 60, dtype)
    frame[(flat != 110) | (dark != 10)] = 255
    field = calibrated([flat, flat], [dark])
    np.testing.assert_allclose(field.apply(frame), 50, atol=0.1)
    dead = [[x, y, 0, 0] for x, y in ((0, 0), (5, 5), (9, 5), (70, 20), (71, 20), (70, 21), (71, 21))]
    assert sorted(field.describe().defects.tolist()) == sorted([*dead, [9, 9, 0, 1], [299, 30, 0, 1]])


def test_learning_and_applying_alternate():
    field, frame = tripod.FlatField(), np.full((4, 2), 100, np.uint8)
    assert np.all(field.apply(frame) == 100)
    field.add_dark(np.full((4, 2), 20, np.uint8))
    assert np.all(field.apply(frame) == 80)
    field.add_flat(np.tile(np.uint8([100, 140]), (4, 1)))
    assert np.all(field.apply(frame) == [100, 67])
    field.add_flat(np.tile(np.uint8([140, 100]), (4, 1)))
    assert np.all(field.apply(frame) == 80)


def test_gray_corrects_colour_and_alpha_passes_through():
    flat, frame = np.uint8(200 * vignette(20, 90)), RANDOM.integers(0, 256, (20, 90, 4), np.uint8)
    expected = np.dstack([calibrated([flat], [flat // 20]).apply(frame[..., c]) for c in range(3)])
    np.testing.assert_array_equal(calibrated([flat], [flat // 20]).apply(frame[..., :3]), expected)
    four = np.dstack([flat] * 4)
    np.testing.assert_array_equal(calibrated([four], [four // 20]).apply(frame), np.dstack([expected, frame[..., 3]]))


@pytest.mark.parametrize(("height", "width"), [(96, 128), (240, 320)])
def test_estimation_recovers_a_vignette_from_photographs(height, width):
    random, truth = np.random.default_rng(5), vignette(height, width)
    files = sorted(needs(DATA / "pedestrians/inria/neg").iterdir())
    photographs = (cv2.imread(str(files[i]), cv2.IMREAD_GRAYSCALE) for i in random.permutation(len(files)))
    crops = []
    for photograph in (each for each in photographs if each.shape[0] >= height and each.shape[1] >= width):
        top, left = random.integers(np.subtract(photograph.shape, (height - 1, width - 1)))
        crops.append(np.rint(photograph[top : top + height, left : left + width] * truth).astype(np.uint8))
        if len(crops) == 500:
            break
    field = tripod.FlatField()
    field.estimate(crops)
    left_over = truth * field.describe().gain
    print(f"{100 * left_over.std() / left_over.mean():.2f}% RMS")
    assert left_over.std() / left_over.mean() < 0.02


def test_estimation_in_colour_with_a_dark_and_more_frames_than_are_kept():
    random, truth = np.random.default_rng(1), vignette(30, 40)[..., None] ** [0.5, 1, 1.5]

    def frames():
        for _ in range(1100):
            patches = cv2.resize(
                random.uniform(5e3, 4e4, (*random.integers(2, 9, 2), 3)), (40, 30), interpolation=cv2.INTER_NEAREST
            )
            yield np.uint16(patches * truth + 3000)

    field = calibrated([], [np.full((30, 40, 3), 3000, np.uint16)])
    field.estimate(frames())
    left_over = truth * field.describe().gain
    assert field.describe().scenes == 1100
    assert np.all(left_over.std((0, 1)) / left_over.mean((0, 1)) < 0.002)


def test_a_saved_calibration_goes_on_learning(tmp_path):
    flats = RANDOM.integers(100, 200, (3, 9, 11, 3), np.uint8)
    calibrated(flats[:2], [flats[0] // 30], defect_ratio=1.2).save(tmp_path / "camera.cal")
    loaded = pickle.loads(pickle.dumps(tripod.FlatField.load(tmp_path / "camera.cal")))
    loaded.add_flat(flats[2])
    assert loaded.to_bytes() == calibrated(flats, [flats[0] // 30], defect_ratio=1.2).to_bytes()


def test_a_file_of_format_1_opens():
    field = tripod.FlatField.load(Path(__file__).parent.parent / "formats/format-1.cal")
    assert (field.describe().flats, field.describe().darks) == (2, 1)
    assert field.apply(np.full((2, 3), 70, np.uint8)).tolist() == [[75, 60, 50], [75, 60, 50]]


def test_every_damage_to_a_file_is_noticed():
    stored = calibrated([np.full((2, 2), 9, np.uint8)]).to_bytes()
    for at in range(len(stored)):
        for damaged in stored[:at], stored[:at] + bytes([stored[at] ^ 16]) + stored[at + 1 :]:
            with pytest.raises(ValueError, match=r"not a flat-field|cut short|damaged|has format"):
                tripod.FlatField.from_bytes(damaged)


def test_errors_name_their_cause():
    flat = np.full((4, 6), 50, np.uint8)
    for call, cause in [
        (lambda: calibrated([flat]).apply(flat.T), "4x6, but the calibration is for 6x4"),
        (lambda: calibrated([np.dstack([flat] * 3)]).apply(flat), "1 channels, but the calibration has 3"),
        (lambda: calibrated([flat], [flat]).apply(flat), "brighter than the darks"),
        (lambda: calibrated([flat], [np.uint16(flat)]), "darks are u16 and the flats are u8"),
        (lambda: calibrated([flat, np.uint16(flat)]), "u16, but the flats before it are u8"),
        (lambda: calibrated([], [np.uint16(flat)]).apply(flat), "darks are u16 and the frame is u8"),
        (lambda: tripod.FlatField().estimate([flat] * 3), "at least 8"),
        (lambda: tripod.FlatField().estimate([0 * flat] * 9), "all black"),
        (lambda: tripod.FlatField().to_bytes(), "no flat"),
        (lambda: tripod.FlatField(0.5), "defect_ratio is 0.5"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
