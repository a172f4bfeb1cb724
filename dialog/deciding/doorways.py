"""Leaving a room, and going through a door."""

import math

import numpy as np

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.state.steps import GoTo
from grounder.acts import Act
from grounder.building import DOOR, ROOM
from grounder.cues import COMPASS, Cue
from grounder.meaning import Clause, Description, Family, Trait, among, just
from grounder.situation import Situation
from nlg.replies import Say
from world.areas import area_at
from world.geometry import Located, Pose, distance
from world.rooms.ways import drives, past
from world.scene import Door, Place, Thing

IN_THE_WALL = 0.3  # metres
ROUGHLY = math.radians(70)
ANY_DOOR = just(Trait(Family.KIND, DOOR))


@handles(Act.LEAVE)
def leave(attempt: Attempt, clause: Clause) -> Hitch | None:
    """Any way out obeys the order, so it takes the nearest that no rule forbids."""
    building, pose = attempt.situation.building, attempt.pose
    if (here := building.plan.room_at(pose.x, pose.y)) is None:
        return ask(Say.IN_NO_ROOM(), Say.WHERE_TO())
    if clause.target and clause.target != just(Trait(Family.KIND, ROOM)):
        if isinstance(meant := choosing.one(attempt, clause.target), Hitch):
            return meant
        if building.numbers.get(meant.id) != here:
            return refuse(Say.NOT_IN(attempt.name(meant)), Say.IN_ROOM(attempt.name(building.markers[here])))
    if not (doors := [door for door in building.plan.doors if here in door.rooms]):
        return refuse(Say.NO_WAY_OUT(attempt.name(building.markers[here])))

    def is_barred(door: Door) -> bool:
        return any(area_at(attempt.moment.keep_out, building.markers[side]) for side in {*door.rooms} - {here})

    return _cross(attempt, min(doors, key=lambda door: (is_barred(door), distance(pose, Place("", door.x, door.y)))))


@handles(Act.OUTSIDE)
@choosing.about_one
def outside(attempt: Attempt, clause: Clause, room: Thing) -> Hitch | None:
    """At whichever of its doors is the shortest drive."""
    building = attempt.situation.building
    if (number := building.numbers.get(room.id)) is None:
        return refuse(Say.IS_NO_ROOM(attempt.name(room)))
    sides = ((door, side) for door in building.plan.doors if number in door.rooms for side in {*door.rooms} - {number})
    if not (spots := [(door, spot) for door, side in sides if (spot := past(building.plan, door, side))]):
        return refuse(Say.NO_DOORS_TO(attempt.name(room)))
    door, (x, y) = spots[drives(building.plan, attempt.pose, np.array([spot for _, spot in spots])).argmin()]
    facing_in = math.atan2(door.y - y, door.x - x)
    return attempt.take(GoTo(Place("", x, y, facing_in), f"the spot just outside {attempt.name(room)}"))


@handles(Act.CROSS)
def through(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not attempt.situation.building.plan.doors:
        return ask(Say.NO_DOORWAYS(), Say.WHERE_TO())
    if isinstance(meant := _door_meant(attempt, clause.target or Description()), Hitch):
        return meant
    found = doorway_of(meant, attempt.situation)
    return _cross(attempt, found) if found else ask(Say.WHERE_TO())


def doors_of_the_room(situation: Situation, here: Located) -> list[Thing]:
    room, doors = situation.building.plan.room_at(here.x, here.y), situation.believe(ANY_DOOR).fitting()
    return [door for door in doors if (way := doorway_of(door, situation)) and room in way.rooms]


def doorway_of(door: Thing, situation: Situation) -> Door | None:
    """A door may be the user's own object, which stands in an opening between two rooms."""
    building = situation.building
    near = (one for one in building.plan.doors if distance(door, one) <= one.width / 2 + IN_THE_WALL)
    return building.doors.get(door.id) or min(near, key=lambda one: distance(door, one), default=None)


def towards(compass: str, doors: list[Thing], situation: Situation, here: Located) -> Thing:
    """The one that lies most nearly that way from the middle of the room."""
    middle, yaw = situation.building.room_of(here) or here, COMPASS.index(Cue(compass)) * math.pi / 4
    return min(doors, key=lambda door: abs(Pose(middle.x, middle.y, yaw).bearing(door)))


def _door_meant(attempt: Attempt, said: Description) -> Thing | Hitch:
    """Unless it is named, it is one of this room's. "The other door" is not the one that the robot has come in by."""
    if said.is_plural:
        return ask(Say.WHERE_TO())
    own = doors_of_the_room(attempt.situation, attempt.pose)
    if (
        not own
        or said.having(Family.NAME, Family.RELATION, Family.BETWEEN, Family.RANK)
        or any(not one.negated for one in said.having(Family.AMONG))
    ):
        return choosing.one(attempt, said)
    if compass := [side.symbol for side in said.having(Family.SIDE) if side.symbol in COMPASS]:
        own = [door for door in own if _leads(compass[0], door, attempt)]
        return towards(compass[0], own, attempt.situation, attempt.pose) if own else refuse(Say.NO_DOOR_TO(compass[0]))
    if said.having(Family.PRONOUN) and own[1:]:
        own.remove(min(own, key=lambda door: distance(attempt.pose, door)))
    return choosing.one(attempt, said.without(Family.PRONOUN).plus(among(own)))


def _leads(compass: str, door: Thing, attempt: Attempt) -> bool:
    """Whether to go out by it is to go roughly that way."""
    plan, way = attempt.situation.building.plan, doorway_of(door, attempt.situation)
    here = plan.room_at(attempt.pose.x, attempt.pose.y)
    sides = [past(plan, way, number) for number in sorted(way.rooms, key=lambda one: one != here)] if way else []
    if not (sides and sides[0] and sides[1]):
        return True
    return abs(Pose(*sides[0], COMPASS.index(Cue(compass)) * math.pi / 4).bearing(Pose(*sides[1]))) < ROUGHLY


def _cross(attempt: Attempt, door: Door) -> Hitch | None:
    """To the side that is the longer drive from here."""
    building, pose = attempt.situation.building, attempt.pose
    sides = {number: spot for number in door.rooms if (spot := past(building.plan, door, number))}
    if len(sides) < 2:
        return ask(Say.WHERE_TO())
    here, metres = building.plan.room_at(pose.x, pose.y), drives(building.plan, pose, np.array([*sides.values()]))
    _, _, number = max((number != here, way, number) for number, way in zip(sides, metres.tolist(), strict=True))
    x, y = sides[number]
    label = f"the spot just inside {attempt.name(building.markers[number])}"
    return attempt.take(GoTo(Place("", x, y, math.atan2(y - door.y, x - door.x)), label))
