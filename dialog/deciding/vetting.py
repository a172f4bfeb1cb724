"""Checks a task's steps against the rules, the order's own terms and the map, each from where it would begin."""

from dataclasses import replace

from dialog.deciding import avoiding, keeping_out
from dialog.deciding.attempt import Attempt, Hitch, refuse
from dialog.state.errand import Refusal
from dialog.state.moment import Moment
from dialog.state.steps import Explore, GoTo, Step
from nlg.replies import Say
from world.geometry import Pose
from world.planning.detours import has_a_way
from world.planning.parking import likely_pose, parking_pose
from world.robots.robot import Advance, Localise, Rotate


def vet(attempt: Attempt) -> Hitch | None:
    if not attempt.steps:
        return None
    if isinstance(shunned := avoiding.shunned(attempt), Hitch):
        return shunned
    # The fault may lie with the guess at where an earlier step ends.
    refusal = _breach(attempt, shunned, exactly=False) and _breach(attempt, shunned, exactly=True)
    attempt.may_change |= bool(refusal)
    return refusal


def pose_after(step: Step, moment: Moment, exactly: bool) -> Pose:
    """To say `exactly` means planning a route, which is slow."""
    pose = moment.pose
    if isinstance(step, Explore) and step.rooms:
        step = step.rooms[-1]
    if isinstance(step, GoTo):
        things, areas = moment.situation.scene.things, (*moment.keep_out, *step.terms.avoiding)
        parked = exactly and parking_pose(step.target, pose, things, moment.floor_map, areas)
        return parked or likely_pose(step.target, pose)
    match step.motion(pose):
        case Advance() as way:
            return way.end(pose)
        case Rotate(radians):
            return pose.turned(radians)
        case Localise(told):
            return told
    return pose


def _breach(attempt: Attempt, shunned: list[avoiding.Shunned], exactly: bool) -> Refusal | None:
    moment = attempt.moment
    for number, step in enumerate(attempt.steps):
        moment = moment.at(pose_after(attempt.steps[number - 1], moment, exactly)) if number else moment
        step = replace(step, terms=avoiding.terms_of(step, shunned, moment))
        moment = moment._replace(avoiding=step.terms.avoiding)
        attempt.steps[number] = step = keeping_out.within_rules(step, moment)
        if moment.keep_out and (refusal := keeping_out.breach(attempt, step, moment)):
            return refusal
        if (number or attempt.foreseen_from) and _is_out_of_reach(attempt, step, moment):
            return refuse(Say.NO_WAY(step.told()), Say.NONE_DONE())
    return None


def _is_out_of_reach(attempt: Attempt, step: Step, moment: Moment) -> bool:
    """The first step's route is planned as the robot sets off. A later step must not turn out to have none."""
    if not isinstance(step, GoTo) or moment.lost or moment.is_mapping or step.may_skip:
        return False
    things, now = moment.situation.scene.things, attempt.foreseen_from or attempt.pose
    return not has_a_way(step.target, (moment.pose, now), things, moment.floor_map, moment.keep_out)
