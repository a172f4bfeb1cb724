"""Times a mission from the line to its first route, on a map with its rooms and 100 objects.

    python benchmarks/routes.py MAP.yaml

Times are the median and the 95th percentile.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.buildings import furnished
from benchmarks.understanding import summary
from dialog.deciding.responding import hear
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from grounder.situation import Grounder
from world.geometry import Pose
from world.maps import load_map
from world.planning.parking import parking_pose

MISSIONS = (
    "go to room {0} via room {1}",
    "go to room {0} without going through room {1}",
    "visit room {0}, room {1}, room {2} and room {3} in any order",
    "go to room {0}, then room {1}, then room {2}, but keep out of room {3}",
    "go to room {0} and room {1}, but not room {0} until you have been to room {1}",
)

if __name__ == "__main__":
    rng, path = Random(0), Path(sys.argv[1])
    scene, floor_map, grounder = furnished(path, rng), load_map(path), Grounder()
    scene = replace(scene, things=scene.things[:100])
    for number, template in enumerate((MISSIONS[0], *MISSIONS)):  # lazy imports are start-up, and not timed
        understood, planned = [], []
        for _ in range(40):
            start = Pose(*rng.choice(scene.rooms).heart)
            moment = Moment(grounder.situation(replace(scene, robot=start)), floor_map=floor_map)
            text, began = template.format(*rng.sample(range(1, len(scene.rooms)), 4)), time.process_time()
            steps = hear(text, Discourse(start), moment).steps
            understood.append(1000 * (time.process_time() - began))
            for step in steps[:1]:
                parking_pose(step.target, start, scene.things, floor_map, step.terms.avoiding)
            planned.append(1000 * (time.process_time() - began))
        if number:
            print(f"{template:80} understood {summary(understood)}, and planned {summary(planned)}")
