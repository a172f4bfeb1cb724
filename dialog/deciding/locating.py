"""A robot that doesn't know where it is on its map: what it can't do, and how it is told."""

import math

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.state.errand import Refusal
from dialog.state.moment import Moment
from dialog.state.steps import Explore, Face, GoTo, Head, LookFor, Relocalise
from grounder.acts import Act, Role
from grounder.building import with_article
from grounder.meaning import Clause, Description, Family, Trait, just
from nlg.replies import Say
from nlg.wording import heading
from world.geometry import Pose, wrap

_BY_THE_POSE = frozenset({Act.POSE, Act.WHERE, Act.DISTANCE, Act.CHECK})


@handles(Act.RELOCALISE)
def relocalise(attempt: Attempt, clause: Clause) -> Hitch | None:
    yaw = clause.amount and wrap(math.radians(clause.amount.value))
    if clause.point:
        (x, y), label = clause.point, "{:g}, {:g}".format(*clause.point)
    elif isinstance(thing := choosing.one(attempt, clause.target or Description()), Hitch):
        return thing
    elif place := attempt.situation.places.get(thing.id):
        x, y, label, yaw = place.x, place.y, attempt.name(thing), place.yaw if yaw is None else yaw
    else:
        return refuse(Say.NO_PLACE(attempt.name(thing)))
    if yaw is None:
        return ask(Say.WHICH_HEADING(label))
    return attempt.take(Relocalise(Pose(x, y, yaw), f"{label}, facing {heading(yaw)}" if clause.amount else label))


def as_a_pose(clause: Clause, moment: Moment) -> Clause:
    """To a robot that is lost, "you are at the office" says where the robot is, and not where the office is."""
    is_told = moment.lost and clause.act is Act.PLACE and clause.word in moment.situation.places
    return Clause(Act.RELOCALISE, just(Trait(Family.NAME, clause.word))) if is_told else clause


def needs_the_pose(attempt: Attempt) -> bool:
    """By its clause, or once it has been tried, by its steps."""
    clause = attempt.task.clause
    is_aimed = (clause.target or clause.other) and clause.act.is_a(Role.MOTION, Role.DESCRIPTION) and not clause.negated
    is_on_the_map = any(isinstance(step, Explore | GoTo | Face | Head | LookFor) for step in attempt.steps)
    return bool(is_aimed) or is_on_the_map or clause.act in _BY_THE_POSE


def lost(moment: Moment) -> Refusal:
    place = next((name for name, one in moment.situation.places.items() if one.yaw is not None), None)
    advice = Say.TELL_ME_WHERE(with_article(place) if place else "1.5, -2 facing north")
    return refuse(Say.LOST(moment.lost), *([advice] if moment.is_linked else []))
