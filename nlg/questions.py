"""Chooses the question that is expected to settle which thing is meant the soonest."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from grounder import phrasebook as say
from grounder.building import PLACE
from grounder.cues import LATERAL
from grounder.parsing.tree import Tree
from grounder.situation import Situation
from nlg.describing import phrase_for
from nlg.glancing import GLANCE, Eye, spot_of
from nlg.proposing import ZONES, place_phrase
from world.rooms.plan import NO_ROOM
from world.scene import Thing

MOST_OPTIONS = 4
LIKELY = 0.75  # a candidate this likely gets a yes/no question, which is the easiest to answer
ROOMS_WORTH = 0.75  # questions; a room is so easy to answer for that a split by rooms may cost this many more
MOST_DESCRIBED = 12  # candidates that are tried one by one for a question

Chances = dict[Thing, float]
Key = TypeVar("Key")


class Option(NamedTuple):
    text: str
    things: tuple[Thing, ...] = ()  # those that this answer would leave
    way: str = ""  # the direction from "this one" that they lie in, if that is all that the text says of them


def choose(situation: Situation, ranked: Sequence[tuple[Thing, float]], eye: Eye = GLANCE) -> tuple[Option, ...]:
    """Up to four answers to offer. There are none if words can't tell the candidates apart."""
    total = sum(p for _, p in ranked)
    chances = {thing: p / total for thing, p in ranked}
    key = ("question", tuple(ranked), eye, situation.parser)
    return situation.graph.remembered(key, lambda: _choose(situation, chances, eye), lambda _: len(ranked))


def _choose(situation: Situation, chances: Chances, eye: Eye) -> tuple[Option, ...]:
    likeliest = next(iter(chances))
    if chances[likeliest] >= LIKELY and (tree := phrase_for(situation, likeliest, eye)):
        return (Option(tree.text, (likeliest,)),)
    splits = [] if len(chances) <= MOST_OPTIONS else [split for split in _splits(situation, chances) if len(split) > 1]
    best = min(splits, key=lambda split: expected(split, chances), default=())
    hoped = expected([Option("", (thing,)) for thing in list(chances)[:MOST_OPTIONS]], chances)
    rooms = _worded(situation, _by_room(situation, chances), eye) if len(chances) > MOST_OPTIONS else ()
    if len(rooms) > 1 and expected(rooms, chances) <= min(hoped, expected(best, chances)) + ROOMS_WORTH:
        return rooms
    if best and expected(best, chances) < hoped - 0.15:
        return _worded(situation, best, eye)
    singles = _singles(situation, chances, eye)
    if len(singles) < len(chances) <= MOST_OPTIONS:
        splits = [_by_room(situation, chances), *_splits(situation, chances)]
    worded = (split for split in (_worded(situation, split, eye) for split in splits) if len(split) > 1)
    return min([singles, *worded], key=lambda options: expected(options, chances))


def expected(options: Sequence[Option], chances: Chances) -> float:
    """How many questions there would be in all, this one included."""
    offered = Counter(thing for option in options for thing in option.things)
    rest = [thing for thing in chances if thing not in offered]
    cost = 1 + sum(chances[thing] for thing in rest) * _questions_among(len(rest))
    for option in (option for option in options if len(option.things) > 1):
        # A thing on the border of two sets may be answered for with either.
        cost += sum(chances[thing] / offered[thing] for thing in option.things) * _questions_among(len(option.things))
    return cost


