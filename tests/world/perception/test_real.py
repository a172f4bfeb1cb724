import math
from dataclasses import replace

import numpy as np
import pytest

from tests.painted import AsReal, PaintDetr, networks
from world.geometry import Pose, distance
from world.maps import OCCUPIED, FloorMap
from world.perception.frame import Bounds, camera_angles, camera_axes
from world.perception.real.hues import colour_word, hues, white_balance
from world.perception.real.kinds import usual
from world.perception.real.pipeline import RealPerception
from world.perception.real.ranging import Sightlines, by_geometry, by_lidar, estimate
from world.perception.rendering import SimulatedCamera
from world.planning.parking import parking_pose
from world.scene import Thing

CHAIR = Thing("chair", "chair", 2.5, 0, "red", 0.88)


class Robot:
    def __init__(self, *things, with_depth=True, floor_map=None):
        self.pose, self.now, self.detr = Pose(), 1.0, PaintDetr()
        self._camera = AsReal(None, with_depth)
        self.show(*things)
        self.perception = RealPerception(self._camera, networks(self.detr), lambda: floor_map, now=lambda: self.now)

    def show(self, *things):
        self._camera.camera = SimulatedCamera(things, lambda: self.pose)

    def look_from(self, *pose):
        self.pose = Pose(*pose)
        return self.perception.study()


def test_without_depth_a_second_side_fixes_its_place_and_the_robot_parks_closer():
    robot = Robot(CHAIR, with_depth=False)
    (first,), (second,) = robot.look_from(), robot.look_from(2.3, 2, -1.5)
    assert (second.id, second.kind) == (first.id, "chair")
    assert distance(second, CHAIR) < 0.2
    assert second.spread < 0.6 * first.spread
    vague, exact = (parking_pose(one, Pose(), [one], None) for one in (first, first._replace(spread=0)))
    assert exact.x - vague.x == pytest.approx(first.spread, abs=0.02)


def test_the_lidar_gives_the_range_that_a_low_camera_cannot():
    frame = replace(SimulatedCamera([], Pose).capture(), height=0.12, pitch=0.0)
    frame = replace(frame, echoes=np.array([(1.4, 0.05), (1.4, -0.05), (5, 0), (0.5, 1)]))
    outline, kind = Sightlines.of(Bounds(0.32, 0, 0.68, 0.57), frame), usual("shelf")
    by_eye = by_geometry(outline, kind, frame.height)
    (_, vague), (metres, error) = estimate(by_eye), estimate(by_eye * by_lidar(outline, kind, frame))
    assert metres == pytest.approx(1.5, abs=0.2)
    assert error < vague


def test_a_cameras_angles_are_read_back_from_its_axes():
    right, _, forward = camera_axes(2.0, 0.4, -0.1)
    assert camera_angles(right, forward) == pytest.approx((2.0, 0.4, -0.1), abs=1e-5)


@pytest.mark.parametrize("with_depth", [True, False])
def test_the_detector_runs_only_on_what_is_new_and_notices_what_has_gone(with_depth):
    robot = Robot(CHAIR, with_depth=with_depth)
    assert robot.look_from() is robot.look_from()
    assert robot.detr.calls == 1
    robot.show()
    assert robot.look_from() == ()


def test_furniture_on_the_map_is_still_an_object():
    cells = np.pad(np.zeros((98, 98), np.int8), 1, constant_values=OCCUPIED)
    cells[47:53, 72:78] = cells[58:62, 68:72] = OCCUPIED
    robot = Robot(CHAIR, Thing("cone", "cone", 2, 1, "yellow", 0.4), floor_map=FloorMap(cells, 0.1, Pose(-5, -5)))
    assert {(one.kind, one.colour) for one in robot.look_from()} == {("chair", "red"), (None, "yellow")}


def test_a_person_is_in_no_picture_and_is_soon_forgotten():
    robot = Robot(Thing("someone", "cylinder", 2.6, 0.5, "purple", 1.0), CHAIR._replace(x=3.4))
    things = {one.kind: one for one in robot.look_from()}
    assert robot.perception.percepts.snapshots(things["person"].id) == []
    pixels = robot.perception.percepts.snapshots(things["chair"].id)[0].image.reshape(-1, 3)
    assert "purple" not in hues(pixels, np.ones(3))
    robot.now += 60
    assert len(robot.look_from()) == 2  # they are still in view
    robot.look_from(0, 0, math.pi)
    robot.now += 60
    assert [one.kind for one in robot.look_from(0, 0, math.pi)] == ["chair"]


@pytest.mark.parametrize("light", [(1, 1, 1), (1, 0.8, 0.62), (0.62, 0.75, 0.9), (0.6, 0.6, 0.6)])
def test_colours_hold_in_a_tinted_room(light):
    paints = {"white": (235, 235, 232), "brown": (115, 62, 40), "red": (190, 35, 35), "grey": (112, 112, 114)}
    room = (np.repeat([list(paints.values())], 16, axis=1).repeat(16, axis=0) * light).astype(np.uint8)
    assert [colour_word(hues(room[:, 16 * n], white_balance(room))) for n in range(4)] == list(paints)
