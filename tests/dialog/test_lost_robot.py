"""A robot that doesn't know where it is says so, teaches no places, and can be told."""

from contextlib import contextmanager

import numpy as np
import pytest
from click.testing import CliRunner

from dialog.cli import main
from tests.world.robots.rig import eventually, served
from tests.worlds import talking, world
from world.geometry import Pose
from world.maps import OCCUPIED, FloorMap

OFFICE = world(places=[{"name": "office", "x": 0, "y": 0, "yaw": 0}, {"name": "hall", "x": 1, "y": 0.5}])


def den():
    """6 m by 4 m around the origin, with a pillar at (2, 1)."""
    cells = np.pad(np.zeros((78, 118), np.int8), 1, constant_values=OCCUPIED)
    cells[56:64, 96:104] = OCCUPIED
    return FloorMap(cells, 0.05, Pose(-3, -2))


@contextmanager
def talking_to(model="tb3-noetic", **faults):
    with (
        served(model, things=(), floor_map=den(), **faults) as it,
        talking(OFFICE, robot=it.url, perception=("map",)) as say,
    ):
        say.server = it
        yield say


LOST = [{"unlocalised": True}, {"misplaced": Pose(2, 1)}, {"misplaced": Pose(-1.5, 1, 0.8)}]


@pytest.mark.parametrize("faults", LOST, ids=["never told", "in a pillar", "against the lidar"])
def test_a_lost_robot_does_nothing_by_the_map_until_it_is_told_where_it_is(faults):
    with talking_to(**faults) as say:
        eventually(lambda: say.robot.status.lost and say.robot.senses.scan)
        for text in ("go to the hall", "call this spot the porch", "where are you?", "face north"):
            assert "doesn't know where it is" in say(text).reply
        assert say("you are at the office").reply == "I'll set my pose to the office. Done."
        assert say("go to the hall").visited == ("hall",)
        assert not say.lexicon.entries()


def test_a_rough_pose_is_fitted_to_what_the_lidar_sees_and_an_impossible_one_is_refused():
    with talking_to(unlocalised=True) as say:
        eventually(lambda: say.robot.senses.scan)
        assert "Which way" in say("you are at 0.3, -0.2").reply
        assert "inside a wall" in say("set your pose to 2, 1 facing east").reply
        assert say("you are at 0.3, -0.2 facing 15 degrees").pose == pytest.approx(Pose(), abs=0.08)


@pytest.mark.parametrize("death", [{"unlocalised": True}, {"silent": frozenset({"tf"})}], ids=["amcl", "tf"])
def test_a_pose_that_is_no_longer_renewed_is_not_believed(death):
    with talking_to("tb4", speed=0.2) as say:
        drive = say.begin("go to the hall")
        eventually(lambda: say.server.moving)
        vars(say.server.faults).update(death)
        assert "localisation has fallen silent" in drive.result(30).reply
        assert not say.server.moving
        assert say("this is the porch").decision == "refuse"


def test_doctor_notices_a_pose_inside_a_wall():
    with served("tb3-noetic", floor_map=den(), misplaced=Pose(2, 1)) as it:
        result = CliRunner().invoke(main, ["doctor", "--robot", it.url])
    assert (result.exit_code, "inside a wall" in result.output) == (1, True)
