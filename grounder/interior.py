"""The shell of a furnished scene: its walls, its bounds, and the things that stand in it."""

from typing import NamedTuple

import numpy as np

from grounder.building import Building
from grounder.candidates import Candidates, Floats, Spots

SHELL = frozenset({"wall", "floor", "ceiling"})
THICKEST_WALL = 0.7  # metres; a thicker box is round several walls at once
MOST_WALLS = 200


class Enclosure(NamedTuple):
    low: Spots
    high: Spots

    @property
    def centre(self) -> Spots:
        return (self.low + self.high) / 2


class Interior:
    def __init__(self, things: Candidates, building: Building) -> None:
        kinds = [thing.kind for thing in things.things]
        is_thin = things.halves[:, :2].min(axis=1, initial=np.inf) < THICKEST_WALL / 2
        self.walls = things.take(
            np.flatnonzero(np.array([kind == "wall" for kind in kinds], bool) & is_thin)[:MOST_WALLS]
        )
        self.contents = things.take(np.array([kind not in SHELL for kind in kinds], bool))
        floors = things.take(np.array([kind == "floor" for kind in kinds], bool))
        self.floor = float(np.nan_to_num(floors.heights).min()) if floors.total else 0.0
        centres = np.column_stack([things.spots.real, things.spots.imag])
        whole = (
            np.vstack([centres - things.halves[:, :2], centres + things.halves[:, :2]]) if kinds else np.zeros((1, 2))
        )
        outlines = [*(np.array(room.polygon) for room in building.rooms), whole]  # the last is for what is in no room
        self._low = np.array([complex(*outline.min(axis=0)) for outline in outlines])
        self._high = np.array([complex(*outline.max(axis=0)) for outline in outlines])
        self._plan = building.plan
        self.is_indoors = bool(building.rooms) or "wall" in kinds

    def bounds(self, spots: Spots) -> Enclosure:
        """Of the room that each spot is in."""
        rooms = self._plan.rooms_of(spots) if len(self._low) > 1 else np.zeros(len(spots), np.intp)
        return Enclosure(self._low[rooms], self._high[rooms])

    def insets(self, things: Candidates) -> Floats:
        """From each thing's box to its room's bounds, along x and along y."""
        low, high = self.bounds(things.spots)
        room = [np.minimum(part(things.spots - low), part(high - things.spots)) for part in (np.real, np.imag)]
        return np.asarray(np.maximum(np.column_stack(room) - things.halves[:, :2], 0))

    def wall_gaps(self, things: Candidates) -> Floats:
        """Likewise, but to the nearest wall of each direction, where that is nearer."""
        offset = things.spots[:, None] - self.walls.spots
        apart = np.abs(np.stack([offset.real, offset.imag], axis=-1)) - things.halves[:, None, :2]
        gaps = np.linalg.norm(np.maximum(apart - self.walls.halves[:, :2], 0), axis=-1)
        across = self.walls.halves[:, :2].argmin(axis=1)
        to_walls = np.column_stack([gaps[:, across == axis].min(axis=1, initial=np.inf) for axis in (0, 1)])
        return np.asarray(np.minimum(to_walls, self.insets(things) + 0.1))
