"""What a line says of the order of its visits: "in any order", "each only once", "not B until A"."""

from graphlib import CycleError, TopologicalSorter

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Description

Pair = tuple[Description, Description]  # the earlier, and the later


def is_a_goal(clause: Clause) -> bool:
    is_going = clause.act in (Act.GO, Act.MENTION, Act.FIND) or (clause.act is Act.VERBLESS and Cue.TO in clause.cues)
    return is_going and bool(clause.target) and not (clause.negated or clause.amount)


def in_order(clauses: list[Clause]) -> tuple[list[Clause], bool]:
    """The steps, each avoiding the goals whose turn it is not; and whether the line's demands agree with each other."""
    demands = [one for one in clauses if one.act is Act.ORDERING]
    if not demands:
        return clauses, True
    steps, cues = [one for one in clauses if one not in demands], {cue for one in demands for cue in one.cues}
    pairs = [(first, then) for one in demands for first in _earlier(one) for then in one.stops]
    if Cue.IN_ORDER in cues and Cue.ANY_ORDER not in cues:  # "the lab and the hall must be visited, in that order"
        steps = [stop for step in steps for stop in _one_by_one(step)]
    is_met = True
    is_an_order = bool(pairs) or any(one.act.is_a(Role.ORDER) and not one.negated for one in steps)
    if pairs:
        asked = [goal for one in demands if Cue.TO in one.cues for goal in one.stops]
        asked += [goal for one in demands if Cue.PERHAPS in one.cues for goal in _earlier(one)]
        is_met = bool(asked) or any(one.act is not Act.REMARK for one in steps)
        if not is_met:  # "avoid the lab until the hall" orders nothing, so this is only offered
            asked = [first for first, _ in pairs]
        if (ordered := _sorted(steps, pairs, asked)) is None:
            return steps, False
        steps = ordered
    elif freedom := cues & {Cue.ANY_ORDER, Cue.NEAREST_FIRST}:
        return _as_a_tour(steps, freedom), is_an_order
    elif Cue.ONCE in cues or any(one == Clause(Act.ORDERING) for one in demands):
        steps = _without_restatements(steps)
    return [_in_its_turn(number, steps, pairs, demands) for number in range(len(steps))], is_met and is_an_order


def _one_by_one(step: Clause) -> list[Clause]:
    is_a_list = step.act is Act.TOUR and step.stops[1:] and not step.via
    return [Clause(Act.GO, stop, avoiding=step.avoiding) for stop in step.stops] if is_a_list else [step]


def _earlier(demand: Clause) -> list[Description]:
    return [one.target for one in demand.via if one.target]


def _without_restatements(steps: list[Clause]) -> list[Clause]:
    """People name the goals, and then go over them again to say which comes first."""
    goals = [one.target if is_a_goal(one) else None for one in steps]
    return [one for number, one in enumerate(steps) if not (goals[number] and goals[number] in goals[:number])]


def _sorted(steps: list[Clause], pairs: list[Pair], asked: list[Description]) -> list[Clause] | None:
    """As they were said, but for any that must wait. What a goal has to wait for is a goal too."""
    steps = _without_restatements([*steps, *(Clause(Act.GO, goal) for goal in asked)])
    try:
        TopologicalSorter({then: [a for a, b in pairs if b == then] for _, then in pairs}).prepare()
    except CycleError:
        return None
    ordered: list[Clause] = []

    def place(step: Clause) -> None:
        if not (is_a_goal(step) and any(is_a_goal(one) and one.target == step.target for one in ordered)):
            for first in (first for first, then in pairs if then == step.target and is_a_goal(step)):
                place(next((one for one in steps if is_a_goal(one) and one.target == first), Clause(Act.GO, first)))
            ordered.append(step)

    for step in steps:
        place(step)
    return ordered


def _as_a_tour(steps: list[Clause], freedom: set[Cue]) -> list[Clause]:
    """The longest run of plain goals."""
    first = next((number for number, one in enumerate(steps) if is_a_goal(one)), len(steps))
    end = next((n for n, one in enumerate(steps) if n > first and (not is_a_goal(one) or one.via)), len(steps))
    if not (goals := steps[first:end]):
        return steps
    stops, avoiding = dict.fromkeys(one.target for one in goals if one.target), sum((one.avoiding for one in goals), ())
    tour = Clause(Act.TOUR, stops=tuple(stops), via=goals[0].via, avoiding=avoiding).cued(*freedom)
    return [*steps[:first], tour, *steps[end:]]


def _in_its_turn(number: int, steps: list[Clause], pairs: list[Pair], demands: list[Clause]) -> Clause:
    """What must wait is avoided for certain. To pass a goal is not quite to visit it, so others are only skirted."""
    step = steps[number]
    if not is_a_goal(step):
        return step
    done, to_come = (
        [one.target for one in part if is_a_goal(one) and one.target] for part in (steps[:number], steps[number + 1 :])
    )
    barred = [then for first, then in pairs if first not in done]
    once = [goal for one in demands if Cue.ONCE in one.cues for goal in one.stops or done if goal in done]
    avoided = [Clause(Act.AVOID, goal) for goal in barred]
    avoided += [Clause(Act.AVOID, goal).cued(Cue.PERHAPS) for goal in (*to_come, *once) if goal not in barred]
    own = dict.fromkeys(one.cued(Cue.IN_ORDER) for one in avoided if one.target != step.target)
    return step._replace(avoiding=(*step.avoiding, *own))
