"""Goes through a plan before the robot does, trying each task from where the earlier ones would leave it."""

from collections.abc import Iterator
from typing import NamedTuple

from dialog.deciding import doorways, exploring, keeping_out, locating, motions, talk, telling  # noqa: F401 (handlers)
from dialog.deciding.attempt import HANDLERS, Attempt, Hitch
from dialog.deciding.referring import tied
from dialog.deciding.remembering import remembered
from dialog.deciding.seeking import glance_for
from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question
from dialog.state.lessons import Forget, Learn, Tell
from dialog.state.moment import Moment
from dialog.state.plan import Plan, Series, Task, split
from dialog.state.steps import Explore, GoTo, LookFor, Relocalise, Step
from grounder.acts import Act, Role
from grounder.meaning import Description, Family
from nlg.wording import echo
from world.geometry import Pose
from world.planning.parking import likely_pose, parking_pose
from world.robots.robot import Advance, Localise, Rotate

if unhandled := [act for act in Act if act not in HANDLERS and not act.is_a(Role.JOINT)]:
    raise ValueError(f'The act "{unhandled[0]}" has no handler.')


class Rehearsed(NamedTuple):
    leaf: Task  # as it stands in the plan
    attempt: Attempt
    hitch: Hitch | None
    rest: Plan
    discourse: Discourse  # as the task leaves it


def rehearse(errand: Errand, discourse: Discourse, moment: Moment, *, exactly: bool = False) -> Iterator[Rehearsed]:
    """Up to the first hitch that could be settled now. Parking `exactly` means planning routes, which is slow."""
    plan, discourse = errand.plan, discourse._replace(topic=errand.topic, question=None)
    start, foreseen_from, has_searched = moment.pose, None, False
    while found := split(plan):
        leaf, plan = found
        task = tied(leaf, discourse, moment.situation.parser.vocabulary)
        attempt, clause = Attempt(task, errand, discourse, moment, foreseen_from), task.clause
        target = leaf.clause.target or leaf.clause.other or Description()
        attempt.may_change = has_searched and target.mentions(Family.PRONOUN, Family.ELLIPSIS)
        handler = talk.forbid if clause.negated else HANDLERS[clause.act]
        hitch, rest = glance_for(task, moment) or handler(attempt, clause), plan
        if moment.lost and locating.needs_the_pose(attempt):
            hitch = locating.lost(moment)
        is_about_things = isinstance(hitch, Question) and hitch.about is not About.DETAIL
        if is_about_things and moment.seen and foreseen_from and attempt.may_change:  # the camera may yet settle it
            hitch = LookFor(target, f"the {echo(target)}", moment.pose)
        if isinstance(hitch, LookFor):  # the task comes up again after the search
            may_take = clause.act.is_a(Role.ORDER, Role.DESCRIPTION) or not hitch.travels
            attempt.steps, attempt.focus = [hitch] if may_take else [], ()
            rest = Series((task._replace(is_tied=True, searched_from=moment.pose), plan))
            hitch, has_searched = None, True
        hitch = hitch or _against_the_rules(attempt)
        yield Rehearsed(leaf, attempt, hitch, rest, discourse := remembered(attempt))
        if hitch or not split(plan):
            return
        moment, foreseen_from = _after(attempt, exactly), start if attempt.steps else foreseen_from


def _against_the_rules(attempt: Attempt) -> Hitch | None:
    if not (attempt.steps and (moment := attempt.moment).keep_out):
        return None
    attempt.steps = [keeping_out.within_rules(step, moment) for step in attempt.steps]
    for number, step in enumerate(attempt.steps):
        moment = moment.at(_pose_after(attempt.steps[number - 1], moment, False)) if number else moment
        if refusal := keeping_out.breach(attempt, step, moment):
            attempt.may_change = True  # with where exactly the earlier steps end
            return refusal
    return None


def _after(attempt: Attempt, exactly: bool) -> Moment:
    moment = attempt.moment._replace(is_busy=attempt.moment.is_busy and not attempt.steps)
    for step in attempt.steps:
        moment = moment.at(_pose_after(step, moment, exactly))
        moment = moment._replace(lost="") if isinstance(step, Relocalise) else moment
    for lesson in attempt.lessons:
        if isinstance(lesson, Tell):
            moment = moment._replace(facts=(*(one for one in moment.facts if one not in lesson.dropped), *lesson.told))
            moment = telling.foreseen(moment, lesson)
        taught = lesson.entries if isinstance(lesson, Learn) else ()
        replaced = {lesson.word} if isinstance(lesson, Forget) else {entry.word for entry in taught}
        kept = (entry for entry in moment.situation.entries if entry.word not in replaced)
        moment = moment._replace(situation=moment.situation.knowing((*kept, *taught)))
    return moment


def _pose_after(step: Step, moment: Moment, exactly: bool) -> Pose:
    pose = moment.pose
    if isinstance(step, Explore) and step.rooms:
        step = step.rooms[-1]
    if isinstance(step, GoTo):
        things = moment.situation.scene.things
        parked = exactly and parking_pose(step.target, pose, things, moment.floor_map, moment.keep_out)
        return parked or likely_pose(step.target, pose)
    match step.motion(pose):
        case Advance(metres):
            return pose.advanced(metres)
        case Rotate(radians):
            return pose.turned(radians)
        case Localise(told):
            return told
    return pose
