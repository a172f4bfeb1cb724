import numpy as np

from world.geometry import Pose, distance
from world.maps import FREE, OCCUPIED, FloorMap
from world.scene import Thing


def two_rooms():
    """From x = -2 to 8, with a door at the north end of a wall at x = 2, and a sealed cupboard in the far corner."""
    cells = np.full((60, 100), OCCUPIED, np.int8)
    cells[1:-1, 1:-1] = FREE
    cells[:45, 40] = cells[:15, 85] = cells[15, 85:] = OCCUPIED
    return FloorMap(cells, 0.1, Pose(-2, -3))


def looks(robot, prefer=None):
    robot.look()
    search = robot.perception.search(robot.pose, prefer)
    for _ in range(200):
        if (pose := search.next_look(robot.pose, robot.perception.things)) is None:
            return
        robot.look(*pose)
        yield pose, search.share
    raise AssertionError("the search does not end")


def test_turns_first_then_finds_what_stands_in_a_shadow(rig):
    robot = rig(Thing("a", "cube", 1.5, 0, "red", 0.9), Thing("b", "sphere", 2.6, 0, "blue", 0.2))
    poses, shares = zip(*looks(robot), strict=True)
    assert [distance(pose, Pose()) == 0 for pose in poses[:9]] == [True] * 7 + [False] * 2
    assert list(shares) == sorted(shares)
    assert shares[-1] > 0.97
    assert "sphere" in [thing.kind for thing in robot.perception.things]
    assert max(distance(pose, Pose()) for pose in poses) < 8.5


def test_searches_every_room_that_can_be_reached_and_takes_no_wall_for_a_thing(rig):
    floor_map = two_rooms()
    robot = rig(Thing("a", "cylinder", 2.5, -2.5, "red", 0.3), floor_map=floor_map)
    assert robot.look() == ()
    poses, shares = zip(*looks(robot), strict=True)
    assert [thing.kind for thing in robot.perception.things] == ["cylinder"]
    assert shares[-1] > 0.97
    assert floor_map.clearance([pose[:2] for pose in poses]).min() >= 0.2
    assert not any(pose.x > 6.5 and pose.y < -1.5 for pose in poses)


def test_goes_first_where_the_preference_points(rig):
    for side in (1, -1):
        robot = rig()
        steps = looks(robot, lambda points, side=side: (side * points[:, 1] > 4.5).astype(float))
        assert side * next(pose for pose, _ in steps if distance(pose, Pose())).y > 2


def test_a_search_ends_even_if_the_robot_never_gets_anywhere(rig):
    search = rig(floor_map=two_rooms()).perception.search(Pose())
    assert None in (search.next_look(Pose(), ()) for _ in range(1000))
    assert search.share == 0


def test_a_second_search_skips_seen_floor_unless_it_is_cleared(rig):
    robot = rig()
    robot.look_around()
    assert robot.perception.search(Pose()).share > 0.3
    robot.perception.coverage.clear()
    assert robot.perception.search(Pose()).share == 0
