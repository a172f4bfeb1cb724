"""Fits weights to a user's descriptions, and scores each with weights that never saw it."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from dialog.evaluation.first_turns import FirstTurns
from dialog.evaluation.formats import Item
from dialog.evaluation.judging import Judgement, judge, of_a_description
from dialog.evaluation.scores import figures
from dialog.log.reader import LogReader
from grounder.adapting import adapt, example_of
from grounder.lexicon.database import Row
from grounder.training import Rivals
from grounder.weights import Weights, shipped
from world.errors import BadInput
from world.geometry import Pose
from world.worldfile import World, parse_world

PARTS = 4  # each is held out in turn
FEWEST = 12  # descriptions

Labelled = tuple[Item, World]


class Tuned(NamedTuple):
    weights: Weights  # fitted to all the descriptions
    before: dict[str, Any]  # their figures with the shipped weights
    after: dict[str, Any]  # and with weights fitted to the other parts
    mended: int
    spoilt: int
    is_by_scene: bool  # no scene had descriptions in two parts


def tune(lines: Sequence[Labelled], turns: FirstTurns, seed: int = 0) -> Tuned:
    """`turns` has the shipped weights."""
    if len(lines) < FEWEST:
        raise BadInput(f"Training needs at least {FEWEST} descriptions with a target, and there are {len(lines)}.")
    parts, is_by_scene = _parted(lines, random.Random(seed))
    heard = [[_heard(item, world, turns) for item, world in part] for part in parts]
    before = [verdict for part in heard for verdict, _ in part]
    examples = [[example for _, example in part if example] for part in heard]
    after: list[Judgement] = []
    for part, own in zip(parts, examples, strict=True):
        others = [example for some in examples if some is not own for example in some]
        fitted = FirstTurns(turns.lexicon_path, adapt(others, shipped()))
        after += [judge(item, world, fitted) for item, world in part]
    changes = [bool(old.failure) - bool(new.failure) for old, new in zip(before, after, strict=True)]
    weights = adapt([example for some in examples for example in some], shipped())
    return Tuned(weights, figures(before), figures(after), changes.count(1), changes.count(-1), is_by_scene)


def _parted(lines: Sequence[Labelled], rng: random.Random) -> tuple[list[list[Labelled]], bool]:
    """By scene, unless one scene has more than a part's share."""
    scenes = defaultdict(list)
    for item, world in lines:
        scenes[world.scene.things].append((item, world))
    is_by_scene = max(map(len, scenes.values())) <= len(lines) / PARTS
    groups = list(scenes.values()) if is_by_scene else [[line] for line in lines]
    rng.shuffle(groups)
    parts: list[list[Labelled]] = [[] for _ in range(PARTS)]
    for group in groups:
        min(parts, key=len).extend(group)
    return parts, is_by_scene


def _heard(item: Item, world: World, turns: FirstTurns) -> tuple[Judgement, Rivals | None]:
    """How it fares today, and what it can teach. Weights can't mend a line that has no reading."""
    text, graph = item.text or "", turns.situation(world).graph
    decision = turns.decided(text, world)
    example = example_of(decision.belief.description, graph, item.target or "") if decision.belief else None
    return of_a_description(item, decision.turn(text, world.scene.robot)), example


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
