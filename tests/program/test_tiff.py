"""Each kind of TIFF gives its own pixels, upright, and old calibrations still match them."""

import struct

import numpy as np
import pytest
import tifffile
from support import RATE, event_times, ffmpeg, rows, run, scene

import tripod

HEIGHT, WIDTH = 21, 37
# From the stored pixels to the upright ones, as TIFF 6.0 defines each value of Orientation.
UPRIGHT = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a, -1),
    7: lambda a: a.swapaxes(0, 1)[::-1, ::-1],
    8: np.rot90,
}


def turned(orientation):
    return {"extratags": [(274, "H", 1, orientation, False)]}


def noise(dtype, *channels, low=0, high=None):
    high = high or np.iinfo(dtype).max
    return np.random.default_rng(1).uniform(low, high, (HEIGHT, WIDTH, *channels)).astype(dtype)


def store_calibration(path, flat, dark=None):
    """As every release stores one that it made from these gray or RGB frames."""
    field = tripod.FlatField()
    for add, frame in (field.add_flat, flat), (field.add_dark, dark):
        if frame is not None:
            add(np.ascontiguousarray(frame[..., ::-1] if frame.ndim == 3 else frame))
    field.save(path)


def corrected(folder, *options, exits=0):
    arguments = "flatfield", "apply", "camera.cal", "in.tif", "-o", "out.tif", "-y", "--quiet", *options
    message = run(*arguments, cwd=folder, exits=exits).stderr
    return tifffile.imread(folder / "out.tif"), message


def read_back(folder, shape=(HEIGHT, WIDTH), exits=0):
    """The pixels of in.tif, through a calibration that changes nothing."""
    store_calibration(folder / "camera.cal", np.ones(shape, np.float32))
    return corrected(folder, exits=exits)[0]


LAYOUTS = {
    "strips": {"rowsperstrip": 8, "byteorder": ">"},
    "planar tiles": {"planarconfig": "separate", "tile": (16, 32), "compression": "zlib"},
    "planar strips": {"planarconfig": "separate", "rowsperstrip": 8},
}


@pytest.mark.parametrize(
    ("layout", "dtype", "photometric", "samples"),
    [
        ("strips", np.uint8, "minisblack", 2),
        ("strips", np.uint16, "rgb", 4),
        ("planar tiles", np.uint8, "rgb", 4),
        ("planar tiles", np.uint16, "miniswhite", 2),
        ("planar strips", np.uint16, "rgb", 3),
    ],
)
def test_alpha_and_planes(tmp_path, layout, dtype, photometric, samples):
    pixels = noise(dtype, samples)
    stored = np.moveaxis(pixels, 2, 0) if "planar" in layout else pixels
    alpha = [] if samples == 3 else ["unassalpha"]
    tifffile.imwrite(tmp_path / "in.tif", stored, photometric=photometric, extrasamples=alpha, **LAYOUTS[layout])
    expected = {"minisblack": pixels[..., 0], "miniswhite": ~pixels[..., 0], "rgb": pixels[..., :3]}[photometric]
    np.testing.assert_array_equal(read_back(tmp_path), expected, strict=True)


@pytest.mark.parametrize(("dtype", "channels"), [("i2", [3]), ("i4", ()), ("u4", ()), ("f2", ()), ("f8", ())])
def test_other_numbers_keep_their_values_as_floats(tmp_path, dtype, channels):
    pixels = noise(dtype, *channels, low=0 if dtype == "u4" else -120, high=120)
    tifffile.imwrite(tmp_path / "in.tif", pixels, photometric="rgb" if channels else "minisblack", byteorder=">")
    np.testing.assert_array_equal(read_back(tmp_path), pixels.astype(np.float32), strict=True)


def test_bilevel_palette_cmyk_and_ycbcr(tmp_path):
    gray, path = noise(np.uint8), tmp_path / "in.tif"
    tifffile.imwrite(path, gray > 100, photometric="miniswhite")
    np.testing.assert_array_equal(read_back(tmp_path), 255 * (gray <= 100))
    colours = np.random.default_rng(2).integers(0, 256, (3, 256))
    tifffile.imwrite(path, gray, photometric="palette", colormap=(257 * colours).astype(np.uint16))
    np.testing.assert_array_equal(read_back(tmp_path), colours.T[gray])
    inks = noise(np.uint8, 4) * np.uint8([1, 1, 1, 0])
    tifffile.imwrite(path, inks, photometric="separated")
    np.testing.assert_array_equal(read_back(tmp_path), ~inks[..., :3])
    neutral = np.full_like(gray, 128)
    tifffile.imwrite(path, np.dstack([gray, neutral, neutral]), photometric="ycbcr", subsampling=(1, 1))
    np.testing.assert_array_equal(read_back(tmp_path), np.dstack([gray] * 3))


