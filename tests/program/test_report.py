"""report.html, in headless Chromium with no network."""

import json
import os
import re
import shlex
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from support import ffmpeg, run, summary

pytestmark = pytest.mark.heavy
NAME = "</script><img src=x onerror=alert(1)>'\""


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


def test_many_tracks_are_shown_in_every_second_frame(clip, tmp_path, out):
    corners = [(1 + 5 * (n % 30), 1 + 4 * (n // 30)) for n in range(840)]
    boxes = "".join(f"{frame},-1,{x},{y},4,3,1\n" for frame in range(1, 81) for x, y in corners)
    (tmp_path / "boxes.txt").write_text(boxes)
    run("watch", clip, "-o", out, "--detections", tmp_path / "boxes.txt")
    tracks = np.loadtxt(out / "tracks.txt", delimiter=",")
    assert len(tracks) > 60000
    shown = tracks[tracks[:, 0] % 2 == 0]
    points = json.loads(re.search(r'"points":(\[.*?])', (out / "report.html").read_text())[1])
    expected = [shown[:, 1], shown[:, 2] - 1 + shown[:, 4] / 2, shown[:, 3] - 1 + shown[:, 5]]
    np.testing.assert_array_equal(np.reshape(points, (-1, 3)).T, np.rint(expected))


def test_times_follow_a_change_to_summer_time(browser, clip, out):
    summer = os.environ | {"TZ": "CET-1CEST,M3.5.0,M10.5.0/3"}
    run("watch", clip, "-o", out, "--recorded-at", "2025-03-30T01:59:59", env=summer)
    with browser.new_page(timezone_id="Asia/Tokyo") as tab:
        tab.goto(f"file://{out}/report.html")
        assert tab.text_content("#event-1 figcaption").startswith("1. 03:00:01")
        ticks = tab.locator("#timeline text").all_text_contents()
    assert ticks[0] == "01:59:59"
    assert {tick[:5] for tick in ticks[1:]} == {"03:00"}
