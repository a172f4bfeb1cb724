"""What is said of a whole list of stops: "wait a minute at each", and "until you find Anna"."""

from collections.abc import Sequence

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Control, Family
from grounder.parsing.semantics.conditions import in_view, some
from grounder.parsing.visiting_order import is_a_goal


def at_each_stop(clauses: Sequence[Clause]) -> tuple[Clause, ...] | None:
    """None where it is unclear which the stops are."""
    deeds = [one.uncued(Cue.EACH) for one in clauses if Cue.EACH in one.cues]
    if not deeds:
        return tuple(clauses)
    steps = [step for one in clauses if Cue.EACH not in one.cues for step in _one_by_one(one)]
    goals = [one.target for one in steps if is_a_stop(one) and one.target]
    if len(goals) == 1 and goals[0].quantifier == "all" and all(one.act.is_a(Role.ORDER) for one in deeds):
        return tuple(clauses) if is_a_stop(clauses[0]) and Cue.EACH in clauses[1].cues else None  # the scene has them
    if len(goals) < 2 or any(goal.is_plural for goal in goals) or any(one.stops for one in steps):
        return None
    return tuple(one for step in steps for one in (step, *(deeds if is_a_stop(step) else ())))


def seeks(control: Control) -> bool:
    """Its tests are about what the robot will see wherever it is."""
    places = (test.other for test in control.tests if Cue.PERHAPS in test.cues and Cue.UNTRUE not in test.cues)
    return 0 < sum(bool(place and place.having(Family.PERSON)) for place in places) == len(control.tests)


def as_a_search(orders: list[Clause], control: Control) -> list[Clause] | None:
    """One round, which ends at the stop where the thing is found."""
    steps = [step for order in orders for step in _one_by_one(order)]
    if not (steps and seeks(control) and control == Control(control.tests, control.one_will_do)):
        return None
    if not all(map(is_a_stop, steps)) or not (steps[1:] or (steps[0].target and steps[0].target.is_plural)):
        return None
    drives = (step._replace(act=Act.GO) for step in steps)
    return [Clause(Act.LOOP, control=control._replace(times=1, is_a_round=True)), *drives, Clause(Act.END)]


def searched(order: Clause) -> list[Clause]:
    """ "Search the lab and the hall for Anna" ends at her, if she is in either."""
    if not (order.act is Act.FIND and order.stops and order.target) or order.negated:
        return [order]
    control, go = Control((in_view(some(order.target)),)), order._replace(act=Act.GO, stops=())
    drives = [go._replace(target=stop._replace(quantifier="all") if stop.is_plural else stop) for stop in order.stops]
    return [*(as_a_search(drives, control) or drives), Clause(Act.IF, control=control), go, Clause(Act.END)]


def _one_by_one(order: Clause) -> list[Clause]:
    """Where any order will do, so will the one that they were named in."""
    if order.act is not Act.TOUR or order.via or order.cues & {Cue.EITHER, Cue.NEAREST_FIRST}:
        return [order]
    return [order._replace(act=Act.GO, target=stop, stops=()).uncued(Cue.ANY_ORDER) for stop in order.stops]


def is_a_stop(step: Clause) -> bool:
    is_a_visit = is_a_goal(step) or (step.act is Act.INSPECT and not step.negated)
    return bool(is_a_visit and step.target and not step.target.having(Family.PERSON))
