"""How long parking and routing take. Give ROS map files as arguments to cross those too."""

import math
import random
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np

from world.geometry import Pose
from world.maps import load_map
from world.planning import routes
from world.planning.parking import RADIUS, parking_pose
from world.planning.routes import find_route
from world.planning.space import Space
from world.scene import Place, Thing

DRIVES = 30


def report(name, drives):
    times, found = [], 0
    for target, start, things, floor_map in drives:
        began = time.perf_counter()
        found += parking_pose(target, start, things, floor_map) is not None
        times.append(1000 * (time.perf_counter() - began))
    print(f"{name:40} median {median(times):6.1f} ms   worst {max(times):6.1f} ms   found {found}/{len(times)}")


def among_things(count, rng):
    side = math.ceil(math.sqrt(count))
    things = tuple(
        Thing(f"o{n}", "cone", 2 + 2 * (n // side) + rng.uniform(-0.6, 0.6), 2 * (n % side) + rng.uniform(-0.6, 0.6))
        for n in range(count)
    )
    return [(rng.choice(things), Pose(), things, None) for _ in range(DRIVES)]


def across(floor_map, rng):
    """Pairs of connected spots at least half the map's width apart."""
    spots = floor_map.to_metres(*np.indices(floor_map.cells.shape)).reshape(-1, 2)
    spots = spots[floor_map.clearance(spots) > 0.5]
    left, _, right, _ = floor_map.bounds
    drives = []
    while len(drives) < DRIVES:
        start, end = spots[rng.randrange(len(spots))], spots[rng.randrange(len(spots))]
        space = Space((), floor_map, Pose(*start), RADIUS)
        if math.dist(start, end) > (right - left) / 2 and find_route(space, end[None]):
            drives.append((Place("", *end), Pose(*start), (), floor_map))
    routes._searched.clear()  # or finding the pairs would have planned them all
    return drives


if __name__ == "__main__":
    import scipy.sparse.csgraph  # noqa: F401  (paid once, on the first drive that has to go around something)

    rng = random.Random(0)
    for count in (20, 100, 1000, 10_000):
        report(f"{count} things", among_things(count, rng))
    for path in map(Path, sys.argv[1:]):
        report(path.name, across(load_map(path), rng))
