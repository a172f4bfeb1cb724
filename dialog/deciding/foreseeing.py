"""Lists what is left of a mission, with how long each part should take. It plans no route, so it is quick."""

import math
from collections import defaultdict, deque
from itertools import count, islice

import numpy as np

from dialog.deciding import looping
from dialog.deciding.announcing import told_in_turn
from dialog.deciding.rehearsing import Rehearsed, rehearse
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand
from dialog.state.moment import Moment
from dialog.state.plan import MOST_STEPS, Condition, Loop, Plan, Repeat, Series, Task, first_of
from dialog.state.steps import Docking, Explore, GoTo, LookFor, Step, Wait, WaitUntil
from dialog.state.view import Bullet, Checklist, Standing
from nlg.recalling import lasting
from nlg.wording import echo
from world.geometry import Located, distance
from world.planning.parking import likely_pose
from world.robots.robot import Advance, Rotate
from world.rooms.ways import SHUT_OFF, drives

TURN_RATE = 3.0  # radians of turning that take as long as a metre of driving
TURNS_A_DRIVE = 3.0  # radians
DOORLESS = 1.5  # how many times farther than the crow flies it is taken to be, where no doors lead


def checklist(discourse: Discourse, moment: Moment) -> Checklist:
    """Of the mission that is under way or was cut short, or else of the last."""
    outing, errand = moment.memory.outing, moment.underway or discourse.unfinished
    behind, forecast = list(outing.behind if outing else ()), _Forecast(moment)
    if errand:
        forecast.add(_whole(errand), discourse)
    ahead, standing = forecast.items, Standing.CURRENT if moment.underway else Standing.PAUSED
    first = next((n for n, item in enumerate(ahead) if item.standing is Standing.TO_COME), None)
    if first is not None:
        if not moment.underway and behind and behind[-1].standing is Standing.FAILED:  # "carry on" tries it again
            standing = behind.pop().standing
        ahead[first] = ahead[first]._replace(standing=standing)
    numbers = count(behind[-1].number + 1 if behind else 1)
    numbered = (one if one.standing is Standing.HEADING else one._replace(number=next(numbers)) for one in ahead)
    return Checklist(tuple(behind), tuple(numbered), forecast.ends_in, forecast.until)


def _whole(errand: Errand) -> Errand:
    """With all that is waiting for it."""
    plans, last = [errand.plan], errand
    while last.addition:
        plans.append((last := last.addition).plan)
    return errand._replace(plan=Series(tuple(plans)), is_announced=True)


