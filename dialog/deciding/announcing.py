"""Says a rehearsed plan back, as commands. A repeat is said once with its count, and a condition with both branches."""

from collections import defaultdict

from dialog.deciding.attempt import Attempt
from dialog.deciding.looping import time_in_words
from dialog.deciding.rehearsing import Rehearsed
from dialog.state.lessons import Learn
from dialog.state.plan import Condition, Loop, Plan, Repeat, Series, Task, nodes_of
from grounder.acts import Act, Role
from nlg.wording import echo, in_turn, span_of_time


def told_in_turn(run: list[Rehearsed]) -> list[str]:
    return [words for one in run if not one.is_aside for words in _told(one.attempt)]


def told_whole(plan: Plan, run: list[Rehearsed]) -> list[str]:
    if all(isinstance(node, Task | Series) for node in nodes_of(plan)) or not any(one.attempt.steps for one in run):
        return told_in_turn(run)
    return _Teller(run).told(plan, is_last=True)


def _told(attempt: Attempt) -> list[str]:
    clause = attempt.task.clause
    if attempt.ends_plan and attempt.foreseen_from:
        return ["stop"]
    if clause.act is Act.PATROL and len(attempt.focus) == 1:
        return [f"go around {attempt.name(attempt.focus[0])}"]
    if attempt.told and (attempt.foreseen_from or clause.act is Act.WAIT_FOR):
        return [*(step.told() for step in attempt.steps), attempt.told]
    if attempt.foreseen_from and not attempt.steps and clause.act.is_a(Role.INQUIRY, Role.LESSON):
        words = [lesson.entries[0].word for lesson in attempt.lessons if isinstance(lesson, Learn)]
        return [f'learn "{words[0]}"' if words else "change my lexicon" if attempt.lessons else "answer you"]
    return [step.told_with_speed() for step in attempt.steps]


class _Teller:
    def __init__(self, run: list[Rehearsed]) -> None:
        self._time = run[0].attempt.moment.time
        self._attempts: dict[int, list[Attempt]] = defaultdict(list)
        for one in run:
            self._attempts[id(one.leaf)].append(one.attempt)

    def told(self, plan: Plan, *, is_last: bool) -> list[str]:
        """Brackets show where a part ends, unless all else ends with it."""
        match plan:
            case Task():
                return self._task(plan)
            case Series(parts):
                return [
                    one
                    for n, part in enumerate(parts, 1)
                    for one in self.told(part, is_last=is_last and n == len(parts))
                ]
            case Repeat(body, times):
                return self._repeated(body, [_times(times)] if times > 1 else [], is_last)
            case Condition():
                return self._condition(plan, is_last)
            case Loop():
                return self._loop(plan, is_last)

    def _task(self, task: Task) -> list[str]:
        """What may mean something else in a later round is put in the user's own words."""
        attempts, target = self._attempts[id(task)], task.clause.target
        tellings = [(one.may_change, words) for one in attempts if (words := _told(one))]
        if target and target.quantifier == "all" and task.may_skip and len(attempts[0].focus if attempts else ()) > 3:
            return [f"go to each of the {len(attempts[0].steps)} {echo(target)}"]
        return max(tellings, key=lambda telling: telling[0])[1] if tellings else []

    def _condition(self, condition: Condition, is_last: bool) -> list[str]:
        attempts = [one for test in condition.tests for one in self._attempts[id(test)]]
        if not any(one.foreseen_from or one.steps for one in attempts):  # it is settled, and only one branch was tried
            return self.told(condition.then, is_last=is_last) or self.told(condition.otherwise, is_last=is_last)
        then, otherwise = (self.told(branch, is_last=True) for branch in (condition.then, condition.otherwise))
        words = f"if so, {in_turn(then) or 'do nothing'}{f'; if not, {in_turn(otherwise)}' if otherwise else ''}"
        claim = self._claim(condition.tests, condition.one_will_do)
        return [f"check whether {claim}: {words}" if is_last else f"check whether {claim} ({words})"]

    def _claim(self, tests: tuple[Task, ...], one_will_do: bool) -> str:
        verdicts = (next((one.verdict for one in self._attempts[id(test)] if one.verdict), None) for test in tests)
        return (" or " if one_will_do else " and ").join(verdict.claim for verdict in verdicts if verdict)

    def _loop(self, loop: Loop, is_last: bool) -> list[str]:
        control, claim = loop.control, self._claim(loop.tests, loop.control.one_will_do)
        if loop.tests and not self.told(loop.body, is_last=True):
            return (
                [f"wait until {claim}"] if any(one.foreseen_from for one in self._attempts[id(loop.tests[0])]) else []
            )
        times = int(control.times or 0) - loop.laps
        if control.times and not times:  # what is carried on with is the last lap
            return self.told(loop.left, is_last=is_last)
        ends = [
            _times(times) if control.times and (times > 1 or control.every) else "",
            f"for {span_of_time(control.lasting)}" if control.lasting else "",
            f"until {time_in_words(control.at, self._time)}" if control.at else "",
            f"until {claim}" if claim else "",
        ]
        every = [f"every {span_of_time(control.every)}"] if control.every else []
        ends = [*filter(None, ends)] or ([] if control.times else ["until you say stop"])
        return self.told(loop.left, is_last=False) + self._repeated(loop.body, every + ends, is_last)

    def _repeated(self, body: Plan, how_often: list[str], is_last: bool) -> list[str]:
        steps, often = self.told(body, is_last=True), ", ".join(how_often)
        if not (how_often and steps):
            return self.told(body, is_last=is_last)
        if len(steps) == 1 and all(isinstance(node, Task | Series) for node in nodes_of(body)):
            return [f"{steps[0]} {often}"]
        return [f"do this {often}: {in_turn(steps)}" if is_last else f"do this {often} ({in_turn(steps)})"]


def _times(times: int) -> str:
    return {1: "once", 2: "twice"}.get(times, f"{times} times")
