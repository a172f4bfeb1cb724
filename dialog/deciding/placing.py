"""Turns "here", "in the lab" and "next to the fridge" into a spot for something that the robot is told of."""

from typing import NamedTuple

import numpy as np

from dialog.deciding import choosing, locating
from dialog.deciding.attempt import Attempt, Hitch
from grounder.building import PLACE
from grounder.candidates import as_points
from grounder.meaning import Description, Family, Trait, just
from grounder.parsing.nouns import is_a_room
from world.scene import USUAL_SIZE, Thing

HERE = just(Trait(Family.SIDE, "near", view="robot"))
RELATIONS = {"in": "in", "near": "near", "touching": "next to", "on": "on", "under": "under"}  # and their wording
_AROUND = np.concatenate([[0], *(np.exp(2j * np.pi * np.arange(16) / 16) * 0.3 * ring for ring in range(1, 7))])


class Spot(NamedTuple):
    x: float
    y: float
    roughly: str | None = None  # "in the lab", where that is all that was said

    def __str__(self) -> str:
        return self.roughly or f"at ({self.x:.1f}, {self.y:.1f})"


def is_somewhere(attempt: Attempt, where: Description) -> bool:
    """ "In the way", "in my bag" and "behind you" are no places to keep."""
    if where == HERE or len(where.traits) != 1:
        return where == HERE
    (trait,) = where.traits
    if trait.family is not Family.RELATION or trait.symbol not in RELATIONS or trait.negated:
        return False
    mark, vocabulary = trait.landmarks[0], attempt.situation.parser.vocabulary
    is_a_site = any(is_a_room(one.symbol, vocabulary) for one in mark.having(Family.NOVEL))
    return not mark.quantifier and bool(is_a_site or mark.having(Family.KIND, Family.NAME, Family.AMONG))


def spot_for(attempt: Attempt, where: Description, size: float | None = None) -> Spot | Hitch:
    if where == HERE:
        return locating.lost(attempt.moment) if attempt.moment.lost else Spot(attempt.pose.x, attempt.pose.y)
    (trait,) = where.traits
    if isinstance(mark := choosing.one(attempt, trait.landmarks[0]), Hitch):
        return mark
    is_a_room = mark.id in attempt.situation.building.numbers
    relation = RELATIONS[trait.symbol] if mark.kind != PLACE else "in" if is_a_room else "at"
    return Spot(*_free_spot_near(attempt, mark, (size or USUAL_SIZE) / 2), f"{relation} {attempt.name(mark)}")


def _free_spot_near(attempt: Attempt, mark: Thing, radius: float) -> tuple[float, float]:
    """In the same room, and off the places where the robot is sent to stand. Failing that, the mark's own spot."""
    building, floor_map = attempt.situation.building, attempt.moment.floor_map
    everything = attempt.situation.graph.catalogue.everything
    spots = complex(mark.x, mark.y) + _AROUND
    is_free = (np.abs(spots[:, None] - everything.spots) - everything.sizes / 2).min(axis=1) > radius + 0.1
    rooms = building.plan.rooms_of(spots)
    is_free &= rooms == rooms[0]
    if floor_map:
        is_free &= floor_map.clearance(as_points(spots), through_unknown=True) > radius
    best = spots[is_free.argmax()]
    return round(float(best.real), 3), round(float(best.imag), 3)
