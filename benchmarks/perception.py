"""Perception alone, in the setting of the DCG-UPUP-Away experiment: python benchmarks/perception.py --help

Each trial has ten scenes. In each, the camera turns on the spot, looks closer at whatever is doubtful, and is scored.
Then it approaches one object and, if that kind is new, learns it from that one approach.
"""

import argparse
import math
import random
import statistics
import time
from collections import Counter

from world.geometry import Pose, distance
from world.perception.pipeline import Perception
from world.perception.recognition import IdealRecogniser, ShapeRecogniser
from world.perception.rendering import SimulatedCamera
from world.perception.snapshot import Snapshot
from world.scene import Thing

KINDS = ["cube", "sphere", "cylinder", "cone", "hydrant", "handle", "mailbox", "drill"]


def scatter(rng, options):
    """Two to seven things, well apart, and at least 8 degrees apart as seen from the middle."""
    things, count = [], rng.randint(2, 7)
    while len(things) < count:
        yaw, metres = rng.uniform(-math.pi, math.pi), rng.uniform(*options.distance)
        if things and rng.random() < 0.15:  # more often partly hidden than chance would have it
            yaw = Pose().bearing(things[-1]) + math.radians(rng.uniform(8, 12))
        kind, colour = rng.choice(KINDS), rng.choice(["red", "green", "blue"])
        size = rng.uniform(*options.size)
        new = Thing(str(len(things)), kind, metres * math.cos(yaw), metres * math.sin(yaw), colour, size)
        if all(
            distance(new, old) >= 0.5 + new.radius + old.radius and abs(Pose(yaw=yaw).bearing(old)) >= math.radians(8)
            for old in things
        ):
            things.append(new)
    return things


class Observer:
    def __init__(self, things, recogniser, options, seed):
        self.pose, self.seconds = Pose(), []
        camera = SimulatedCamera(things, lambda: self.pose, None, options.noise, seed, options.recogniser == "ideal")
        self.perception = Perception(camera, recogniser)

    def look_from(self, pose):
        self.pose, start = pose, time.thread_time()
        self.perception.look()
        self.seconds.append(time.thread_time() - start)

    def nearest(self, thing):
        near = [seen for seen in self.perception.things if distance(seen, thing) < 0.2 + thing.radius]
        return min(near, key=lambda seen: distance(seen, thing), default=None)

    def is_right(self, thing):
        seen, wanted = self.nearest(thing), thing.kind if thing.kind in self.perception.recognised else None
        return bool(seen) and (seen.kind, seen.colour) == (wanted, thing.colour)


def trial(seed, options, tally, seconds):
    rng, examples = random.Random(seed), {}
    if options.recogniser == "hog":
        from hog_svm import HogSvmRecogniser

        recogniser = HogSvmRecogniser()
    else:
        recogniser = IdealRecogniser() if options.recogniser == "ideal" else ShapeRecogniser()
    for step in range(10):
        things = scatter(rng, options)
        robot = Observer(things, recogniser, options, seed)
        perception = robot.perception
        for turn in range(8):
            robot.look_from(Pose(yaw=turn * math.pi / 4))
        tally["right after one turn"] += sum(map(robot.is_right, things))
        while perception.percepts.doubtful:
            if pose := perception.closer_look(perception.percepts.doubtful[0].id, robot.pose):
                robot.look_from(pose)
                tally["closer looks"] += 1
        tally["objects"] += len(things)
        tally["duplicates"] += len(perception.things) - len({robot.nearest(thing) for thing in things} - {None})
        for thing in things:
            seen = robot.nearest(thing)
            tally["right after closer looks"] += robot.is_right(thing)
            tally["metres off"] += distance(seen, thing) if seen else 0
            if options.verbose and not robot.is_right(thing):
                print(f"seed {seed} scene {step}: {thing[1:6]} was seen as {seen and seen[1:6]}")

        target = rng.choice(things)
        if target.kind not in perception.recognised and (seen := robot.nearest(target)):
            towards = Pose(yaw=Pose().bearing(target))
            end = towards.advanced(distance(Pose(), target) - target.radius - 0.5)
            robot.look_from(end)
            if views := perception.percepts.snapshots(seen.id):
                examples[target.kind] = [Snapshot.from_bytes(view.to_bytes()) for view in views]
                perception.learn(examples)
        seconds += robot.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--noise", type=float, default=0.5)
    parser.add_argument("--size", type=float, nargs=2, default=(0.3, 0.3), metavar=("LEAST", "MOST"))
    parser.add_argument("--distance", type=float, nargs=2, default=(1, 2.8), metavar=("LEAST", "MOST"))
    parser.add_argument("--recogniser", choices=["shape", "ideal", "hog"], default="shape")
    parser.add_argument("--verbose", action="store_true", help="list the mistakes")
    options, tally, seconds = parser.parse_args(), Counter({"duplicates": 0, "closer looks": 0}), []
    for seed in range(options.seed, options.seed + options.trials):
        trial(seed, options, tally, seconds)
    objects = tally.pop("objects")
    print(f"Of {objects} objects, each:", ", ".join(f"{name} {count / objects:.4f}" for name, count in tally.items()))
    cuts = statistics.quantiles(seconds, n=100)
    print(f"A frame, rendering included: median {cuts[49] * 1e3:.0f} ms, 99th percentile {cuts[98] * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
