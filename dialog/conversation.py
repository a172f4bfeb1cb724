"""The one core behind every front end: takes text, returns a turn, and reports the robot's progress as events."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Event as Flag
from threading import RLock

from dialog.acting.executive import Executive, Finished, Handlers, Happening, Report
from dialog.acting.searching import Eyes, Searching
from dialog.anticipation import Anticipation
from dialog.deciding.attempt import Abilities
from dialog.deciding.responding import Dialogue
from dialog.log.writer import TurnLog
from dialog.sensing.surroundings import Surroundings
from dialog.state import narration
from dialog.state.errand import Errand, Question, Task
from dialog.state.lessons import Notebook, Undo
from dialog.state.steps import GoTo, LookFor, Move, Spin
from dialog.state.turn import Turn, log_turn
from grounder.lexicon.rules import STOP_WORD
from grounder.lexicon.store import Lexicon
from grounder.meaning import Clause, among, just
from grounder.situation import Grounder, Situation
from world.errors import WaywordError
from world.geometry import Pose
from world.robots.robot import Status
from world.scene import Thing
from world.text import normalise

SIGNAL_LAG = 0.02  # seconds
UNCONFIRMED = "I told the robot to stop, but it HAS NOT CONFIRMED that. It may still be driving."


@dataclass(frozen=True)
class Rested:
    """A sequence of steps is over, one way or another."""

    report: Report
    message: str
    is_replaced: bool = False  # by a newer command


@dataclass(frozen=True)
class FollowedUp:
    """What a turn came to once its search was over."""

    turn: Turn

    @property
    def message(self) -> str:
        return self.turn.reply


Event = Happening | Rested | Searching | FollowedUp


@dataclass
class _Job:
    """A turn whose steps are running."""

    turn: Turn
    number: int  # in the log
    stops: int  # how many there had been when it began
    over: Flag = field(default_factory=Flag)
    report: Report = field(default_factory=Report)
    sequel: "tuple[Turn, _Job | None] | None" = None


class Conversation:
    """Any thread may call any method. Listeners are called on the executive's thread."""

    def __init__(
        self, surroundings: Surroundings, lexicon: Lexicon, log: TurnLog, *, may_ask: bool = True, teacher: str = "chat"
    ) -> None:
        self.surroundings, self.lexicon, self.log = surroundings, lexicon, log
        robot, camera, sight = surroundings.robot, surroundings.camera, surroundings.sight
        self.robot = robot
        self.listeners: list[Callable[[Event], None]] = []
        on_motion = sight.glance if sight else lambda _: None
        self.executive = Executive(
            robot, surroundings.scene, surroundings.floor_map, camera, surroundings.clock, self._happened, on_motion
        )
        abilities = Abilities(may_ask, camera is not None, robot.longest_unconfirmed_move, sight)
        self.dialogue = Dialogue(robot.status.pose, abilities)
        self.lock = RLock()  # held while the grounder is in use
        self.anticipation = Anticipation(self.situation, self.lock)
        self._grounder = Grounder()
        self._notebook = Notebook(lexicon, teacher, sight)
        eyes = sight and Eyes(sight, self._within, self._tell)
        self._handlers: Handlers = {LookFor: eyes.search, GoTo: eyes.go_to, Spin: eyes.spin} if eyes else {}
        self._entries = lexicon.entries()
        self._running: deque[_Job] = deque()
        self._latest: _Job | None = None
        self._stops = 0
        self._last_said = ""
        self._starting = RLock()  # held only for an instant, so that no sequence can start behind a stop's back

    def situation(self) -> Situation:
        with self.lock:
            return self._grounder.situation(self.surroundings.scene(), self._entries, self.surroundings.site)

    def say(self, text: str) -> Turn:
        """Returns as soon as the turn is decided. Its steps then run in the background."""
        if STOP_WORD.search(text):
            self.interrupt()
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

    def finish(self, turn: Turn) -> Turn:
        """The turn that was just returned, as it stands once the robot has come to rest."""
        return self._finished(turn, self._latest if turn.steps else None)

    def interrupt(self) -> None:
        """Halt now, without waiting to hear that the robot has. Safe in a key handler."""
        with self._starting:
            self._stops += 1
            self.executive.interrupt()

    def stop(self) -> str:
        """Halt, and say whether the robot confirmed it. On a bad link this takes a few seconds."""
        self.interrupt()
        return "Stopped." if self.executive.stop() else UNCONFIRMED

    def _take(self, respond: Callable[[Situation, Status], Turn]) -> Turn:
        turn, job = self._decide(respond, self._stops)
        self._latest = job or self._latest
        is_stop = turn.decision == "act" and turn.halt and not turn.steps
        if is_stop or (turn.halt and not turn.steps and self.executive.busy):
            stopped = self.stop()
            reply = stopped if is_stop else f"{turn.reply} {UNCONFIRMED}" if stopped == UNCONFIRMED else turn.reply
            return replace(turn, reply=reply, failed=stopped == UNCONFIRMED)
        return turn

    def _decide(self, respond: Callable[[Situation, Status], Turn], stops: int) -> tuple[Turn, _Job | None]:
        began = time.perf_counter()
        with self.anticipation.paused():
            trouble = self.read_lexicon()
            turn = respond(self.situation(), self.robot.status)
            if isinstance(turn.sequel, Errand) and not turn.steps:
                turn = self._queued(turn, turn.sequel)
            if (sight := self.surroundings.sight) and sight.trouble and not turn.steps:
                trouble = f"{trouble} I can't see just now: {sight.trouble}.".strip()
            self._last_said = turn.text or self._last_said
            turn = self._with_lessons_saved(replace(turn, reply=f"{turn.reply} {trouble}".strip()))
            self.anticipation.heard(turn)
            number = log_turn(self.log, turn, 1000 * (time.perf_counter() - began))
            if not turn.steps:
                return turn, None
            with self._starting:
                if stops != self._stops:  # Esc came while this sentence was being understood
                    return replace(turn, decision="reply", reply="Stopped.", steps=()), None
                self._running.append(job := _Job(turn, number, stops))
                self.executive.start(turn.steps, self._handlers)
            return turn, job

    def _queued(self, turn: Turn, errand: Errand) -> Turn:
        """Leave the errand until the robot has finished, and decide it from where it then stands."""
        job = next(reversed(self._running.copy()), None)
        if job is None or job.stops != self._stops:
            return replace(self.dialogue.follow_up(errand, self.situation(), self.robot.status), text=turn.text)
        waiting = job.turn.sequel
        if isinstance(waiting, Question):
            return replace(
                turn, decision="refuse", reply="I am on my way to ask you something. Please tell me after that."
            )
        job.turn = replace(job.turn, sequel=waiting.followed_by(errand) if waiting else errand)
        return turn

    def _finished(self, turn: Turn, job: _Job | None) -> Turn:
        if job is None:
            return replace(turn, pose=self.robot.status.pose)
        while not job.over.wait(SIGNAL_LAG):  # a wait with no end can sleep through Ctrl+C
            pass
        if job.sequel:
            end = self._finished(*job.sequel)
            steps, visited = turn.steps + end.steps, job.report.visited + end.visited
            return replace(end, reply=f"{turn.reply} {end.reply}", steps=steps, visited=visited)
        failed = job.report.failed is not None
        reply = f"{turn.reply} {narration.outcome(job.report)}" if failed or turn.decision == "act" else turn.reply
        return replace(turn, reply=reply, visited=job.report.visited, pose=self.robot.status.pose, failed=failed)

    def _within(self, question: Callable[[Situation], bool]) -> bool:
        with self.anticipation.paused():
            return question(self.situation())

    def read_lexicon(self) -> str:
        try:
            self._entries = self.lexicon.entries()
            if self.surroundings.sight:
                self.surroundings.sight.catch_up()
        except WaywordError as error:
            return f"I'm using the words that I knew before. {error}"
        return ""

    def _with_lessons_saved(self, turn: Turn) -> Turn:
        """Nothing is acknowledged that was not saved."""
        try:
            for lesson in turn.lessons:
                self._notebook.save(lesson, self._last_said)
        except WaywordError as error:
            if not turn.steps and not turn.question:
                lead = "" if turn.lessons == (Undo(),) else "That is not saved. "
                return replace(turn, decision="refuse", reply=f"{lead}{error}")
            rest = narration.without_announcements(turn.reply)
            return replace(turn, reply=f"{rest} I couldn't save what you taught me. {error}")
        if turn.lessons:
            self.read_lexicon()
        return turn

    def _happened(self, event: Happening) -> None:
        self._tell(event)
        if isinstance(event, Finished):
            job = self._running.popleft()
            try:
                self._wind_up(job, event.report)
            finally:
                job.over.set()

    def _wind_up(self, job: _Job, report: Report) -> None:
        job.report, turn = report, job.turn
        self.log.outcome(job.number, report.outcome.result, pose=self.robot.status.pose, visited=report.visited)
        # Part of a relative move may be done already, so it can't simply be tried again.
        resumable = not (isinstance(report.failed, Move | Spin) or turn.sequel)
        self.dialogue.discourse.unfinished = turn.steps[len(report.done) :] if resumable else ()
        if sight := self.surroundings.sight:
            sight.remember()
            reached = [thing for thing in self.surroundings.scene().things if thing.id in report.visited]
            with suppress(WaywordError):  # these views only add to a lesson that is already saved
                for thing in reached if turn.decision == "act" else ():
                    self._notebook.arrived(thing, turn.text or self._last_said)
        self._tell(Rested(report, narration.outcome(report), is_replaced=bool(self._running)))
        with self.lock:  # a later command, or a stop, ends the errand
            if not (sequel := job.turn.sequel) or report.failed or self._running or job.stops != self._stops:
                return
            job.sequel = self._decide(lambda now, status: self.dialogue.follow_up(sequel, now, status), job.stops)
            self._tell(FollowedUp(job.sequel[0]))

    def _tell(self, event: Event) -> None:
        for listener in self.listeners:
            listener(event)