class _Forecast:
    def __init__(self, moment: Moment) -> None:
        self._moment, self._pose, self._seconds = moment, moment.pose, 0.0
        self._tried: dict[int, deque[Rehearsed]] = defaultdict(deque)
        self.items: list[Bullet] = []
        self.until = ""  # the first thing whose time can't be foreseen

    @property
    def ends_in(self) -> float | None:
        return None if self.until else self._seconds

    def add(self, errand: Errand, discourse: Discourse) -> None:
        rehearsal = islice(rehearse(errand, discourse, self._moment), 2 * MOST_STEPS)
        for one in sorted(rehearsal, key=lambda one: one.is_aside):
            self._tried[id(one.leaf)].append(one)
        self._walk(errand.plan, 0)

    def _walk(self, plan: Plan, depth: int) -> None:
        match plan:
            case Task():
                self._task(plan, depth)
            case Series(parts):
                for part in parts:
                    self._walk(part, depth)
            case Repeat(body, times):
                self._walk(Series((body,) * times), depth)
            case Condition():
                self._condition(plan, depth)
            case Loop():
                self._loop(plan, depth)

    def _next_try(self, task: Task) -> Rehearsed | None:
        tries = self._tried[id(task)]
        return None if not tries else tries.popleft() if len(tries) > 1 else tries[0]

    def _task(self, task: Task, depth: int) -> None:
        if not (tried := self._next_try(task)) or tried.hitch:  # it is in doubt until its time comes
            if target := task.clause.target:
                self.until = self.until or f"I have settled which {echo(target)} is meant"
                self.items.append(Bullet(f"see about the {echo(target)}", Standing.TO_COME, depth=depth))
            return
        attempt = tried.attempt
        self.items += [Bullet(step.told(), Standing.SKIPPED, step, depth) for step in attempt.omitted]
        for step in attempt.steps:
            rooms = step.rooms if isinstance(step, Explore) and not step.maps_first else ()
            for part in rooms or (step,):
                self._seconds += self._take(part) + (self._turning(math.tau) if rooms and self._moment.seen else 0)
                self.items.append(Bullet(part.told(), Standing.TO_COME, part, depth, ends_in=self.ends_in))
        if not attempt.steps and (attempt.says or attempt.lessons):
            told = told_in_turn([tried._replace(is_aside=False)])
            self.items += [Bullet(words, Standing.TO_COME, None, depth, ends_in=self.ends_in) for words in told]

    def _condition(self, condition: Condition, depth: int) -> None:
        """Both branches are listed, and the time is that of the longer."""
        if not (claim := self._claim(condition.tests, condition.one_will_do)):
            return
        before, ends = (self._seconds, self._pose), []
        for heading, branch in ((f"if {claim}", condition.then), ("otherwise", condition.otherwise)):
            self._seconds, self._pose = before
            if first_of(branch) or branch is condition.then:
                self.items.append(Bullet(heading, Standing.HEADING, depth=depth))
                self._walk(branch, depth + 1)
            ends.append((self._seconds, self._pose))
        self._seconds, self._pose = max(ends)

    def _claim(self, tests: tuple[Task, ...], one_will_do: bool) -> str:
        verdicts = (next((one.attempt.verdict for one in self._tried[id(test)]), None) for test in tests)
        return (" or " if one_will_do else " and ").join(verdict.claim for verdict in verdicts if verdict)

    def _loop(self, loop: Loop, depth: int) -> None:
        """The rest of this lap, and then one lap that stands for all those to come."""
        control, time = loop.control, self._moment.time
        ends = [loop.ends - time.now] if loop.ends is not None else []
        if not loop.laps:
            ends += [self._seconds + control.lasting] if control.lasting else []
            ends += [time.when(looping.next_time(control.at, time)) - time.now] if control.at else []
        self._walk(loop.left, depth)
        laps, end = control.times - loop.laps if control.times else math.inf, min(ends, default=math.inf)
        due = max(self._seconds, loop.due + control.every - time.now if control.every and loop.laps else 0)
        if laps <= 0 or due >= end:
            return
        claim = self._claim(loop.tests, control.one_will_do)
        limits = [
            f"{laps:g} {'more ' * bool(loop.laps)}time{'s' * (laps > 1)}" if laps < math.inf else "",
            f"for {lasting(end - self._seconds)}" if end < math.inf else "",
            f"until {claim}" if claim else "",
        ]
        limit = ", ".join(filter(None, limits)) or "until you say stop"
        every = f"every {lasting(control.every)}, " if control.every else ""
        has_body = first_of(loop.body) is not None
        heading = f"repeat {every}{limit}" if has_body else f"wait {limit}"
        self.items.append(Bullet(heading, Standing.HEADING if has_body else Standing.TO_COME, depth=depth))
        self._seconds = due
        self._walk(loop.body, depth + 1)
        if claim or laps == end == math.inf:
            self.until = self.until or claim or "you say stop"
        elif period := max(self._seconds - due, control.every or 0):
            more = min(laps - 1, (end - due) // period if control.every and end < math.inf else math.inf)
            last_ends = self._seconds + more * period
            self._seconds = last_ends if control.every else min(last_ends, end)

    def _take(self, step: Step) -> float:
        """How many seconds it should take. It moves the pose on."""
        moment, start = self._moment, self._pose
        outing, is_under_way = moment.memory.outing, moment.underway is not None and not self._seconds
        speed = min(moment.memory.speed, step.terms.speed or math.inf)
        match step:
            case WaitUntil(due=due):
                return max(due - moment.time.now - self._seconds, 0)
            case Wait(seconds):
                return max(seconds - (moment.memory.now.time - outing.step_began if outing and is_under_way else 0), 0)
            case GoTo(target):
                self._pose = likely_pose(target, start)
                metres = max(self._metres(start, target) - distance(self._pose, target), 0)
                if is_under_way and moment.metres_to_go is not None:
                    return max(moment.metres_to_go, 0.01) / speed + self._turning(TURNS_A_DRIVE) / 2
                return metres / speed + self._turning(TURNS_A_DRIVE)
            case Docking(True, at):
                home = moment.memory.start or start
                self._pose = at or start._replace(x=home.x, y=home.y)
                return self._metres(start, self._pose) / speed + self._turning(TURNS_A_DRIVE)
            case Explore() | LookFor():
                self.until = self.until or "my search is over"
        match step.motion(start):
            case Advance(metres):
                left = moment.metres_to_go if is_under_way and moment.metres_to_go is not None else abs(metres)
                self._pose = start.advanced(math.copysign(left, metres))
                return left / speed
            case Rotate(radians):
                self._pose = start.turned(radians)
                return self._turning(radians)
        return 0.0

    def _turning(self, radians: float) -> float:
        return abs(radians) / (TURN_RATE * self._moment.memory.speed)

    def _metres(self, start: Located, end: Located) -> float:
        metres = float(drives(self._moment.situation.building.plan, start, np.array([(end.x, end.y)], float))[0])
        return metres if metres < SHUT_OFF else DOORLESS * distance(start, end)
