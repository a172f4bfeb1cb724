"""Goes through a plan before the robot does, trying each task from where the earlier ones would leave it."""

from collections.abc import Iterator
from typing import NamedTuple

from dialog.deciding import (  # noqa: F401 (handlers)
    doorways,
    exploring,
    inspecting,
    locating,
    looping,
    motions,
    occupancy,
    talk,
    telling,
    testing,
    waiting,
    ways,
)
from dialog.deciding.attempt import HANDLERS, Attempt, Hitch
from dialog.deciding.omitting import hangs_on_the_spot, omit
from dialog.deciding.pacing import paced
from dialog.deciding.referring import tied
from dialog.deciding.remembering import remembered
from dialog.deciding.scoping import in_its_room
from dialog.deciding.seeking import glance_for
from dialog.deciding.vetting import pose_after, vet
from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question
from dialog.state.lessons import Forget, Learn, Tell
from dialog.state.moment import Moment
from dialog.state.plan import Condition, Loop, Plan, Series, Task, first_of
from dialog.state.steps import LookFor, Relocalise
from grounder.acts import Role
from grounder.meaning import Description, Family
from nlg.wording import echo
from world.geometry import Pose


class Rehearsed(NamedTuple):
    leaf: Task  # as it stands in the plan
    attempt: Attempt
    hitch: Hitch | None
    rest: Plan
    discourse: Discourse  # as the task leaves it
    is_aside: bool = False  # on a course that is not the likeliest


class _Stage(NamedTuple):
    errand: Errand
    start: Pose
    exactly: bool
    tried: set[int]

    def is_new(self, part: Plan) -> bool:
        """Each part has one aside, or their number would double with each condition."""
        is_new = id(part) not in self.tried
        self.tried.add(id(part))
        return is_new


def rehearse(errand: Errand, discourse: Discourse, moment: Moment, *, exactly: bool = False) -> Iterator[Rehearsed]:
    """Up to the first hitch that could be settled now. Parking `exactly` means planning routes, which is slow."""
    discourse = discourse._replace(topic=errand.topic, question=None)
    for one in _rehearse(errand.plan, _Stage(errand, moment.pose, exactly, set()), discourse, moment, None):
        yield one
        if one.hitch:
            return


def _rehearse(
    plan: Plan, stage: _Stage, discourse: Discourse, moment: Moment, foreseen_from: Pose | None
) -> Iterator[Rehearsed]:
    """It follows the likeliest course. Any other that may be taken when the time comes is tried as an aside."""
    errand, start, exactly, _ = stage
    has_searched = is_astray = False
    while found := first_of(plan):
        node, plan = found
        if isinstance(node, Loop):
            if not (foreseen_from and node.laps) or first_of(node.left):
                plan = Series((looping.next_of(node, moment.time, is_foreseen=bool(foreseen_from)), plan))
            elif node.laps != node.control.times and stage.is_new(node.body):  # a second lap begins somewhere else
                yield from _aside(Series((*node.tests, node.body, plan)), stage, discourse, moment)
            continue
        if is_astray and hangs_on_the_spot(node):
            continue
        leaf = node if isinstance(node, Task) else node.tests[0]
        task = in_its_room(tied(leaf, discourse, moment.situation.parser.vocabulary), discourse.topic, moment)
        attempt, clause = Attempt(task, errand, discourse, moment, foreseen_from), task.clause
        target = leaf.clause.target or leaf.clause.other or Description()
        attempt.may_change = has_searched and target.mentions(Family.PRONOUN, Family.ELLIPSIS)
        handler = talk.forbid if clause.negated else HANDLERS[clause.act]
        hitch, rest = glance_for(task, errand, moment) or handler(attempt, clause), plan
        hitch = hitch or ways.pass_by(attempt, attempt.task.clause)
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
        hitch, is_astray = omit(attempt, hitch, is_astray)
        if leaf.may_skip or target.quantifier == "all":
            attempt.steps = looping.skippable(attempt.steps)
        hitch, discourse = hitch or paced(attempt) or vet(attempt), remembered(attempt)
        if isinstance(node, Condition):
            rest, plan, instead = testing.courses(node, attempt, plan)
        elif attempt.ends_plan:
            rest = plan = Series()
        yield Rehearsed(leaf, attempt, hitch, rest, discourse)
        if hitch or not (isinstance(node, Condition) or first_of(plan)):
            return
        moment, foreseen_from = _after(attempt, exactly), start if attempt.steps else foreseen_from
        if isinstance(node, Condition) and foreseen_from and stage.is_new(leaf):
            yield from _aside(instead, stage, discourse, moment)


def _aside(plan: Plan, stage: _Stage, discourse: Discourse, moment: Moment) -> Iterator[Rehearsed]:
    return (one._replace(is_aside=True) for one in _rehearse(plan, stage, discourse, moment, stage.start))


def _after(attempt: Attempt, exactly: bool) -> Moment:
    moment = attempt.moment._replace(is_busy=attempt.moment.is_busy and not attempt.steps)
    for step in attempt.steps:
        moment = moment.at(pose_after(step, moment, exactly))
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