def test_packed_12_bits_are_scaled_to_16(tmp_path):
    values = noise(np.uint16, high=4095)
    bits = np.unpackbits(values.astype(">u2")[..., None].view(np.uint8), axis=2)[..., 4:]
    data = np.packbits(bits.reshape(HEIGHT, -1), axis=1).tobytes()
    tags = {256: WIDTH, 257: HEIGHT, 258: 12, 262: 1, 273: 8, 279: len(data)}
    directory = struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", t, 4, 1, v) for t, v in tags.items())
    (tmp_path / "in.tif").write_bytes(b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory + bytes(4))
    np.testing.assert_array_equal(read_back(tmp_path), np.rint(values * (65535 / 4095)))


@pytest.mark.parametrize(("orientation", "inks"), [*((one, False) for one in (2, 3, 4, 5, 7, 8)), (6, True)])
def test_orientation(tmp_path, orientation, inks):
    pixels = noise(np.uint8, 4) * np.uint8([1, 1, 1, 0]) if inks else noise(np.float32, high=1)
    tifffile.imwrite(tmp_path / "in.tif", pixels, photometric="separated" if inks else None, **turned(orientation))
    expected = UPRIGHT[orientation](~pixels[..., :3] if inks else pixels)
    np.testing.assert_array_equal(read_back(tmp_path, expected.shape[:2]), expected)


@pytest.mark.parametrize("writer", [{"imagej": True, "byteorder": ">"}, {}])
def test_a_stack_with_one_directory(tmp_path, writer):
    stack, path = np.moveaxis(noise(np.uint16, 5), 2, 0), tmp_path / "in.tif"
    tifffile.imwrite(path, stack, truncate=True, **writer)
    np.testing.assert_array_equal(read_back(tmp_path), stack)
    path.write_bytes(path.read_bytes()[: -stack[0].nbytes - 100])
    np.testing.assert_array_equal(read_back(tmp_path, exits=4), stack[:3])


def test_a_page_that_was_copied_out_of_a_stack_is_whole(tmp_path):
    tifffile.imwrite(tmp_path / "in.tif", noise(np.uint8), description="ImageJ=1.54f\nimages=9\n", metadata=None)
    np.testing.assert_array_equal(read_back(tmp_path), noise(np.uint8))


@pytest.mark.parametrize(
    ("dtype", "scale", "offset", "corrects"),
    [("i2", 256, -32768, False), ("i2", 256, -32768, True), ("u4", 16, 0, False), ("f8", 1 / 255, 0, False)],
)
def test_watch_finds_the_range_of_the_values(tmp_path, out, dtype, scale, offset, corrects):
    tifffile.imwrite(tmp_path / "in.tif", (scene(5)[..., 1] * float(scale) + offset).astype(dtype))
    store_calibration(tmp_path / "camera.cal", np.ones((120, 160), np.float32))
    run("watch", "in.tif", "-o", out, "--fps", str(RATE), *["--flatfield", "camera.cal"][: 2 * corrects], cwd=tmp_path)
    assert event_times(out) == [(2, 4)]
    assert int(rows(out / "events.csv")[0]["top"]) == 50


