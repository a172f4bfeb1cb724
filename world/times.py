"""What a clock showed, for code that must not read one itself."""

from datetime import datetime
from typing import NamedTuple


class Time(NamedTuple):
    now: float = 0.0  # seconds on the robot's clock
    epoch: float = 0.0  # and since 1970, by the calendar
    speed: float = 1.0  # of the one beside the other

    @property
    def local(self) -> datetime:
        return datetime.fromtimestamp(self.epoch)

    def when(self, local: datetime) -> float:
        """What `now` will be then."""
        return self.now + (local.timestamp() - self.epoch) * self.speed
