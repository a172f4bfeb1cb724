"""Times turns in a building: on a map with its rooms and 1,000 objects, and among 4,000 numbered places.

    python benchmarks/buildings.py MAP.yaml

Times are the median and the 95th percentile, with nothing cached.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.clutter import clutter
from benchmarks.understanding import ASKED, UNDERSTOOD, summary, timed, timings
from dialog.sensing.surveying import Surveyor
from grounder.cache import Cache
from grounder.parsing.rarity import frequencies
from grounder.situation import Grounder
from world.geometry import Pose
from world.maps import FREE, load_map
from world.scene import Place, Scene

ABOUT_ROOMS = (
    "is there a {0} in room 12",
    "how many {3}s are in the room next to room 7",
    "where is the room with the nearest {0}",
    "go to the nearest {3} in room 3",
)
AMONG_PLACES = ("go to the room", "go to room 2718", "go to the station", "go to staton 3141")


def furnished(path, rng):
    floor_map = load_map(path)
    began = time.perf_counter()
    rooms, doors = Surveyor().layout((), floor_map)
    print(f"{len(rooms)} rooms and {len(doors)} doors in {time.perf_counter() - began:.2f} s")
    free, scene = np.argwhere(floor_map.cells == FREE), clutter(rng, 1000, twins=3)
    spots = (floor_map.to_metres(*rng.choice(free)).tolist() for _ in scene.things)
    things = tuple(thing._replace(x=x, y=y) for thing, (x, y) in zip(scene.things, spots, strict=True))
    return replace(scene, things=things, robot=Pose(*rooms[0].heart), rooms=rooms, doors=doors)


if __name__ == "__main__":
    frequencies()
    rng = Random(0)
    scene = furnished(Path(sys.argv[1]), rng)
    timings(scene, UNDERSTOOD + ABOUT_ROOMS, rng, 12)  # lazy imports are start-up, and not timed
    for name, templates in (("understand", UNDERSTOOD), ("ask", ASKED), ("rooms", ABOUT_ROOMS)):
        print(f"{name:28}", summary(timings(scene, templates, rng)))
    places = tuple(
        Place(f"{name} {n}", rng.uniform(-90, 90), rng.uniform(-90, 90))
        for name in ("room", "station")
        for n in range(2001, 4001)
    )
    situation = Grounder(cache=Cache(0)).situation(Scene(places=places))
    for text in AMONG_PLACES:
        print(f"{text:28}", summary([timed(text, situation) for _ in range(5)]))
