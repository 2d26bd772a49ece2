"""report.html, in headless Chromium with no network."""

import json
import os
import re
import shlex
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from studies import GROUND, LINES, ZONE, Walk, blank_video, give
from support import ffmpeg, rows, run, summary

pytestmark = pytest.mark.heavy
NAME = "</script><img src=x onerror=alert(1)>'\""
WAY = "</script><u>in'"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no Chromium; scripts/install-packages ci installs it")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def page(browser, clip, tmp_path, out):
    video = shutil.copy(clip, tmp_path / "<i>&amp;.mp4")
    run("watch", video, "-o", out, "--clips", "--line", f"{NAME}=80,120,80,0", "--zone", f"{NAME}=0,0,60,0,60,99,0,99")
    alone = shutil.copy(out / "report.html", tmp_path)
    tab, surprises = browser.new_page(offline=True), []
    for kind in "pageerror", "dialog", "requestfailed":
        tab.on(kind, lambda surprise: surprises.append(surprise))
    tab.goto(f"file://{alone}")
    yield tab
    tab.close()
    assert surprises == []


@pytest.mark.parametrize("options", [[], ["--live"]])
def test_the_annotated_video_plays(browser, clip, out, options):
    run("watch", clip, "-o", out, "--annotate", "--frames", "25", *options)
    (video,) = out.rglob("annotated.mp4")
    assert (b"moof" in video.read_bytes()) == bool(options)
    with browser.new_page(offline=True) as tab:
        tab.goto(video.as_uri())
        played = tab.eval_on_selector(
            "video",
            """video => new Promise((ended, failed) => {
                video.onended = () => ended([video.videoWidth, video.getVideoPlaybackQuality().totalVideoFrames]);
                video.onerror = () => failed(video.error.message);
                Object.assign(video, {muted: true, defaultPlaybackRate: 4}).load();
                video.play().catch(failed);
            })""",
        )
    assert played == [160, 25]


def test_it_shows_what_was_skipped(browser, tmp_path, out):
    ffmpeg("-f", "lavfi", "-i", "smptebars=160x120:10", "-t", 40, "-g", 20, "-pix_fmt", "yuv420p", tmp_path / "a.mp4")
    run("watch", tmp_path / "a.mp4", "-o", out, "--skim")
    with browser.new_page(offline=True) as tab:
        tab.goto((out / "report.html").as_uri())
        assert "A visit of under 2 s may have been missed" in tab.inner_text("#warnings")
        assert tab.text_content("#timeline .skipped") == "Skipped, from 0:00:08 to 0:00:38"


def test_it_shows_the_results_and_names_as_text(page):
    assert page.inner_text("h1").endswith("<i>&amp;.mp4")
    assert f"Line {NAME}0 left, 1 right" in page.text_content("#totals")
    assert page.locator("#timeline a[href='#event-1'] rect").count() == 1
    assert page.locator("#view polyline:has(title)").text_content() == "Track 1"
    assert page.locator("#charts rect:has(title)").first.text_content() == "0:00:03: 1 right"
    assert page.get_attribute("#event-1 a", "href") == "clips/event-000001.mp4"
    page.locator("#event-1").scroll_into_view_if_needed()
    page.wait_for_function("[...document.images].every(image => image.naturalWidth == 160)")
    page.check("#show-heat")
    assert page.locator("#view image").last.is_visible()


def test_shapes_that_are_clicked_out_work_as_options(page, clip, out):
    def draw(kind, *points):
        page.click(f"#add-{kind}")
        box = page.locator("#view image").first.bounding_box()
        for x, y in points:
            page.mouse.click(box["x"] + x * box["width"] / 160, box["y"] + y * box["height"] / 120)

    page.set_viewport_size({"width": 1280, "height": 1400})
    page.fill("#name", "it's $HOME")
    draw("line", (100, 110), (100, 10))
    draw("zone", (110, 40), (150, 40), (150, 90), (110, 90))
    page.click("#finish")
    run("watch", clip, "-o", out, "-y", *shlex.split(page.input_value("#options")))
    result = summary(out)
    assert result["settings"]["lines"] == {NAME: [80, 120, 80, 0], "it's $HOME": [100, 110, 100, 10]}
    assert result["zones"]["it's $HOME"]["visits"] == 1


def test_a_path_keeps_its_corners_and_little_else(tmp_path, out):
    corners = (20, 30), (140, 30), (140, 100), (60, 100), (110, 100)
    walks = [Walk("a", 1 + 8 * n + 0.1 * (n > 0), 9 + 8 * n, *corners[n : n + 2]) for n in range(4)]
    run("watch", blank_video(tmp_path / "a.mp4", 35), "-o", out, "--detections", give(tmp_path / "boxes.csv", walks))
    ((track, *steps),) = json.loads(re.search(r'"paths":(\[\[.*?]])', (out / "report.html").read_text())[1])
    points = np.reshape(steps, (-1, 2)).cumsum(axis=0)
    assert track == 1
    assert len(points) < 16
    assert all(np.linalg.norm(points - corner, axis=1).min() < 4 for corner in corners)


