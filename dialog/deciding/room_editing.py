"""Lessons about rooms: naming, merging and splitting them."""

import cmath
import math
from collections.abc import Callable

from dialog.deciding import choosing, locating
from dialog.deciding.attempt import Attempt, Hitch, handles, refuse
from dialog.state.lessons import EditRooms
from grounder.acts import Act
from grounder.building import ROOM, Building
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family
from grounder.room_edits import RoomEdit, RoomEditor
from nlg.replies import Say
from world.errors import BadInput
from world.scene import Place


def name_room(attempt: Attempt, number: int, word: str, *, keeps_places: bool = False) -> Hitch | None:
    attempt.focus = (attempt.situation.building.markers[number]._replace(id=word, names=(word, ROOM)),)
    return _edit(attempt, lambda editor: editor.name(number, word, keeps_places=keeps_places))


def would_take_the_name(attempt: Attempt, word: str) -> bool:
    """Whether the robot's room would be named after a new place at its feet."""
    building, pose = attempt.situation.building, attempt.pose
    number = building.plan.room_at(pose.x, pose.y)
    if number is None or word in building.rooms[number].names:
        return False
    after = Building(attempt.situation.scene, building.places | {word: Place(word, pose.x, pose.y)})
    return word in after.rooms[number].names


@handles(Act.MERGE_ROOMS)
def merge(attempt: Attempt, clause: Clause) -> Hitch | None:
    if isinstance(number := room_meant(attempt, clause.target), Hitch):
        return number
    other = clause.other or Description()
    if not _is_here(other) and len(attempt.situation.believe(other).fitting()) > 1:
        return refuse(Say.WHICH_ROOMS())  # an answer to "which?" would be taken for the first of the two
    if isinstance(into := room_meant(attempt, other), Hitch):
        return into
    attempt.focus = ()
    return _edit(attempt, lambda editor: editor.merge(number, into))


@handles(Act.SPLIT_ROOM)
def split(attempt: Attempt, clause: Clause) -> Hitch | None:
    """At a point and perhaps an angle, or where the robot is, or else through the room's middle."""
    if clause.point:
        spot = complex(*clause.point)
        direction = cmath.rect(1, math.radians(clause.amount.value)) if clause.amount else None
        return _edit(attempt, lambda editor: editor.split(spot, direction))
    if isinstance(number := room_meant(attempt, clause.target), Hitch):
        return number
    plan = attempt.situation.building.plan
    spot, attempt.focus = complex(*(plan.rooms[number].heart or plan.heart(number))), ()
    if Cue.THIS in clause.cues:
        if isinstance(here := room_meant(attempt, None), Hitch):
            return here
        if here != number:
            return refuse(Say.NOT_IN_THAT_ROOM())
        spot = complex(attempt.pose.x, attempt.pose.y)
    return _edit(attempt, lambda editor: editor.split(spot))


def room_meant(attempt: Attempt, description: Description | None) -> int | Hitch:
    """With no description, the one that the robot is in."""
    building = attempt.situation.building
    if not building.rooms:
        return refuse(Say.NO_ROOMS_TO_EDIT())
    if not description or _is_here(description):
        if attempt.moment.lost:
            return locating.lost(attempt.moment)
        number = building.plan.room_at(attempt.pose.x, attempt.pose.y)
        return refuse(Say.NOT_IN_THAT_ROOM()) if number is None else number
    if not attempt.situation.believe(description).is_seen:  # or else it would be searched for
        return refuse(Say.WHICH_ROOMS())
    if isinstance(thing := choosing.one(attempt, description), Hitch):
        return thing
    if attempt.worries or attempt.caveats:
        return refuse(Say.WHICH_ROOMS())
    return building.numbers[thing.id] if thing.id in building.numbers else refuse(Say.IS_NO_ROOM(attempt.name(thing)))


def _is_here(description: Description) -> bool:
    return bool(description.having(Family.PERSON))


def _edit(attempt: Attempt, make: Callable[[RoomEditor], RoomEdit]) -> Hitch | None:
    situation = attempt.situation
    if any(task.clause.act in (Act.MERGE_ROOMS, Act.SPLIT_ROOM) for task in attempt.errand.tasks[:-1]):
        return refuse(Say.ONE_EDIT_A_LINE())  # what follows would be read with the rooms as they were
    try:
        edit = make(RoomEditor(situation.building, situation.site, attempt.moment.facts))
    except BadInput as error:
        return refuse(Say.VERBATIM(error))
    attempt.lessons.append(EditRooms(edit))
    return attempt.say(Say.ROOMS_EDITED(edit.summary))
