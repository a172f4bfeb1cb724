import json
import math
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from world.errors import BadInput
from world.geometry import Pose, distance
from world.scene import Place, Thing
from world.worldfile import MOST_OBJECTS, demo_names, demo_world, find_world, load_world, parse_world, world_data

BIN = {"type": "trash can", "color": "red", "x": 2, "y": 0.5, "names": ["tonne"]}
CLEAN = "objects:\n  - {type: trash can, color: red, x: 2, y: 0.5, names: [tonne]}\n"


def saved(folder, content, name="world.yaml"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def test_every_field_is_read():
    world = parse_world(
        {
            "robot": {"x": 1, "y": 2, "yaw": 0.5},
            "speaker": {"x": 6, "y": 0, "yaw": 3},
            "perception": "Camera",
            "objects": [BIN | {"id": "Bin_1", "z": 0.1, "size": 0.4, "attributes": {"Facing": "LEFT", "lid": True}}],
            "places": [{"name": "Kitchen", "x": 4, "y": -2}],
        }
    )
    attributes = (("facing", "left"), ("lid", "true"))
    assert world.scene.things == (Thing("Bin_1", "trash can", 2, 0.5, "red", 0.4, 0.1, ("tonne",), attributes),)
    assert (world.scene.robot, world.scene.speaker) == (Pose(1, 2, 0.5), Pose(6, 0, 3))
    assert (world.scene.places, world.perception) == ((Place("kitchen", 4, -2),), ("camera",))
    assert parse_world(json.loads(json.dumps(world_data(world)))) == world


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        "Objects:\n  - {TYPE: Trash_Can, Colour: ' Red ', X: '2', Y: \"0.5\", Name: tonne}\n",
        "---\nrobot:\nplaces:\nobjects:\n- {type: trash  can, color: red, x: 2e0, y: .5, z: '', names: [tonne, ~]}",
        "objects:\n  - {<<: {type: trash can, color: blue}, color: red, x: 02, y: +0.5, names: tonne}",
        "objects:\n  - {type: trash can., color: \uff32\uff45\uff44, x: 2, y: 0.5, names: [ton\xadne\u200b]}",
        json.dumps({"objects": [BIN | {"id": None, "size": None, "attributes": {"lid": None}}], "speaker": None}),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, text):
    assert load_world(saved(tmp_path, text)).scene.things == (
        Thing("o1", "trash can", 2, 0.5, "red", names=("tonne",)),
    )


def test_yaml_does_not_reinterpret_words_or_numbers(tmp_path):
    text = "objects: [{id: 007, type: Cafe\u0301, x: 010, y: 0, attributes: {power: off}}]"
    [thing] = load_world(saved(tmp_path, text)).scene.things
    assert (thing.id, thing.kind, thing.x, thing.attributes) == ("007", "café", 10, (("power", "off"),))


def test_made_up_ids_avoid_the_given_ones():
    things = parse_world({"objects": [BIN, BIN | {"id": "o1"}, BIN | {"id": 7}, BIN]}).scene.things
    assert [thing.id for thing in things] == ["o2", "o1", "7", "o3"]


