"""What a trail meets, worked out with none of the code that planned it."""

import math
from itertools import groupby, pairwise

import numpy as np


def along(trail):
    return [tuple(p) for a, b in pairwise(trail) for p in np.linspace(a, b, math.ceil(math.dist(a, b) / 0.05) + 1)]


def is_in(point, room):
    (left, bottom), (right, top) = room.polygon[0], room.polygon[2]
    return left < point[0] < right and bottom < point[1] < top


def gap(point, thing):
    return math.dist(point, (thing.x, thing.y)) - thing.radius


def at(point, where):
    """The room that it is in, which must be a rectangle, and the things that it is within 1 m of."""
    rooms = [room.names[0] for room in where.scene.rooms if is_in(point, room)]
    return rooms + [thing.id for thing in where.scene.things if gap(point, thing) < 0.995]


def met(trail, where):
    found, before = [], []
    for point in along(trail):
        now = at(point, where)
        found += [name for name in now if name not in before]
        before = now
    return [name for name, _ in groupby(found)]


def visits(trail, where, wanted):
    """Whether it is at each in turn, and ends at the last."""
    waiting = [*wanted]
    for point in along(trail):
        while waiting and waiting[0] in at(point, where):
            waiting.pop(0)
    return not waiting and wanted[-1] in at(trail[-1], where)