def test_times_follow_a_change_to_summer_time(browser, clip, out):
    summer = os.environ | {"TZ": "CET-1CEST,M3.5.0,M10.5.0/3"}
    run("watch", clip, "-o", out, "--recorded-at", "2025-03-30T01:59:59", env=summer)
    with browser.new_page(timezone_id="Asia/Tokyo") as tab:
        tab.goto(f"file://{out}/report.html")
        assert tab.text_content("#event-1 figcaption").startswith("1. 03:00:01")
        ticks = tab.locator("#timeline text").all_text_contents()
    assert ticks[0] == "01:59:59"
    assert {tick[:5] for tick in ticks[1:]} == {"03:00"}


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    """Three hours at a frame a second, over the change to summer time. Most traffic comes in the second hour."""
    folder = tmp_path_factory.mktemp("survey")
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "color=gray:160x120:1",
        "-t",
        10800,
        "-pix_fmt",
        "yuv420p",
        "-preset",
        "ultrafast",
        folder / "a.mp4",
    )
    starts = [100, 700, *range(3700, 7200, 100), 9000]
    walks = [
        Walk(
            WAY if n % 5 == 0 else "car",
            start / 10,
            (start + 30) / 10,
            *[(20, 30), (140, 60)][:: 1 if n % 3 else -1],
        )
        for n, start in enumerate(starts)
    ]
    options = (
        *LINES,
        *ZONE,
        *GROUND,
        "--directions",
        f"west=<b>out,{WAY}",
        "--crossing-pictures",
        "--recorded-at",
        "2025-03-30 01:00",
    )
    boxes = give(folder / "boxes.csv", walks)
    run(
        "watch",
        folder / "a.mp4",
        "-o",
        folder / "out",
        "--detections",
        boxes,
        *options,
        env=os.environ | {"TZ": "Europe/Berlin"},
    )
    return folder / "out"


@pytest.fixture(params=[1200, 360])
def study(browser, survey, request):
    tab, surprises = browser.new_page(viewport={"width": request.param, "height": 800}, timezone_id="Asia/Tokyo"), []
    for kind in "pageerror", "dialog", "requestfailed":
        tab.on(kind, lambda surprise: surprises.append(surprise))
    tab.goto((survey / "report.html").as_uri())
    yield tab
    assert tab.evaluate("document.documentElement.scrollWidth") == request.param
    tab.close()
    assert surprises == []


def test_the_study(study, survey):
    assert "03:00:00 to 04:00:00, with 70 crossings" in study.inner_text("#peak")
    turns = [(row["from"], row["to"]) for row in rows(survey / "movements.csv")]
    eastward, westward = str(turns.count(("west", "east"))), str(turns.count(("east", "west")))
    assert study.locator("#turns td").all_text_contents() == ["0", eastward, eastward, westward, "0", westward]
    chart = study.locator("#charts section", has_text=f"Line west, {WAY}, in each 15 min")
    assert {"crossings", "time of day", "01:00"} <= set(chart.locator("svg text").all_text_contents())
    table = [row for row in rows(survey / "intervals.csv") if row["direction"] == WAY and row["count"] != "0"]
    assert sorted(chart.locator("rect title").all_text_contents()) == sorted(
        f"{row['start_time'][11:19]}: {row['count']} {row['class']}" for row in table
    )
    speeds = study.locator("#charts section", has_text="Line east, speeds").inner_text()
    assert f"({summary(survey)['lines']['east']['p85_speed_m_s']:.2f} m/s)" in speeds
    assert "03:00:00: most 1" in study.locator("#charts section", has_text="Zone middle").text_content()


def test_pictures_load_when_their_line_is_opened(study, survey):
    assert study.locator("#crossings img").count() == 0
    study.locator("#crossings summary", has_text="Line east, right").click()
    expected = summary(survey)["lines"]["east"]["right"]
    study.wait_for_function("document.querySelector('#crossings img')?.naturalWidth == 160")
    assert study.locator("#crossings img").count() == expected
    study.locator("#crossings figure button").first.click()
    assert f"1 of the {expected} shown marked as wrong" in study.inner_text("#crossings")


def test_a_drawn_line_shows_its_count_and_a_ground_point_can_be_clicked(study, survey, out):
    def click(kind, *points):
        study.click(f"#add-{kind}")
        picture = study.locator("#view image").first
        picture.scroll_into_view_if_needed()
        box = picture.bounding_box()
        for x, y in points:
            study.mouse.click(box["x"] + x * box["width"] / 160, box["y"] + y * box["height"] / 120)

    click("line", (80, 100), (80, 10))
    click("ground", (80, 60))
    for field, metres in zip(study.locator("#places input").all(), ("8", "6.1"), strict=True):
        field.fill(metres)
    run("recount", survey, "-o", out, *shlex.split(study.input_value("#options")))
    counts = summary(out)["lines"]["line1"]
    assert study.inner_text("#estimates") == f"Line line1: about {counts['left']} left, {counts['right']} right."
    assert counts["left"] + counts["right"] == 38
    assert 0 < summary(out)["ground_error_m"] < 0.1
    assert summary(out)["settings"]["directions"] == summary(survey)["settings"]["directions"]
