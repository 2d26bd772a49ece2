"""Made-up footage of the things that fool motion detectors. Places and sizes are in 240ths of the picture's height."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np
from scipy import ndimage

import tripod


@cache
def yard(seed=0):
    """320x240 BGR floats: patches of plain ground, with texture on some of them."""
    random = np.random.default_rng(seed)
    patches = cv2.resize(
        random.uniform(90, 170, (4, 5, 1)) + random.uniform(-15, 15, (4, 5, 3)), (320, 240), None, 0, 0, 0
    )
    texture = ndimage.gaussian_filter(random.normal(0, 70, (240, 320, 1)), 1.2)
    rough = ndimage.gaussian_filter(random.normal(size=(240, 320, 1)), 25) > 0
    return np.float32(cv2.GaussianBlur(patches, (0, 0), 1) + texture * np.where(rough, 1, 0.15))


@dataclass
class Film:
    """`draw(picture, time_s)` changes a copy of the ground, or returns another picture."""

    ground: np.ndarray = field(default_factory=yard)
    rate: float = 10
    noise: float = 2
    seed: int = 0

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        self.unit = self.ground.shape[0] / 240
        self.y, self.x = (
            np.mgrid[: self.ground.shape[0], : self.ground.shape[1]].astype(np.float32)[..., None] / self.unit
        )

    def at(self, *values):
        return tuple(round(value * self.unit) for value in values)

    def frames(self, seconds, draw):
        height, width = self.ground.shape[:2]
        grain = self.random.standard_normal((2 * height, 2 * width, 1), np.float32) * self.noise
        for number in range(round(seconds * self.rate)):
            picture = self.ground.copy()
            drawn = draw(picture, number / self.rate)
            top, left = self.random.integers(height), self.random.integers(width)
            noisy = (picture if drawn is None else drawn) + grain[top : top + height, left : left + width]
            yield np.uint8(np.clip(noisy, 0, 255))

    def watch(self, seconds, draw, lines=None, zones=None, **settings):
        lines, zones = (
            {name: self.at(*points) for name, points in (shapes or {}).items()} for shapes in (lines, zones)
        )
        watcher = tripod.Watcher(lines=lines, zones=zones, **{"look_ahead": 4, **settings})
        results = [watcher.push(frame, number / self.rate) for number, frame in enumerate(self.frames(seconds, draw))]
        return Seen([*results, watcher.flush()])

    def walker(self, picture, x, feet=190, coat=(50, 60, 170), height=56, phase=None):
        u, dark = height / 56, (45, 35, 30)
        stride = 5 * u * np.sin(x / 6 / u if phase is None else phase)
        for side in -1, 1:
            cv2.line(
                picture,
                self.at(x + 3 * side * u, feet - 24 * u),
                self.at(x + side * (stride + 2 * u), feet - 3 * u),
                dark,
                *self.at(6 * u),
            )
        cv2.rectangle(picture, self.at(x - 9 * u, feet - 46 * u), self.at(x + 9 * u, feet - 22 * u), coat, -1)
        cv2.circle(picture, self.at(x, feet - 51 * u), *self.at(5 * u), dark, -1)

    def from_above(self, picture, x, y, coat=(40, 40, 60)):
        cv2.ellipse(picture, self.at(x, y), self.at(17, 11), 0, 0, 360, coat, -1)
        cv2.circle(picture, self.at(x, y), *self.at(6), (20, 25, 30), -1)

    def car(self, picture, x, y=160, paint=(190, 70, 40)):
        cv2.rectangle(picture, self.at(x - 30, y - 13), self.at(x + 30, y + 13), paint, -1)
        cv2.rectangle(picture, self.at(x - 14, y - 10), self.at(x + 12, y), (35, 35, 35), -1)

    def glow(self, x, y, width, height):
        return np.exp(-(((self.x - x) / width) ** 2) - ((self.y - y) / height) ** 2)


class Seen:
    def __init__(self, results):
        self.events = [(result.ended.start_s, result.ended.end_s) for result in results if result.ended]
        self.sightings = [one for result in results for one in result.tracks]
        self.tracks = len({one.track for one in self.sightings})
        self.visits = [(one.enter_s, one.leave_s) for result in results for one in result.visits]
        self.crossings = [one for result in results for one in result.crossings]
        self.counts = results[-1].lines

    def has_events(self, *expected, within=0.8):
        return len(self.events) == len(expected) and np.allclose(self.events, expected, rtol=0, atol=within)

    def __repr__(self):
        events, visits = (np.round(spans, 1).tolist() for spans in (self.events, self.visits))
        return f"events {events}, {self.tracks} tracks, visits {visits}, {self.counts}"


def path(*points):
    """From pairs of a time and a place, the place at any time."""
    return lambda time_s: np.interp(time_s, *zip(*points, strict=True))


def ramp(time_s, start_s, end_s):
    return float(np.clip((time_s - start_s) / (end_s - start_s), 0, 1))


# Each of these takes a film, and gives what draws on it. None of them is an object.


def night(film, picture):
    return np.repeat(picture.mean(2, keepdims=True), 3, 2) * 0.45


def lit_specks(film, picture, draw, blur):
    layer = np.zeros(picture.shape[:2], np.float32)
    draw(layer)
    return night(film, picture) + cv2.GaussianBlur(layer, (0, 0), blur * film.unit)[..., None]


def rain(film):
    def streaks(layer):
        for x, y, length, light in film.random.uniform(
            (0, -30, 15, 30), (320, 240, 70, 140), (film.random.poisson(6), 4)
        ):
            cv2.line(layer, film.at(x, y), film.at(x + length / 5, y + length), light, int(film.random.integers(1, 3)))

    return lambda picture, time_s: lit_specks(film, picture, streaks if time_s > 1 else np.ravel, 0.7)


def drifters(film, count, speeds, radii, lives_s, blur):
    """Things near an infrared lamp are bright and out of focus, and soon leave its beam."""
    low, high = (
        (1, 0, 0, -1, speeds[0], radii[0], lives_s[0], 60),
        (20, 320, 240, 1, speeds[1], radii[1], lives_s[1], 170),
    )
    all_of_them = film.random.uniform(low, high, (count, 8))

    def draw(picture, time_s):
        def spots(layer):
            for start_s, x, y, slant, speed, radius, life_s, light in all_of_them:
                if 0 <= (age_s := time_s - start_s) < life_s:
                    place = x + slant * speed * age_s + 8 * np.sin(9 * age_s + x), y + speed * age_s
                    cv2.circle(layer, film.at(*place), *film.at(radius), light, -1)

        return lit_specks(film, picture, spots, blur)

    return draw


def snow(film):
    return drifters(film, 150, (60, 200), (1, 4), (0.3, 1.5), 1)


def insects(film):
    return drifters(film, 14, (80, 400), (3, 9), (0.2, 0.8), 2.5)


def cloud(film):
    return lambda picture, time_s: picture * (1 - 0.45 * film.glow(110 * time_s - 330, 140, 120, 200))


def sun(film):
    ground = 1 / (1 + np.exp((130 - film.y + film.x / 8) / 8))
    return lambda picture, time_s: picture * 0.75 * (1 + 0.6 * ground * (ramp(time_s, 2, 3) - ramp(time_s, 7, 9)))


def exposure_steps(film):
    return lambda picture, time_s: 255 * (picture / 255).clip(0) ** (1, 1.4, 0.8, 1.15)[int(time_s / 3) % 4]


def refocusing(film):
    blur = path((2, 0.01), (2.6, 4), (3.2, 0.5), (3.6, 2), (4.2, 0.01))
    return lambda picture, time_s: cv2.GaussianBlur(picture, (0, 0), blur(time_s) * film.unit)


def starting_up(film):
    gain, green, blur = path((0.3, 0.02), (1.3, 1.7), (3, 1)), path((1, 1.4), (2.5, 1)), path((1, 3), (2, 0.01))
    return lambda picture, t: cv2.GaussianBlur(picture * gain(t) * np.float32([1, green(t), 1]), (0, 0), blur(t))


def headlights(film):
    def draw(picture, time_s):
        return picture * (0.3 + 0.9 * film.glow(170 * time_s - 440, 170, 55, 28) * np.float32([0.8, 1, 1]))

    return draw


def lamp_switched(film):
    return lambda picture, time_s: picture * (0.4 + 0.8 * film.glow(90, 110, 50, 50) * (2 < time_s < 6))


def lamp_flicker(film):
    return lambda picture, time_s: (
        picture * (0.5 + film.glow(220, 90, 60, 60) * film.random.uniform(0, 0.5) * (time_s > 2))
    )


def clock(film):
    def draw(picture, time_s):
        now = 35995 + int(time_s)
        ink = np.zeros(picture.shape[:2], np.uint8)
        for place, digit in enumerate(f"{now // 3600:02}:{now // 60 % 60:02}:{now % 60:02}"):
            cv2.putText(ink, digit, film.at(10 + 12 * place, 24), 0, 0.55 * film.unit, 255, 2)
        return picture * (cv2.dilate(ink, np.ones((3, 3)))[..., None] < 128) + ink[..., None]

    return draw


def swaying(film, layer):
    """The layer as it is at any time, in a wind that rises after two seconds."""
    waves = film.random.uniform((2, 0, 0, 0), (7, 0.06, 0.06, 6), (2, 3, 4))

    def moved(time_s):
        wind = (0.2 + 1.8 * ramp(time_s, 2, 4)) * (1 + 0.4 * np.sin(time_s))
        shifts = [sum(np.sin(a * time_s + b * film.x + c * film.y + d) for a, b, c, d in axis) for axis in waves]
        maps = [
            np.float32((place + wind * shift) * film.unit)
            for place, shift in zip((film.x, film.y), shifts, strict=True)
        ]
        return cv2.remap(layer, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)[..., None]

    return moved


def foliage(film, y, blur):
    clumps = ndimage.gaussian_filter(film.random.normal(size=film.x.shape), 2.5 * film.unit)
    return cv2.GaussianBlur(np.float32(clumps / clumps.std() + 3 * film.glow(230, y, 90, 55) > 2), (0, 0), blur)


def leaves(film):
    cover = swaying(film, foliage(film, 50, 0.6))
    return lambda picture, time_s: picture + cover(time_s) * (np.float32([30, 80, 40]) - picture)


def shadows_of_leaves(film):
    cover = swaying(film, foliage(film, 170, 1.5))
    return lambda picture, time_s: picture * (1 - 0.45 * cover(time_s))


NUISANCES = [
    *(rain, snow, insects, cloud, sun, exposure_steps, refocusing, starting_up),
    *(headlights, lamp_switched, lamp_flicker, clock, leaves, shadows_of_leaves),
]
