"""A simulated robot behind a real websocket, and a client connected to it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import numpy as np

from benchmarks.stopping import is_goal
from world.clock import RealClock
from world.geometry import Pose
from world.maps import OCCUPIED, FloorMap
from world.robots.rosbridge.link import Timing, wait_until
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.robot import RosbridgeRobot
from world.robots.server.bridge import Bridge
from world.robots.server.models import MODELS, Faults
from world.robots.simulator import Simulator
from world.scene import Thing

THINGS = (Thing("o1", "ball", 2.0, 0.0, "red"), Thing("o2", "traffic cone", 0.5, 2.5, "blue"))
# A loaded machine is slow.
PATIENT = Timing(heartbeat=0.1, silence=5, acceptance=8, confirmation=8, stall=8, stale=8, lag=4, advertising=0)
HASTY = Timing(connect=1.0, heartbeat=0.1, silence=0.7, acceptance=0.8, confirmation=0.6, lag=4, advertising=0)
FAR = Pose(-900, 0)


def room(split=None):
    """10 m square around the origin, perhaps with a wall across it."""
    cells = np.pad(np.zeros((98, 98), np.int8), 1, constant_values=OCCUPIED)
    if split:
        cells[:, split] = OCCUPIED
    return FloorMap(cells, 0.1, Pose(-5, -5))


def eventually(condition):
    assert wait_until(condition, 20)


class Served:
    def __init__(self, bridge):
        self.bridge, self.faults, self.simulator, self.url = bridge, bridge.faults, bridge.node.robot, bridge.url
        self.frames, self.notices = [], []
        bridge.on_frame = lambda frame, received: self.frames.append((frame, received))

    @property
    def goals(self):
        return [frame for frame, received in self.frames if received and is_goal(frame)]

    @property
    def moving(self):
        return self.bridge.node.navigator.is_moving

    def do(self, motion):
        return self.robot.perform(motion, Event(), lambda status: None)

    def begin(self, motion):
        return ThreadPoolExecutor(1).submit(self.do, motion)


@contextmanager
def served(model="tb3-jazzy", *, things=THINGS, floor_map=None, speed=200, **faults):
    simulator = Simulator(things, Pose(), floor_map, RealClock(speed))
    with Bridge(simulator, MODELS.get(model, model), Faults(**faults)) as bridge:
        yield Served(bridge)


@contextmanager
def connected(model="tb3-jazzy", timing=PATIENT, settings=None, expected_map=None, **world):
    with served(model, **world) as it:
        it.robot = RosbridgeRobot(Profile(url=it.url, **settings or {}), timing, expected_map=expected_map)
        it.robot.watch(it.notices.append)
        try:
            yield it
        finally:
            it.robot.close()
