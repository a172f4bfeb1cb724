"""The time that a simulated frame takes among 1,000 things, rendering included: python benchmarks/crowd.py"""

import math
import random
import statistics
import time

from world.geometry import Pose
from world.perception.pipeline import Perception
from world.perception.recognition import ShapeRecogniser
from world.perception.rendering import SimulatedCamera
from world.scene import Thing

KINDS = ["cube", "sphere", "cylinder", "cone", "hydrant", "handle", "mailbox", "drill"]
SIDE = 32
# A turn on the spot, then a drive down an aisle.
POSES = [Pose(yaw=step * math.pi / 4) for step in range(8)] + [Pose(0.5 * step, 0) for step in range(16)]


def crowd(spacing):
    rng = random.Random(0)

    def along(place):
        return (place - (SIDE - 1) / 2) * spacing + rng.uniform(-0.15, 0.15)

    return [
        Thing(str(n), rng.choice(KINDS), along(n % SIDE), along(n // SIDE), rng.choice(["red", "green", "blue"]))
        for n in range(1000)
    ]


def main():
    for spacing in (1.5, 0.8):
        perception, milliseconds = (
            Perception(SimulatedCamera(crowd(spacing), iter(POSES).__next__), ShapeRecogniser()),
            [],
        )
        for _ in POSES:
            start = time.thread_time()
            perception.look()
            milliseconds.append(1000 * (time.thread_time() - start))
        print(f"{spacing} m apart: median {statistics.median(milliseconds):.0f} ms, slowest {max(milliseconds):.0f} ms")


if __name__ == "__main__":
    main()
