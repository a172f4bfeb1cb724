"""The steps that need eyes: looking for something, and checking it on arrival."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dialog.acting.pilot import Pilot
from dialog.deciding.unknowns import suspects, unknowns
from dialog.sensing.sight import Sight
from dialog.state.steps import GoTo, LookFor, Spin
from grounder.candidates import Candidates, Floats
from grounder.meaning import RANKS
from grounder.situation import Situation
from nlg.wording import a
from world.geometry import Pose, distance, wrap
from world.maps import Points
from world.robots.robot import ARRIVED, CANCELLED, Drive, Outcome, Result, Rotate
from world.scene import Place, Thing

LOOKS_AROUND = 8
MOVED = 0.3  # metres
MOST_APPROACHES = 3  # to a thing that is on the move
MOST_SETBACKS = 8  # viewpoints in a row that could not be reached


@dataclass(frozen=True)
class Searching:
    step: LookFor
    share: float  # of the floor
    message: str = ""  # only now and then


class _CutShort(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass
class Eyes:
    """`within` runs a function on the current situation, with the grounder to itself."""

    sight: Sight
    within: Callable[[Callable[[Situation], bool]], bool]
    tell: Callable[[Searching], None]

    def search(self, step: LookFor, pilot: Pilot) -> Outcome:
        """Ends once there is something to go to or to ask about, or nowhere left. The errand then says which."""
        try:
            self._look()
            self._look_around(step, pilot)
            self._look_closer(step, pilot)
            if not self._has_lead(step):
                self._explore(step, pilot)
        except _CutShort as end:
            return end.outcome
        return CANCELLED if pilot.halt.is_set() else ARRIVED

    def go_to(self, step: GoTo, pilot: Pilot) -> Outcome:
        """A thing counts as reached only if it is seen to be there."""
        if isinstance(step.target, Place):
            return pilot.take(step)
        meant = target = _latest(step.target, pilot) or step.target  # a lesson may have just named it
        for _ in range(MOST_APPROACHES):
            outcome = pilot.take(GoTo(target, step.label))
            if outcome.result not in (Result.ARRIVED, Result.BLOCKED):
                return outcome
            if not self.sight.look() and outcome.arrived:
                return Outcome(Result.ARRIVED, f"I can't check that it is still here: {self.sight.trouble}")
            now = _latest(target, pilot)
            if now and distance(now, target) <= MOVED and (not outcome.arrived or self._is_still(meant, now)):
                return outcome
            if outcome.arrived:
                pilot.visited.pop()
            if now is None or not self._is_still(meant, now):
                self.sight.search_afresh()  # it may be on floor that has been seen since
                instead = f"from close by it looks like {_looks(now)}" if now else "it is no longer there"
                return Outcome(Result.BLOCKED, instead)
            target = now
        return Outcome(Result.BLOCKED, "it keeps moving")

    def spin(self, step: Spin, pilot: Pilot) -> Outcome:
        """A full turn is a look around, and pauses for the camera as it goes."""
        if abs(step.degrees) != 360:
            return pilot.take(step)
        for _ in range(LOOKS_AROUND):
            if not (outcome := pilot.take(Spin(step.degrees / LOOKS_AROUND))).arrived:
                return outcome
            self.sight.look()
        self.sight.surveyed_from = None if self.sight.trouble else pilot.robot.status.pose
        return ARRIVED

    def _is_still(self, meant: Thing, now: Thing) -> bool:
        is_alike = meant.kind in (None, now.kind) or self.sight.is_doubtful(now)
        return is_alike and meant.colour == now.colour

    def _look(self) -> None:
        if not self.sight.look():
            raise _CutShort(Outcome(Result.REJECTED, self.sight.trouble))

    def _look_around(self, step: LookFor, pilot: Pilot) -> None:
        if self.sight.has_surveyed(start := pilot.robot.status.pose):
            return
        for _ in range(LOOKS_AROUND - 1):
            if self._is_found(step):
                return
            self._view(start := start.turned(math.tau / LOOKS_AROUND), pilot)
        self.sight.surveyed_from = start

    def _look_closer(self, step: LookFor, pilot: Pilot) -> None:
        """At whatever was seen too poorly to rule in or out. That is cheaper than asking about it."""
        perception = self.sight.perception
        while not self._is_found(step):
            robot = pilot.robot.status.pose
            doubtful = [thing for thing in perception.doubtful if self._could_fit(step, thing)]
            if not doubtful:
                return
            if pose := perception.closer_look(min(doubtful, key=lambda thing: distance(robot, thing)).id, robot):
                self._view(pose, pilot)

    def _explore(self, step: LookFor, pilot: Pilot) -> None:
        perception, told, setbacks = self.sight.perception, -1, 0
        search = perception.search(pilot.robot.status.pose, lambda points: self._preference(step, points))
        while pose := search.next_look(pilot.robot.status.pose, pilot.scene().things):
            quarters = int(4 * search.share)
            message = f"Still looking for {step.label}. I have seen {search.share:.0%} of the floor."
            self.tell(Searching(step, search.share, message * (quarters > told)))
            told, setbacks = quarters, 0 if self._view(pose, pilot) else setbacks + 1
            if setbacks == MOST_SETBACKS:
                raise _CutShort(Outcome(Result.BLOCKED, "I can't get to the places that I haven't seen"))
            self._look_closer(step, pilot)
            if self._has_lead(step):
                return
        self.sight.search_afresh()  # asked again, it will look again

    def _view(self, pose: Pose, pilot: Pilot) -> bool:
        robot = pilot.robot.status.pose
        outcome = pilot.perform(Drive(pose) if distance(robot, pose) > 0.05 else Rotate(wrap(pose.yaw - robot.yaw)))
        if outcome.result not in (Result.ARRIVED, Result.BLOCKED):
            raise _CutShort(outcome)
        self._look()
        return outcome.arrived

    def _is_found(self, step: LookFor) -> bool:
        """Beyond doubt, so that looking on could change nothing."""

        def is_found(situation: Situation) -> bool:
            belief = situation.believe(step.description)
            needs_all = step.description.having(*RANKS) or step.description.quantifier == "all"
            if not belief.is_seen or needs_all or self.sight.is_doubtful(belief.top[0]):
                return False
            return not unknowns(situation, self.sight, step.description)

        return self._asking(step, is_found)

    def _has_lead(self, step: LookFor) -> bool:
        def has_lead(situation: Situation) -> bool:
            open_words = unknowns(situation, self.sight, step.description)
            leads = [suspects(situation, self.sight, one, step.description) for one in open_words]
            if not open_words:
                return situation.believe(step.description).is_seen
            return any(
                any(step.synonyms or thing.kind in (None, one.word) for thing, _ in lead)
                for one, lead in zip(open_words, leads, strict=True)
            )

        return self._asking(step, has_lead)

    def _could_fit(self, step: LookFor, thing: Thing) -> bool:
        def could_fit(situation: Situation) -> bool:
            looks = (situation.graph.ground(part.only("colour")) for part in step.description.parts())
            return any(found.is_seen and any(one.id == thing.id for one in found.candidates.things) for found in looks)

        return self._asking(step, could_fit)

    def _preference(self, step: LookFor, points: Points) -> Floats:
        """Where the words point: "behind the table" is searched first."""
        where, scores = step.description.only("relation", "between", "side"), np.zeros(len(points))

        def score(situation: Situation) -> bool:
            spots = Candidates.of([Thing("", None, x, y) for x, y in points.tolist()])
            scores[:] = situation.graph.score_spots(where._replace(number=0), spots).fit
            return True

        if where.traits:
            self._asking(step, score)
        return scores

    def _asking(self, step: LookFor, question: Callable[[Situation], bool]) -> bool:
        return self.within(lambda situation: question(situation.seen_from(step.viewpoint)))


def _latest(thing: Thing, pilot: Pilot) -> Thing | None:
    return next((other for other in pilot.scene().things if other.id == thing.id), None)


def _looks(thing: Thing) -> str:
    return a(f"{thing.colour} {thing.kind}" if thing.kind else f"unfamiliar {thing.colour} object")
