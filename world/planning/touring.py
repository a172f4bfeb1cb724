"""A short order in which to visit several stops. It goes by doors and plans no route, so it takes next to no time."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from world.maps import Points
from world.planning.space import lengths
from world.scene import Door

DOORLESS = 3.0  # how many times farther than the crow flies it is taken to be, where no doors lead
MOST_TRIED = 6  # stops, up to which every order is tried

Spot = tuple[float, float]
Metres = NDArray[np.float64]


def short_tour(
    start: Spot, first_room: int | None, hearts: Sequence[Spot], doors: Sequence[Door], wanted: Sequence[int]
) -> tuple[list[int], float]:
    """The wanted rooms' numbers in order, and roughly how many metres that is. `hearts` has a spot for every room."""
    points, rooms, apart = _network(tuple(hearts), tuple(doors))
    direct = lengths(points - start)
    ways_in = np.flatnonzero((rooms == first_room).any(axis=1)) if first_room is not None else [direct.argmin()]
    metres = np.zeros((len(wanted) + 2, len(wanted) + 2))  # the start, the rooms, and an end that may be anywhere
    metres[0, 1:-1] = metres[1:-1, 0] = (direct[ways_in, None] + apart[ways_in]).min(axis=0)[list(wanted)]
    metres[1:-1, 1:-1] = apart[np.ix_(wanted, wanted)]
    order = _untangled(_nearest_first(metres), metres)
    return [wanted[stop - 1] for stop in order[1:-1]], float(metres[order[:-1], order[1:]].sum())


def visiting_order(apart: Metres, *, nearest_first: bool = False) -> list[int]:
    """The stops' numbers. The first row of `apart` is from the start to each of them, and the rest from each."""
    count = len(apart) - 1
    metres = np.zeros((count + 2, count + 2))  # the start, the stops, and an end that may be anywhere
    metres[:-1, 1:-1], metres[1:-1, 0] = apart, apart[0]
    metres = (metres + metres.T) / 2
    order = _nearest_first(metres)
    if not nearest_first and count > MOST_TRIED:
        order = _untangled(order, metres)
    elif not nearest_first:
        orders = np.array([(0, *stops, count + 1) for stops in permutations(order[1:-1].tolist())])
        order = orders[metres[orders[:, :-1], orders[:, 1:]].sum(axis=1).round(2).argmin()]
    return [stop - 1 for stop in order[1:-1].tolist()]


@lru_cache(maxsize=2)
def _network(hearts: tuple[Spot, ...], doors: tuple[Door, ...]) -> tuple[Points, NDArray[np.intp], Metres]:
    """The hearts and then the doors: where each is, the two rooms that it is in, and how far it is to each other."""
    points = np.array([*hearts, *((door.x, door.y) for door in doors)], np.float64)
    rooms = np.array([*((number, number) for number in range(len(hearts))), *(door.rooms for door in doors)])
    share_a_room = (rooms[:, None, :, None] == rooms[None, :, None, :]).any(axis=(2, 3))
    direct = lengths(points[:, None] - points)
    apart = np.where(share_a_room, direct, np.inf)
    for via in range(len(hearts), len(points)):
        np.minimum(apart, apart[:, via, None] + apart[via], out=apart)
    return points, rooms, np.where(np.isfinite(apart), apart, direct * (DOORLESS if doors else 1))


def _nearest_first(metres: Metres) -> NDArray[np.intp]:
    order, waiting = [0], list(range(1, len(metres) - 1))
    while waiting:
        order.append(waiting.pop(int(metres[order[-1], waiting].argmin())))
    return np.array([*order, len(metres) - 1])


def _untangled(order: NDArray[np.intp], metres: Metres) -> NDArray[np.intp]:
    """Reverses whichever stretch saves most, until none saves anything (2-opt)."""
    while True:
        between = metres[order][:, order]
        legs = between.diagonal(1)
        savings = np.triu(legs[:, None] + legs - between[:-1, :-1] - between[1:, 1:], 2)
        first, last = divmod(int(savings.argmax()), len(legs))
        if savings[first, last] < 0.01:
            return order
        order[first + 1 : last + 1] = order[last:first:-1]
