"""A command as a tree. Its leaves keep what was said, so that each can be grounded when its time comes.

"Go to the box, then turn left twice" is Series(go to the box, turn left, Repeat(turn left, 1)).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from dialog.state.steps import Step
from grounder.meaning import Clause, Description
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


Plan = Task | Series | Repeat


def split(plan: Plan) -> tuple[Task, Plan] | None:
    """The next task and all that comes after it. None once the plan is done."""
    match plan:
        case Task():
            return plan, Series()
        case Series(parts):
            for number, part in enumerate(parts, 1):
                if found := split(part):
                    begun = found[1].parts if isinstance(found[1], Series) else (found[1],)
                    return found[0], Series(begun + parts[number:])
        case Repeat(body, times) if times > 0:
            return split(Series((body, Repeat(body, times - 1))))
    return None


def tasks_of(plan: Plan) -> Iterator[Task]:
    match plan:
        case Task():
            yield plan
        case Series(parts):
            yield from chain.from_iterable(map(tasks_of, parts))
        case Repeat(body, times):
            yield from (task for _ in range(times) for task in tasks_of(body))


def mapped(plan: Plan, change: Callable[[Task], Task]) -> Plan:
    match plan:
        case Task():
            return change(plan)
        case Series(parts):
            return Series(tuple(mapped(part, change) for part in parts))
        case Repeat(body, times):
            return Repeat(mapped(body, change), times)
