"""Merges, splits and names of rooms. They are kept as spots, not outlines, to outlast small edits of the map."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from grounder.building import Building, is_a_room_word
from grounder.lexicon import facts, rule_names, rules
from grounder.lexicon.facts import Fact
from grounder.lexicon.store import Lexicon
from world.errors import BadInput
from world.geometry import Located
from world.rooms.plan import FloorPlan
from world.rooms.ways import beside
from world.scene import Room

_REPLACES = "instead of"  # among a name's details: the listed name that no longer holds


class RoomEdit(NamedTuple):
    summary: str
    told: tuple[Fact, ...]
    old_name: str = ""  # which gives way to the first of `told`

    def save(self, lexicon: Lexicon, *, utterance: str = "", teacher: str = "") -> int:
        """One change. A renamed room's rule, and the place that it was named after, are renamed with it."""
        new = self.told[0]
        with lexicon.changing(self.summary, utterance=utterance, teacher=teacher) as journal:
            facts.drop(journal, [new._replace(word=self.old_name)])
            if not journal.rows("words", word=new.word, site=new.site):
                for row in journal.rows("words", word=self.old_name, site=new.site, category="place"):
                    journal.update("words", row, word=new.word)
            for row in journal.rows("words", meaning=self.old_name, site=new.site, category="name"):
                journal.update("words", row, meaning=new.word)  # the room's other names
            rule_names.follow(journal, new.site, self.old_name, new.word)
            for fact in self.told:
                facts.put(journal, fact)
        return journal.change


class RoomEditor(NamedTuple):
    """Works out what to keep, or raises BadInput. Rooms are given by their positions in the building."""

    building: Building
    site: str
    facts: Sequence[Fact]  # the site's

    def name(self, number: int, word: str, *, keeps_places: bool = False) -> RoomEdit:
        """A place that the room was named after is renamed with it, unless it `keeps_places`."""
        building, word = self.building, rules.tidy_word(word)
        names, place = building.rooms[number].names, building.places.get(word)
        if word in names[:1]:
            raise BadInput(f'That room is called "{word}" already.')
        others = (marker for n, marker in enumerate(building.markers) if n != number)
        if any(word in marker.names and word != building.old_numbers.get(marker.id) for marker in others):
            raise BadInput(f'"{word}" is another room. Rename or forget that one first, or merge the two.')
        if place and building.plan.room_at(place.x, place.y) != number:
            raise BadInput(f'"{word}" is a place outside that room.')
        if not names or (keeps_places and self._pinned(number)):
            return RoomEdit(f'named room {number + 1} "{word}"', (self._name(number, word),))
        summary = f'renamed "{names[0]}" to "{word}"'
        earlier = next((dict(fact.details) for fact in self.facts if fact.key == (self.site, "room", names[0])), {})
        return RoomEdit(summary, (self._name(number, word, earlier.get(_REPLACES, names[0])),), names[0])

    def merge(self, number: int, into: int) -> RoomEdit:
        """The whole answers to the names of both, and goes by that of the second."""
        from world.rooms.reshaping import joined  # slow to import

        rooms, labels = self.building.rooms, (self.label(number), self.label(into))
        if number == into:
            raise BadInput("A room can't be merged with itself.")
        if number not in beside(self.building.plan, into) or not joined(rooms[into].polygon, rooms[number].polygon):
            raise BadInput(
                "Only rooms that are next to each other can be merged, and {} and {} aren't.".format(*labels)
            )
        merge = self._numbered("merge", self._spot(into), self._spot(number))
        names = [*self._pinned(number)]
        if rooms[into].names and rooms[number].names:
            names += self._first_name(into)
        summary, vacated = "merged {} with {}".format(*labels), max(number, into) + 1
        if vacated < len(rooms) and not rooms[-1].names:
            summary += f", and room {len(rooms)} is now room {vacated}"
        return RoomEdit(summary, (merge, *(names or self._pinned(into))))

    def split(self, spot: complex, direction: complex | None = None) -> RoomEdit:
        """By a straight line through the spot: unless its direction is given, the shortest that is square to a wall."""
        from world.rooms.reshaping import cut, shortest_way_across  # slow to import

        if (number := self.building.plan.room_at(spot.real, spot.imag)) is None:
            raise BadInput(f"({spot.real:g}, {spot.imag:g}) is not in a room.")
        polygon = self.building.rooms[number].polygon
        direction = shortest_way_across(polygon, spot) if direction is None else direction
        if not cut(polygon, spot, direction):
            raise BadInput(f"That would not split {self.label(number)} into two rooms. Try further from its walls.")
        ends = [spot + way * direction / abs(direction) for way in (-1, 1)]
        split = self._numbered("split", *((round(end.real, 3), round(end.imag, 3)) for end in ends))
        return RoomEdit(f"split room {len(self.building.rooms) + 1} off {self.label(number)}", (split,))

    def kept_despite(self, word: str, spot: Located) -> tuple[Fact, ...]:
        """What keeps a room's name when a second place is taught in it. "The desk" does give way to "the lab"."""
        number = self.building.plan.room_at(spot.x, spot.y)
        return tuple(
            name
            for name in ([] if number is None else self._pinned(number))
            if name.word != word
            and (is_a_room_word(name.word) or not (is_a_room_word(word) or name.word[-1].isdigit()))
        )

    def label(self, number: int) -> str:
        names = self.building.rooms[number].names
        return f'"{names[0]}"' if names else self.building.markers[number].id

    def _spot(self, number: int) -> tuple[float, float]:
        marker = self.building.markers[number]
        return marker.x, marker.y

    def _name(self, number: int, word: str, replaces: str = "") -> Fact:
        details = (("edit", "name"), (_REPLACES, replaces)) if replaces else (("edit", "name"),)
        return Fact(self.site, "room", word, (self._spot(number),), details)

    def _first_name(self, number: int) -> list[Fact]:
        word = self.building.rooms[number].names[0]
        return [fact for fact in self.facts if fact.key == (self.site, "room", word)] or [self._name(number, word)]

    def _pinned(self, number: int) -> list[Fact]:
        """A name that the room has only from a place in it would be lost to any other."""
        is_borrowed = self.building.rooms[number].names and not self.building.plan.rooms[number].names
        return self._first_name(number) if is_borrowed else []

    def _numbered(self, edit: str, *points: tuple[float, float]) -> Fact:
        taken = {fact.word for fact in self.facts}
        word = next(word for n in count(1) if (word := f"{edit} {n}") not in taken)
        return Fact(self.site, "room", word, points, (("edit", edit),))


