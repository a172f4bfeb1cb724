"""Phrases that may single out a thing, the easiest to check first. `describing` finds which of them work."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from grounder import phrasebook as say
from grounder.building import PLACE, owner_in, spoken, with_article
from grounder.candidates import Candidates, Spots
from grounder.lexicon import builtin
from grounder.parsing.people import is_a_common_noun
from grounder.parsing.tree import Tree
from grounder.situation import Situation
from nlg.glancing import MOST_RANK, Eye, half, is_by_far_nearest, ranks, spot_of, way_from
from world.geometry import distance
from world.scene import Thing

NEIGHBOURS = 7
ADJACENT = 1.2  # metres between edges, for "next to"
MOST_LANDMARKS = 4  # that look alike, for "next to a plant"
ZONES = (
    (("left",), ("right",)),
    (("front",), ("back",)),
    (("front", "left"), ("front", "right"), ("back", "left"), ("back", "right")),
)


def proper_names(thing: Thing) -> list[str]:
    """Not those, like "bin", that are only other words for a kind, as all are in a list that holds the kind itself."""
    return [name for name in thing.names if thing.kind not in thing.names and name not in builtin.kinds().symbols]


def is_someone(thing: Thing) -> bool:
    return thing.kind == "person" and bool(proper_names(thing))


def named(name: str, thing: Thing) -> Tree:
    """Names are kept in lower case, so a person's capitals have to be put back: "Anna", but not "my boss"."""
    if owner_in(name):
        return say.phrase("NP", say.word("NAME", name, spoken(name)))
    is_theirs = thing.kind == "person" and with_article(name) != name and "'s" not in name
    return say.phrase("NP", say.word("NAME", name, name.title() if is_theirs and not is_a_common_noun(name) else name))


def place_phrase(marker: Thing) -> Tree:
    nominal = say.phrase("NOM", say.word("NAME", marker.id, spoken(marker.id) if owner_in(marker.id) else ""))
    return say.phrase("NP", nominal) if with_article(marker.id) == marker.id else say.the(nominal)


