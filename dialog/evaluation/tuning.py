"""Fits weights to a user's descriptions, and scores that on some which it never saw."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from dialog.evaluation.first_turns import FirstTurns
from dialog.evaluation.formats import Item
from dialog.evaluation.judging import judge
from dialog.evaluation.scores import figures
from dialog.log.reader import LogReader
from grounder.adapting import Meant, adapt
from grounder.lexicon.database import Row
from grounder.weights import Weights, shipped
from world.errors import BadInput
from world.geometry import Pose
from world.worldfile import World, parse_world

HELD_OUT = 4  # one in so many
FEWEST = 12  # descriptions

Labelled = tuple[Item, World]


class Tuned(NamedTuple):
    weights: Weights  # fitted to all the descriptions
    before: dict[str, Any]  # the figures of those held out, with the shipped weights
    after: dict[str, Any]  # and with weights fitted to the rest
    is_by_scene: bool  # no scene had descriptions on both sides


def tune(lines: Sequence[Labelled], lexicon: Path | None) -> Tuned:
    if len(lines) < FEWEST:
        raise BadInput(f"Training needs at least {FEWEST} descriptions with a target, and there are {len(lines)}.")
    scenes, turns = defaultdict(list), FirstTurns(lexicon)
    for item, world in lines:
        if all(thing.id != item.target for thing in world.scene.things) and not turns.situation(world).thing(
            item.target or ""
        ):
            raise BadInput(f'{item.id}: its world has no object "{item.target}".')
        scenes[world.scene.things].append((item, world))
    is_by_scene = max(map(len, scenes.values())) <= len(lines) / HELD_OUT
    groups = list(scenes.values()) if is_by_scene else [[line] for line in lines]
    random.Random(0).shuffle(groups)
    held: list[Labelled] = []
    while len(held) < len(lines) // HELD_OUT:
        held += groups.pop()
    rest = [line for group in groups for line in group]
    seen = [*_meant(rest, turns)]
    before, after = (_scored(held, one) for one in (turns, FirstTurns(lexicon, adapt(seen, shipped()))))
    return Tuned(adapt([*seen, *_meant(held, turns)], shipped()), before, after, is_by_scene)


def _meant(lines: Sequence[Labelled], turns: FirstTurns) -> Iterator[Meant]:
    """Each as it is read today. Weights can't mend a line that has no reading."""
    for item, world in lines:
        if belief := turns.decided(item.text or "", world).belief:
            yield Meant(belief.description, turns.situation(world).graph, item.target or "")


def _scored(lines: Sequence[Labelled], turns: FirstTurns) -> dict[str, Any]:
    return figures([judge(item, world, turns) for item, world in lines])


def confirmed_choices(log: LogReader, conversations: Sequence[Row]) -> Iterator[Labelled]:
    """The lines whose object the user picked when asked, each from where the robot heard it. A later pick wins.

    The log lacks what a camera saw, so only objects of the world file count.
    """
    for conversation in conversations:
        latest: dict[str, Row] = {}
        picks: dict[int, tuple[Row, str]] = {}
        for turn in log.turns([conversation]):
            latest[turn["text"].strip()] = turn
            if (choice := turn["choice"]) and (asked := latest.get(choice["text"].strip())):
                picks[asked["turn"]] = asked, choice["target"]
        if not picks:
            continue
        start, name = log.start(conversation), f"conversation {conversation['id']}"
        world = parse_world(start.world | {"map": None}, name)  # the map may have gone since
        is_known = "map" in (start.options.get("perception") or world.perception or ["map"])
        for asked, target in picks.values():
            if is_known and any(thing.id == target for thing in world.scene.things):
                then = replace(world, scene=replace(world.scene, robot=Pose(**asked["pose"])))
                yield Item(id=f"{name}, turn {asked['turn']}", text=asked["text"], target=target), then