def reshaped(rooms: Sequence[Room], edits: Sequence[Fact]) -> tuple[Room, ...]:
    """After each merge and split in turn. One that no longer fits the rooms is passed over."""
    result = [*rooms]
    for fact in edits:
        if fact.edit == "merge":
            _merge(result, *FloorPlan(result).rooms_at(fact.points).tolist())
        elif fact.edit == "split":
            _split(result, *(complex(*point) for point in fact.points))
    return tuple(result)


def named(rooms: Sequence[Room], edits: Sequence[Fact]) -> tuple[Room, ...]:
    """Each name goes to the room that its spot is in, and the latest comes first."""
    result, names = [*rooms], [fact for fact in edits if fact.edit == "name"]
    plan = FloorPlan(rooms if names else ())
    for fact in names:
        if (number := plan.room_at(*fact.points[0])) is not None:
            gone = fact.word, dict(fact.details).get(_REPLACES)
            others = (name for name in result[number].names if name not in gone)
            result[number] = result[number]._replace(names=(fact.word, *others), was_unnamed=not rooms[number].names)
    return tuple(result)


def _merge(rooms: list[Room], first: int, second: int) -> None:
    from world.rooms.reshaping import joined  # slow to import

    if first != second and min(first, second) >= 0:
        one, other = rooms[first], rooms[second]
        if polygon := joined(one.polygon, other.polygon):
            rooms[min(first, second)] = Room(polygon, one.names + other.names, one.colour or other.colour)
            rooms[max(first, second)] = rooms[-1]  # so that the others keep their numbers
            rooms.pop()


def _split(rooms: list[Room], start: complex, end: complex) -> None:
    from world.rooms.reshaping import cut  # slow to import

    middle = (start + end) / 2
    number = FloorPlan(rooms).room_at(middle.real, middle.imag)
    if number is not None and (pieces := cut(rooms[number].polygon, middle, end - start)):
        rooms.append(Room(pieces[1], colour=rooms[number].colour))
        rooms[number] = rooms[number]._replace(polygon=pieces[0], heart=None)
