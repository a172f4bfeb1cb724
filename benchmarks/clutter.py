"""Seeded scenes of any size, for the benchmarks and the tests."""

import math
from collections import defaultdict

from corpora.scenes import COLOURS, KINDS
from world.scene import Scene, Thing

SPACING = 1.1  # metres, at least, between two things


def clutter(rng, count, twins=0):
    """Things on a floor ahead of the robot, one to every four square metres. The first `twins` look alike."""
    alike, *others = rng.sample([(colour, kind) for colour in COLOURS for kind in KINDS], len(COLOURS) * len(KINDS))
    looks = [alike] * twins + rng.choices(others, k=count - twins)
    spots = _spots(rng, side=2 * math.sqrt(count))
    return Scene(tuple(Thing(f"o{n}", kind, *next(spots), colour, 0.3) for n, (colour, kind) in enumerate(looks, 1)))


def _spots(rng, side):
    taken = defaultdict(list)  # by square, so that only neighbours are compared
    while True:
        x, y = 1.5 + rng.uniform(0, side), rng.uniform(-side / 2, side / 2)
        column, row = x // SPACING, y // SPACING
        around = (other for i in (-1, 0, 1) for j in (-1, 0, 1) for other in taken[column + i, row + j])
        if all(math.dist((x, y), other) >= SPACING for other in around):
            taken[column, row].append((x, y))
            yield x, y
