"""Exploring: a tour of the rooms, and the edges of a growing map."""

from dataclasses import replace

import numpy as np
import pytest

from dialog.acting import exploring
from tests.buildings import CELL, saved
from tests.world.robots.rig import served
from tests.worlds import first_turn, talking, world
from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap
from world.robots.robot import Drive, Outcome, Result


def rooms(*names, width=3):
    """In a row, from the origin eastwards."""
    corners = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
    return [{"name": name, "polygon": [[width * (n + x), 3 * y] for x, y in corners]} for n, name in enumerate(names)]


def two_rooms(door=FREE):
    """The robot starts in the western one. All around them is unknown."""
    cells = np.full((40, 80), UNKNOWN, np.int8)
    cells[5:35, 5:75] = OCCUPIED
    cells[6:34, 6:74] = FREE
    cells[5:35, 35] = OCCUPIED
    cells[24:33, 35] = door
    return FloorMap(cells.repeat(2, 0).repeat(2, 1), CELL, Pose(-2, -2))


ROW = world("a red cube 0.8 0.8", "b blue ball 6.8 0.8", rooms=rooms("hall", "lab", "kitchen"))
SLAM = frozenset({"amcl_pose", "initialpose"})


@pytest.mark.parametrize(
    "order",
    ["explore", "go and explore the building", "look round all the rooms", "map the place", "explore the office"],
)
def test_the_ways_to_say_it(order):
    assert [step.record() for step in first_turn(order, ROW).steps] == [
        {"action": "explore", "rooms": ["hall", "lab", "kitchen"]}
    ]


@pytest.mark.parametrize(
    "line",
    ["I like to explore", "did you explore the building?", "don't explore", "explore the cube", "explore the attic"],
)
def test_what_does_not_set_it_off(line):
    assert first_turn(line, ROW).decision != "act"


def test_with_no_rooms_it_looks_around():
    assert [step.record() for step in first_turn("explore").steps] == [{"action": "turn", "degrees": 360}]


def test_the_nearest_room_is_not_first_where_that_makes_the_tour_longer():
    row = world(rooms=rooms(*"abcdef"), robot={"x": 4, "y": 0})
    assert first_turn("explore", row).steps[0].record()["rooms"][2:] == [*"cdef"]


def test_a_long_tour_is_confirmed_first():
    turn = first_turn("explore", world(rooms=rooms("hall", "lab", "kitchen", width=150)))
    assert turn.reply == "That is a long way: about 300 m. Shall I explore 3 rooms?"


def test_it_says_what_is_in_each_room():
    with talking(ROW) as say:
        assert say("explore").reply.endswith(
            "I visited all 3 rooms. In the hall I know of a red cube. In the kitchen I know of a blue ball. "
            "I know of nothing in the lab."
        )
        assert say("explore the lab").visited == ("lab",)


def test_a_room_that_is_shut_does_not_end_the_tour(tmp_path):
    floor_map = two_rooms(door=OCCUPIED)
    listed = world(rooms=rooms("hall", "lab"), robot={"x": 0, "y": 0})
    with talking(replace(listed, map_file=saved(floor_map, tmp_path))) as say:
        turn = say("explore the lab, then turn left")
        assert turn.failed and turn.pose.yaw == 0
        assert say("explore").reply.endswith("I know of nothing in the hall. I couldn't reach the lab.")
    with talking(ROW) as say:
        perform, blocked = say.robot.perform, Outcome(Result.BLOCKED)
        say.robot.perform = lambda motion, *rest: (
            blocked if isinstance(motion, Drive) and 2 < motion.goal.x < 4 else perform(motion, *rest)
        )
        assert say("explore").visited == ("hall", "kitchen")


def test_a_forbidden_room_is_left_out():
    with talking(ROW) as say:
        say("never go into the lab")
        assert say("explore the lab").decision == "refuse"
        turn = say("explore")
        assert turn.visited == ("hall", "kitchen") and "I may not go into the lab." in turn.reply
        assert not any(1.5 < x < 4.5 and abs(y) < 1.5 for x, y in turn.trail)


def test_a_stop_is_told_how_far_it_got_and_the_rest_can_follow():
    with talking(ROW) as say:
        stops = []
        say.on_motion(lambda: say.robot.status.pose.x > 4 and not stops and stops.append(say.conversation.say("stop")))
        assert "I stopped before I could explore 3 rooms. I visited 2 of 3 rooms." in say("explore").reply
        stops[0].result(60)
        assert say("carry on").visited == ("kitchen",)


def test_with_a_camera_it_sees_the_far_end_of_a_long_room():
    long = world("a red cube 5.5 0.5 0.3", rooms=rooms("hall", width=12), robot={"x": 0, "y": 0, "yaw": 3.14})
    with talking(long, perception=("camera",)) as say:
        assert say("explore the hall").reply.endswith("In the hall I have seen a red cube.")


def test_under_slam_it_goes_to_the_unknown_edges_until_none_is_left():
    with (
        served(things=(), floor_map=two_rooms(), missing=SLAM, mapping=0.05) as it,
        talking(None, robot=it.url) as say,
    ):
        reply = say("map the place").reply
        assert "It has no unknown edges left. I visited all 2 rooms." in reply
        assert np.mean(say.surroundings.floor_map().cells[two_rooms().cells == FREE] == FREE) > 0.98


def test_it_gives_up_on_edges_that_add_nothing(monkeypatch):
    monkeypatch.setattr(exploring, "MAP_DELAY", 0)
    monkeypatch.setattr(exploring, "MOST_IN_VAIN", 1)
    with served(things=(), missing=SLAM) as it, talking(None, robot=it.url) as say:
        assert "I gave up on its unknown edges" in say("explore").reply
