import math

import pytest

from grounder.lexicon.placefile import holds_places, read_places
from tests.dialog.commands import records, run, words
from world.errors import BadInput

HALF = math.sqrt(0.5)


@pytest.fixture
def written(tmp_path):
    def write(suffix, text):
        (path := tmp_path / f"places.{suffix}").write_text(text)
        return path

    return write


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", "Name, X, Y, Theta\nBay_1, 3, -4, 1.5708\n\n"),
        ("csv", "Waypoints, floor 2\n\nname\tx\ty\tyaw\nbay 1\t3\t-4\t1.5708"),
        ("csv", f"name;x;y;z;qz;qw\nbay 1;3;-4;0;{HALF};{HALF}"),
        ("yaml", "robot: {x: 1}\nplaces: [{name: bay 1, x: 3, y: -4, theta: 1.5708}]"),
        ("yaml", "bay 1: [3, -4, 1.5708]"),
        ("yaml", f"waypoints: {{bay_1: {{pose: [3, -4, 0], orientation: [{HALF}, 0, 0, {HALF}]}}}}"),
        ("yaml", f"- {{name: bay 1, position: [3, -4, 0], orientation: [0, 0, {HALF}, {HALF}]}}"),
        ("yml", "locations: {bay 1: {pose: {position: {x: 3, y: -4}, orientation: {z: -0.7, w: -0.7}}}}"),
        ("json", '{"places": {"bay 1": {"x": 3, "y": -4, "yaw": 1.5708}}}'),
    ],
)
def test_places_are_read_as_people_keep_them(written, suffix, text):
    path = written(suffix, text)
    assert holds_places(path)
    ((entry,),) = read_places(path, "lab").words.values()
    assert (entry.word, entry.site) == ("bay 1", "lab") and entry.pose == pytest.approx((3, -4, math.pi / 2), abs=1e-4)


@pytest.mark.parametrize(
    ("suffix", "text", "complaint"),
    [
        ("csv", "name,x,y\na,1,2\nb,1", "line 3, y: it is missing"),
        ("csv", "name,x,y\na,1,2,3", "line 2: it has more cells"),
        ("csv", "name,x,y\na,1,2\nA,2,3", "used twice"),
        ("csv", "name,x,y,yaw\na,1,2,90", "radians"),
        ("csv", "name,x,y\nstop,1,2", "stops the robot"),
        ("yaml", "places: {a: {x: 1, y: 2, orientation: [a, b, c, d]}}", "a, q"),
        ("yaml", "places: {a: 3}", "a:"),
        ("yaml", "places:", "lists no places"),
    ],
)
def test_a_bad_place_is_named(written, suffix, text, complaint):
    with pytest.raises(BadInput, match=complaint):
        read_places(written(suffix, text), "lab")


def test_imported_places_can_be_driven_to_and_undone(written):
    path = written("csv", "name,x,y\npantry,1,-1\nporch2,-1,0")
    assert "--world" in run("lexicon", "import", path, code=2)
    run("lexicon", "import", path, "--world", "playground")
    assert records("say", "go to porch two")[0]["visited"] == ["porch2"]
    run("lexicon", "undo")
    assert words() == []
