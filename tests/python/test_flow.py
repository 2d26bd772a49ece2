import math
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from support import DATA, devices, hills, needs

import tripod

PAIRS = "Grove2", "RubberWhale", "Urban2", "kitti2012-000045", "sintel-alley_1"
METHODS = "dis", "dis-fast", "dis-accurate", "lk"
A, B = hills(), hills(3, -2)
INNER = tripod.corners(A[20:-20, 20:-20], 100) + 20


def real_pairs():
    for name in PAIRS:
        folder = needs(DATA / "flow" / name)
        truth = cv2.imread(str(folder / "flow10.png"), cv2.IMREAD_UNCHANGED)
        a, b = (cv2.imread(str(folder / f"frame1{i}.png"), cv2.IMREAD_GRAYSCALE) for i in (0, 1))
        yield a, b, (truth[..., [2, 1]] - 32768.0) / 64, truth[..., 0] > 0


def test_corners_are_opencvs():
    mask = np.zeros_like(A)
    mask[3:-3, 3:120] = 1
    expected = cv2.goodFeaturesToTrack(A, 60, 0.01, 9, mask=mask)[:, 0]
    np.testing.assert_array_equal(tripod.corners(A, 60, 0.01, 9, mask), expected, strict=True)


@pytest.mark.parametrize("distance", [2.5, 8, 8.1, 16, 45, 1e9])
def test_each_corner_is_the_strongest_that_has_room(distance):
    expected = []
    for peak in tripod.corners(A, 0, 0, 0).tolist():
        if all(math.dist(peak, taken) >= distance for taken in expected):
            expected.append(peak)
    assert tripod.corners(A, 0, 0, distance).tolist() == expected


def test_corners_come_in_order_over_a_wide_range_of_strengths():
    picture, places = np.zeros((20, 2560), np.uint8), np.random.default_rng(1).permutation(255) * 10 + 5
    picture[10, places] = np.arange(255, 0, -1)
    assert tripod.corners(picture, 0, 0).tolist() == [[x, 10] for x in places]


def test_equal_corners_come_from_the_top_left_and_flat_pictures_have_none():
    picture = np.zeros((40, 60), np.uint8)
    assert tripod.corners(picture).shape == tripod.corners(picture[:3]).shape == (0, 2)
    picture[10::20, 10::20] = 255
    expected = [[x, y] for y in (10, 30) for x in (10, 30, 50)]
    assert (
        tripod.corners(picture).tolist()
        == tripod.corners(np.dstack([picture * 0.01] * 3).astype("f4")).tolist()
        == expected
    )


