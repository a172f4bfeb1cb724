"""Where words fail, the robot drives up to one look-alike, and asks by where the others lie from it."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from grounder import phrasebook as say
from grounder.meaning import Description, Family, among, just
from grounder.parsing.tree import Tree
from grounder.situation import Situation
from nlg.describing import is_clear, phrase_for
from nlg.glancing import GLANCE, LOOSELY, WAYS, is_by_far_nearest, off_way, spot_of
from nlg.proposing import Portrait
from nlg.questions import MOST_DESCRIBED, MOST_OPTIONS, Option, expected
from world.geometry import Pose, distance
from world.scene import Thing

THIS_ONE = "this one"
_AS_WAYS = {"back": "behind"}
_LABELS = (Family.KIND, Family.COLOUR)


def is_better_shown(situation: Situation, pool: Sequence[Thing], options: Sequence[Option], is_well_on: bool) -> bool:
    """Whether the options are too few to be worth a question. A drive matters less once a crowd is being narrowed."""
    if is_well_on and len(pool) <= MOST_DESCRIBED:
        room_of, singles = situation.graph.building().room_of, sum(len(option.things) == 1 for option in options)
        if len({(thing.kind, thing.colour, room_of(thing)) for thing in pool}) == 1:
            return singles < min(MOST_OPTIONS, len(pool) - 1)
    offered = sum(len(option.things) for option in options)
    return offered < min(3, len(pool) - 2)


def best_to_show(pose: Pose, pool: Sequence[Thing]) -> Thing:
    """Of those nearby, the one from which directions part the others most evenly."""
    near = heapq.nsmallest(MOST_DESCRIBED, pool, lambda thing: distance(pose, thing))

    def questions_from(shown: Thing) -> float:
        arriving = pose._replace(yaw=pose.yaw + pose.bearing(shown))
        ways = [Option("", things, way) for way, things in _by_way(arriving, shown, near).items()]
        return expected(_best(shown, ways, near), dict.fromkeys(near, 1 / len(near)))

    return min(near, key=questions_from)


def choose_beside(situation: Situation, shown: Thing, pool: Sequence[Thing]) -> tuple[Option, ...]:
    """ "This one", and the others: singly where they can be described from here, or else by their direction."""
    it = Tree("NP", just(among([shown])), word="it")
    others = sorted((thing for thing in pool if thing.id != shown.id), key=lambda thing: distance(shown, thing))
    options = [*islice(_singly(situation, shown, others[:MOST_DESCRIBED], it), MOST_OPTIONS - 1)]
    if len({(thing.kind, thing.colour) for thing in pool}) == 1:
        for way, things in _by_way(situation.graph.viewer(""), shown, others).items():
            text = say.one_of(say.related(say.noun_for(shown, several=True), way, it)).text
            options.append(Option(text, things, way))
    return _best(shown, options, pool)


def lying_that_way(options: Sequence[Option], answer: Description) -> tuple[Thing, ...]:
    """The set on offer that an answer such as "left of it" picks. It does not say which of them is meant."""
    said = [trait for part in (answer, answer.within) if part for trait in part.without(*_LABELS).traits]
    said = [trait for trait in said if trait.family not in (Family.HINT, Family.ELLIPSIS)]
    if len(said) != 1 or said[0].family not in (Family.SIDE, Family.RELATION) or said[0].negated:
        return ()
    if any(mark.having(*_LABELS, Family.NAME, Family.PERSON) for mark in said[0].landmarks):
        return ()
    labels = {trait.symbol for trait in answer.having(Family.COLOUR)}
    fitting = (one.things for one in options if one.way == _AS_WAYS.get(said[0].symbol, said[0].symbol))
    return next((things for things in fitting if labels <= {things[0].colour}), ())


def _singly(situation: Situation, shown: Thing, others: Sequence[Thing], it: Tree) -> Iterator[Option]:
    for thing in others:
        portrait = Portrait(situation, thing, GLANCE, by_name=True)
        rivals = portrait.rivals[portrait.rivals != spot_of(shown)]
        is_nearest = is_by_far_nearest(GLANCE, thing, rivals, np.array([spot_of(shown)]))
        links = [] if portrait.names else filter(None, (portrait.way_from(shown), "nearest" * is_nearest))
        beside = (say.related(portrait.noun, link, it) for link in links)
        clear = (tree for tree in beside if is_clear(situation.believe(say.meaning(tree)), thing))
        if tree := next(clear, None) or phrase_for(situation, thing, GLANCE):
            yield Option(tree.text, (thing,))


def _by_way(viewer: Pose, shown: Thing, things: Sequence[Thing]) -> dict[str, tuple[Thing, ...]]:
    """One that lies on a diagonal is in both sets, since it may be answered for with either."""
    spots = np.array([*map(spot_of, things)], complex)
    rows = {way: np.flatnonzero(off_way(viewer, shown, spots, way) < LOOSELY) for way in WAYS}
    return {way: tuple(things[row] for row in found.tolist()) for way, found in rows.items() if len(found)}


def _best(shown: Thing, options: Sequence[Option], pool: Sequence[Thing]) -> tuple[Option, ...]:
    """Among equals, the fewest and the earliest. What is offered singly is in no set on offer."""
    chances, this = dict.fromkeys(pool, 1 / len(pool)), Option(THIS_ONE, (shown,))
    choices = ((this, *some) for count in range(MOST_OPTIONS) for some in combinations(options, count))
    return min(filter(_are_apart, choices), key=lambda choice: round(expected(choice, chances), 6))


def _are_apart(options: Sequence[Option]) -> bool:
    singles = {one.things[0] for one in options if len(one.things) == 1 and not one.way}
    return all(singles.isdisjoint(one.things) for one in options if one.way)
