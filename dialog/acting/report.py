"""What the robot is known to have done in one turn."""

import math
from collections import Counter
from dataclasses import dataclass, field

from dialog.state.steps import GoTo, Step
from grounder.meaning import Amount
from nlg.replies import Say, Sentence
from world.geometry import Pose
from world.robots.robot import ARRIVED, Outcome, Result

STIRRED = 0.001  # metres, below which the robot has not moved
STRAIGHT = 1e-9  # metres that a corner must add to the trail, to be kept as one
MOST_KEPT = 2000  # of each list, for a mission that may never end
MOST_NOTES = 20


@dataclass
class Report:
    """It belongs to the pilot while steps run, and to the conversation between them."""

    steps: list[Step] = field(default_factory=list)  # that were decided on
    done: int = 0  # how many of them
    outcome: Outcome = ARRIVED  # of the one after those, if it failed
    rest: Step | None = None  # and what is left of that one
    visited: list[str] = field(default_factory=list)  # things' ids and named places' names
    pace: Amount | None = None  # asked for while these steps run, in place of their own
    notes: list[Sentence] = field(default_factory=list)  # about steps that were done
    trail: list[tuple[float, float]] = field(default_factory=list)
    seconds: float = 0.0
    skipped: Counter[str] = field(default_factory=Counter)  # the stops of a patrol, by their labels
    skipped_lately: Counter[str] = field(default_factory=Counter)  # since the robot last got anywhere
    omitted: dict[str, None] = field(default_factory=dict)  # likewise, those that the user said to skip
    deadline: float = math.inf  # on the robot's clock
    is_out_of_time: bool = False

    def abridge(self) -> None:
        """With a time limit the whole record is kept, since that bounds it."""
        if math.isinf(self.deadline):
            dropped = max(self.done - MOST_KEPT, 0)
            self.done -= dropped
            del self.steps[:dropped], self.visited[:-MOST_KEPT], self.trail[:-MOST_KEPT], self.notes[:-MOST_KEPT]

    def told_notes(self) -> list[Sentence]:
        skipped = [label if times == 1 else f"{label} {times} times" for label, times in self.skipped.items()]
        notes = [*{str(note): note for note in self.notes}.values()][-MOST_NOTES:]
        notes += [Say.SKIPPED_AS_ASKED([*self.omitted])] if self.omitted else []
        return [*notes, *([Say.SKIPPED(skipped)] if skipped else [])]

    def moved(self, before: Pose, after: Pose) -> None:
        """A point on a straight line takes the place of the one before, so that a long drive leaves a short trail."""
        trail, point = self.trail, (after.x, after.y)
        if math.dist(last := trail[-1] if trail else (before.x, before.y), point) < STIRRED:
            return
        if not trail:
            trail.append(last)
        elif math.dist(trail[-2], last) + math.dist(last, point) - math.dist(trail[-2], point) < STRAIGHT:
            trail.pop()
        trail.append(point)

    def ending(self, may_say_there: bool) -> Sentence:
        if self.outcome.arrived:
            is_there = may_say_there and isinstance(self.steps[-1], GoTo) and not (self.skipped or self.omitted)
            return Say.THERE() if is_there else Say.DONE()
        say = {Result.CANCELLED: Say.CUT_SHORT, Result.UNKNOWN: Say.LOST_TRACK}.get(self.outcome.result, Say.FAILED)
        return say(self.steps[self.done].told() if self.steps[self.done :] else "go on", self.outcome.reason)
