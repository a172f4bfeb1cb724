"""Rooms as things to talk about. Each has a marker among the places, which answers to the noun "room"."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, count

import numpy as np

from grounder.candidates import Floats, Indices, Spots, as_points
from grounder.parsing.grammar import english
from world.rooms.plan import NO_ROOM, FloorPlan
from world.rooms.polygons import depths
from world.scene import Place, Room, Scene, Thing

PLACE = "place"  # the kind of the pseudo-things that stand for named places, and for rooms
ROOM = "room"  # among the names of those that stand for rooms
WALL = 0.6  # metres, at most, between rooms that are next to each other


class Building:
    """A room goes by the names that it is listed with, or else by that of a place in it, or else by a number."""

    def __init__(self, scene: Scene, taught: Mapping[str, Place]) -> None:
        self.plan = FloorPlan(scene.rooms, scene.doors)
        self.places = {place.name: place for place in scene.places} | dict(taught)
        namesakes = self._namesakes()
        self.rooms = tuple(
            room._replace(names=room.names or namesakes.get(n, ())) for n, room in enumerate(scene.rooms)
        )
        self.markers: list[Thing] = []  # one for each room, in their order
        self.numbers: dict[str, int] = {}  # of the rooms, by their markers' ids
        self.hearts: dict[str, Place] = {}  # where to go in those rooms that have no place of their own
        for number, room in enumerate(self.rooms):
            self._mark(number, room)
        spots = (Thing(name, PLACE, at.x, at.y, names=(name,)) for name, at in self.places.items())
        self.things = (*(spot for spot in spots if spot.id not in self.numbers), *self.markers)

    def numbers_at(self, spots: Spots) -> Indices:
        return self.plan.rooms_at(as_points(spots))

    def room_of(self, thing: Thing | Place) -> Thing | None:
        number = self.plan.room_at(thing.x, thing.y)
        return None if number is None else self.markers[number]

    def beside(self, number: int) -> set[int]:
        """The rooms that share a wall or a door with it."""
        outlines = [np.array(room.polygon, float) for room in self.rooms]
        own = outlines[number]
        low, high = own.min(axis=0) - WALL, own.max(axis=0) + WALL
        near = (
            n
            for n, other in enumerate(outlines)
            if (other.max(axis=0) >= low).all() & (other.min(axis=0) <= high).all()
        )
        sharing = {n for n in near if _shares_a_wall(own, outlines[n]) or _shares_a_wall(outlines[n], own)}
        return (sharing | {*self.plan.neighbours(number)}) - {number}

    def _namesakes(self) -> dict[int, tuple[str, ...]]:
        """A room's only place names it. Of several, so does the only one that is a word for a room."""
        inside: dict[int, list[str]] = defaultdict(list)
        listed = {name for room in self.plan.rooms for name in room.names}
        spots = np.array([complex(place.x, place.y) for place in self.places.values()], complex)
        for name, number in zip(self.places, self.numbers_at(spots).tolist(), strict=True):
            if number != NO_ROOM and name not in listed:
                inside[number].append(name)
        fitting = {n: names if len(names) == 1 else [*filter(_is_a_room_word, names)] for n, names in inside.items()}
        return {number: (names[0],) for number, names in fitting.items() if len(names) == 1}

    def _mark(self, number: int, room: Room) -> None:
        own = next((name for name in room.names if name in self.places), None)
        if own and own not in self.numbers and self.plan.room_at(self.places[own].x, self.places[own].y) == number:
            identity, at = own, self.places[own]
        else:
            numbered = (f"{(*room.names, ROOM)[0]} {n}" for n in count(number + 1))
            labels = chain(room.names[:1], numbered)
            identity = next(one for one in labels if one not in self.places and one not in self.numbers)
            at = self.hearts[identity] = Place(identity, *(room.heart or self.plan.heart(number)))
        names = dict.fromkeys((identity, *room.names, ROOM))
        self.numbers[identity] = number
        self.markers.append(Thing(identity, PLACE, at.x, at.y, room.colour, names=tuple(names)))


def _is_a_room_word(name: str) -> bool:
    return (
        any(english().lists(word, label) for word in name.split() for label in ("ROOM", "SITE")) or ROOM in name.split()
    )


def _shares_a_wall(outline: Floats, other: Floats) -> bool:
    """Rooms that meet only at a corner don't."""
    along = np.linspace(outline, np.roll(outline, -1, axis=0), 9).reshape(-1, 2)
    close = along[depths(other.tolist(), along) > -WALL]
    return len(close) > 1 and float(np.ptp(close, axis=0).max()) > 2.5 * WALL
