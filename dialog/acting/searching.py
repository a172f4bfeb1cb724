"""A pilot with eyes: it looks for things, and checks them on arrival."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dialog.acting.pilot import Pilot
from dialog.deciding import leads, seeking
from dialog.sensing.sight import Sight
from dialog.state.steps import Glance, GoTo, LookFor, Spin, Step
from dialog.state.view import Activity
from nlg.replies import Say, Sentence
from nlg.wording import a
from world.geometry import Pose, distance, wrap
from world.robots.robot import ARRIVED, CANCELLED, Drive, Outcome, Result, Rotate
from world.scene import Thing

LOOKS_AROUND = 8
MOVED = 0.3  # metres
MOST_APPROACHES = 3  # to a thing that is on the move
MOST_SETBACKS = 8  # viewpoints in a row that could not be reached


class _CutShort(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(kw_only=True)
class SeeingPilot(Pilot):
    sight: Sight
    tell: Callable[[Sentence], object]

    def take(self, step: Step) -> Outcome:
        match step:
            case LookFor():
                return self._search(step)
            case GoTo(Thing() as target):
                return self._approach(self._latest(target) or target)  # a lesson may have just named it
            case Spin(degrees) if abs(degrees) == 360:
                return self._survey(degrees)
        return super().take(step)

    def _search(self, step: LookFor) -> Outcome:
        """Ends once there is something to go to or to ask about, or nowhere left. The errand then says which."""
        try:
            self.sight.seek(self._ask(seeking.unsought, step))
            self._look()
            if isinstance(step, Glance):
                return ARRIVED
            self._look_around(step)
            self._look_closer(step)
            if not self._ask(leads.has_lead, step):
                self._explore(step)
        except _CutShort as end:
            return end.outcome
        return CANCELLED if self.halt.is_set() else ARRIVED

    def _approach(self, meant: Thing) -> Outcome:
        """A thing counts as reached only if it is seen to be there."""
        target = meant
        for tries_left in reversed(range(MOST_APPROACHES)):
            outcome = self._go_to(target)
            if outcome.result not in (Result.ARRIVED, Result.BLOCKED):
                return outcome
            if not self.sight.study(self.halt) and outcome.arrived:
                return Outcome(Result.ARRIVED, f"I can't check that it is still here: {self.sight.trouble}")
            if self.halt.is_set() and target.spread:  # a real camera was cut short
                return CANCELLED
            now = self._latest(target)
            if now and now.spread and outcome.arrived and self._is_still(meant, now):
                if tries_left == 0 or not _is_better_placed(now, target):
                    return Outcome(Result.ARRIVED, self._reservation(now))
            elif now and distance(now, target) <= MOVED and (not outcome.arrived or self._is_still(meant, now)):
                return outcome
            if outcome.arrived:
                self.report.visited.pop()
            if now is None or not self._is_still(meant, now):
                self.sight.search_afresh()  # it may be on floor that has been seen since
                instead = f"from close by it looks like {_looks(now)}" if now else "it is no longer there"
                return Outcome(Result.BLOCKED, instead)
            target = now
        return Outcome(Result.BLOCKED, "it keeps moving")

    def _survey(self, degrees: float) -> Outcome:
        """A full turn is a look around, and pauses for the camera as it goes."""
        for _ in range(LOOKS_AROUND):
            if not (outcome := self.take(Spin(degrees / LOOKS_AROUND))).arrived:
                return outcome
            self.sight.study(self.halt)
        self.sight.surveyed_from = None if self.sight.trouble else self.pose
        return ARRIVED

    def _latest(self, thing: Thing) -> Thing | None:
        return next((other for other in self.surroundings.scene().things if other.id == thing.id), None)

    def _is_still(self, meant: Thing, now: Thing) -> bool:
        is_alike = meant.kind in (None, now.kind) or self.sight.seen().is_doubtful(now)
        return is_alike and (meant.colour == now.colour or now.spread > 0)  # real colours change with the light

    def _reservation(self, thing: Thing) -> str:
        if not self.sight.makes_out(thing):
            return "I can't make it out from here, so I went by where I saw it"
        return f"I may have misjudged its place by {thing.spread:.1f} m, so I kept back" if thing.spread > MOVED else ""

    def _look(self) -> None:
        if not self.sight.study(self.halt):
            raise _CutShort(Outcome(Result.REJECTED, self.sight.trouble))

    def _look_around(self, step: LookFor) -> None:
        if self.sight.seen().has_surveyed(start := self.pose):
            return
        for _ in range(LOOKS_AROUND - 1):
            if self._ask(leads.is_found, step):
                return
            self._view(start := start.turned(math.tau / LOOKS_AROUND))
        self.sight.surveyed_from = start

    def _look_closer(self, step: LookFor) -> None:
        """At whatever was seen too poorly to rule in or out. That is cheaper than asking about it."""
        while not self._ask(leads.is_found, step) and (doubtful := self._ask(leads.worth_a_closer_look, step)):
            nearest = min(doubtful, key=lambda thing: distance(self.pose, thing))
            if pose := self.sight.perception.closer_look(nearest.id, self.pose):
                self._view(pose)

    def _explore(self, step: LookFor) -> None:
        search = self.sight.perception.search(self.pose, lambda points: self._ask(leads.promise, step, points))
        search.keep_out_of(self.surroundings.keep_out())
        quarters_told, setbacks = -1, 0
        while pose := search.next_look(self.pose, self.surroundings.scene().things):
            self.activity = Activity(step.told(), search.share, f"{search.share:.0%} seen")
            if int(4 * search.share) > quarters_told:
                quarters_told = int(4 * search.share)
                self.tell(Say.SEARCHING(step.label, search.share))
            if (setbacks := 0 if self._view(pose) else setbacks + 1) == MOST_SETBACKS:
                raise _CutShort(Outcome(Result.BLOCKED, "I can't get to the places that I haven't seen"))
            self._look_closer(step)
            if self._ask(leads.has_lead, step):
                return
        self.sight.search_afresh()  # asked again, it will look again

    def _view(self, pose: Pose) -> bool:
        motion = Drive(pose) if distance(self.pose, pose) > 0.05 else Rotate(wrap(pose.yaw - self.pose.yaw))
        if (outcome := self.perform(motion, shows_progress=False)).result not in (Result.ARRIVED, Result.BLOCKED):
            raise _CutShort(outcome)
        self._look()
        return outcome.arrived

    def _ask(self, question: Callable[..., Any], step: LookFor, *more: object) -> Any:
        wanted = step.description
        return self.consult(lambda moment: question(moment.at(step.viewpoint), seeking.sighted(moment, wanted), *more))


def _is_better_placed(now: Thing, before: Thing) -> bool:
    """By enough to park again."""
    return distance(now, before) > MOVED or before.spread - now.spread > MOVED


def _looks(thing: Thing) -> str:
    words = (thing.colour, thing.kind) if thing.kind else ("unfamiliar", thing.colour, "object")
    return a(" ".join(filter(None, words)))
