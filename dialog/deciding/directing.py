"""Answers questions about a way that the robot has not been sent on: its length, and the rooms along it."""

import numpy as np

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, handles
from dialog.state.pace import speed_of
from grounder.acts import Act
from grounder.meaning import Clause
from nlg.replies import Say
from nlg.wording import whereabouts
from world.areas import area_at
from world.rooms.ways import SHUT_OFF, drives, fewest_rooms
from world.scene import Thing


def metres_to(attempt: Attempt, thing: Thing) -> float | None:
    """From door to door. None if no door leads there."""
    metres = float(drives(attempt.situation.building.plan, attempt.pose, np.array([[thing.x, thing.y]]))[0])
    return metres if metres < SHUT_OFF else None


@choosing.about_one
def time_to(attempt: Attempt, clause: Clause, thing: Thing) -> Hitch | None:
    if (metres := metres_to(attempt, thing)) is None:
        return attempt.say(Say.NO_DOORS_TO(attempt.name(thing)))
    speed = speed_of(attempt.discourse.pace.standing, attempt.moment.speeds, is_straight=False)
    return attempt.say(Say.WOULD_TAKE(metres, metres / (speed or attempt.moment.memory.speed)))


@handles(Act.DIRECTIONS)
@choosing.about_one
def directions(attempt: Attempt, clause: Clause, goal: Thing) -> Hitch | None:
    building = attempt.situation.building
    start = choosing.one(attempt.aside(), clause.other) if clause.other else attempt.pose
    if isinstance(start, Hitch):
        return start
    first, last = (building.plan.room_at(one.x, one.y) for one in (start, goal))
    if first is None or last is None or first == last:
        return attempt.say(Say.IS_AT(attempt.name(goal), whereabouts(attempt.pose, goal)))
    barred = {number for number, room in enumerate(building.markers) if area_at(attempt.moment.keep_out, room)}
    if not (way := fewest_rooms(building.plan, first, last, barred)):
        return attempt.say(Say.NO_DOORS_TO(attempt.name(goal)))
    here, *between, there = (attempt.name(building.markers[number]) for number in way)
    if goal.id not in building.numbers:
        attempt.say(Say.IS_AT(attempt.name(goal), f"in {there}"))
    return attempt.say((Say.WAY_THROUGH if between else Say.NEXT_DOOR)(here, there, between))
