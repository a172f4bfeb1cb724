"""Rooms and doors as things to talk about. Each has a marker among the places, which answers to "room" or "door"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, count

import numpy as np

from grounder.lexicon import builtin
from grounder.parsing.grammar import english
from grounder.parsing.people import is_a_persons_name
from world.geometry import Located
from world.rooms.plan import NO_ROOM, FloorPlan
from world.scene import Door, Place, Room, Scene, Thing

PLACE = "place"  # the kind of the pseudo-things that stand for named places, rooms and doors
ROOM, DOOR = "room", "door"  # among the names of the latter two
BARE_NUMBER = 3  # characters that a room's number needs, to name it alone. A shorter one may be an option or an amount.

_plan = lru_cache(maxsize=4)(FloorPlan)  # which outlasts any change to the things in it


class Building:
    """A room goes by the names that it is listed with, or else by that of a place in it, or else by a number."""

    def __init__(self, scene: Scene, taught: Mapping[str, Place]) -> None:
        self.plan = _plan(scene.rooms, scene.doors)
        self.places = {place.name: place for place in scene.places} | dict(taught)
        namesakes = self._namesakes()
        self.rooms = tuple(
            room._replace(names=room.names or namesakes.get(n, ())) for n, room in enumerate(scene.rooms)
        )
        self.markers: list[Thing] = []  # one for each room, in their order
        self._taken = {*self.places, *(name for one in self.rooms for name in one.names)}
        self._taken |= {word for thing in scene.things for word in (thing.kind or "", *thing.names)}
        self.numbers: dict[str, int] = {}  # of the rooms, by their markers' ids
        self.old_numbers: dict[str, str] = {}  # "room 3" still means the room that has since been named
        self.doors: dict[str, Door] = {}  # likewise. There are none if the user has doors of their own to speak of.
        self.hearts: dict[str, Place] = {}  # where to go for the doors, and the rooms with no place of their own
        for number, room in enumerate(self.rooms):
            self._mark_room(number, room)
        doors = [] if scene.doors and self._knows_a_door(scene) else [*map(self._door_marker, scene.doors)]
        spots = (Thing(name, PLACE, at.x, at.y, names=(name,)) for name, at in self.places.items())
        self.things = (*(spot for spot in spots if spot.id not in self.numbers), *self.markers, *doors)

    @property
    def nouns(self) -> set[str]:
        return {noun for noun, marked in ((ROOM, self.numbers), (DOOR, self.doors)) if marked}

    def room_of(self, thing: Located) -> Thing | None:
        number = self.plan.room_at(thing.x, thing.y)
        return None if number is None else self.markers[number]

    def _namesakes(self) -> dict[int, tuple[str, ...]]:
        """A room's only place names it. Of several, so does the only one that is a word for a room."""
        if not self.plan.rooms:
            return {}
        inside: dict[int, list[str]] = defaultdict(list)
        listed = {name for room in self.plan.rooms for name in room.names}
        spots = np.array([complex(place.x, place.y) for place in self.places.values()], complex)
        for name, number in zip(self.places, self.plan.rooms_of(spots).tolist(), strict=True):
            if number != NO_ROOM and name not in listed:
                inside[number].append(name)
        fitting = {n: names if len(names) == 1 else [*filter(is_a_room_word, names)] for n, names in inside.items()}
        return {number: (names[0],) for number, names in fitting.items() if len(names) == 1}

    def _mark_room(self, number: int, room: Room) -> None:
        own = next((name for name in room.names if name in self.places), None)
        if own and own not in self.numbers and self.plan.room_at(self.places[own].x, self.places[own].y) == number:
            identity, at = own, self.places[own]
        else:
            identity = self._unused(chain(room.names[:1], _numbered((*room.names, ROOM)[0], number + 1)))
            at = self.hearts[identity] = Place(identity, *(room.heart or self.plan.heart(number)))
        was_numbered = room.was_unnamed or not self.plan.rooms[number].names
        if was_numbered and not identity[-1].isdigit() and (old := f"{ROOM} {number + 1}") not in self._taken:
            self.old_numbers[identity] = old
        numbered = self.old_numbers.get(identity, identity)
        names = dict.fromkeys((identity, *room.names, *self._synonyms(room), numbered, ROOM))
        self.numbers[identity] = number
        self.markers.append(Thing(identity, PLACE, at.x, at.y, room.colour, names=tuple(names)))

    def _synonyms(self, room: Room) -> Iterator[str]:
        """ "The conference room" for the meeting room, and "room 204" or "204" for office 204."""
        for name in room.names:
            number = name.rpartition(" ")[2]
            numbered = (f"{ROOM} {number}", number) if number[0].isdigit() and len(number) >= BARE_NUMBER else ()
            yield from (one for one in (*builtin.rooms().get(name, ()), *numbered) if one not in self._taken)

    def _door_marker(self, door: Door) -> Thing:
        first, second = (with_article(self.markers[number].id) for number in door.rooms)
        identity = self._unused(f"{noun} between {first} and {second}" for noun in chain([DOOR], _numbered(DOOR, 2)))
        self.doors[identity], self.hearts[identity] = door, Place(identity, door.x, door.y)
        named = [name for number in door.rooms for name in self.rooms[number].names]
        names = [identity, f"{DOOR} between {second} and {first}"] if named else [identity]
        names += [form for name in named for form in (f"{name} {DOOR}", f"{DOOR} to {with_article(name)}")]
        return Thing(identity, PLACE, door.x, door.y, size=door.width, names=(*names, DOOR))

    def _unused(self, names: Iterable[str]) -> str:
        return next(name for name in names if name not in self.places and name not in self.hearts)

    def _knows_a_door(self, scene: Scene) -> bool:
        nouns = {*self.places, *(noun for thing in scene.things for noun in (thing.kind or "", *thing.names))}
        return any(builtin.kinds().symbol(noun.rpartition(" ")[2]) == DOOR for noun in nouns)


def with_article(name: str) -> str:
    first, *rest = name.split()
    is_numbered = rest[0][0].isdigit() and (first == DOOR or not rest[1:]) if rest else first[-1].isdigit()  # "ward 7"
    return name if first in ("the", "my", "your", "our") or is_numbered or owner_in(name) else f"the {name}"


def owner_in(name: str) -> str:
    """Of "anna's office", but not of "the director's office"."""
    owner, is_owned, _ = name.partition("'s ")
    return owner if is_owned and is_a_persons_name(owner) else ""


def _numbered(name: str, start: int) -> Iterator[str]:
    return (f"{name} {number}" for number in count(start))


def is_a_room_word(name: str) -> bool:
    return any(word == ROOM or english().lists(word, "ROOM") or english().lists(word, "SITE") for word in name.split())


def spoken(name: str) -> str:
    """Names are kept in lower case and with no article: "the lab", "room 3", "Anna's office"."""
    owner = owner_in(name)
    return owner.title() + name.removeprefix(owner) if owner else with_article(name)