def test_a_speaker_faces_the_robot_by_default():
    assert parse_world({"speaker": {"x": 0, "y": 3}}).scene.speaker.yaw == pytest.approx(-math.pi / 2)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("w.yaml", "objets: []", 'Did you mean "objects"'),
        ("w.yaml", "objects: [{type: a, x: 1, y: 1}, {type: b, x: 1}]", "objects, item 2, y: it is missing"),
        ("w.yaml", "objects: [{type: a, x: '1,5', y: 1}]", "item 1, x: it should be a valid number, not '1,5'"),
        ("w.yaml", "objects: [{type: a, x: nan, y: 1}]", "finite"),
        ("w.json", '{"objects": [{"type": "a", "x": NaN, "y": 1}]}', "finite"),
        ("w.json", '{"objects": [{"type": "a", "x": true, "y": 1}]}', "not true"),
        ("w.yaml", "objects: [{type: a, x: 1e9, y: 1}]", "100000"),
        ("w.yaml", "objects: [{type: a, x: 1, y: 1, size: -1}]", "greater than 0"),
        ("w.yaml", "objects: [{type: _, x: 1, y: 1}]", "type: it is blank"),
        ("w.yaml", "objects: [{type: a, x: 1, y: 1, color: red, colour: blue}]", '"color" is given twice'),
        ("w.yaml", "objects: [{id: a, type: a, x: 1, y: 1}, {id: a, type: a, x: 2, y: 1}]", '"a" is used 2 times'),
        ("w.yaml", "objects: []\nobjects: []", '"objects" is given twice'),
        ("w.json", '{"robot": {"x": 1, "x": 2}}', '"x" is given twice'),
        ("w.yaml", "objects: {type: a}", "should be a list"),
        ("w.yaml", "robot: {yaw: 90}", "radians"),
        ("w.yaml", "map: nowhere.yaml", "there is no file"),
        ("w.yaml", "robot:\n\tx: 1", "line 2"),
        ("w.json", '{\n"robot": {},\n}', "not valid JSON"),
        ("w.yaml", "robot: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("w.yaml", "robot: {x: !!bool maybe}", "valid number"),
        ("w.yaml", "name: caf\xe9".encode("latin-1"), "line 1: this is not UTF-8"),
        ("w.yaml", "# nothing\n", "is empty"),
        pytest.param("w.yaml", "[" * 100_000, "nesting", id="deep YAML"),
        pytest.param("w.json", "[" * 1_000_000, "nested", id="deep JSON"),
    ],
)
def test_a_broken_file_is_named_with_the_place_and_the_cause(tmp_path, name, content, complaint):
    with pytest.raises(BadInput) as error:
        load_world(saved(tmp_path, content, name))
    assert name in str(error.value) and complaint in str(error.value) and "\n" not in str(error.value)


def test_too_many_objects_are_refused():
    with pytest.raises(BadInput, match="limit of 100,000"):
        parse_world({"objects": [BIN] * (MOST_OBJECTS + 1)})


KEYS = st.sampled_from(["objects", "places", "robot", "map", "perception", "type", "name", "x", "y", "attributes"])
SCALARS = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5)


@given(st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)))
def test_any_data_is_a_world_or_bad_input(data):
    try:
        assert all(map(math.isfinite, parse_world(data).scene.robot))
    except BadInput as error:
        assert str(error).startswith("world")


def test_the_site_follows_the_layout_and_not_the_robot():
    site = parse_world({"objects": [BIN]}).site
    assert parse_world({"objects": [BIN], "robot": {"x": 3}}, "elsewhere").site == site
    assert parse_world({"objects": [BIN | {"x": 3}]}).site != site
    assert parse_world({"objects": [BIN], "name": "Lab 2"}).site == "lab 2"


def test_worlds_on_one_map_share_a_site(tmp_path):
    saved(tmp_path, b"P5 2 2 255\n\xfe\xfe\xfe\x00", "floor.pgm")
    settings = "resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2"
    saved(tmp_path, f"image: floor.pgm\n{settings}", "floor.yaml")
    bare, furnished = (load_world(saved(tmp_path, f"map: floor.yaml\n{rest}")) for rest in ("", CLEAN))
    assert bare.map_file == tmp_path / "floor.yaml"
    assert bare.site == furnished.site != parse_world({}).site


@pytest.mark.parametrize("name", demo_names())
def test_nothing_in_a_demo_overlaps(name):
    scene = demo_world(name).scene
    assert all(distance(a, b) > a.radius + b.radius for a, b in combinations(scene.things, 2))
    assert all(distance(spot, a) > a.radius + 0.5 for a in scene.things for spot in (scene.robot, *scene.places))


def test_the_playground_has_a_near_left_and_a_far_right_blue_ball():
    near, far = (thing for thing in demo_world().scene.things if thing.colour == "blue")
    assert near.x < far.x and near.y > 0 > far.y


def test_a_world_is_found_by_file_or_by_demo_name(tmp_path):
    assert find_world("Twins").name == "twins"
    assert len(find_world(str(saved(tmp_path, CLEAN))).scene.things) == 1
    with pytest.raises(BadInput, match='Did you mean "workshop"'):
        find_world("workshp")
