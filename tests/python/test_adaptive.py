"""The adaptive model, in the scenes that are known to raise false events. Frames are a tenth of a second apart."""

import numpy as np
import pytest
from scipy import ndimage

import tripod

PERSON = np.s_[40:90, 60:80]


def scenery():
    noise = np.random.default_rng(2).normal(size=(140, 180, 3))
    return 100 + 90 * ndimage.gaussian_filter(noise, (1.5, 1.5, 3)) + 150 * ndimage.gaussian_filter(noise, (6, 6, 0))


def masks(count, change):
    """`change` gets each frame's number and its float picture, and returns the picture."""
    model, random, still = tripod.Background(), np.random.default_rng(3), scenery()[10:130, 10:170]
    frames = (change(number, still.copy()) + random.normal(0, 1.5, still.shape) for number in range(count))
    return np.array([model.apply(np.uint8(np.clip(frame, 0, 255))) > 0 for frame in frames])


def with_person(frame, is_there=True):
    if is_there:
        frame[PERSON] = (30, 40, 190)
    return frame


def is_only_the_person(mask):
    return mask[PERSON].mean() > 0.95 and mask.sum() < 1.3 * mask[PERSON].size


def at_night(frame):
    return np.repeat(0.7 * frame.mean(2, keepdims=True) + 20, 3, 2)


@pytest.mark.parametrize("light", [lambda f: f * 1.6, lambda f: f * 0.5, lambda f: f + 45, at_night])
def test_a_change_of_light_is_not_motion(light):
    assert not masks(80, lambda n, frame: light(frame) if 40 <= n < 60 else frame).any()


def test_a_blank_start_leaves_nothing_behind():
    def start(number, frame):
        frame[60:] = 100
        return frame * (number >= 10)

    assert not masks(40, start).any()


def test_a_person_who_comes_with_the_light_is_seen():
    found = masks(60, lambda n, frame: with_person(frame * 1.6) if n >= 40 else frame)
    assert all(map(is_only_the_person, found[40:]))


def test_a_person_who_stands_for_half_a_minute_at_30_frames_a_second_is_not_lost():
    found = masks(960, lambda n, frame: with_person(frame, 40 <= n < 940))
    assert all(map(is_only_the_person, found[40:940]))
    assert not found[941:].any()


def test_the_ghost_of_what_was_in_the_first_frame_fades():
    assert not masks(80, lambda n, frame: with_person(frame, n < 30))[60:].any()


def test_shaking_is_not_motion():
    shifts, wide = np.random.default_rng(4).integers(7, 14, (80, 2)), scenery()
    found = masks(80, lambda n, _: with_person(wide[shifts[n, 0] :, shifts[n, 1] :][:120, :160].copy(), n >= 70))
    assert not found[:70].any()
    assert all(mask[PERSON].mean() > 0.9 for mask in found[70:])


def test_a_soft_shadow_is_not_motion():
    def shade(number, frame):
        frame[20:100, 2 * number - 80 : 2 * number - 30] *= 0.8 if number >= 40 else 1
        return frame

    assert masks(70, shade).mean() < 0.001


def test_rippling_water_is_learnt():
    ripples = ndimage.gaussian_filter(np.random.default_rng(5).normal(0, 60, (160, 120, 160, 1)), (0, 0.5, 2, 0))
    found = masks(160, lambda n, frame: with_person(frame + ripples[n], n >= 150))
    assert found[100:150].mean() < 0.001
    assert all(map(is_only_the_person, found[150:]))


def test_someone_who_crosses_during_the_first_frames_leaves_no_trail():
    def cross(number, frame):
        frame[40:90, 5 * number : 5 * number + 20] = (30, 40, 190)
        return frame

    assert not masks(70, cross)[50:].any()


def test_a_long_shadow_is_not_part_of_a_person():
    def stand(number, frame):
        frame[82:90, 80:150] *= 0.5 if number >= 40 else 1
        return with_person(frame, number >= 40)

    assert all(map(is_only_the_person, masks(50, stand)[40:]))


def test_a_camera_that_was_knocked_keeps_its_shift_through_a_step_of_exposure():
    wide = scenery()
    found = masks(80, lambda n, _: wide[10 + 5 * (n >= 30) :, 10 + 7 * (n >= 30) :][:120, :160] * (1 + 0.6 * (n >= 60)))
    assert not found.any()


def test_noisy_colours_do_not_keep_the_model_from_seeing():
    random = np.random.default_rng(6)
    found = masks(70, lambda n, frame: with_person(frame, n >= 60) + random.normal(0, 20, frame.shape))
    assert all(map(is_only_the_person, found[60:]))
