"""One topic of the simulated robot."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from world.robots.rosbridge.messages import Json


@dataclass(frozen=True)
class Feed:
    type: str
    make: Callable[[], Json | None] | None = None  # None for one that is published as things happen, or only read
    period: float = math.inf  # seconds; a subscriber also gets a message at once
