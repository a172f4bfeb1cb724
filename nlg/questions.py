"""Chooses the question that is expected to settle which thing is meant the soonest."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grounder import phrasebook as say
from grounder.building import PLACE
from grounder.cues import LATERAL
from grounder.parsing.tree import Tree
from grounder.situation import Situation
from nlg.describing import ZONES, describe, describe_beside, phrase_for
from world.geometry import distance
from world.scene import Thing

MOST_OPTIONS = 4
LIKELY = 0.75  # a candidate this likely gets a yes/no question, which is the easiest to answer
MOST_DESCRIBED = 12  # candidates that are tried one by one for a question
THIS_ONE = "this one"

Chances = dict[Thing, float]


class Option(NamedTuple):
    text: str
    things: tuple[Thing, ...] = ()  # those that this answer would leave


def choose(situation: Situation, ranked: Sequence[tuple[Thing, float]]) -> tuple[Option, ...]:
    """Up to four answers to offer. There are none if words can't tell the candidates apart."""
    total = sum(p for _, p in ranked)
    chances = {thing: p / total for thing, p in ranked}
    key = ("question", tuple(ranked), situation.parser)
    return situation.graph.remembered(key, lambda: _choose(situation, chances), lambda _: len(ranked))


def choose_beside(situation: Situation, shown: Thing, pool: Sequence[Thing]) -> tuple[Option, ...]:
    """ "This one", which the robot has driven up to, and whichever others can be described from here."""
    others = sorted((thing for thing in pool if thing.id != shown.id), key=lambda thing: distance(shown, thing))
    worded = (
        Option(text, (thing,))
        for thing in others[:MOST_DESCRIBED]
        if (text := describe_beside(situation, thing, shown) or describe(situation, thing))
    )
    return (Option(THIS_ONE, (shown,)), *islice(worded, MOST_OPTIONS - 1))


def _choose(situation: Situation, chances: Chances) -> tuple[Option, ...]:
    likeliest = next(iter(chances))
    if chances[likeliest] >= LIKELY and (text := describe(situation, likeliest)):
        return (Option(text, (likeliest,)),)
    splits = [] if len(chances) <= MOST_OPTIONS else [split for split in _splits(situation, chances) if len(split) > 1]
    best = min(splits, key=lambda split: _expected(split, chances), default=())
    hoped = [Option("", (thing,)) for thing in list(chances)[:MOST_OPTIONS]]
    if best and _expected(best, chances) < _expected(hoped, chances) - 0.15:
        return _worded(situation, best)
    singles = _singles(situation, chances)
    if len(singles) < len(hoped) and not splits:
        best = min(_splits(situation, chances), key=lambda split: _expected(split, chances), default=())
    if len(best) > 1 and (not singles or _expected(best, chances) < _expected(singles, chances)):
        return _worded(situation, best)
    return singles


def _expected(options: Sequence[Option], chances: Chances) -> float:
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
    return min(in_turn, 0.3 + math.log(max(count, MOST_OPTIONS), MOST_OPTIONS))


def _singles(situation: Situation, chances: Chances) -> tuple[Option, ...]:
    """The likeliest candidates that can be described. Among equals, the easiest to describe go first."""
    found: dict[Thing, Tree] = {}
    things = list(chances)
    least = chances[things[min(MOST_OPTIONS, len(things)) - 1]]
    for plainly in (True, False):
        for thing in things[: None if plainly else MOST_DESCRIBED][: 3 * MOST_DESCRIBED]:
            wanted = len(found) < MOST_OPTIONS and thing not in found and (not plainly or chances[thing] > 0.5 * least)
            if wanted and (tree := phrase_for(situation, thing, plainly=plainly)):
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
            parts = (_option(situation, say.zoned(noun, *sides), chances) for sides in zones)
            yield tuple(part for part in parts if 0 < len(part.things) < len(chances))


def _by_label(chances: Chances, label: Callable[[Thing], tuple[str | None, str | None] | None]) -> tuple[Option, ...]:
    groups = defaultdict(list)
    for thing in chances:
        if look := label(thing):
            groups[look].append(thing)
    largest = sorted(groups.items(), key=lambda group: -sum(chances[thing] for thing in group[1]))[:MOST_OPTIONS]
    return tuple(Option(_one_of(say.the(say.noun(*look, several=True))), tuple(things)) for look, things in largest)


def _option(situation: Situation, plural: Tree, chances: Chances) -> Option:
    found = situation.graph.ground_set(say.meaning(plural))
    members = found.members[0].things if found.is_seen else ()
    return Option(_one_of(plural), tuple(thing for thing in members if thing in chances))


def _one_of(plural: Tree) -> str:
    return say.phrase("NP", say.word("ONE_OF", "one"), plural).text


def _worded(situation: Situation, split: Sequence[Option]) -> tuple[Option, ...]:
    """A set of one is offered as that thing, or not at all."""
    worded = (
        option if len(option.things) > 1 else Option(describe(situation, option.things[0]) or "", option.things)
        for option in split
    )
    return tuple(option for option in worded if option.text)
