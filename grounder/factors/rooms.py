"""Relations that a room takes part in. They are exact, since a room has an outline."""

from collections.abc import Container

import numpy as np

from grounder.building import Building
from grounder.candidates import Candidates, Factor, Floats, Indices
from grounder.factors.context import Context
from grounder.factors.sets import SET
from world.rooms.polygons import area
from world.rooms.ways import beside

NEXT_TO_ALL = 4.0  # log odds against meaning a corridor by "the room next to ...", when another room is
_PASSAGES = frozenset({"corridor", "hallway", "passage"})
_CLOSE = ("near", "touching")


def relation(context: Context, marks: Candidates, prior: Floats) -> Factor | None:
    """None if the relation is one for geometry alone. `marks` are the likely landmarks, and `prior` their weights."""
    symbol, candidates, building = context.trait.symbol, context.candidates, context.scene.building()
    is_by_the_robot = symbol == "in" and _all_among(marks, ["robot"])
    if is_by_the_robot and not building.room_of(marks.things[0]):
        return Factor({}, checked=False)
    if not building.numbers or symbol not in ("in", *_CLOSE):
        return None
    is_about_rooms, is_by_a_room = (_all_among(things, building.numbers) for things in (candidates, marks))
    is_a_rooms_own = is_by_a_room and (symbol == "in" or _all_among(candidates, building.doors))
    if not (is_about_rooms or is_a_rooms_own or is_by_the_robot):
        return None
    best = np.full(len(building.rooms) + 1, -np.inf)  # the last is for what is in no room
    for numbers, weight in zip(_rooms_of(marks, building).tolist(), prior.tolist(), strict=True):
        is_next_door = is_about_rooms and is_by_a_room and symbol in _CLOSE
        for number in beside(building.plan, numbers[0]) if is_next_door else numbers:
            is_a_passage = is_next_door and not _PASSAGES.isdisjoint(building.rooms[number].names)
            best[number] = max(best[number], weight - NEXT_TO_ALL * is_a_passage)
    best[-1] = -np.inf
    best -= best.max() if np.isfinite(best.max()) else 0
    fit = best[_rooms_of(candidates, building)].max(axis=1, keepdims=True)
    return Factor({"holder.outside": 1.0 * np.isinf(fit)}, np.where(np.isinf(fit), 0.0, fit))


def widths(building: Building, things: Candidates) -> Floats:
    """Rooms are compared by their floors, and sets mostly by how many they hold."""
    if all(thing.kind == SET for thing in things.things):
        return np.array([(thing.id.count("+") + 1) * thing.radius**0.1 for thing in things.things])
    if not _all_among(things, building.numbers):
        return things.sizes
    return np.sqrt([area(building.rooms[building.numbers[room.id]].polygon) for room in things.things])


def _all_among(things: Candidates, ids: Container[str]) -> bool:
    return all(thing.id in ids for thing in things.things)


def _rooms_of(things: Candidates, building: Building) -> Indices:
    """Two numbers for each, which differ only for a door."""
    numbers = np.repeat(building.plan.rooms_of(things.spots)[:, None], 2, axis=1)
    for row, thing in enumerate(things.things):
        if thing.id in building.doors:
            numbers[row] = building.doors[thing.id].rooms
        elif thing.id in building.numbers:
            numbers[row] = building.numbers[thing.id]
    return numbers
