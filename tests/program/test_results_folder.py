"""What tripod may overwrite, delete and resume."""

import fcntl
import os
import shutil
import subprocess

import pytest
from support import PROGRAM, ROOT, ffmpeg, refusal, rows, run, summary

FORMAT_1 = ROOT / "tests/formats/format-1-results"


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def put(folder, *names):
    """Files that hold their own names."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return {name: name.encode() for name in names}


@pytest.fixture(scope="module")
def stream(clip, tmp_path_factory):
    """The clip twice, in a form that can be cut anywhere."""
    path = tmp_path_factory.mktemp("stream") / "stream.ts"
    ffmpeg("-stream_loop", 1, "-i", clip, "-c", "copy", path)
    return path


def test_overwriting_removes_all_that_tripod_wrote_and_nothing_else(clip, stream, out):
    mine = put(out, "notes.txt", "clips/event-000001.mp4", "thumbnails/event-000001.jpg", "annotated.mp4")
    assert "annotated-2.mp4" in run("watch", stream, "-o", out, "--clips", "--annotate").stderr
    assert [row["clip"] for row in rows(out / "events.csv")] == ["clips/event-000001-2.mp4", "clips/event-000002.mp4"]
    assert "data:image/jpeg;base64,/9j/" in (out / "report.html").read_text().split('id="thumbnail-1"')[1][:99]
    run("watch", clip, "-o", out, "-y", "--frames", "5")
    left = contents(out)
    assert mine.items() <= left.items()
    assert [name for name in left.keys() - mine if "/" in name or name.endswith(".mp4")] == []


@pytest.mark.parametrize("option", ["-y", "--resume"])
@pytest.mark.parametrize("name", ["summary.json", "events.csv", "scene.jpg", "index.html"])
def test_a_users_file_with_one_of_tripods_names_is_not_replaced(clip, out, name, option):
    mine = put(out, name)
    assert "tripod did not write it" in refusal("watch", *[clip] * (1 + (name == "index.html")), "-o", out, option)
    assert contents(out) == mine


@pytest.mark.parametrize(
    "words",
    [
        "out/clips/event-000001.mp4 -o out",
        "link.mp4 -o out",
        "- -o out",
        "out/clips -o out",
        "out/thumbnails -o out",
        "clip.mp4 --detections out/tracks.txt -o out",
        "out.mp4 out/annotated.mp4 -o .",
    ],
)
def test_no_input_is_deleted(clip, tmp_path, out, words):
    for name in "clip.mp4", "out.mp4":
        shutil.copy(clip, tmp_path / name)
    run("watch", clip, "-o", out, "--clips", "--annotate", "--frames", "30")
    os.link(out / "clips/event-000001.mp4", tmp_path / "link.mp4")
    before = contents(out)
    with (out / "annotated.mp4").open("rb") as video:
        assert "is an input" in run("watch", *words.split(), "-y", cwd=tmp_path, stdin=video, exits=2).stderr
    assert contents(out) == before


def test_a_list_or_a_table_that_was_edited_cannot_lead_outside(clip, tmp_path, out):
    mine = put(tmp_path, "precious.mp4")
    run("watch", clip, "-o", out)
    with (out / ".tripod-files").open("a") as listed:
        listed.write(f". ../precious.mp4\n. {tmp_path}/precious.mp4\n")
    run("watch", clip, "-o", out, "-y")
    (out / ".tripod-files").unlink()
    with (out / "events.csv").open("a") as table:
        table.write("2,0,0,0,0,0,0,0,0,0,0,0,,,clips/../../precious.mp4\n")
    run("watch", clip, "-o", out, "-y")
    assert mine.items() <= contents(tmp_path).items()


def test_a_folder_has_one_run_at_a_time(clip, out):
    out.mkdir()
    held = os.open(out, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    assert "another run" in refusal("watch", clip, "-o", out, "-y")
    os.close(held)
    with subprocess.Popen([PROGRAM, "watch", "-", "-o", out, "--jsonl"], stdin=-1, stdout=-1) as first:
        first.stdin.write(ffmpeg("-i", clip, "-f", "yuv4mpegpipe", "-"))
        first.stdin.flush()
        first.stdout.readline()
        assert "another run" in refusal("watch", clip, "-o", out, "-y")
    assert summary(out)["complete"]


def resumes(source, out, *options, **others):
    """What --resume does with it."""
    done = subprocess.run([PROGRAM, "watch", source, "-o", out, "--resume", *options], capture_output=True, **others)
    if done.returncode == 2:
        assert b"another input" in done.stderr
        return "refuses"
    assert done.returncode == 0, done.stderr
    return "skips" if b"finished already" in done.stderr else "reads"


def test_resuming_knows_a_recording_by_its_bytes(stream, tmp_path, out):
    whole, door = stream.read_bytes(), tmp_path / "door.ts"
    door.write_bytes(whole[: whole.rindex(b"\x47\x41\x00", 0, len(whole) // 2)])
    assert resumes(door, out) == "reads"
    assert resumes(stream, out) == "refuses"
    door.write_bytes(whole)
    assert (resumes(door, out), summary(out)["frames"]) == ("reads", 160)
    assert resumes(stream, out, "--sensitivity", "9") == "skips"
    with stream.open("rb") as redirected:
        assert resumes("-", out, stdin=redirected) == "skips"
    assert resumes("-", out, input=whole) == "refuses"
    door.write_bytes(whole.replace(b"FFmpeg", b"Camera"))
    assert resumes(door, out) == "refuses"
    assert resumes(door, out, "-y") == "reads"


def test_resuming_knows_a_large_recording_that_was_moved_touched_or_replaced(clip, tmp_path, out):
    ffmpeg("-i", clip, "-frames:v", 50, video := tmp_path / "door.y4m")
    assert [resumes(video, out), resumes(video, out)] == ["reads", "skips"]
    video = video.rename(tmp_path / "moved.y4m")
    assert resumes(video, out) == "skips"
    os.utime(video, (1e9, 1e9))
    assert resumes(video, out) == "reads"
    ffmpeg("-i", clip, "-frames:v", 50, "-vf", "hflip", video)
    assert resumes(video, out) == "refuses"


def test_resuming_knows_a_folder_that_has_grown(clip, tmp_path, out):
    (folder := tmp_path / "frames").mkdir()
    ffmpeg("-i", clip, "-frames:v", 3, folder / "%d.png")
    assert [resumes(folder, out), resumes(folder, out)] == ["reads", "skips"]
    shutil.copy(folder / "1.png", folder / "4.png")
    assert (resumes(folder, out), summary(out)["frames"]) == ("reads", 4)
    (folder / "1.png").unlink()
    assert resumes(folder, out) == "refuses"


def test_a_live_folder_is_resumed_only_by_its_camera(clip, stream, out):
    assert resumes(clip, out, "--live") == "reads"
    assert resumes(stream, out, "--live") == "refuses"
    assert resumes(clip, out) == "refuses"


@pytest.fixture
def released(tmp_path, out):
    """Results of format 1, which have no list. Their pictures and videos are stand-ins."""

    def restore(kind):
        shutil.copytree(FORMAT_1 / kind, out)
        day = "2025-06-30/" * (kind == "live")
        names = "report.html", "heatmap.png", "scene.jpg", "thumbnails/event-000001.jpg", "thumbnails/event-000002.jpg"
        put(out, *(day + name for name in names), "clips/event-000001.mp4", "clips/event-000002.mp4")
        return put(out, "clips/event-000007.mp4", f"{day}thumbnails/event-000007.jpg")

    return restore


def test_results_of_format_1_are_resumed_and_overwritten(clip, tmp_path, out, released):
    mine, door = released("recording"), shutil.copy(clip, tmp_path / "door.mp4")
    put(out, "annotated.mp4")
    assert [resumes(name, out, cwd=tmp_path) for name in ("door.mp4", door, clip)] == ["skips", "skips", "refuses"]
    run("watch", door, "-o", out, "-y")
    assert {name for name in contents(out) if "/" in name or ".mp4" in name} == {*mine, "thumbnails/event-000001.jpg"}


def test_a_live_folder_of_format_1_is_resumed_and_pruned(clip, tmp_path, out, released):
    mine = released("live")
    shutil.copy(clip, tmp_path / "door.mp4")
    (out / "clips/event-000001.mp4").write_bytes(bytes(1 << 20))
    assert resumes("door.mp4", out, "--live", "--clips", "--clips-limit", "1MB", cwd=tmp_path) == "reads"
    today = max(out.glob("????-??-??"))
    assert rows(today / "events.csv")[0]["clip"] == "../clips/event-000003.mp4"
    assert rows(today / "gaps.csv")[0]["start_time"].startswith("2025-0")
    assert sorted(clip.stem[-1] for clip in (out / "clips").iterdir()) == ["2", "3", "7"]
    assert mine.items() <= contents(out).items()


def test_overwriting_a_live_day_leaves_the_others_and_their_clips(clip, out, released):
    released("live")
    before = contents(out)
    for _ in range(2):
        run("watch", clip, "--live", "-o", out, "--clips", "-y")
    assert before.items() <= contents(out).items()
    assert sorted(clip.stem[-1] for clip in (out / "clips").iterdir()) == ["1", "2", "3", "7"]


def test_a_clip_that_outgrows_the_limit_is_pointed_out(clip, out):
    limit = str(clip.stat().st_size // 4)
    assert "event 1 outgrows" in run("watch", clip, "-o", out, "--clips", "--clips-limit", limit).stderr


def test_closed_standard_files_do_not_lead_into_the_results(clip, tmp_path, out):
    run("watch", clip, "-o", tmp_path / "plain")
    with clip.open("rb") as video:
        subprocess.run(["sh", "-c", '"$0" watch - -o "$1" --jsonl >&- 2>&-', PROGRAM, out], stdin=video, check=True)
    for table in "events.csv", "tracks.txt":
        assert (out / table).read_bytes() == (tmp_path / "plain" / table).read_bytes()


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("?loginuse=admin&loginpas=s3cr3t&channel=2", "?loginuse=admin&loginpas=*&channel=2"),
        ("?u=admin&p=s3cr3t&fps=5", "?u=admin&p=*&fps=5"),
        ("?usr=a;PW=s3;cr3t", "?usr=a;PW=*"),
        ("/user=admin_password=s3cr3t_channel=2_stream=0.sdp", "/user=admin_password=*_channel=2_stream=0.sdp"),
        ("?X-Amz-Credential=s3cr3t&X-Amz-Signature=s3=cr3t", "?X-Amz-Credential=*&X-Amz-Signature=*"),
    ],
)
def test_the_usual_spellings_of_a_password_are_hidden(clip, out, given, shown):
    assert f"rtsp://camera{shown} is live" in refusal("watch", clip, f"rtsp://camera{given}", "--join", "-o", out)