@pytest.mark.parametrize("window", [7, 21, (31, 8)])
@pytest.mark.parametrize(
    "stored",
    [
        lambda a: a,
        lambda a: np.uint16(a) * 4,
        lambda a: a / np.float32(255),
        lambda a: np.dstack([a // 9, a, ~a]),
        lambda a: np.dstack([a] * 4),
    ],
)
def test_a_known_shift_is_recovered(stored, window):
    found, status, errors = tripod.track_points(stored(A), stored(B), INNER, window=window)
    assert status.mean() > 0.95
    assert np.abs(found - INNER - [3, -2])[status].max() < 0.1
    assert errors.max() < 0.5


def test_fractions_of_a_pixel_and_the_smallest_window():
    found, status, _ = tripod.track_points(A, hills(1.3, -0.6), INNER + 0.4)
    assert status.all()
    assert np.abs(found - INNER - [1.7, -0.2]).max() < 0.1
    found, status, _ = tripod.track_points(A, hills(1, 0), INNER, window=3, levels=0)
    assert np.median(np.abs(found - INNER - [1, 0])) < 0.1


def test_guesses_reach_beyond_the_pyramid():
    points = INNER[INNER[:, 0] < 120]
    assert not np.allclose(
        tripod.track_points(A, hills(40, 0), points, levels=0)[0], points + np.array([40, 0]), atol=9
    )
    found, status, _ = tripod.track_points(A, hills(40, 0), points, levels=0, guesses=points + np.array([39, 1]))
    assert status.all()
    assert np.abs(found - points - [40, 0]).max() < 0.1


def test_the_errors():
    ramps = np.uint8(np.abs(np.arange(61) - 30) * 2 + np.abs(np.arange(61) - 30)[:, None] * 4)
    assert tripod.track_points(ramps, ramps, [[30, 30]], error="eigenvalue")[2] == pytest.approx(4 * 0.932, rel=0.01)
    assert tripod.track_points(ramps, ramps + 3, [[30, 30]])[2] == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize("check", [True, False])
def test_points_that_cannot_be_followed_are_lost(check):
    a, b = A.copy(), B.copy()
    a[60:120, 60:120] = b[60:120, 60:120] = 99
    points = np.float32([[np.nan, 5], [5, np.inf], [-1, 50], [50, 150], [1e30, 0], [90, 90], [198, 70], [30, 30]])
    found, status, errors = tripod.track_points(a, b, points, check)
    assert status.tolist() == [False] * 7 + [True]
    np.testing.assert_array_equal(found[:7], points[:7])
    assert not errors[:7].any()


def test_the_check_loses_points_that_become_hidden():
    b = B.copy()
    b[40:110, 50:150] = A[:70, :100][::-1]
    hidden = INNER[np.all((INNER > [60, 50]) & (INNER < [140, 100]), 1)]
    assert tripod.track_points(A, b, hidden)[1].mean() < 0.3 < 0.9 < tripod.track_points(A, b, hidden, False)[1].mean()


def test_no_points_and_tiny_pictures():
    assert [each.shape for each in tripod.track_points(A, B, [])] == [(0, 2), (0,), (0,)]
    found, status, _ = tripod.track_points(A[:14, :15], hills(1, 0)[:14, :15], [[7, 7]])
    assert status[0]
    assert np.abs(found - [8, 7]).max() < 0.3
    assert not tripod.track_points(A[:1, :1], B[:1, :1], [[0, 0]])[1][0]
    for method in METHODS:
        for height, width in (1, 1), (2, 90), (7, 5):
            assert not tripod.flow(A[:height, :width], A[:height, :width], method).round(2).any()


def test_a_tracker_keeps_each_pyramid_for_the_next_frame():
    frames, tracker, points = [A, B, hills(5, -5)], tripod.PointTracker(), INNER
    with pytest.raises(ValueError, match="no picture yet"):
        tracker.push(A, points)
    tracker.push(A)
    for number in 1, 2:
        expected = tripod.track_points(frames[number - 1], frames[number], points)
        points, status, errors = tracker.push(frames[number], points)
        assert all(map(np.array_equal, (points, status, errors), expected))


@pytest.mark.parametrize("device", devices())
def test_the_same_bytes_on_every_repeat_and_thread(device):
    def follow(on):
        return b"".join(each.tobytes() for each in tripod.track_points(A, hills(2.5, 1.2), INNER[:8], device=on))

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(follow, [device] * 1000)) == {follow("cpu")}


@pytest.mark.parametrize("method", METHODS)
def test_dense_flow_of_a_known_shift(method):
    for a, b in (A, B), (np.dstack([A] * 3), np.dstack([B] * 3)), (np.uint16(A) * 4, np.uint16(B) * 4):
        field, errors = tripod.flow(a, b, method, errors=True)
        assert np.abs(field - [3, -2])[12:-12, 12:-12].mean() < 0.1
        assert errors[12:-12, 12:-12].mean() < 1.5


def test_an_initial_field_and_the_error_map():
    far, start = hills(40, 0), np.full((*A.shape, 2), [39, 1], np.float32)
    start[0, 0] = np.nan
    field = tripod.flow(A, far, "lk", levels=0, initial=start)
    assert np.isfinite(field).all()
    assert np.abs(field - [40, 0])[12:-12, 12:-52].mean() < 0.1

    field, errors = tripod.flow(A, A[::-1], "lk", window=5, errors=True)
    places = field + np.dstack(np.meshgrid(np.arange(200), np.arange(150))).astype(np.float32)
    moved = cv2.remap(np.float32(A[::-1]), places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    np.testing.assert_allclose(errors[2:-2, 2:-2], cv2.blur(np.abs(moved - A), (5, 5))[2:-2, 2:-2], atol=0.3)


def test_errors_name_their_cause():
    for call, cause in [
        (lambda: tripod.flow(A, B[1:]), "differ in size: 200x150 and 200x149"),
        (lambda: tripod.track_points(A, B[:, 1:], INNER), "differ in size"),
        (lambda: tripod.track_points(A, np.uint16(B), INNER), "differ in format"),
        (lambda: tripod.track_points(A, B, INNER.T), "rows of x and y"),
        (lambda: tripod.track_points(A, B, INNER, window=2), "window_width is 2"),
        (lambda: tripod.flow(A, B, "lk", window=8), "odd"),
        (lambda: tripod.flow(A, B, "farneback"), "'farneback'"),
        (lambda: tripod.corners(A, quality=2), "quality is 2"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_the_accuracy_of_points():
    scores = []
    for a, b, truth, known in real_pairs():
        points = cv2.goodFeaturesToTrack(a, 1000, 0.01, 7)[:, 0]
        found, status, _ = tripod.track_points(a, b, points)
        x, y = points.astype(int).T
        miss, status = np.linalg.norm(found - points - truth[y, x], axis=1)[known[y, x]], status[known[y, x]]
        scores.append([np.mean(status & (miss < 0.5)), np.mean(status & (miss > 3))])
    good, wrong = np.mean(scores, 0)
    assert good >= 0.815
    assert wrong <= 0.03


@pytest.mark.parametrize(("method", "most"), [("dis", 0.46), ("dis-fast", 0.68), ("dis-accurate", 0.34), ("lk", 1.13)])
def test_the_accuracy_of_fields(method, most):
    misses = [
        np.linalg.norm(tripod.flow(a, b, method) - truth, axis=2)[known].mean() for a, b, truth, known in real_pairs()
    ]
    assert np.mean(misses) <= most
