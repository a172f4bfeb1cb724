import math
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.scenes import room
from tests.worlds import FLAT, decided, first_turn, meant, world
from world.geometry import Pose
from world.worldfile import World

ROWS = world(
    *(f"a{n} orange cone 3 {2 - n}" for n in range(1, 4)),
    *(f"b{n} yellow cone 6 {3 - n}" for n in range(1, 6)),
    "stray orange cone 1.5 -4",
    *("g1 red ball 3 5", "g2 red ball 3.6 5.5", "g3 red ball 4.1 4.8", "p1 red ball 8 -5", "p2 red ball 8.7 -5.3"),
)
STACKS = world(
    "base red cube 3 1 0.5 0.25",
    "up blue ball 3 1 0.2 0.6",
    "other green cube 3 -1 0.5 0.25",
    "down blue ball 3 -0.4 0.2 0.1",
)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("the couch", "sofa"),
        ("the dustbin", "bin"),
        ("the crimson sphere", "red"),
        ("the little blue ball", "near"),
        ("the biggest ball", "far"),
        ("the second closest ball", "red"),
        ("the middle-sized ball", "red"),
        ("the ball on the far right", "red"),
        ("the ball furthest to my right", "near"),
        ("the ball closest to me", "far"),
        ("the ball behind the table", "far"),
        ("the red thing in front of the couch", "box"),
        ("the ball next to the bin", "red"),
        ("the thing to the left of the table", "sofa"),
        ("the thing between the sofa and the trash can", "table"),
        ("the ball that has a table in front of it", "far"),
        ("the ball nearest the thing that is farthest away", "far"),
        ("the ball that isn't blue", "red"),
        ("the blue ball, but not the one behind the table", "near"),
        ("the smaller of the two blue balls", "near"),
        ("the blue ball that is bigger than the red ball", "far"),
        ("the northernmost ball", "near"),
        ("there are two blue balls. take the one that is further away", "far"),
        ("find a ball. it is red.", "red"),
    ],
)
def test_descriptions(text, target):
    assert meant(text) == target


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("the middle cone in the nearest row", "a2"),
        ("the second cone from the right in the yellow row", "b4"),
        ("the farthest cone on the left in the row of five cones", "b1"),
        ("the rightmost cone in the row of three", "a3"),
        ("the nearest ball in the group of three balls", "g1"),
        ("the farther ball of the pair", "p2"),
        ("the cone that is by itself", "stray"),
        ("the nearest ball in the ring of three balls", "g1"),
        ("the leftmost of the yellow cones that are lined up", "b1"),
        ("the second yellow cone counting from your right to your left", "b4"),
    ],
)
def test_rows_and_groups(text, target):
    assert meant(text, ROWS) == target


@pytest.mark.parametrize("scale", [0.3, 1, 4])
def test_a_rough_row_is_a_row_at_any_scale(scale):
    spots = {"left": (5, 2.2), "middle": (5.5, 0.2), "right": (5, -2.8), "stray": (13, 4)}
    cones = world(*(f"{name} orange cone {scale * x} {scale * y}" for name, (x, y) in spots.items()))
    assert meant("the leftmost cone in the row of cones", cones) == "left"


def test_in_front_of_you_takes_in_all_that_is_ahead():
    barrels = world("wide blue barrel 3 3.5", "straight blue barrel 4 0", "behind blue barrel -3 6")
    assert meant("the leftmost barrel in front of you", barrels) == "wide"


@pytest.mark.parametrize(
    ("text", "target"),
    [("the ball on top of the box", "up"), ("the ball on the floor", "down"), ("the cube under the ball", "base")],
)
def test_heights(text, target):
    assert meant(text, STACKS) == target


def test_any_label_can_be_used_at_once():
    objects = [
        {
            "id": "a",
            "type": "Flux Capacitor",
            "color": "teal",
            "x": 2,
            "y": 1,
            "attributes": {"finish": "matte", "open": False},
        },
        {
            "id": "b",
            "type": "flux capacitor",
            "x": 2,
            "y": -1,
            "names": ["Big Jim"],
            "attributes": {"finish": "gloss", "open": True},
        },
    ]
    odd = world(objects=objects)
    said = ["the matte capacitor", "big jim", "the open one", "the flux capacitor with gloss finish"]
    assert [meant(text, odd) for text in said] == ["a", "b", "b", "b"]


@pytest.mark.parametrize(
    "text",
    ["the green ball", "the door on the left", "the red ball behind the table", "the fourth nearest ball", "the lamp"],
)
def test_what_contradicts_the_scene_draws_a_question_and_little_belief(text):
    turn = first_turn(text)
    assert turn.decision == "ask"
    assert sum(p for _, p in turn.referents) < 0.6


@pytest.mark.parametrize(
    ("text", "unchecked"), [("find the red mug", "red"), ("find the mug in the bathroom", "bathroom")]
)
def test_what_is_not_known_contradicts_nothing_and_is_said_to_be_unchecked(text, unchecked):
    turn = first_turn(text, world("mug - mug 2 0", "room - bathroom 5 4"))
    assert turn.decision == "act"
    assert unchecked in turn.reply.partition("couldn't check")[2]


def test_an_unknown_adjective_is_not_taken_on_trust_where_it_could_change_the_choice():
    assert first_turn("go to the shiny ball next to the bin").decision == "ask"


def test_look_alikes_share_the_belief():
    assert [round(p, 1) for _, p in first_turn("the blue ball").referents] == [0.5, 0.5]


@given(st.integers(0, 10_000), st.floats(-3, 3), st.floats(-20, 20))
def test_belief_is_the_same_wherever_the_map_has_its_origin(seed, yaw, shift):
    rng = Random(seed)
    scene = room(rng)
    head, mark = (rng.choice(scene.things).kind for _ in range(2))
    text = rng.choice(["the leftmost {}", "the {} behind the {}", "the {} next to the {}", "the second nearest {}"])

    def carried(thing):
        spot = Pose(shift, -shift, yaw).advanced(thing.x).turned(math.pi / 2).advanced(thing.y)
        return thing._replace(x=spot.x, y=spot.y)

    moved = replace(scene, things=tuple(map(carried, scene.things)), robot=Pose(shift, -shift, yaw))
    before, after = (decided(text.format(head, mark), World(one)).belief for one in (scene, moved))
    assert sum(p for _, p in before.ranked) <= 1 + 1e-9
    assert {t.id: p for t, p in after.ranked if p > 0.01} == pytest.approx(
        {t.id: p for t, p in before.ranked if p > 0.01}
    )


def test_left_is_the_speakers_only_when_the_sentence_says_so():
    assert [meant(f"the blue ball on {whose} far left", FLAT) for whose in ("your", "my")] == ["near", "far"]
