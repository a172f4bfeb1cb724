"""Facts about objects, and about where the speaker is. They overrule what the world file and the sensors say."""

import json
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from grounder.lexicon.facts import Fact
from world.geometry import Pose, distance
from world.scene import Thing

SPEAKER = "the speaker"  # the word of the fact that says where the user is
SAME_SPOT = 0.25  # metres, beyond its own edge, by which a source may differ about where a thing was


class Account(NamedTuple):
    """What was said of one object."""

    thing: Thing  # where it now is, or where it was last. Its id is the fact's word.
    was_at: Pose | None = None  # where the world file or a sensor has it
    is_gone: bool = False

    def fact(self, site: str) -> Fact:
        thing = self.thing
        details = {
            "kind": thing.kind,
            "colour": thing.colour,
            "size": thing.size and str(thing.size),
            "names": thing.names and json.dumps(thing.names),
            "attributes": thing.attributes and json.dumps(thing.attributes),
            "roughly": thing.roughly,
            "gone": self.is_gone and "yes",
        }
        points = tuple((at.x, at.y) for at in (thing, self.was_at) if at)
        return Fact(site, "object", thing.id, points, tuple((key, value) for key, value in details.items() if value))


def report_of(fact: Fact) -> Account | None:
    """None for a fact of another sort, and for one that was damaged outside Wayword."""
    if fact.subject != "object" or fact.word == SPEAKER:
        return None
    details = dict(fact.details)
    try:
        spot, *before = fact.points
        size = float(details["size"]) if "size" in details else None
        names = tuple(map(str, json.loads(details.get("names", "[]"))))
        attributes = tuple((str(key), str(value)) for key, value in json.loads(details.get("attributes", "[]")))
    except (TypeError, ValueError):
        return None
    thing = Thing(fact.word, details.get("kind"), *spot, details.get("colour"), size, None, names, attributes)
    return Account(
        thing._replace(roughly=details.get("roughly")), Pose(*before[0]) if before else None, "gone" in details
    )


def overruled(things: tuple[Thing, ...], facts: Iterable[Fact]) -> tuple[Thing, ...]:
    """A thing that was moved keeps its id. One that a sensor finds where it was said to be is not counted twice."""
    if not (reports := [*filter(None, map(report_of, facts))]):
        return things
    kept, told = {thing.id: thing for thing in things}, []
    for thing, was_at, is_gone in reports:
        original = was_at and _nearest_alike(thing, was_at, kept.values())
        if original:
            del kept[original.id]
        if not is_gone:
            told.append(thing._replace(id=original.id) if original else thing)
    return (*kept.values(), *(one for one in told if not _nearest_alike(one, Pose(one.x, one.y), kept.values())))


def speaker_in(facts: Iterable[Fact]) -> Pose | None:
    """The fact's second point is one that the speaker faces."""
    for fact in facts:
        if (fact.subject, fact.word, len(fact.points)) == ("object", SPEAKER, 2):
            spot, faced = (Pose(*point) for point in fact.points)
            return spot.turned(spot.bearing(faced))
    return None


def fact_about(thing: Thing, facts: Iterable[Fact]) -> Fact | None:
    """The one that put it where it is."""
    here = (fact for fact in facts if fact.points[:1] == ((thing.x, thing.y),))
    return next(
        (one for one in here if (it := report_of(one)) and it.thing.kind == thing.kind and not it.is_gone), None
    )


def fresh_word(kind: str | None, facts: Sequence[Fact]) -> str:
    taken = {fact.word for fact in facts}
    return next(word for n in count(1) if (word := f"told {kind or 'thing'} {n}".replace(" ", "-")) not in taken)


def _nearest_alike(thing: Thing, spot: Pose, others: Iterable[Thing]) -> Thing | None:
    alike = (one for one in others if one.kind == thing.kind and distance(one, spot) < SAME_SPOT + one.radius)
    fitting = (one for one in alike if None in (one.colour, thing.colour) or one.colour == thing.colour)
    return min(fitting, key=lambda one: distance(one, spot), default=None)
