import json

import cv2
import pytest
from click.testing import CliRunner

from dialog.cli import main
from tests.floors import drawn_offices, floor_of
from world.worldfile import load_world, parse_world


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def map_file(tmp_path):
    cv2.imwrite(str(tmp_path / "offices.pgm"), drawn_offices()[::-1])
    (tmp_path / "offices.yaml").write_text("image: offices.pgm\nresolution: 0.05\n")
    return tmp_path / "offices.yaml"


def test_rooms_are_drawn_and_listed(map_file):
    picture, table, total = run("rooms", map_file).stdout.split("\n\n")
    assert {mark for mark in picture if mark.isdigit()} == set("1234")
    assert max(map(len, picture.splitlines())) <= 80
    assert table.splitlines()[-1].endswith("1, 2, 3")
    assert total == "4 rooms and 3 doors.\n"


@pytest.mark.parametrize("name", ["building.yaml", "building.json"])
def test_the_output_is_a_world_file_with_the_rooms_of_the_record(map_file, tmp_path, name):
    (tmp_path / "worlds").mkdir()
    record = json.loads(run("rooms", map_file, "--json", "--output", tmp_path / "worlds" / name).stdout)
    world = load_world(tmp_path / "worlds" / name)
    assert len(record["rooms"]) == 4
    assert world.scene.rooms == parse_world(record).scene.rooms
    assert world.map_file.samefile(map_file)
    assert floor_of(drawn_offices()).clearance(world.scene.robot[:2]) > 0.5


def test_the_output_replaces_a_file_only_by_force_and_never_the_map(map_file, tmp_path):
    (tmp_path / "mine.yaml").write_text("mine")
    assert "Add --force" in run("rooms", map_file, "--output", tmp_path / "mine.yaml").stderr
    assert "is the map itself" in run("rooms", map_file, "--output", map_file, "--force").stderr


def test_the_simulator_starts_on_a_bare_map(map_file):
    pose = json.loads(run("say", "--json", "--map", map_file, "move forward 1 m").stdout)["pose"]
    assert (pose["x"], pose["y"]) == pytest.approx((2.6, 1.6), abs=0.1)


def test_a_world_on_another_map_keeps_its_objects_and_its_free_pose(map_file, tmp_path):
    world = {"robot": {"x": 5, "y": 2}, "objects": [{"id": "a", "type": "cone", "x": 12, "y": 4}]}
    (tmp_path / "world.json").write_text(json.dumps(world))
    turn = json.loads(run("say", "--json", "--world", tmp_path / "world.json", "--map", map_file, "the cone").stdout)
    assert (turn["trail"][0], turn["visited"]) == ([5, 2], ["a"])


def test_a_map_with_no_floor_is_named_in_the_error(map_file):
    cv2.imwrite(str(map_file.with_suffix(".pgm")), drawn_offices() * 0)
    result = run("say", "--map", map_file, "hello")
    assert result.exit_code == 2
    assert "offices.yaml: the map has no free floor" in result.stderr
    assert run("rooms", map_file, "--json").stdout == '{"rooms": []}\n'
