import math

import pytest

from world.geometry import Pose, distance
from world.perception.pipeline import Perception
from world.perception.recognition import IdealRecogniser, ShapeRecogniser
from world.perception.rendering import SimulatedCamera


class Rig:
    """A camera that is put wherever a test wants it."""

    def __init__(self, *things, floor_map=None, ideal=False, noise=0.5, **options):
        self.pose = Pose()
        self.camera = SimulatedCamera(things, lambda: self.pose, floor_map, noise, labelled=ideal)
        recogniser = IdealRecogniser() if ideal else ShapeRecogniser()
        self.perception = Perception(self.camera, recogniser, lambda: floor_map, **options)

    def look(self, *pose):
        self.pose = Pose(*pose)
        return self.perception.look()

    def look_around(self):
        return [self.look(0, 0, turn * math.pi / 4) for turn in range(8)][-1]

    def at(self, thing):
        (found,) = (seen for seen in self.perception.things if distance(seen, thing) < thing.radius)
        return found


@pytest.fixture
def rig():
    return Rig