def _questions_among(count: int) -> float:
    """Four at a time, or by splitting in four, whichever is quicker."""
    in_turn = sum(1 + number // MOST_OPTIONS for number in range(min(count, 40))) / max(min(count, 40), 1)
    hard_to_tell = 0.08 * min(count - 1, 2 * MOST_OPTIONS)  # since not all of them can be described at a glance
    return min(in_turn, 0.3 + math.log(max(count, MOST_OPTIONS), MOST_OPTIONS)) + hard_to_tell


def _singles(situation: Situation, chances: Chances, eye: Eye) -> tuple[Option, ...]:
    """The likeliest candidates that can be described. Among equals, the easiest to describe go first."""
    found: dict[Thing, Tree] = {}
    things = list(chances)
    least = chances[things[min(MOST_OPTIONS, len(things)) - 1]]
    for plainly in (True, False):
        for thing in things[: None if plainly else MOST_DESCRIBED][: 3 * MOST_DESCRIBED]:
            wanted = len(found) < MOST_OPTIONS and thing not in found and (not plainly or chances[thing] > 0.5 * least)
            if wanted and (tree := phrase_for(situation, thing, eye, plainly=plainly)):
                found[thing] = tree
    robot = situation.graph.viewer("")
    sideways = any(leaf.meaning in LATERAL for tree in found.values() for leaf in tree.leaves())
    order = sorted(found, key=lambda t: -robot.bearing(t) if sideways else math.hypot(t.x - robot.x, t.y - robot.y))
    return tuple(Option(found[thing].text, (thing,)) for thing in order)


def _splits(situation: Situation, chances: Chances) -> Iterator[tuple[Option, ...]]:
    """Ways to part the candidates into sets: by kind, failing that by colour, and failing that by place."""
    kinds, colours = {thing.kind for thing in chances}, {thing.colour for thing in chances}
    kind, colour = kinds.pop() if len(kinds) == 1 else "", colours.pop() if len(colours) == 1 else None
    if kind == PLACE:  # these are best told apart by name
        return
    if kind == "":
        yield _by_label(chances, lambda thing: (thing.kind, colour))
    elif colour is None and any(thing.colour for thing in chances):
        yield _by_label(chances, lambda thing: (kind, thing.colour) if thing.colour else None)
    else:
        noun = say.noun(kind, colour, several=True)
        for zones in ZONES if len(chances) <= 2 * MOST_OPTIONS else ZONES[-1:]:
            parts = [_option(situation, say.zoned(noun, *sides), chances) for sides in zones]
            if all(len(part.things) < len(chances) for part in parts):  # or the others hold only its border
                yield tuple(part for part in parts if part.things)


def _by_room(situation: Situation, chances: Chances) -> tuple[Option, ...]:
    """The likeliest rooms. There are none if the candidates are all in one, or are themselves places."""
    building, kinds, colours = situation.graph.building(), {t.kind for t in chances}, {t.colour for t in chances}
    if not building.rooms or PLACE in kinds:
        return ()
    groups = defaultdict(list)
    numbers = building.plan.rooms_of(np.array([*map(spot_of, chances)]))
    for thing, number in zip(chances, numbers.tolist(), strict=True):
        groups[number].append(thing)
    if len(groups) == 1:
        return ()
    groups.pop(NO_ROOM, None)
    noun = say.noun(kinds.pop() if len(kinds) == 1 else "", colours.pop() if len(colours) == 1 else None, several=True)
    return tuple(
        Option(say.one_of(say.related(noun, "in", place_phrase(building.markers[number]))).text, tuple(things))
        for number, things in _likeliest(groups, chances)
    )


def _likeliest(groups: dict[Key, list[Thing]], chances: Chances) -> list[tuple[Key, list[Thing]]]:
    return sorted(groups.items(), key=lambda group: -sum(chances[thing] for thing in group[1]))[:MOST_OPTIONS]


def _by_label(chances: Chances, label: Callable[[Thing], tuple[str | None, str | None] | None]) -> tuple[Option, ...]:
    groups = defaultdict(list)
    for thing in chances:
        if look := label(thing):
            groups[look].append(thing)
    return tuple(
        Option(say.one_of(say.the(say.noun(*look, several=True))).text, tuple(things))
        for look, things in _likeliest(groups, chances)
    )


def _option(situation: Situation, plural: Tree, chances: Chances) -> Option:
    found = situation.graph.ground_set(say.meaning(plural))
    members = found.members[0].things if found.is_seen else ()
    return Option(say.one_of(plural).text, tuple(thing for thing in members if thing in chances))


def _worded(situation: Situation, split: Sequence[Option], eye: Eye) -> tuple[Option, ...]:
    """A set of one is offered as that thing, or not at all."""
    worded = []
    for option in split:
        if len(option.things) > 1:
            worded.append(option)
        elif tree := phrase_for(situation, option.things[0], eye):
            worded.append(option._replace(text=tree.text))
    return tuple(worded)
