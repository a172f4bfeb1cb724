import math
import random
from threading import Event

import numpy as np
import pytest

from world.geometry import Pose, distance
from world.maps import OCCUPIED, UNKNOWN, FloorMap
from world.planning.parking import parking_pose
from world.robots.robot import Advance, Dock, Drive, Result, Rotate
from world.robots.simulator import RADIUS, Simulator
from world.scene import Place, Thing


def two_rooms(door=True):
    """8 m by 6 m, split at x = 4 by a wall whose door is at the top."""
    cells = np.zeros((120, 160), np.int8)
    cells[[0, -1]] = cells[:, [0, -1]] = OCCUPIED
    cells[: 100 if door else 120, 80] = OCCUPIED
    return FloorMap(cells, 0.05)


def run(robot, motion):
    trail = []
    return robot.perform(motion, Event(), lambda status: trail.append(status.pose)), trail


def is_at(pose, thing):
    return 0.2 <= distance(pose, thing) - thing.radius <= 1 and abs(pose.bearing(thing)) < math.radians(20)


@pytest.mark.parametrize("seed", range(25))
def test_the_robot_reaches_any_thing_in_clutter_and_touches_none(seed):
    rng = random.Random(seed)
    things = [
        Thing(f"o{x}{y}", "box", 1.4 * x + rng.uniform(-0.2, 0.2), 1.4 * y + rng.uniform(-0.2, 0.2), size=size)
        for x in range(1, 8)
        for y in range(-3, 4)
        for size in [rng.uniform(0.1, 0.5)]
    ]
    robot = Simulator(things, Pose())
    for target in rng.sample(things, 3):
        outcome, trail = run(robot, Drive(parking_pose(target, robot.status.pose, things, None)))
        assert outcome.arrived
        end = robot.status.pose
        assert min((t for t in things if is_at(end, t)), key=lambda t: distance(end, t)) == target
        assert min(distance(pose, t) - t.radius for pose in trail for t in things) >= RADIUS - 0.01


def test_in_a_packed_row_the_target_is_the_nearest_thing_faced():
    row = [Thing(f"o{n}", "cube", 2 + 0.4 * n, 0) for n in range(7)]
    for target in row:
        pose = parking_pose(target, Pose(), row, None)
        assert min((t for t in row if is_at(pose, t)), key=lambda t: distance(pose, t)) == target


def test_a_cup_on_a_table_is_reached_from_beside_the_table():
    table, cup = Thing("table", "table", 3, 0, size=1.2), Thing("cup", "cup", 3.2, 0, size=0.1, z=0.8)
    pose = parking_pose(cup, Pose(), [table, cup], None)
    assert is_at(pose, cup)
    assert distance(pose, table) >= table.radius + RADIUS


def test_the_middle_of_a_solid_block_is_out_of_reach():
    block = [Thing(f"{x} {y}", "cube", 5 + 0.4 * x, 0.4 * y) for x in range(-4, 5) for y in range(-4, 5)]
    assert parking_pose(block[40], Pose(), block, None) is None


def test_a_thing_behind_a_wall_is_reached_through_the_door():
    floor, thing = two_rooms(), Thing("o1", "bin", 4.3, 1)
    robot = Simulator([thing], Pose(3, 1), floor)
    outcome, trail = run(robot, Drive(parking_pose(thing, robot.status.pose, [thing], floor)))
    assert outcome.arrived
    assert robot.status.pose.x > 4
    assert max(pose.y for pose in trail) > 5
    assert floor.clearance([pose[:2] for pose in trail]).min() >= RADIUS - floor.resolution


@pytest.mark.parametrize("target", [Thing("o1", "bin", 4.3, 1), Place("hall", 4.3, 1)])
def test_the_near_side_of_a_wall_does_not_count_as_arriving(target):
    assert parking_pose(target, Pose(3, 1), [], two_rooms(door=False)) is None


def test_a_place_is_kept_exactly_if_free_and_shifted_least_if_not():
    crate = Thing("o1", "crate", 3, 0, size=0.4)
    assert parking_pose(Place("a", 5, 0, 1.0), Pose(), [crate], None) == Pose(5, 0, 1.0)
    shifted = parking_pose(Place("b", 3, 0.1), Pose(), [crate], None)
    assert 0.4 <= distance(shifted, crate) <= 0.55


def test_a_map_that_does_not_hold_the_robot_is_ignored():
    scrap = FloorMap(np.full((3, 4), OCCUPIED, np.int8), 0.05)
    assert parking_pose(Place("a", 3, 3, 0), Pose(1, 2), [], scrap) == Pose(3, 3, 0)


def test_a_robot_that_is_still_mapping_may_be_sent_into_the_unknown():
    cells = np.zeros((40, 80), np.int8)
    cells[:, 30:] = UNKNOWN
    assert parking_pose(Place("a", 6, 2, 0), Pose(1, 2), [], FloorMap(cells, 0.1)) == Pose(6, 2, 0)


@pytest.mark.parametrize("start", [Pose(2.05, 3), Pose(0.12, 1)])
def test_a_robot_that_starts_too_near_something_can_leave(start):
    robot = Simulator([Thing("o1", "bin", 2, 3)], start, two_rooms())
    assert run(robot, Drive(Pose(6, 1)))[0].arrived


@pytest.mark.parametrize(("metres", "limit"), [(5, 2.5 - 0.15), (-5, 0.05)])
def test_a_relative_move_stops_short_of_things_and_walls(metres, limit):
    robot = Simulator([Thing("o1", "bin", 2.5, 1)], Pose(1, 1), two_rooms())
    assert run(robot, Advance(metres))[0].result is Result.BLOCKED
    assert RADIUS <= abs(robot.status.pose.x - limit) <= RADIUS + 0.15


def test_a_turn_goes_the_whole_way_round():
    robot = Simulator([], Pose())
    _, trail = run(robot, Rotate(-1.5 * math.pi))
    assert np.unwrap([pose.yaw for pose in trail])[-1] == pytest.approx(-1.5 * math.pi)


def test_the_dock_is_where_the_simulator_started():
    robot = Simulator([], Pose(1, 2, 3))
    run(robot, Advance(2))
    run(robot, Dock(onto=True))
    assert robot.status.docked
    assert robot.status.pose == pytest.approx(Pose(1, 2, 3))
