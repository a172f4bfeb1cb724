"""The written descriptions of furnished rooms, and the same rooms as a scanner might report them."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from random import Random
from typing import NamedTuple

from corpora.generated import Example
from grounder.layout import SHELL
from world.geometry import Pose
from world.scene import Scene, Thing

MISSED = 0.08  # the share of things that a scan leaves out
ABSENT = 0.02  # and of the things that are spoken of
MISMEANT = 0.05  # the share of descriptions that are meant for another thing of the same kind
BLUR = 0.06  # metres, in a box's place and extent


class Room(NamedTuple):
    name: str
    scene: Scene
    examples: list[Example]


def written() -> Iterator[Room]:
    for file in sorted((files(__package__) / "written" / "rooms").iterdir(), key=str):
        lines = [line for line in file.read_text("utf-8").splitlines() if line.strip() and not line.startswith("#")]
        rows = [line.split() for line in lines if " => " not in line]
        robot = next(Pose(*map(float, row[1:])) for row in rows if row[0] == "robot")
        scene = Scene(tuple(_thing(row) for row in rows if row[0] != "robot"), robot)
        pairs = (line.rsplit(" => ", 1) for line in lines if " => " in line)
        examples = [Example(text, scene, None if meant == "none" else meant) for text, meant in pairs]
        yield Room(file.name.removesuffix(".txt"), scene, examples)


def _thing(row: list[str]) -> Thing:
    name, colour, kind = row[0], *(word.replace("_", " ") for word in row[1:3])
    x, y, z, width, depth, height = map(float, row[3:])
    size = max(width, depth, height)
    return Thing(name, kind, x, y, None if colour == "-" else colour, size, z, extent=(width, depth, height))


def scanned(room: Room, seed: int = 0) -> list[Example]:
    """Written rooms are tidier, and their descriptions truer, than a robot will meet. This adds the usual faults."""
    rng = Random(f"{room.name} {seed}")
    meant = {example.referent for example in room.examples}
    kept = (thing for thing in room.scene.things if rng.random() > (ABSENT if thing.id in meant else MISSED))
    scene = replace(room.scene, things=tuple(_blurred(thing, rng) for thing in kept))
    kinds = {thing.id: thing.kind for thing in scene.things}
    examples = []
    for text, _, referent in room.examples:
        if referent in kinds and rng.random() < MISMEANT:
            referent = rng.choice([other for other, kind in kinds.items() if kind == kinds[referent]])
        examples.append(Example(text, scene, referent if referent in kinds else None))
    return examples


def by_colour(room: Room) -> Iterator[Example]:
    """The colours in the written rooms are as wrong as a camera's. In a world that was typed in, they are right."""
    things = [thing for thing in room.scene.things if thing.colour and thing.kind not in SHELL]
    for thing in things:
        if any(other.kind == thing.kind and other.colour != thing.colour for other in things):
            yield Example(f"the {thing.colour} {thing.kind}", room.scene, thing.id)


def _blurred(thing: Thing, rng: Random) -> Thing:
    width, depth, height = (abs(length * rng.lognormvariate(0, 0.08) + rng.gauss(0, BLUR)) for length in thing.extent or ())
    x, y, z = (value + rng.gauss(0, BLUR / 2) for value in (thing.x, thing.y, thing.z or 0.0))
    return thing._replace(x=x, y=y, z=z, size=max(width, depth, height), extent=(width, depth, height))