class Portrait:
    """A thing among its look-alikes. With `by_name`, one that has a proper name is never called by its kind."""

    def __init__(self, situation: Situation, thing: Thing, eye: Eye, *, by_name: bool = False) -> None:
        self.situation, self.thing, self.eye = situation, thing, eye
        self.names = proper_names(thing) if by_name else []
        self.noun = say.phrase("NOM", say.word("NAME", self.names[0])) if self.names else say.noun_for(thing)

    @cached_property
    def peers(self) -> Candidates:
        """The things that answer to the same noun, itself among them."""
        return self.situation.graph.ground(self.noun.meaning).candidates

    @cached_property
    def rivals(self) -> Spots:
        return self.peers.spots[[peer.id != self.thing.id for peer in self.peers.things]]

    def phrases(self, *, plainly: bool = False) -> Iterator[Tree]:
        """`plainly` allows only what takes no counting and no landmark."""
        if self.thing.kind == PLACE:
            yield place_phrase(self.thing)
            return
        yield from self._by_labels()
        yield from self._by_room()
        counted = self._ranks(self.peers.spots)
        yield from (say.ranked(self.noun, axis) for rank, _, axis in counted if rank == 1)
        if plainly:
            return
        marks = self._landmarks()
        closest = [mark for mark in marks if self._is_closest_to(np.array([spot_of(mark.thing)]))]
        yield from self._next_to(mark for mark in closest if mark.peers.total == 1)
        yield from (say.ranked(self.noun, axis, rank) for rank, _, axis in counted if rank == 2)
        yield from (say.related(self.noun, "nearest", mark.the()) for mark in closest if mark.peers.total == 1)
        common = (mark for mark in closest if 1 < mark.peers.total <= MOST_LANDMARKS and not mark.names)
        yield from self._next_to(mark for mark in common if self._is_closest_to(mark.peers.spots))
        yield from self._within_zones() if len(self.rivals) > MOST_RANK else ()
        yield from (say.ranked(self.noun, axis, rank) for rank, _, axis in counted if rank > 2)
        yield from (say.related(self.noun, "nearest", tree) for mark in closest if (tree := mark.as_extreme()))
        for mark in marks:
            way = self.way_from(mark.thing)
            if way and (tree := mark.the() if mark.peers.total == 1 else mark.as_extreme()):
                yield say.related(self.noun, way, tree)

    def the(self) -> Tree:
        return named(self.names[0], self.thing) if self.names else say.the(self.noun)

    def as_extreme(self) -> Tree | None:
        """A landmark with look-alikes will do only if it is plainly the first of them on some scale."""
        rank, _, axis = min(self._ranks(self.peers.spots) if self.eye.is_patient else (), default=(0, 0, ""))
        return say.ranked(self.noun, axis) if rank == 1 else None

    def way_from(self, mark: Thing) -> str:
        return way_from(self.eye, self.situation.graph.viewer(""), mark, self.thing, self.rivals)

    def _by_labels(self) -> Iterator[Tree]:
        thing, noun = self.thing, self.noun
        others = [peer for peer in self.peers.things if peer.id != thing.id]
        goes_by_name = self.names or (thing.kind == "person" and thing.names)  # even with nobody else about
        if not goes_by_name and all((thing.colour and not one.colour) or one.kind != thing.kind for one in others):
            yield say.the(noun)
        for given in self.names or thing.names:
            if given != thing.kind and not any(given in other.names for other in others):
                yield named(given, self.thing)
        if not others and self.names:
            return
        if thing.size and all(thing.radius >= 1.3 * other.radius for other in others):
            yield say.the(say.phrase("NOM", say.word("SIZE", "large"), noun))
        if thing.size and all(1.3 * thing.radius <= other.radius for other in others):
            yield say.the(say.phrase("NOM", say.word("SIZE", "small"), noun))
        for key, value in thing.attributes:
            text = self.situation.parser.vocabulary.attribute_words.get(f"{key}={value}")
            if text and not any((key, value) in other.attributes for other in others):
                yield say.the(say.phrase("NOM", say.word("ATTRIBUTE", f"{key}={value}", text), noun))

    def _by_room(self) -> Iterator[Tree]:
        """ "The chair in the lab", or "the leftmost chair in the lab" if there are more, there and elsewhere."""
        building, spots = self.situation.graph.building(), self.peers.spots
        if not (room := building.room_of(self.thing)):
            return
        inside = spots[building.plan.rooms_of(spots) == building.numbers[room.id]]
        if len(inside) == 1:
            yield say.related(self.noun, "in", place_phrase(room))
        elif len(inside) < len(spots):
            extremes = (say.extreme(self.noun, axis) for rank, _, axis in self._ranks(inside) if rank == 1)
            yield from (say.related(nominal, "in", place_phrase(room)) for nominal in extremes)

    def _within_zones(self) -> Iterator[Tree]:
        """ "The nearest red cube on the left", for one among many."""
        graph, spots = self.situation.graph, np.append(self.peers.spots, spot_of(self.thing))
        halves = {side: half(side, graph.viewer(""), graph.outline(), spots) for (side,) in ZONES[0] + ZONES[1]}
        for sides in (sides for zones in ZONES for sides in zones if len(sides) == 1 or self.eye.is_patient):
            surely, maybe = np.all([halves[side] for side in sides], axis=0)
            for rank, _, axis in self._ranks(spots[:-1][maybe[:-1]]) if surely[-1] else ():
                if rank == 1 and axis not in sides and (axis != "far" or sides[0] not in ("left", "right")):
                    yield say.zoned(say.extreme(self.noun, axis), *sides)

    def _landmarks(self) -> list["Portrait"]:
        """The nearest things of other looks, with no wall between."""
        graph, thing = self.situation.graph, self.thing
        room, alike = graph.building().room_of(thing), {peer.id for peer in self.peers.things}
        around = (mark for mark in graph.around(spot_of(thing), 2 * NEIGHBOURS) if mark.id not in alike)
        in_sight = [mark for mark in around if graph.building().room_of(mark) == room][:NEIGHBOURS]
        return [Portrait(self.situation, mark, self.eye, by_name=True) for mark in in_sight]

    def _next_to(self, marks: Iterator["Portrait"]) -> Iterator[Tree]:
        for mark in marks:
            if link := _link(self.thing, mark.thing):
                yield say.related(self.noun, link, mark.the() if mark.peers.total == 1 else say.a(mark.noun))

    def _is_closest_to(self, marks: Spots) -> bool:
        return is_by_far_nearest(self.eye, self.thing, self.rivals, marks)

    def _ranks(self, peers: Spots) -> list[tuple[int, int, str]]:
        return sorted(ranks(self.eye, self.situation.graph.viewer(""), self.thing, peers)) if len(peers) > 1 else []


def _link(thing: Thing, mark: Thing) -> str:
    gap = distance(thing, mark) - thing.radius - mark.radius
    if gap < -thing.radius and thing.z is not None and mark.z is not None:
        return "on" if thing.z > mark.z else "under"
    return "near" if gap <= ADJACENT else ""
