"""Inverse semantics: the plainest phrase that the grounder itself resolves to one thing.

Geometry proposes phrases that a person could check at a glance. Each is then grounded, and kept only if it works.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from grounder import phrasebook as say
from grounder.belief import Belief, believe
from grounder.building import PLACE, with_article
from grounder.candidates import Candidates
from grounder.factors.context import along
from grounder.meaning import among, just
from grounder.parsing.people import is_a_common_noun
from grounder.parsing.tree import Tree
from grounder.situation import Situation
from world.geometry import distance
from world.scene import Thing

CLEAR = 0.9  # the belief that a description must earn
MOST_RANK = 4
MOST_TRIES = 14
NEIGHBOURS = 7
ADJACENT = 1.2  # metres between edges, for "next to"
ZONES = (
    (("left",), ("right",)),
    (("front",), ("back",)),
    (("front", "left"), ("front", "right"), ("back", "left"), ("back", "right")),
)
AXES = (("near", "far"), ("left", "right"))


def describe(situation: Situation, thing: Thing) -> str | None:
    """None if words can't single it out."""
    tree = phrase_for(situation, thing)
    return tree.text if tree else None


def phrase_for(situation: Situation, thing: Thing, *, plainly: bool = False) -> Tree | None:
    """`plainly` allows only what takes no counting and no landmark."""

    def search() -> Tree | None:
        proposals = islice(_proposals(situation, thing, plainly), MOST_TRIES)
        return next((tree for tree in proposals if _singles_out(situation, tree, thing)), None)

    return situation.graph.remembered(("describe", thing, plainly, situation.parser), search, lambda _: 0)


def describe_beside(situation: Situation, thing: Thing, shown: Thing) -> str | None:
    """By where it lies from a look-alike that the robot is standing at, which is "it"."""
    noun, it = say.noun_for(thing), Tree("NP", just(among([shown])), word="it")
    for link in filter(None, (_way(situation, thing, shown), "nearest")):
        tree = say.related(noun, link, it)
        if _is_clear(situation.believe(say.meaning(tree)), thing):
            return tree.text
    return None


def name(situation: Situation, thing: Thing) -> str:
    """The best that can be said of a thing, even where it fits others too."""
    if thing.kind == PLACE:
        return with_article(thing.id)
    return describe(situation, thing) or f"that {say.noun_for(thing).text}"


def lasting_name(situation: Situation, thing: Thing) -> str:
    """One that will still be true once the robot has moved, or that says it won't."""
    graph, proposals = situation.graph, islice(_proposals(situation, thing, plainly=False), MOST_TRIES)
    lasting = (tree for tree in proposals if not graph.turns_on_pose(say.meaning(tree)))
    if tree := next((tree for tree in lasting if _singles_out(situation, tree, thing)), None):
        return tree.text
    return f"{text} as seen from here" if (text := describe(situation, thing)) else name(situation, thing)


def _singles_out(situation: Situation, tree: Tree, thing: Thing) -> bool:
    """As a listener would: from the words, through every reading that the parser finds in them."""
    grounding = situation.graph.ground(say.meaning(tree))
    if not grounding.is_seen or grounding.candidates.things[grounding.scores.argmax()].id != thing.id:
        return False
    readings = [reading for reading in situation.parser.read(tree.text) if reading.is_safe]
    heard = [(one.cost, one.clauses[0].target) for one in readings if len(one.clauses) == 1 and one.clauses[0].target]
    return bool(heard) and _is_clear(believe(situation.graph, heard), thing)


def _is_clear(belief: Belief, thing: Thing) -> bool:
    return bool(belief.ranked) and belief.top[0].id == thing.id and belief.top[1] >= CLEAR


def _proposals(situation: Situation, thing: Thing, plainly: bool) -> Iterator[Tree]:
    if thing.kind == PLACE:
        yield _place(thing)
        return
    noun = say.noun_for(thing)
    peers = _peers(situation, thing)
    others = [peer for peer in peers.things if peer.id != thing.id]
    is_someone = thing.kind == "person" and thing.names  # who goes by name, even with nobody else about
    if not is_someone and all((thing.colour and not one.colour) or one.kind != thing.kind for one in others):
        yield say.the(noun)
    yield from _by_labels(situation, thing, noun, others)
    yield from _by_room(situation, thing, noun, peers)
    counted = sorted(_ranks(situation, thing, peers))
    yield from (say.ranked(noun, axis, rank) for rank, _, axis in counted if rank == 1)
    if not plainly:
        around = _neighbours(situation, thing, others)
        unique = [(mark, say.the(say.noun_for(mark))) for mark in around if _peers(situation, mark).total == 1]
        yield from (say.related(noun, link, tree) for mark, tree in unique for link in _links(thing, mark))
        yield from (say.ranked(noun, axis, rank) for rank, _, axis in counted if rank == 2)
        yield from (say.related(noun, "nearest", tree) for _, tree in unique)
        yield from _within_zones(situation, thing, noun) if len(others) > MOST_RANK else ()
        yield from (say.ranked(noun, axis, rank) for rank, _, axis in counted if rank > 2)
        yield from (say.related(noun, "nearest", tree) for mark in around if (tree := _as_extreme(situation, mark)))
        for mark in situation.graph.around(complex(thing.x, thing.y), NEIGHBOURS):
            way = _way(situation, thing, mark) if mark.id != thing.id and mark not in others else ""
            plain = say.the(say.noun_for(mark)) if _peers(situation, mark).total == 1 else None
            if way and (tree := plain or _as_extreme(situation, mark)):
                yield say.related(noun, way, tree)


