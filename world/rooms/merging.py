"""Joins the parts of a floor that are not rooms of their own: nooks, and lengths of one corridor."""

from dataclasses import dataclass, field

import numpy as np

from world.rooms.grids import Numbers, borders, cells_from_edge

SMALLEST_ROOM = 1.2  # square metres
NARROWEST_ROOM = 0.6  # metres, on average
NOOK = 2.5  # a room's area is at least this many times the square of its widest opening
CORRIDOR = 4  # times as long as it is wide
HARDLY_NARROWER = 0.7  # an opening's share of a corridor's width


@dataclass
class _Part:
    area: float
    volume: float  # under the distance to its walls
    openings: dict[int, float] = field(default_factory=dict)  # their widths, by the part that each leads to

    @property
    def width(self) -> float:
        """Across a strip, the mean distance to the walls is a quarter of its width."""
        return 4 * self.volume / self.area

    @property
    def is_slight(self) -> bool:
        widest = max(self.openings.values(), default=0)
        return self.area < max(SMALLEST_ROOM, NOOK * widest**2) or self.width < NARROWEST_ROOM

    def runs_on_into(self, other: "_Part", opening: float) -> bool:
        is_corridor = any(part.area > CORRIDOR * part.width**2 for part in (self, other))
        return is_corridor and opening > HARDLY_NARROWER * max(self.width, other.width)


def merged(numbers: Numbers, cell: float) -> Numbers:
    """A slight part that has no neighbour to join is dropped."""
    parts = _measured(numbers, cell)
    owners = np.arange(numbers.max() + 1, dtype=np.int32)
    for number in sorted(parts, key=lambda number: parts[number].area):
        part = parts[number]
        ways = [
            other for other, width in part.openings.items() if part.is_slight or part.runs_on_into(parts[other], width)
        ]
        if ways:
            owners[owners == number] = into = max(ways, key=part.openings.__getitem__)
            _join(parts, number, into)
        elif part.is_slight:
            owners[owners == number] = 0
    return owners[numbers]


def _measured(numbers: Numbers, cell: float) -> dict[int, _Part]:
    areas = np.bincount(numbers.ravel()) * cell**2
    volumes = np.bincount(numbers.ravel(), cells_from_edge(numbers > 0).ravel()) * cell**3
    parts = {number: _Part(areas[number], volumes[number]) for number in range(1, len(areas))}
    for (one, other), border in borders(numbers).items():
        width = min(len(border), float(np.hypot(*np.ptp(border, axis=0))) + 1) * cell
        parts[one].openings[other] = parts[other].openings[one] = width
    return parts


def _join(parts: dict[int, _Part], number: int, into: int) -> None:
    part, whole = parts.pop(number), parts[into]
    whole.area, whole.volume = whole.area + part.area, whole.volume + part.volume
    for other, width in part.openings.items():
        del parts[other].openings[number]
        if other != into:
            parts[other].openings[into] = whole.openings[other] = max(width, whole.openings.get(other, 0))
