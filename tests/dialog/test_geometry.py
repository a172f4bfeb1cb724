"""Coordinates, offsets, small moves and shapes, and halting short of a forbidden area."""

import math
from dataclasses import replace
from itertools import pairwise

import pytest

from dialog.acting.straying import heading_into
from tests.buildings import saved
from tests.world.robots.rig import room
from tests.worlds import first_turn, talking, world
from world.areas import Area
from world.geometry import Pose
from world.robots.robot import Advance, Rotate, Status
from world.robots.rosbridge.motions import chords_of

HALL = world("crate red box 3 0 1", "bin - trash_can -3 2 0.4", "lamp - lamp 4.5 4.5 0.3")


@pytest.fixture
def say(tmp_path):
    """Walled in at 5 m from the origin."""
    with talking(replace(HALL, map_file=saved(room(), tmp_path))) as say:
        yield say


def length(turn):
    return sum(math.dist(*leg) for leg in pairwise(turn.trail))


@pytest.mark.parametrize(
    ("text", "spot"),
    [
        ("drive to x=-2, y=1.5", (-2, 1.5)),
        ("(1,2)", (1, 2)),
        ("head to 1,2.5", (1, 2.5)),
        ("go 1 m north of the box", (3, 1.5)),
        ("stand 2 m in front of the box", (0.5, 0)),
        ("wait 50 cm to the left of the box", (3, 1)),
        ("go to the box but stop a metre short", (1.5, 0)),
        ("go midway between the box and the bin", (0, 1)),
    ],
)
def test_exact_spots(text, spot):
    (step,) = first_turn(text, HALL).steps
    assert (step.target.x, step.target.y) == pytest.approx(spot, abs=1e-6)


def test_a_spot_is_reached_with_its_heading_or_refused(say):
    assert say("go to (1, -2) facing south").pose == pytest.approx((1, -2, -math.pi / 2))
    assert say("go to x 1 y 1 yaw 1.57").pose.yaw == pytest.approx(math.pi / 2)
    for text, why in [
        ("(4.95, 0)", "wall"),
        ("(8, 0)", "off my map"),
        ("(3, 0)", "box"),
        ("2 m east of the lamp", "map"),
    ]:
        turn = say(f"turn left, then go to {text}")
        assert (turn.decision, turn.steps, why in turn.reply) == ("refuse", (), True), turn.reply
    assert say("2, 3").decision == "ask"


def test_a_bit_and_a_bit_more(say):
    lines = ["forward 1 m", "a bit more", "more", "back up a tiny bit", "a little further"]
    assert [say(line).pose.x for line in lines] == pytest.approx([1, 1.25, 1.5, 1.4, 1.15])
    lines = ["turn right a little", "a tiny bit more"]
    assert [math.degrees(say(line).pose.yaw) for line in lines] == pytest.approx([-15, -20])
    assert say("go forward a lot").reply == "How far?"


@pytest.mark.parametrize(
    ("text", "metres", "side"),
    [
        ("make a 50 cm square", 2, 1),
        ("trace a 2 by 1 m rectangle clockwise", 6, -1),
        ("drive a triangle, 1 m a side", 3, 1),
        ("go in a circle 1 m across, to the right", math.pi, -1),
    ],
)
def test_shapes_close(say, text, metres, side):
    turn = say(text)
    assert turn.pose == pytest.approx((0, 0, 0), abs=1e-6)
    assert length(turn) == pytest.approx(metres, abs=0.01)
    assert min(side * y for _, y in turn.trail) > -1e-6


def test_a_shape_is_checked_before_it_sets_off(say):
    assert say("drive in a square").reply == "How long is each side?"
    assert "16 m is a long way" in say("drive a square with 4 m sides").reply
    assert "no room" in say("drive a circle of radius 3 m").reply
    assert "no room" in say("circle the lamp").reply
    say.conversation.keep_out_of(((-4, 0.5), (4, 0.5), (4, 4), (-4, 4))).result(10)
    assert max(y for _, y in say("drive a circle of radius 50 cm").trail) < 1e-6
    say("never go within 2 m of the box")
    assert "standing rule" in say("circle the box").reply


def test_a_thing_is_circled(say):
    turn = say("circle the box")
    ring = turn.trail[2:]
    assert [math.dist(point, (3, 0)) for point in ring] == pytest.approx([1] * len(ring))
    assert length(turn) == pytest.approx(2 + math.tau, abs=0.01)


def test_chords_end_where_their_arc_does():
    arc, pose = Advance(2.0, -3.0), Pose()
    for part in chords_of(arc):
        pose = pose.turned(part.radians) if isinstance(part, Rotate) else part.end(pose)
    assert pose == pytest.approx(arc.end(Pose()))


@pytest.mark.parametrize(
    ("yaw", "speed", "path", "goal", "wall", "halts"),
    [
        (0, 0.4, (), (3, 0), None, True),
        (math.pi, -0.4, (), (3, 0), None, True),
        (math.pi / 2, 0.3, ((0, 0), (0, 3)), (0, 3), None, False),  # past it
        (math.pi / 2, 0.3, ((0, 0), (0, 0.3), (2, 0.3)), (2, 0.3), None, True),  # its plan turns in
        (math.pi / 2, 0.3, ((0, 0), (0, 0.3), (2, 0.3)), (0, 3), None, False),  # an earlier goal's plan
        (0, 0.4, (), (0.1, 0), None, False),  # its goal comes first
        (0, 0.4, (), (0, 3), 53, False),  # and so does a wall
    ],
)
def test_a_real_robot_is_halted_only_if_it_is_about_to_enter(yaw, speed, path, goal, wall, halts):
    lab, status = Area("lab", ((0.3, -2), (2.5, -2), (2.5, 2), (0.3, 2))), Status(Pose(0, 0, yaw), path=path)
    assert bool(heading_into([lab], replace(status, velocity=(speed, 0)), Pose(*goal), room(wall))) == halts
