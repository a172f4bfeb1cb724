"""Time, passed in, so that simulations can run faster than life and tests never sleep."""

import time
from threading import Event
from typing import Protocol

from world.times import Time


class Clock(Protocol):
    def now(self) -> float: ...

    def time(self) -> Time: ...

    def sleep(self, seconds: float, halt: Event) -> bool:
        """True if the time passed, False if `halt` cut it short."""


class RealClock:
    def __init__(self, speed: float = 1.0) -> None:
        self.speed = speed

    def now(self) -> float:
        return time.monotonic() * self.speed

    def time(self) -> Time:
        """However fast it runs, 5 pm is when the wall clock says so."""
        return Time(self.now(), time.time(), self.speed)

    def sleep(self, seconds: float, halt: Event) -> bool:
        return not halt.wait(seconds / self.speed)


class InstantClock:
    """Time passes only by sleeping, and sleeping takes none."""

    def __init__(self) -> None:
        self._now = 0.0

    def now(self) -> float:
        return self._now

    def time(self) -> Time:
        """Its calendar runs ahead of the real one by all that it has slept."""
        return Time(self._now, time.time() + self._now)

    def sleep(self, seconds: float, halt: Event) -> bool:
        if halt.is_set():
            return False
        self._now += seconds
        return True
