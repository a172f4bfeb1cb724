"""Leaves out of a plan the stops that the user has said to skip, along with what was to be done at them."""

from dataclasses import replace

from dialog.deciding.attempt import Attempt, Hitch
from dialog.state.plan import Condition, Plan, loops_of
from dialog.state.steps import Docking, Explore, GoTo, LookFor, Step, WaitUntil
from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Family

_FRESH_STARTS = (GoTo, Docking, Explore, LookFor)  # which mean the same from anywhere


def omit(attempt: Attempt, hitch: Hitch | None, is_astray: bool) -> tuple[Hitch | None, bool]:
    """What still holds the task up, and whether the robot is then astray: not where the plan would have had it."""
    skips, clause = attempt.errand.skips, attempt.task.clause
    gives_up = clause.act is Act.RESUME and Cue.DISMISSED in clause.cues
    if not (skips or gives_up or is_astray):
        return hitch, False
    if not attempt.steps:
        if not (is_astray and _is_about_the_spot(attempt)):
            return hitch, is_astray
        attempt.says, attempt.lessons = [], []
        return None, True
    steps, attempt.steps = attempt.steps, []
    for number, step in enumerate(steps):
        if isinstance(step, Explore):
            attempt.omitted += (dropped := [room for room in step.rooms if room.key in skips])
            step = replace(step, rooms=tuple(room for room in step.rooms if room not in dropped))
            if dropped and not step.rooms:
                continue
        goal = next(filter(is_a_stop, steps[number:]), step) if isinstance(step, GoTo) else step  # that it leads to
        is_skipped = goal.key in skips or (gives_up and number == 0)
        if isinstance(step, _FRESH_STARTS):
            is_astray = is_skipped
        is_left_out = is_skipped or (is_astray and not isinstance(step, WaitUntil))
        (attempt.omitted if is_left_out else attempt.steps).append(step)
    if not attempt.steps:
        attempt.says, attempt.caveats, attempt.worries = [], [], []
    return hitch, is_astray


def hangs_on_the_spot(node: Plan) -> bool:
    """ "If nobody is there" can't be asked of a stop that was skipped. The test that ends a loop always stands."""
    if not isinstance(node, Condition) or any(loop.tests[-1:] == node.tests[-1:] for loop in loops_of(node)):
        return False
    where = [test.clause.other for test in node.tests if test.clause.target]
    return any(not one or one.mentions(Family.PRONOUN, Family.PERSON) for one in where)


def _is_about_the_spot(attempt: Attempt) -> bool:
    clause = attempt.task.clause
    return clause.act is not Act.TEST and not (clause.act.is_a(Role.MOTION, Role.DESCRIPTION) and clause.target)


def is_a_stop(step: Step | None) -> bool:
    return isinstance(step, _FRESH_STARTS) and (not isinstance(step, GoTo) or step.is_a_stop)