@pytest.mark.parametrize("scale", [4, 16, 257])
@pytest.mark.parametrize("corrects", [False, True])
def test_16_bits_that_are_partly_used_show_a_faint_object(tmp_path, out, scale, corrects):
    tifffile.imwrite(tmp_path / "in.tif", (100 + scene(5)[..., 1] // 4) * np.uint16(scale))
    store_calibration(tmp_path / "camera.cal", np.full((120, 160), 100 * scale, np.uint16))
    run("watch", "in.tif", "-o", out, "--fps", str(RATE), *["--flatfield", "camera.cal"][: 2 * corrects], cwd=tmp_path)
    assert event_times(out) == [(2, 4)]


@pytest.mark.parametrize("layout", ["gray16be", "rgb48be", "rgba64be"])
def test_a_dark_start_in_16_bits_does_not_overexpose_what_follows(tmp_path, out, layout):
    frames = scene(5) * np.where(np.arange(5 * RATE) < RATE, 3, 64).astype(np.uint16)[:, None, None, None]
    raw = "-f", "rawvideo", "-pix_fmt", "rgb48le", "-s", "160x120", "-r", RATE, "-i", "-"
    ffmpeg(*raw, "-c:v", "png", "-pix_fmt", layout, tmp_path / "in.mov", input=frames.tobytes())
    run("watch", tmp_path / "in.mov", "-o", out)
    assert event_times(out) == [(2, 4)]


def shaded(level, width=40):
    """A camera's frame of an even scene. Its dark is 8 to 20 of 255, and no mirroring leaves its shading the same."""
    y, x = np.mgrid[:24, :width]
    return 8 + x * 0.3 + level * (0.5 + x / 120 + y / 150)


def assert_even(picture, level):
    np.testing.assert_allclose(picture, level * (shaded(1) - shaded(0)).mean(), rtol=0.02)


@pytest.mark.parametrize("orientation", [2, 6, 7])
def test_an_old_calibration_holds_plain_pages_as_they_are_stored(tmp_path, orientation):
    store_calibration(tmp_path / "camera.cal", np.uint16(257 * shaded(200)), np.uint16(257 * shaded(0)))
    tifffile.imwrite(tmp_path / "in.tif", np.uint16(257 * shaded(120)), **turned(orientation))
    picture, _ = corrected(tmp_path)
    assert picture.shape == UPRIGHT[orientation](shaded(0)).shape
    assert_even(picture, 257 * 120)


@pytest.mark.parametrize(
    ("kind", "orientation"), [("gray and alpha", 1), ("gray and alpha", 6), ("rgba", 8), ("signed", 7)]
)
def test_an_old_calibration_holds_other_pages_mirrored_in_8_bit_colour(tmp_path, orientation, kind):
    scale = 120 if kind == "signed" else 257

    def as_it_was_read(level):
        values = scale * shaded(level)
        mirrored = UPRIGHT[(orientation - 1) % 4 + 1](np.rint(values / 257) if kind == "rgba" else values // 256)
        return np.uint8(np.dstack([mirrored] * 3))

    store_calibration(tmp_path / "camera.cal", as_it_was_read(220), as_it_was_read(0))
    frame, opaque = np.uint16(scale * shaded(200)), np.full((24, 40), 65535, np.uint16)
    if kind == "signed":
        tifffile.imwrite(tmp_path / "in.tif", np.int16(frame), **turned(orientation))
    else:
        pixels = np.dstack([frame] * (3 if kind == "rgba" else 1) + [opaque])
        layout = {"photometric": "rgb" if kind == "rgba" else "minisblack", "extrasamples": ["unassalpha"]}
        tifffile.imwrite(tmp_path / "in.tif", pixels, **layout, **turned(orientation))
    assert_even(corrected(tmp_path)[0], scale * 200)


def test_a_new_calibration_is_upright(tmp_path):
    orientation = 3
    tifffile.imwrite(tmp_path / "flat.tif", np.uint16(257 * shaded(200)), **turned(orientation))
    tifffile.imwrite(tmp_path / "dark.tif", np.uint16(257 * shaded(0)), **turned(orientation))
    run("flatfield", "calibrate", "flat.tif", "--dark", "dark.tif", "-o", "camera.cal", cwd=tmp_path)
    frame = np.uint16(257 * shaded(120))
    for pixels, layout in (frame, turned(orientation)), (UPRIGHT[orientation](frame), {}):
        tifffile.imwrite(tmp_path / "in.tif", pixels, **layout)
        assert_even(corrected(tmp_path)[0], 257 * 120)


def test_a_calibration_that_may_be_sheared_gets_a_warning(tmp_path):
    pixels = np.uint8(np.dstack([shaded(200, WIDTH)] * 4))
    tifffile.imwrite(tmp_path / "in.tif", pixels, photometric="rgb", extrasamples=["unassalpha"])
    store_calibration(tmp_path / "camera.cal", pixels[..., :3])
    assert "calibrate again" in corrected(tmp_path)[1]
    run("flatfield", "calibrate", "in.tif", "-o", "camera.cal", "-y", cwd=tmp_path)
    assert corrected(tmp_path)[1] == ""
