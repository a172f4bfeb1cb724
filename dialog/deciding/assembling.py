"""Builds a plan from a line's tasks, among which are the brackets of its conditions and loops."""

from collections.abc import Callable, Iterator

from dialog.state.plan import Condition, Loop, Plan, Repeat, Series, Task, mapped
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Control
from nlg.replies import Say
from nlg.wording import span_of_time
from world.errors import BadInput

PERIODS = (1.0, 24 * 3600.0)  # seconds, the shortest and the longest


def assembled(tasks: list[Task], unfolded: Callable[[Task], Plan], last_command: Plan | None) -> Plan:
    """`unfolded` gives what an ordinary task stands for."""

    def block(waiting: Iterator[Task], earlier: list[Plan]) -> tuple[Series, Act]:
        """Up to a closing bracket, and which that was."""
        parts: list[Plan] = []
        for task in waiting:
            act, control = task.clause.act, task.clause.control or Control()
            tests = tuple(Task(test, trust=task.trust) for test in control.tests)
            if act in (Act.OTHERWISE, Act.END):
                return Series(tuple(parts)), act
            if act is Act.IF:
                then, closing = block(waiting, earlier + parts)
                otherwise = block(waiting, earlier + parts)[0] if closing is Act.OTHERWISE else Series()
                parts.append(Condition(tests, then, otherwise, control.one_will_do))
            elif act is Act.LOOP:
                parts.append(_loop(block(waiting, earlier + parts)[0], control, tests))
            elif act is Act.AGAIN and not task.clause.negated:
                parts.append(_again(task.clause, earlier + parts, last_command))
            else:
                parts.append(unfolded(task))
        return Series(tuple(parts)), Act.END

    return block(iter(tasks), [])[0]


def _loop(body: Plan, control: Control, tests: tuple[Task, ...]) -> Plan:
    if control.every and not PERIODS[0] <= control.every <= PERIODS[1]:
        raise BadInput(Say.ODD_PERIOD(*map(span_of_time, PERIODS)))
    times = None if control.times is None else _whole(control.times)
    while isinstance(body, Series) and len(body.parts) == 1:
        body = body.parts[0]
    if isinstance(body, Loop) and body.control.is_endless:  # "do the night round twice" gives it an end
        control = control._replace(every=control.every or body.control.every, is_a_round=body.control.is_a_round)
        body = body.body
    if control.is_a_round:
        body = mapped(body, lambda task: task._replace(may_skip=True))
    if times and control == Control(times=times):
        afresh = mapped(body, _afresh)
        return Repeat(body, times) if afresh == body else Series((body, Repeat(afresh, times - 1)))
    return Loop(body, control, tests)


def _again(clause: Clause, before: list[Plan], last_command: Plan | None) -> Plan:
    """All of the line so far, short of any wait that leads up to this, or else the last command."""
    while before and isinstance(last := before[-1], Task) and last.clause.act in (Act.WAIT, Act.DELAY):
        before = before[:-1]
    if (body := Series(tuple(before)) if before else last_command) is None:
        raise BadInput(Say.NOTHING_TO_REPEAT())
    body = mapped(body, _afresh)
    return Repeat(body, _whole(clause.amount.value)) if clause.amount else body


def _whole(times: float) -> int:
    if times < 1 or times % 1:
        raise BadInput(Say.WHOLE_TIMES())
    return int(times)


def _afresh(task: Task) -> Task:
    return task._replace(clause=task.clause.uncued(Cue.INSTEAD)) if Cue.INSTEAD in task.clause.cues else task
