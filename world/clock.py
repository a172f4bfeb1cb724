"""Time, passed in, so that simulations can run faster than life and tests never sleep."""

import time
from datetime import datetime
from threading import Event
from typing import NamedTuple, Protocol


class Time(NamedTuple):
    """One reading of a clock, and of the calendar beside it."""

    now: float = 0.0
    epoch: float | None = None  # seconds since 1970. None is whenever it is asked for.
    speed: float = 1.0  # of `now`, beside the calendar

    @property
    def local(self) -> datetime:
        return datetime.fromtimestamp(time.time() if self.epoch is None else self.epoch)

    def when(self, local: datetime) -> float:
        """What `now` will be then."""
        return self.now + (local.timestamp() - self.local.timestamp()) * self.speed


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
