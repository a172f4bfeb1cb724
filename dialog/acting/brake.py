"""The one place where a stop is tracked."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from weakref import WeakSet

from dialog.worker import Worker
from world.robots.robot import Robot


class Brake:
    """Each line is given a flag as it is entered, and moves the robot only while that is clear. A pull sets them all.

    So a stop ends what is running and drops what is waiting, and can't touch a line that comes after it.
    """

    def __init__(self, robot: Robot, on_error: Callable[[Exception], None]) -> None:
        self._robot, self.worker = robot, Worker("brake", on_error)
        self._flags: WeakSet[threading.Event] = WeakSet()
        self._lock = threading.RLock()  # a signal's handler may interrupt the thread that holds it
        self.is_in_doubt = False  # the robot may still be moving, so nothing new may start

    def flag(self) -> threading.Event:
        with self._lock:
            self._flags.add(flag := threading.Event())
        return flag

    def pull(self) -> None:
        with self._lock:
            for flag in list(self._flags):
                flag.set()

    def confirm(self) -> Future[bool]:
        """Stop the robot, whoever is driving it. True once it is known to be still, which can take a few seconds."""
        return self.worker.submit(self._confirm)

    def close(self) -> bool:
        """Let go of the robot. False if it may still be driving."""
        self.pull()
        return self._robot.close()

    def _confirm(self) -> bool:
        self.is_in_doubt = not self._robot.stop()
        return not self.is_in_doubt
