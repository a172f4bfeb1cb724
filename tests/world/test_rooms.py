import math

import cv2
import numpy as np
import pytest

from tests.floors import CORRIDOR, OFFICES, drawn_offices, floor_of
from world.errors import BadInput
from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap, out_of_frame
from world.planning.starting import free_start
from world.rooms.plan import NO_ROOM, floor_plan
from world.scene import Room, Scene, Thing
from world.worldfile import parse_world, world_data


def box(left, bottom, right, top):
    return Room(((left, bottom), (right, bottom), (right, top), (left, top)))


def test_listed_rooms_survive_a_round_trip():
    square = [[0, 0], [5, 0], [5, 4], [0, 4]]
    lab = {"name": "Lab", "names": ["room 4", "lab"], "colour": "Red", "polygon": square}
    world = parse_world({"rooms": [lab, {"polygon": square}]})
    assert world.scene.rooms == (box(0, 0, 5, 4)._replace(names=("lab", "room 4"), colour="red"), box(0, 0, 5, 4))
    assert parse_world(world_data(world)) == world


def test_a_world_without_rooms_keeps_its_site():
    assert parse_world({"objects": [{"type": "box", "x": 1, "y": 2}]}).site == "60139bf1e610"


@pytest.mark.parametrize(
    ("polygon", "cause"),
    [
        (None, "it is missing"),
        ([[0, 0], [1, 1]], "at least 3 corners"),
        ([[0, 0], [1, 1], [2, 2]], "enclose no floor"),
        ([[0, 0, 0], [1, 0], [1, 1]], "a corner is two numbers"),
        ([[0, math.nan], [1, 0], [1, 1]], "item 1, item 2"),
    ],
)
def test_a_bad_polygon_is_refused_with_the_cause(polygon, cause):
    with pytest.raises(BadInput, match=f"rooms, item 1, polygon.*{cause}"):
        parse_world({"rooms": [{"polygon": polygon}]})


def test_a_spot_is_in_the_smallest_room_around_it():
    bent = Room(((0, 0), (6, 0), (6, 2), (2, 2), (2, 6), (0, 6)))
    plan = floor_plan([bent, box(0.5, 0.5, 1.5, 1.5)], None)
    assert [plan.room_at(*spot) for spot in [(1, 1), (5, 1), (6, 2), (2.001, 2.001), (-1, 2)]] == [1, 0, 0, None, None]
    assert plan.rooms_at([[(1, 1), (1, 5), (5, 5)]]).tolist() == [[1, 0, NO_ROOM]]
    assert [plan.room_at(*plan.heart(index)) for index in (0, 1)] == [0, 1]
    assert floor_plan([], None).room_at(0, 0) is None


def test_with_no_map_a_shared_edge_is_a_door():
    plan = floor_plan([box(0, 0, 4, 4), box(4, 1, 8, 3), box(8, 3, 9, 5), box(0, 4.3, 4, 6)], None)
    [door] = plan.doors
    assert (door.rooms, door[:3]) == ((0, 1), pytest.approx((4, 2, 2), abs=0.1))
    assert [plan.neighbours(index) for index in range(3)] == [(1,), (0,), ()]


def test_with_a_map_listed_rooms_meet_only_at_openings():
    plan = floor_plan([box(*corners) for corners in (CORRIDOR, *OFFICES)], floor_of(drawn_offices()))
    assert [door.rooms for door in plan.doors] == [(0, 1), (0, 2), (0, 3)]
    assert plan.doors[0][:3] == pytest.approx((2.45, 3.1, 0.9), abs=0.11)


@pytest.mark.parametrize(("cell", "degrees"), [(0.05, 0), (0.05, 33), (0.1, 0), (0.02, 0)])
def test_furnished_offices_and_their_corridor_are_found(cell, degrees):
    image = np.pad(drawn_offices(cell), ((0, round(8 / cell)), (round(5 / cell), 0)))
    turn = cv2.getRotationMatrix2D((5 / cell, 0), -degrees, 1)
    floor_map = floor_of(cv2.warpAffine(image, turn, image.shape[::-1], flags=cv2.INTER_NEAREST), cell)
    plan = floor_plan([], floor_map)

    def rooms_in(left, bottom, right, top):
        corners = box(left + 0.3, bottom + 0.3, right - 0.3, top - 0.3).polygon
        return set(plan.rooms_at(out_of_frame(corners, Pose(5, 0, math.radians(degrees)))).tolist())

    [corridor], *offices = (rooms_in(*corners) for corners in (CORRIDOR, *OFFICES))
    assert (len(plan.rooms), len(plan.doors)) == (4, 3)
    assert sorted([index] for index in plan.neighbours(corridor)) == sorted(map(list, offices))
    assert min(floor_map.clearance(plan.heart(index)) for index in range(4)) > 0.5


@pytest.mark.parametrize(("fill", "side", "rooms"), [(FREE, 80, 1), (FREE, 1, 0), (OCCUPIED, 80, 0), (UNKNOWN, 80, 0)])
def test_a_blank_map_is_one_room_or_none(fill, side, rooms):
    assert len(floor_plan([], FloorMap(np.full((side, side), fill, np.int8), 0.05)).rooms) == rooms


def test_a_plan_is_kept_for_an_equal_map_but_not_for_one_laid_out_otherwise():
    cells = floor_of(drawn_offices()).cells
    turned = FloorMap(cells, 0.05, Pose(0, 0, 1))
    assert floor_plan([], turned) is floor_plan([], FloorMap(cells.copy(), 0.05, Pose(0, 0, 1)))
    assert floor_plan([], turned).rooms != floor_plan([], turned.as_navigated()).rooms


def test_the_robot_starts_where_it_is_or_else_on_free_floor_clear_of_things():
    floor_map = floor_of(drawn_offices())
    assert free_start(Scene(robot=Pose(5, 2, 1)), floor_map) == Pose(5, 2, 1)
    start = free_start(Scene(things=(Thing("a", "box", 1.6, 1.6, size=1),)), floor_map)
    assert floor_map.clearance(start[:2]) > 0.5
    assert math.dist(start[:2], (1.6, 1.6)) > 1
