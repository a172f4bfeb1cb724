"""The written descriptions of furnished rooms, and the same rooms as a scanner might report them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from itertools import permutations
from random import Random
from typing import NamedTuple

from corpora.generated import Example
from grounder.interior import SHELL
from grounder.likeness import DULL
from world.geometry import Pose, distance
from world.scene import Scene, Thing

SCANS = 5  # of each room
MISSED = 0.06  # the share of things that a scan leaves out
MISCOLOURED = 0.3  # and that it gives some dull colour
UNSEEN = 0.15  # the share of descriptions that are tried in a scan whether or not it has their thing
COLOURED = 8  # plain descriptions by a dull colour, in each room
MISMEANT = 0.01  # the share of descriptions that are meant for another thing of the same kind
RAMBLING = 0.2  # and of those in several sentences, which people write with less thought for the listener
CONTRADICTED = 6  # descriptions that are plainly false, in each room
BLUR = 0.04  # metres, in a box's place and extent


class Furnished(NamedTuple):
    name: str
    scene: Scene
    examples: list[Example]


def written() -> Iterator[Furnished]:
    for file in sorted((files(__package__) / "written" / "rooms").iterdir(), key=str):
        yield _room(file.name.removesuffix(".txt"), file.read_text("utf-8"))


def of_rows() -> Iterator[Furnished]:
    """Scenes of rows and groups, which are for testing and not for training."""
    _, *scenes = (files(__package__) / "written" / "rows.txt").read_text("utf-8").split("\nscene ")
    return (_room(*scene.split("\n", 1)) for scene in scenes)


def _room(name: str, text: str) -> Furnished:
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    rows = [line.split() for line in lines if " => " not in line]
    robot = next(Pose(*map(float, row[1:])) for row in rows if row[0] == "robot")
    scene = Scene(tuple(_thing(row) for row in rows if row[0] != "robot"), robot)
    pairs = (line.rsplit(" => ", 1) for line in lines if " => " in line)
    return Furnished(name, scene, [Example(said, scene, None if meant == "none" else meant) for said, meant in pairs])


def _thing(row: list[str]) -> Thing:
    name, colour, kind = row[0], *(word.replace("_", " ") for word in row[1:3])
    x, y, z, width, depth, height = map(float, row[3:])
    size = max(width, depth, height)
    return Thing(name, kind, x, y, None if colour == "-" else colour, size, z, extent=(width, depth, height))


def scanned(room: Furnished) -> Iterator[tuple[Scene, str | None]]:
    """For each example, the room with the usual faults of a scan, and what is meant in it.

    Written rooms are tidier, and their descriptions truer, than a robot will meet.
    """
    rng = Random(room.name)
    scans = [_scan(room.scene, rng) for _ in range(SCANS)]
    for text, _, referent in room.examples:
        scans = [*scans[1:], scans[0]]
        having = (scan for scan in scans if any(thing.id == referent for thing in scan.things))
        scene = scans[0] if rng.random() < UNSEEN else next(having, scans[0])
        kinds = {thing.id: thing.kind for thing in scene.things}
        if referent in kinds and rng.random() < (RAMBLING if ". " in text else MISMEANT):
            referent = rng.choice([other for other, kind in kinds.items() if kind == kinds[referent]])
        yield scene, referent if referent in kinds else None


def by_colour(room: Furnished) -> Iterator[Example]:
    """In a world that was typed in, unlike a scan, the colours are right."""
    things = [thing for thing in room.scene.things if thing.colour and thing.kind not in SHELL]
    telling = [one for one in things if any(other.kind == one.kind and other.colour != one.colour for other in things)]
    dull = [one for one in telling if one.colour in DULL]
    for thing in [one for one in telling if one not in dull] + Random(room.name).sample(dull, min(len(dull), COLOURED)):
        yield Example(f"the {thing.colour} {thing.kind}", room.scene, thing.id)


def contradicted(room: Furnished) -> Iterator[Example]:
    """Two things that are alone of their kinds and far apart, said to be together. Then mostly neither is meant."""
    rng, counts = Random(room.name), Counter(thing.kind for thing in room.scene.things)
    single = [thing for thing in room.scene.things if counts[thing.kind] == 1 and thing.kind not in SHELL]
    pairs = [
        (one, other) for one, other in permutations(single, 2) if distance(one, other) > one.radius + other.radius + 2
    ]
    for thing, other in rng.sample(pairs, min(len(pairs), CONTRADICTED)):
        text = (
            f"the {thing.kind} {rng.choice(['next to', 'next to', 'on', 'under', 'above', 'against'])} the {other.kind}"
        )
        if (thing.z or 0) - thing.radius > 0.4 and rng.random() < 0.3:
            text = f"the {thing.kind} on the floor"
        yield Example(text, room.scene, thing.id if rng.random() < 0.2 else None)


def _scan(scene: Scene, rng: Random) -> Scene:
    return replace(scene, things=tuple(_blurred(thing, rng) for thing in scene.things if rng.random() > MISSED))


def _blurred(thing: Thing, rng: Random) -> Thing:
    width, depth, height = (
        abs(length * rng.lognormvariate(0, 0.08) + rng.gauss(0, BLUR)) for length in thing.extent or ()
    )
    x, y, z = (value + rng.gauss(0, BLUR / 2) for value in (thing.x, thing.y, thing.z or 0.0))
    colour = rng.choice(sorted(DULL)) if rng.random() < MISCOLOURED else thing.colour
    return thing._replace(x=x, y=y, z=z, colour=colour, size=max(width, depth, height), extent=(width, depth, height))
