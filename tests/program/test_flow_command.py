import cv2
import numpy as np
import pytest
import tifffile
from support import hills, refusal, rows, run, write_video

import tripod


@pytest.fixture
def pair(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), hills())
    cv2.imwrite(str(tmp_path / "b.png"), hills(3, 0))
    return "flow", tmp_path / "a.png", tmp_path / "b.png"


@pytest.mark.parametrize("method", ["dis", "lk"])
def test_a_field(pair, tmp_path, method):
    run(*pair, "-o", tmp_path / "field.flo", "--method", method, "--errors", tmp_path / "errors.tif")
    field, errors = tripod.flow(hills(), hills(3, 0), method, errors=True)
    np.testing.assert_array_equal(cv2.readOpticalFlow(str(tmp_path / "field.flo")), field)
    np.testing.assert_array_equal(tifffile.imread(tmp_path / "errors.tif"), errors)
    run(*pair, "-o", tmp_path / "field.png", "--method", method)
    assert cv2.imread(str(tmp_path / "field.png"))[75, 100].tolist() == pytest.approx([0, 0, 255], abs=25)


def test_corners_of_dim_16_bit_pictures(tmp_path):
    for name, picture in ("a.tif", hills()), ("b.tif", hills(3, 0)):
        tifffile.imwrite(tmp_path / name, np.uint16(picture) * 2 + 900)
    run("flow", "a.tif", "b.tif", "-o", "moves.csv", "--count", "40", "--picture", "moves.png", cwd=tmp_path)
    moves = rows(tmp_path / "moves.csv")
    assert list(moves[0]) == ["x0", "y0", "x1", "y1", "status", "error"]
    assert len(moves) == 40
    assert np.median([float(row["x1"]) - float(row["x0"]) for row in moves]) == pytest.approx(3, abs=0.02)
    assert np.count_nonzero(np.all(cv2.imread(str(tmp_path / "moves.png")) // 32 == [0, 0, 7], 2)) > 100


def follow(pair, folder, content, exits=0):
    (folder / "points.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return run(*pair, "-o", folder / "moves.csv", "--points", folder / "points.csv", "-y", exits=exits)


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n50,60.5\n100,70\n",
        "\ufeffX;Y\r\n50;60,5\r\n;\r\n\r\n100;70\r\n",
        'Points of gate 3\n\n"name","Y (px)","X (px)",\n"a, b", 60.5 , 50,\nc,70,1e2,',
        "# by hand\r50 60.5\r100   70\r",
        'x0\ty0\n50\t60,5\n"100"\t70\n',
        'name,x,y\n,(px),(px)\n"two\nlines",50,60.5\nMax,100,70\n',
    ],
)
def test_points_files_as_people_save_them(pair, tmp_path, content):
    follow(pair, tmp_path, content)
    moves = [[float(value) for value in row.values()][:5] for row in rows(tmp_path / "moves.csv")]
    np.testing.assert_allclose(moves, [[50, 60.5, 53, 60.5, 1], [100, 70, 103, 70, 1]], atol=0.05)


@pytest.mark.parametrize(
    "content",
    [
        "name,x,y\na,50,60\nb,100,70\nTotal,150,130\n",
        "x;y;name\n50;60;a\n100;70;b\n\n150;130;SUMME:\n",
        "x,y\n50,60\n100,70\nTotal,130\n",
        " ,Label,X,Y\n1,,50,60\n2,,100,70\n3,Mean,75,65\n4,SD,35,7\n5,Min,50,60\n6,Max,100,70\n",
    ],
)
def test_a_row_that_sums_up_is_no_point(pair, tmp_path, content):
    assert "sums up the others" in follow(pair, tmp_path, content).stderr
    assert [(row["x0"], row["y0"]) for row in rows(tmp_path / "moves.csv")] == [
        ("50.000", "60.000"),
        ("100.000", "70.000"),
    ]


def test_a_total_without_a_label_gets_a_warning(pair, tmp_path):
    assert "the last row is the total" in follow(pair, tmp_path, "10,20\n30,25\n15,40\n55,85\n").stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n1,2\n\n3,four\n", "line 4: y is 'four'"),
        ("x,y\r\n1,2\r\n3\r\n", "line 3: there is 1 field"),
        ("x,y\n50,5,60,5\n", "line 2: there are 4 fields"),
        ('x,y\n"1,234",5\n', "line 2: x is '1,234', which has a comma"),
        ("1,50,60\n", "line 1: numbers come before a header"),
        ("x,y\n#N/A,2\n", "line 2: x is '#N/A'"),
        ('n,x,y\n"a\nb",1,2\nc,3,four\n', "line 4: y is 'four'"),
        ("hello\n", "no header"),
        ("x,y\n1,2\n".encode("utf-16"), "UTF-8"),
        ("", "empty"),
    ],
)
def test_a_bad_points_file_names_the_line(pair, tmp_path, content, cause):
    assert cause in follow(pair, tmp_path, content, exits=3).stderr
    assert not (tmp_path / "moves.csv").exists()


def test_no_points_and_points_that_are_no_numbers(pair, tmp_path):
    follow(pair, tmp_path, "x,y\n")
    assert rows(tmp_path / "moves.csv") == []
    follow(pair, tmp_path, "x,y\nnan,5\n-7,5\n")
    assert [row["status"] for row in rows(tmp_path / "moves.csv")] == ["0", "0"]


def test_a_video_replaces_the_points_that_it_loses(tmp_path):
    video = write_video(
        tmp_path / "pan.mkv", np.array([np.dstack([hills(4 * i, 0)] * 3) for i in range(12)]), "-c:v", "ffv1"
    )
    run("flow", video, "-o", tmp_path / "tracks.csv", "--count", "50", "--picture", tmp_path / "tracks.png")
    steps, places = rows(tmp_path / "tracks.csv"), {}
    for step in steps:
        assert places.get(step["track"], (step["x0"], step["y0"])) == (step["x0"], step["y0"])
        places[step["track"]] = (step["x1"], step["y1"]) if step["status"] == "1" else None
    assert len(places) > 55
    assert 47 <= sum(step["frame"] == "12" and step["time_s"] == "1.100" for step in steps) <= 50
    assert np.median([float(step["x1"]) - float(step["x0"]) for step in steps]) == pytest.approx(4, abs=0.02)


def test_wrong_usage(pair, clip, tmp_path):
    cv2.imwrite(str(tmp_path / "small.png"), hills()[:50])
    for name in "field.flo", "moves.csv":
        assert "differ in size: 200x150 and 200x50" in refusal(*pair[:2], tmp_path / "small.png", "-o", tmp_path / name)
    assert ".flo, .png or .csv" in refusal(*pair, "-o", "field.txt")
    assert "is an input" in refusal(*pair, "-o", pair[1], "-y")
    assert "must end in .csv" in refusal("flow", clip, "-o", "field.flo")
    assert "several frames" in refusal("flow", clip, clip, "-o", tmp_path / "field.flo")
