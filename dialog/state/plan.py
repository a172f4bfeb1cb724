"""A command as a tree. Its leaves keep what was said, so that each can be grounded when its time comes.

"Go to the box, then turn left twice" is Series(go to the box, Repeat(turn left, 2)).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from dialog.state.steps import Step
from grounder.meaning import Clause, Control, Description
from grounder.parsing.anaphora import rewritten
from world.geometry import Pose
from world.scene import Thing

MOST_STEPS = 200


class Task(NamedTuple):
    clause: Clause
    rivals: tuple[tuple[float, Description], ...] = ()  # other readings of its target, with their extra cost
    trust: float = 1.0  # the chance that it was read as it was meant
    is_tied: bool = False  # its pronouns already stand for things
    said: Description | None = None  # the target as it was worded, once an answer has replaced it
    passed_over: tuple[Thing, ...] = ()  # what that answer chose from
    searched_from: Pose | None = None  # where it began, once its target has been searched for
    steps: tuple[Step, ...] = ()  # what a stop left undone, for "carry on"
    may_skip: bool = False  # it is one stop of a patrol, which goes on without it if the way is blocked

    def each(self, change: Callable[[Description], Description]) -> "Task":
        """With the change made to each of its descriptions. The very same task, if that changes nothing."""
        rivals = tuple((cost, change(rival)) for cost, rival in self.rivals)
        changed = self._replace(clause=self.clause.each(change), rivals=rivals)
        return self if changed == self else changed

    def rewritten(self, change: Callable[[Description], Description]) -> "Task":
        """Likewise, but to the outermost parts of them that it alters."""
        return self.each(lambda description: rewritten(description, change))


@dataclass(frozen=True)
class Series:
    parts: "tuple[Plan, ...]" = ()


@dataclass(frozen=True)
class Repeat:
    body: "Plan"
    times: int


@dataclass(frozen=True)
class Condition:
    """Its tests are tasks too, tried in turn until one of them settles it."""

    tests: tuple[Task, ...]
    then: "Plan"
    otherwise: "Plan" = Series()
    one_will_do: bool = False

    def given(self, passed: bool) -> "Plan":
        """What is left of it, once its first test has been tried."""
        if self.tests[1:] and passed != self.one_will_do:
            return replace(self, tests=self.tests[1:])
        return self.then if passed else self.otherwise


@dataclass(frozen=True)
class Loop:
    """A repeat that goes by the clock or by tests, or for ever. With no body, it waits for its tests to pass."""

    body: "Plan"
    control: Control
    tests: tuple[Task, ...] = ()  # the control's
    laps: int = 0  # that have begun
    left: "Plan" = Series()  # of this lap of a patrol, which may end at any stop
    due: float = 0.0  # when this lap was to begin, on the robot's clock
    ends: float | None = None  # likewise


Plan = Task | Series | Repeat | Condition | Loop


def first_of(plan: Plan) -> tuple[Task | Condition | Loop, Plan] | None:
    """What comes next, and all that comes after it. None once the plan is done."""
    match plan:
        case Series(parts):
            for number, part in enumerate(parts, 1):
                if found := first_of(part):
                    return found[0], Series(tuple(_flattened((found[1], *parts[number:]))))
            return None
        case Repeat(body, times):
            return first_of(Series((body, Repeat(body, times - 1)))) if times > 0 and first_of(body) else None
    return plan, Series()


def split(plan: Plan) -> tuple[Task, Plan] | None:
    """The next task and the rest, supposing that each condition holds and that each loop has one more lap."""
    if not (found := first_of(plan)):
        return None
    node, rest = found
    if isinstance(node, Task):
        return node, rest
    return split(Series((*node.tests, *_branches(node)[: 1 if isinstance(node, Condition) else 2], rest)))


def tasks_of(plan: Plan) -> Iterator[Task]:
    """Of both branches of a condition, and of one more lap of a loop."""
    match plan:
        case Task():
            yield plan
        case Repeat(body, times):
            yield from (task for _ in range(times) for task in tasks_of(body))
        case _:
            yield from () if isinstance(plan, Series) else plan.tests
            yield from chain.from_iterable(map(tasks_of, _branches(plan)))


def nodes_of(plan: Plan) -> Iterator[Plan]:
    yield plan
    yield from chain.from_iterable(map(nodes_of, _branches(plan)))


def loops_of(plan: Plan) -> list[Loop]:
    return [node for node in nodes_of(plan) if isinstance(node, Loop)]


def mapped(plan: Plan, change: Callable[[Task], Task]) -> Plan:
    match plan:
        case Task():
            return change(plan)
        case Series(parts):
            return Series(tuple(mapped(part, change) for part in parts))
        case Repeat(body, times):
            return Repeat(mapped(body, change), times)
        case Condition(tests, then, otherwise, one_will_do):
            return Condition(tuple(map(change, tests)), mapped(then, change), mapped(otherwise, change), one_will_do)
        case Loop(body, tests=tests, left=left):
            return replace(plan, body=mapped(body, change), tests=tuple(map(change, tests)), left=mapped(left, change))


def _flattened(parts: tuple[Plan, ...]) -> Iterator[Plan]:
    """Or each lap of a loop would leave the rest of the plan one series deeper."""
    for part in parts:
        yield from _flattened(part.parts) if isinstance(part, Series) else (part,)


def _branches(plan: Plan) -> tuple[Plan, ...]:
    match plan:
        case Series(parts):
            return parts
        case Repeat(body):
            return (body,)
        case Condition(_, then, otherwise):
            return then, otherwise
        case Loop(body, left=left):
            return left, body
    return ()
