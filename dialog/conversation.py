"""The one core behind every front end: takes text, returns a turn, and reports the robot's progress as events."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import RLock

from dialog import narration
from dialog.anticipation import Anticipation
from dialog.attempt import Abilities
from dialog.dialogue import Dialogue
from dialog.errand import Errand, Task
from dialog.executive import Executive, Finished, Happening, Report
from dialog.lessons import Notebook
from dialog.log import TurnLog
from dialog.steps import Move, Spin
from dialog.surroundings import Surroundings
from dialog.turn import Turn
from grounder.lexicon.store import Lexicon
from grounder.meaning import Clause, among, just
from grounder.situation import Grounder, Situation
from world.errors import WaywordError
from world.geometry import Pose
from world.robots.robot import Status
from world.scene import Thing
from world.text import normalise

# Any of these halts the robot before the parser or any lock is reached.
_STOP = re.compile(r"\b(?:s+t+o+p+|halt|freeze|abort|whoa|e-?stop)\b", re.IGNORECASE)
UNCONFIRMED = "I told the robot to stop, but it HAS NOT CONFIRMED that. It may still be driving."


@dataclass(frozen=True)
class Rested:
    """A sequence of steps is over, one way or another."""

    report: Report
    message: str


Event = Happening | Rested


class Conversation:
    """Any thread may call any method. Listeners are called on the executive's thread."""

    def __init__(
        self, surroundings: Surroundings, lexicon: Lexicon, log: TurnLog, *, may_ask: bool = True, teacher: str = "chat"
    ) -> None:
        self.surroundings, self.lexicon, self.log = surroundings, lexicon, log
        self.robot = robot = surroundings.robot
        self.listeners: list[Callable[[Event], None]] = []
        self.executive = Executive(
            robot, surroundings.scene, surroundings.floor_map, surroundings.camera, surroundings.clock, self._happened
        )
        abilities = Abilities(may_ask, surroundings.camera is not None, robot.longest_unconfirmed_move)
        self.dialogue = Dialogue(robot.status.pose, abilities)
        self.lock = RLock()  # held while the grounder is in use
        self.anticipation = Anticipation(self.situation, self.lock)
        self._grounder = Grounder()
        self._notebook = Notebook(lexicon, teacher)
        self._entries = lexicon.entries()
        self._running: list[tuple[int, Turn]] = []  # each with its number in the log
        self._stops = 0

    def situation(self) -> Situation:
        with self.lock:
            return self._grounder.situation(self.surroundings.scene(), self._entries, self.surroundings.site)

    def say(self, text: str) -> Turn:
        """Returns as soon as the turn is decided. Its steps then run in the background."""
        if _STOP.search(text):
            self.executive.interrupt()
        return self._take(lambda now, status: self.dialogue.respond(text, now, status, busy=self.executive.busy))

    def point_at(self, thing: Thing) -> Turn:
        """Say "that one": it answers an open question, or else becomes what "it" means."""
        question = self.dialogue.discourse.question
        act = "mention" if question and question.about in ("which", "meaning") else "where"
        said = Errand("(pointing at one)", (Task(Clause(act, just(among(frozenset({thing.id}))))),))
        return self._take(lambda now, status: self.dialogue.take(said, now, status))

    def name_spot(self, word: str, x: float, y: float) -> Turn:
        """Name a place on the floor. The robot will arrive there facing the way that it lies from here."""
        said = Errand(f"call that spot {word}", (Task(Clause("place", word=normalise(word), cues=frozenset({"the"}))),))
        here = self.robot.status.pose
        spot = Pose(x, y, here.turned(here.bearing(Pose(x, y))).yaw)
        return self._take(lambda now, status: self.dialogue.take(said, now, replace(status, pose=spot)))

    def _take(self, respond: Callable[[Situation, Status], Turn]) -> Turn:
        began, stops = time.perf_counter(), self._stops
        with self.anticipation.paused():
            trouble = self._read_lexicon()
            turn = respond(self.situation(), self.robot.status)
            turn = self._with_lessons_saved(replace(turn, reply=f"{turn.reply} {trouble}".strip()))
            self.anticipation.heard(turn)
            number = self._logged(turn, 1000 * (time.perf_counter() - began))
            if turn.steps and stops != self._stops:  # Esc came while this sentence was being understood
                return replace(turn, decision="reply", reply="Stopped.", steps=())
            if turn.steps:
                self._running.append((number, turn))
                self.executive.start(turn.steps)
                if stops != self._stops:
                    self.executive.interrupt()
        is_stop = turn.decision == "act" and turn.halt and not turn.steps
        if is_stop or (turn.halt and not turn.steps and self.executive.busy):
            stopped = self.stop()
            reply = stopped if is_stop else f"{turn.reply} {UNCONFIRMED}" if stopped == UNCONFIRMED else turn.reply
            return replace(turn, reply=reply, failed=stopped == UNCONFIRMED)
        return turn

    def finish(self, turn: Turn) -> Turn:
        """The turn as it stands once the robot has come to rest."""
        if not turn.steps:
            return replace(turn, pose=self.robot.status.pose)
        report = self.executive.wait()
        failed = report.failed is not None
        reply = f"{turn.reply} {narration.outcome(report)}" if failed or turn.decision == "act" else turn.reply
        return replace(turn, reply=reply, visited=report.visited, pose=self.robot.status.pose, failed=failed)

    def interrupt(self) -> None:
        """Halt now, without waiting to hear that the robot has. Safe in a key handler."""
        self._stops += 1
        self.executive.interrupt()

    def stop(self) -> str:
        """Halt, and say whether the robot confirmed it. On a bad link this takes a few seconds."""
        self.interrupt()
        return "Stopped." if self.executive.stop() else UNCONFIRMED

    def _read_lexicon(self) -> str:
        try:
            self._entries = self.lexicon.entries()
        except WaywordError as error:
            return f"I'm using the words that I knew before. {error}"
        return ""

    def _with_lessons_saved(self, turn: Turn) -> Turn:
        """Nothing is acknowledged that was not saved."""
        try:
            for lesson in turn.lessons:
                self._notebook.save(lesson, turn.text)
        except WaywordError as error:
            if not turn.steps and not turn.question:
                return replace(turn, decision="refuse", reply=f"That is not saved. {error}")
            rest = narration.without_announcements(turn.reply)
            return replace(turn, reply=f"{rest} I couldn't save what you taught me. {error}")
        if turn.lessons:
            self._read_lexicon()
        return turn

    def _logged(self, turn: Turn, milliseconds: float) -> int:
        record = turn.record()
        return self.log.turn(
            turn.text,
            decision=turn.decision,
            reply=turn.reply,
            readings=[{"cost": round(one.cost, 2), "trees": _Trees(one.trees)} for one in turn.readings],
            candidates=record["referents"],
            actions=record["actions"],
            pose=turn.pose,
            timings={"decide": round(milliseconds, 3)},
            not_understood=turn.not_understood,
        )

    def _happened(self, event: Happening) -> None:
        events: list[Event] = [event]
        if isinstance(event, Finished):
            report, (number, turn) = event.report, self._running.pop(0)
            self.log.outcome(number, report.outcome.result, pose=self.robot.status.pose, visited=report.visited)
            # Part of a relative move may be done already, so it can't simply be tried again.
            resumable = not isinstance(report.failed, Move | Spin)
            self.dialogue.discourse.unfinished = turn.steps[len(report.done) :] if resumable else ()
            events.append(Rested(report, narration.outcome(report)))
        for listener in self.listeners:
            for one in events:
                listener(one)


class _Trees:
    """Spelled out only when the log's own thread comes to write them."""

    def __init__(self, trees: tuple[object, ...]) -> None:
        self._trees = trees

    def __str__(self) -> str:
        return " ".join(map(str, self._trees))