def _place(marker: Thing) -> Tree:
    named = say.phrase("NOM", say.word("NAME", marker.id))
    return say.phrase("NP", named) if with_article(marker.id) == marker.id else say.the(named)


def _by_room(situation: Situation, thing: Thing, noun: Tree, peers: Candidates) -> Iterator[Tree]:
    building = situation.graph.building()
    if (room := building.room_of(thing)) and (
        building.plan.rooms_of(peers.spots) == building.numbers[room.id]
    ).sum() == 1:
        yield say.related(noun, "in", _place(room))


def _as_extreme(situation: Situation, mark: Thing) -> Tree | None:
    """A landmark with look-alikes will do only if it is plainly the first of them on some scale."""
    rank, _, axis = min(_ranks(situation, mark, _peers(situation, mark)), default=(0, 0, ""))
    return say.ranked(say.noun_for(mark), axis) if rank == 1 else None


def _way(situation: Situation, thing: Thing, mark: Thing) -> str:
    """The direction from the landmark, if the thing lies squarely in one."""
    viewer = situation.graph.viewer("")
    turn = (viewer._replace(x=mark.x, y=mark.y).bearing(thing) / (math.pi / 2)) % 4
    return ("behind", "left", "front", "right")[round(turn) % 4] if abs(turn - round(turn)) < 0.4 else ""


def _peers(situation: Situation, thing: Thing) -> Candidates:
    """The things that answer to the same colour and kind."""
    return situation.graph.ground(say.noun_for(thing).meaning).candidates


def _by_labels(situation: Situation, thing: Thing, noun: Tree, others: list[Thing]) -> Iterator[Tree]:
    for given in thing.names:
        if given != thing.kind and not any(given in other.names for other in others):
            yield say.phrase("NP", say.word("NAME", given, given.title() if _is_proper(given, thing) else given))
    if thing.size and all(thing.radius >= 1.3 * other.radius for other in others):
        yield say.the(say.phrase("NOM", say.word("SIZE", "large"), noun))
    if thing.size and all(1.3 * thing.radius <= other.radius for other in others):
        yield say.the(say.phrase("NOM", say.word("SIZE", "small"), noun))
    for key, value in thing.attributes:
        text = situation.parser.vocabulary.attribute_words.get(f"{key}={value}")
        if text and not any((key, value) in other.attributes for other in others):
            yield say.the(say.phrase("NOM", say.word("ATTRIBUTE", f"{key}={value}", text), noun))


def _is_proper(given: str, thing: Thing) -> bool:
    """ "Anna", but not "my boss". Names are kept in lower case, so the capitals have to be put back."""
    return thing.kind == "person" and with_article(given) != given and "'s" not in given and not is_a_common_noun(given)


def _ranks(situation: Situation, thing: Thing, peers: Candidates) -> Iterator[tuple[int, int, str]]:
    """Where the thing comes on each scale on which the gaps around it are plain to see, and the scale's place.

    Every look-alike prefers the same scale, so that a question sets "nearest" against "farthest".
    """
    if peers.total < 2:
        return
    viewer, own = situation.graph.viewer(""), np.array([complex(thing.x, thing.y)])
    clear = max(1.5 * thing.radius, 0.25) + 0.02 * abs(own[0] - complex(viewer.x, viewer.y))
    scales = [along(ends[0], viewer, np.append(peers.spots, own)) for ends in AXES]
    tightest = [np.diff(np.sort(scale[:-1])).min() for scale in scales]
    sideways = tightest[1] > 2 * tightest[0] and tightest[0] < 1.5
    for number, (ends, scale) in enumerate(zip(AXES, scales, strict=True)):
        leads = scale[:-1] - scale[-1]
        if (np.abs(leads) < clear).sum() == 1:
            for axis, ahead in zip(ends, (leads >= clear, leads <= -clear), strict=True):
                if (rank := int(ahead.sum()) + 1) <= min(MOST_RANK, (peers.total + 1) // 2):
                    yield rank, number != sideways, axis


def _neighbours(situation: Situation, thing: Thing, rivals: list[Thing]) -> list[Thing]:
    """The nearest things that are plainly nearer to this one than to any of its look-alikes."""
    return [
        mark
        for mark in situation.graph.around(complex(thing.x, thing.y), 2 * NEIGHBOURS)
        if mark.id != thing.id and all(distance(mark, rival) > 1.1 * distance(mark, thing) + 0.3 for rival in rivals)
    ][:NEIGHBOURS]


def _within_zones(situation: Situation, thing: Thing, noun: Tree) -> Iterator[Tree]:
    """ "The nearest red cube at the back left", for one among many."""
    for sides in (sides for zones in ZONES for sides in zones):
        zone = situation.graph.ground(say.meaning(say.zoned(say.noun_for(thing, several=True), *sides)))
        if any(one.id == thing.id for one in zone.candidates.things[zone.fit > 0.6]):
            for rank, _, axis in sorted(_ranks(situation, thing, zone.candidates.take(zone.fit > 0.05))):
                if rank == 1 and axis not in sides and (axis != "far" or sides[0] not in ("left", "right")):
                    yield say.zoned(say.extreme(noun, axis), *sides)


def _links(thing: Thing, mark: Thing) -> Iterator[str]:
    gap = distance(thing, mark) - thing.radius - mark.radius
    if gap < -thing.radius and thing.z is not None and mark.z is not None:
        yield "on" if thing.z > mark.z else "under"
    elif gap <= ADJACENT:
        yield "near"
