"""Ties what a line says about the way to the steps that it is about.

"On your way to the lab, swing by the kitchen, but don't go through the hall" is three clauses as it is read. It leaves
here as two steps, the kitchen and then the lab, each of which avoids the hall.
"""

from itertools import zip_longest

from grounder.acts import Act
from grounder.cues import COMPASS, LATERAL, Cue
from grounder.meaning import NOUNS, Clause, Description, Family
from grounder.parsing.avoidance import is_only_a_way, with_avoidances, with_names_apart
from grounder.parsing.semantics.descriptions import is_a_door
from grounder.parsing.visiting_order import in_order, is_a_goal

_BEARINGS, _MOVES = frozenset({Cue.FORWARD, *COMPASS}), frozenset({Cue.BACK, Cue.VAGUE, *LATERAL})


def routed(clauses: list[Clause]) -> tuple[list[Clause], bool]:
    """The steps in their order, and whether all that was said of the way has a place in them."""
    if not any(map(_may_be_about_the_way, clauses)) and len(clauses) < 2:
        return clauses, True
    destinations = [one for one in clauses if Cue.DESTINATION in one.cues]
    is_bound = not destinations or any(_may_lead_there(one) for one in clauses if one not in destinations)
    is_bound &= all(_restates(clauses, number) for number, one in enumerate(clauses) if one.act is Act.PASS)
    clauses = [with_names_apart(one) for one in clauses if one.act is not Act.PASS]
    if clauses and clauses[0] in destinations:
        clauses = [*clauses[1:], clauses[0]]
    clauses, is_ordered = in_order(_without_bearings(_en_route_first(clauses)))
    steps = _with_ways(with_avoidances(clauses))
    return [*map(_plain, steps)], is_bound and is_ordered


def _may_be_about_the_way(clause: Clause) -> bool:
    is_placed = clause.cues & {Cue.DESTINATION, Cue.EN_ROUTE} or clause.act in (Act.PASS, Act.ORDERING)
    return bool(is_placed or clause.via or clause.avoiding or (clause.target and clause.target.having(Family.NAME)[1:]))


def _restates(clauses: list[Clause], number: int) -> bool:
    """ "Go to the lab. After the lab, go to the hall." """
    return bool(clauses[number + 1 :]) and any(one.target == clauses[number].target for one in clauses[:number])


def _plain(step: Clause) -> Clause:
    """Without the cues that have now been dealt with."""
    is_aimed = step.target or step.other or step.stops
    return step.uncued(
        Cue.DESTINATION, Cue.EN_ROUTE, *([Cue.VIA, Cue.STARTING] if is_aimed and step.via and not step.amount else [])
    )


def _may_lead_there(clause: Clause) -> bool:
    """ "Avoid the lab on the way to the hall" orders the hall. "The box on the way to the hall" doesn't."""
    return clause.act in (Act.GO, Act.TOUR, Act.CROSS, Act.LEAVE, Act.BAN) or bool(clause.avoiding or clause.via)


def _en_route_first(clauses: list[Clause]) -> list[Clause]:
    """ "Go to the lab, and swing by the kitchen on the way." """
    placed: list[Clause] = []
    for clause in clauses:
        goals = [number for number, one in enumerate(placed) if is_a_goal(one) and Cue.EN_ROUTE not in one.cues]
        is_earlier = (
            goals and Cue.EN_ROUTE in clause.cues and not clause.negated and (is_a_goal(clause) != bool(clause.via))
        )
        placed.insert(goals[-1] if is_earlier else len(placed), clause)
    return placed


def _without_bearings(clauses: list[Clause]) -> list[Clause]:
    return [one for one, then in zip_longest(clauses, clauses[1:]) if not (then and _is_a_bearing(one, then))]


def _is_a_bearing(clause: Clause, then: Clause) -> bool:
    """In "head north and enter the lab", the first step only says where the lab lies."""
    is_bare = clause == Clause(Act.GO, cues=clause.cues) and clause.cues & _BEARINGS and not clause.cues & _MOVES
    leads_on = then.via or then.act is Act.CROSS or (is_a_goal(then) and _is_a_place(then.target))
    return bool(is_bare and leads_on and not then.negated)


def _with_ways(clauses: list[Clause]) -> list[Clause]:
    """A step that only passes through somewhere becomes the way to the next goal."""
    steps: list[Clause] = []
    for clause in clauses:
        while steps and is_a_goal(clause) and (way := _as_a_way(steps[-1], clause)) is not None:
            before = steps.pop()
            clause = clause._replace(
                via=way + clause.via, avoiding=tuple(dict.fromkeys(before.avoiding + clause.avoiding))
            )
        steps.append(clause)
    return [*map(_aimed, steps)]


def _as_a_way(step: Clause, goal: Clause) -> tuple[Clause, ...] | None:
    if step.negated:
        return None
    if is_only_a_way(step):
        return step.via
    if step.act is Act.TOUR and Cue.EITHER in step.cues:
        return (*step.via, Clause(Act.PASS, stops=step.stops))
    if not _is_a_place(goal.target):
        return None
    if step.act is Act.LEAVE:
        return (Clause(Act.PASS, step.target),) if step.target else ()
    if step.act in (Act.GO, Act.CROSS, Act.MENTION) and step.target and is_a_door(step.target):
        return (*step.via, Clause(Act.PASS if step.act is Act.CROSS else Act.GO, step.target))
    return None


def _aimed(step: Clause) -> Clause:
    """ "Go through the hall and the lab" ends in the lab."""
    if not (is_only_a_way(step) and step.via and step.act is Act.GO) or step.negated:
        return step
    last = step.via[-1]
    if last.target and is_a_door(last.target):
        return step._replace(act=Act.CROSS, target=last.target, via=step.via[:-1]).uncued(Cue.VIA)
    aimed = step._replace(target=last.target, stops=last.stops, via=step.via[:-1]).uncued(Cue.VIA)
    return aimed._replace(act=Act.TOUR).cued(Cue.EITHER, Cue.NEAREST_FIRST) if last.stops else aimed


def _is_a_place(goal: Description | None) -> bool:
    """It may be a room: "the lab", "the blue room", "blue"."""
    nouns = [noun for noun in goal.having(*NOUNS) if noun.symbol != "room"] if goal else []
    return bool(goal and (goal.having(Family.NAME) or not nouns) and not goal.having(Family.PERSON, Family.PRONOUN))
