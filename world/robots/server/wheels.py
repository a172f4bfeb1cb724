"""The simulated base under velocity commands. They are obeyed in real time, since the sender steers by the clock."""

import math
import time
from threading import Event, Lock, Thread

import numpy as np

from world.planning.space import Space
from world.robots.robot import Localise
from world.robots.simulator import RADIUS, Simulator

TICK = 0.02  # seconds


class Wheels:
    def __init__(self, robot: Simulator, patience: float) -> None:
        """`patience` is the seconds after the last command at which the base stops by itself."""
        self._robot, self._patience = robot, patience
        self.velocity = 0.0, 0.0  # ahead and turning
        self._since, self._until, self._lock = 0.0, 0.0, Lock()

    def command(self, ahead: float, turning: float) -> None:
        with self._lock:
            was_still, self.velocity = not any(self.velocity), (ahead, turning)
            self._until = time.monotonic() + self._patience
            if was_still and any(self.velocity):
                self._since = time.monotonic()
                Thread(target=self._roll, daemon=True).start()

    def _roll(self) -> None:
        while True:
            time.sleep(TICK)
            with self._lock:
                if time.monotonic() > self._until:
                    self.velocity = 0.0, 0.0
                if not any(self.velocity):
                    return
                seconds, self._since = min(time.monotonic() - self._since, 5 * TICK), time.monotonic()
                ahead, turning = (part * seconds for part in self.velocity)
            robot, pose = self._robot, self._robot.status.pose
            space, end = Space(robot.things, robot.floor_map, pose, RADIUS), pose.advanced(ahead)
            is_free = math.isinf(space.free_run(space.start, np.array(end[:2])))
            robot.perform(Localise((end if is_free else pose).turned(turning)), Event(), lambda status: None)
