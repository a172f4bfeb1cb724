"""Parts of the floor that the robot must keep out of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from world.geometry import Located
from world.maps import OCCUPIED, FloorMap, Points
from world.rooms.polygons import depths

NEARBY = 1.0  # metres from an area, beyond which the distance to it is not worked out
CIRCLE_SIDES = 24
STRIDE = 0.02  # metres between the points at which a straight line is checked


@dataclass(frozen=True)
class Area:
    """What lies within an outline, or else the occupied cells of a robot's own keep-out mask."""

    name: str  # as the robot speaks of it: "the workshop"
    outline: tuple[tuple[float, float], ...] = ()
    mask: FloorMap | None = None

    def holds(self, spot: Located) -> bool:
        return bool(self.gaps((spot.x, spot.y)) <= 0)

    def gaps(self, points: ArrayLike) -> NDArray[np.float64]:
        """Metres from each point to the area, up to `NEARBY`. Zero or less is inside."""
        spots = np.reshape(points, (-1, 2)).astype(float)
        if self.mask:
            gaps = np.where(self.mask.at(spots) == OCCUPIED, 0.0, self.mask.clearance(spots, through_unknown=True))
        else:
            (low, high), gaps = self._box, np.full(len(spots), NEARBY)
            if (near := ((spots >= low) & (spots <= high)).all(axis=1)).any():
                gaps[near] = -depths(self.outline, spots[near])
        return np.minimum(gaps, NEARBY).reshape(np.shape(points)[:-1])

    def is_crossed(self, start: Located, end: Located) -> bool:
        ends = (start.x, start.y), (end.x, end.y)
        return bool((self.gaps(np.linspace(*ends, math.ceil(math.dist(*ends) / STRIDE) + 2)) <= 0).any())

    @cached_property
    def _box(self) -> tuple[Points, Points]:
        return np.min(self.outline, axis=0) - NEARBY, np.max(self.outline, axis=0) + NEARBY


def area_at(areas: Sequence[Area], spot: Located) -> Area | None:
    return next((area for area in areas if area.holds(spot)), None)


def binding(areas: Sequence[Area], start: Located) -> tuple[Area, ...]:
    """Those that a robot must go round. It is free to leave any that it is already in."""
    return tuple(area for area in areas if not area.holds(start))


def first_crossed(areas: Sequence[Area], track: Sequence[Located]) -> Area | None:
    """Of those that bind a robot which drives in straight lines through these spots."""
    return next((area for area in binding(areas, track[0]) for leg in pairwise(track) if area.is_crossed(*leg)), None)


def circle(centre: Located, radius: float) -> tuple[tuple[float, float], ...]:
    """An outline that holds all of it."""
    angles, corner = np.linspace(0, math.tau, CIRCLE_SIDES, endpoint=False), radius / math.cos(math.pi / CIRCLE_SIDES)
    return tuple((round(centre.x + corner * math.cos(a), 3), round(centre.y + corner * math.sin(a), 3)) for a in angles)
