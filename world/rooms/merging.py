"""Joins the parts of a floor that are not rooms of their own: nooks, and lengths of one corridor."""

from dataclasses import dataclass, field

import numpy as np

from world.rooms.grids import Numbers, cells_from_edge, openings

SMALLEST_ROOM = 1.2  # square metres
NARROWEST_ROOM = 0.6  # metres, on average
NOOK = 2.5  # a room's area is at least this many times the square of its widest opening
CORRIDOR = 4  # times as long as it is wide
HARDLY_NARROWER = 0.7  # an opening's share of a corridor's width


@dataclass
class _Part:
    area: float
    volume: float  # under the distance to its walls
    openings: dict[int, list[float]] = field(default_factory=dict)  # their widths, by the part they lead to

    @property
    def width(self) -> float:
        """Across a strip, the mean distance to the walls is a quarter of its width."""
        return 4 * self.volume / self.area

    @property
    def is_slight(self) -> bool:
        to_hold_openings = (max(NOOK * max(widths) ** 2, sum(widths) ** 2) for widths in self.openings.values())
        return self.area < max([SMALLEST_ROOM, *to_hold_openings]) or self.width < NARROWEST_ROOM

    def runs_on_into(self, other: "_Part", widths: list[float]) -> bool:
        is_corridor = any(part.area > CORRIDOR * part.width**2 for part in (self, other))
        return is_corridor and max(widths) > HARDLY_NARROWER * max(self.width, other.width)


def merged(numbers: Numbers, cell: float) -> Numbers:
    """A slight part that has no neighbour to join is dropped."""
    parts = _measured(numbers, cell)
    owners = np.arange(numbers.max() + 1, dtype=np.int32)
    for number in sorted(parts, key=lambda number: parts[number].area):
        part = parts[number]
        ways = [
            other
            for other, widths in part.openings.items()
            if part.is_slight or part.runs_on_into(parts[other], widths)
        ]
        if ways:
            owners[owners == number] = into = max(ways, key=lambda other: sum(part.openings[other]))
            _join(parts, number, into)
        elif part.is_slight:
            owners[owners == number] = 0
    return owners[numbers]


def _measured(numbers: Numbers, cell: float) -> dict[int, _Part]:
    areas = np.bincount(numbers.ravel()) * cell**2
    volumes = np.bincount(numbers.ravel(), cells_from_edge(numbers > 0).ravel()) * cell**3
    parts = {number: _Part(areas[number], volumes[number]) for number in range(1, len(areas))}
    for opening in openings(numbers):
        parts[opening.lower].openings.setdefault(opening.higher, []).append(opening.width * cell)
        parts[opening.higher].openings.setdefault(opening.lower, []).append(opening.width * cell)
    return parts


def _join(parts: dict[int, _Part], number: int, into: int) -> None:
    part, whole = parts.pop(number), parts[into]
    whole.area, whole.volume = whole.area + part.area, whole.volume + part.volume
    for other, widths in part.openings.items():
        del parts[other].openings[number]
        if other != into:
            parts[other].openings[into] = whole.openings[other] = widths + whole.openings.get(other, [])
