"""Tracks, counts and clips of `tripod watch`."""

import gzip

import numpy as np
import pytest
from support import DATA, VTEST, mot_rows, needs, refusal, rows, run, score, summary


def test_one_track_crosses_the_line_and_visits_the_zone(clip, out):
    shapes = "--line up=85,120,85,0 --line down=85,0,85,120 --line short=85,0,85,40 --zone z=40,0,100,0,100,99,40,99"
    run("watch", clip, "-o", out, *shapes.split())
    tracks = mot_rows(out / "tracks.txt")
    assert tracks[:, :2].tolist() == [[frame, 1] for frame in range(21, 42)]
    np.testing.assert_allclose(tracks[:, 2:6], [[11 + 6 * step, 51, 20, 20] for step in range(21)], atol=4)
    assert (out / "crossings.csv").read_text().splitlines() == [
        "time_s,frame,track,line,direction,time,class,speed_m_s",
        "3.100,32,1,up,right,,,",
        "3.100,32,1,down,left,,,",
    ]
    assert (
        out / "zones.csv"
    ).read_text() == "zone,track,enter_s,leave_s,enter_time,leave_time,class\nz,1,2.400,3.300,,,\n"
    assert summary(out)["lines"]["short"] == {"left": 0, "right": 0}


def test_names_cannot_become_formulas(clip, out):
    names = ["=1+1", '@a,"b"', " -2", "Tür"]
    run("watch", clip, "-o", out, *(f"--line={name}=80,120,80,0" for name in names))
    assert [row["line"] for row in rows(out / "crossings.csv")] == ["'=1+1", '\'@a,"b"', "' -2", "Tür"]
    assert summary(out)["lines"] == {name: {"left": 0, "right": 1} for name in names}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--line door=200,0,300,100", "the line 'door', from 200,0 to 300,100, lies outside the 160x120 picture"),
        ("--line door=5,5,5,5", "the line 'door' has both ends at 5,5"),
        ("--zone hall=200,0,300,0,300,100", "the zone 'hall' lies outside"),
        ("--line 1,2,3,4", "NAME=X0,Y0,X1,Y1"),
        ("--line a=1,2,3,4 --line a=5,6,7,8", "unlike the others"),
        ("--people --detections d.txt", "cannot go with"),
    ],
)
def test_a_wrong_shape_gets_its_cause(clip, out, options, cause):
    assert cause in refusal("watch", clip, "-o", out, *options.split())


GIVEN = "".join(f"{frame},-1,{2 * frame}.5,30,20,40,0.9,-1,-1,-1\n" for frame in range(1, 60))


@pytest.mark.parametrize(
    "saved",
    [
        GIVEN,
        "\ufeff" + GIVEN.replace("\n", "\r\n") + "\r\n",
        "frame,id,left,top,width,height,score,x,y,z\n" + GIVEN,
        GIVEN.replace(",", " "),
        GIVEN.replace(",", ";").replace(".", ","),
        "".join(reversed(GIVEN.splitlines(keepends=True))),
    ],
    ids=["plain", "windows", "header", "spaces", "semicolons", "unsorted"],
)
def test_detections_as_people_save_them(clip, tmp_path, out, saved):
    (tmp_path / "d.txt").write_bytes(saved.encode())
    run("watch", clip, "-o", out, "--detections", tmp_path / "d.txt")
    expected = [[frame, 1, 2 * frame + 0.5, 30, 20, 40] for frame in range(1, 60)]
    np.testing.assert_allclose(mot_rows(out / "tracks.txt")[:, :6], expected, atol=0.01)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("60,-1,5,5", "there are 4 fields"),
        ("60,-1,5,five,5,5,1", "top is 'five'"),
        ("0,-1,5,5,5,5,1", "must count from 1"),
        ("60,-1,5,5,-5,5,1", "the width is '-5'"),
        ("60,-1,5,5,5,5,nan", "the score is 'nan'"),
    ],
)
def test_malformed_detections(clip, tmp_path, out, row, cause):
    (tmp_path / "d.txt").write_text(GIVEN + row)
    message = refusal("watch", clip, "-o", out, "--detections", tmp_path / "d.txt", exits=3)
    assert "d.txt, line 60" in message
    assert cause in message


def test_an_empty_file_of_detections_is_pointed_out(clip, tmp_path, out):
    (tmp_path / "d.txt").touch()
    assert "d.txt is empty" in run("watch", clip, "-o", out, "--detections", tmp_path / "d.txt").stderr


@pytest.mark.heavy
@pytest.mark.parametrize(("sequence", "mota", "idf1"), [("PETS09-S2L1", 0.80, 0.83), ("TUD-Stadtmitte", 0.82, 0.76)])
def test_accuracy_on_given_detections(tmp_path, out, sequence, mota, idf1):
    folder = needs(DATA / "tracking" / sequence)
    (tmp_path / "d.txt").write_bytes(gzip.decompress((folder / "det-frcnn.txt.gz").read_bytes()))
    video = needs(VTEST) if sequence.startswith("PETS") else folder / "video.mkv"
    run("watch", video, "-o", out, "--detections", tmp_path / "d.txt")
    scores = score("tracks", folder / "gt.txt", out / "tracks.txt")
    assert scores["mota"] >= mota
    assert scores["idf1"] >= idf1


@pytest.mark.heavy
@pytest.mark.parametrize(("options", "mota", "idf1"), [([], 0.79, 0.86), (["--people"], 0.84, 0.89)])
def test_accuracy_on_pets(out, options, mota, idf1):
    truth = needs(DATA / "tracking/PETS09-S2L1/gt.txt")
    run("watch", needs(VTEST), "-o", out, "--line", "mid=384,576,384,0", *options)
    scores = score("tracks", truth, out / "tracks.txt")
    assert scores["mota"] >= mota
    assert scores["idf1"] >= idf1
    assert not options or summary(out)["lines"]["mid"] == pytest.approx({"left": 18, "right": 14}, abs=2)


@pytest.mark.heavy
def test_accuracy_of_motion_in_a_scene_that_is_never_empty(out):
    folder = needs(DATA / "tracking/TUD-Stadtmitte")
    run("watch", folder / "video.mkv", "-o", out)
    assert score("tracks", folder / "gt.txt", out / "tracks.txt")["mota"] >= 0.2
