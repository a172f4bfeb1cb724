"""Stands between a live front end and the conversation, so that no key press ever waits for a turn or for the robot."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition, Thread
from typing import Literal, NamedTuple

from dialog.acting.executive import Progress, StepStarted
from dialog.acting.searching import Searching
from dialog.conversation import UNCONFIRMED, Conversation, Event, FollowedUp, Rested
from dialog.state import narration
from dialog.state.steps import LookFor
from dialog.state.turn import Turn
from grounder.lexicon.rules import STOP_WORD
from grounder.parsing.grammar import english
from grounder.parsing.tokens import tokenise
from world.errors import WaywordError
from world.robots.robot import LinkChanged, Result


@dataclass(frozen=True)
class Remark:
    """News that answers no sentence. A "halt" only confirms that the robot is still."""

    text: str
    tone: Literal["note", "success", "warning", "alarm", "halt"] = "note"


News = Turn | Remark


class _Job(NamedTuple):
    work: Callable[[], News | None]
    said: str = ""  # a job with this may move the robot, so a halt drops it


class Relay:
    """Turns are taken in order on a thread of their own. `tell` is called on any thread."""

    def __init__(self, conversation: Conversation, tell: Callable[[News], object]) -> None:
        self.conversation, self._tell = conversation, tell
        self.doing = ""  # the step under way
        self.done: float | None = None  # the share of it that is behind the robot, where that is known
        self.detail = ""  # and that in words
        self._longest = 0.0
        self._latest_message = ""
        self._log_problem: str | None = None
        self._jobs: deque[_Job] = deque()
        self._signal = Condition()
        self._halts, self._working, self._closed = 0, False, False
        conversation.listeners.append(self._heard)
        Thread(target=self._work, name="relay", daemon=True).start()

    @property
    def idle(self) -> bool:
        with self._signal:
            return not (self._jobs or self._working)

    def say(self, text: str) -> None:
        if STOP_WORD.search(text) or (not self.idle and _calls_off(text)):
            self._drop_everything()
        self.ask(text, lambda: self.conversation.say(text))

    def ask(self, said: str, work: Callable[[], News | None]) -> None:
        self._queue(_Job(work, said))

    def halt(self) -> None:
        """The robot is stopped at once. Later sentences wait to hear how that went, so that it can't cancel them."""
        self._drop_everything()
        stopping = Thread(target=self._confirm_stop, name="halt", daemon=True)
        stopping.start()
        self._queue(_Job(stopping.join))

    def catch_up(self) -> None:
        """After an edit to the lexicon, so that completions and live grounding need not wait for the next turn."""
        with self.conversation.anticipation.paused():
            self.conversation.read_lexicon()

    def close(self) -> None:
        with self._signal:
            self._closed = True
            self._drop_everything()
            self._signal.notify()

    def _drop_everything(self) -> None:
        with self._signal:
            self._halts += 1
            self.conversation.interrupt()
            dropped = [job.said for job in self._jobs if job.said]
            self._jobs = deque(job for job in self._jobs if not job.said)
        for said in dropped:
            self._report(dropped_remark(said))

    def _confirm_stop(self) -> None:
        said = self.conversation.stop()
        self._report(Remark(said, "alarm" if said == UNCONFIRMED else "halt"))

    def _queue(self, job: _Job) -> None:
        with self._signal:
            self._jobs.append(job)
            self._signal.notify()

    def _work(self) -> None:
        while True:
            with self._signal:
                self._working = False
                self._signal.wait_for(lambda: self._jobs or self._closed)
                if self._closed:
                    return
                job, halts, self._working = self._jobs.popleft(), self._halts, True
            news = self._attempt(job)
            if job.said and halts != self._halts:  # the halt may have come just before the conversation began the turn
                self.conversation.interrupt()
            if news:
                self._report(news)
            if (problem := self.conversation.log.problem) and problem != self._log_problem:
                self._log_problem = problem
                self._report(Remark(problem, "warning"))

    def _attempt(self, job: _Job) -> News | None:
        try:
            return job.work()
        except WaywordError as error:
            return Remark(str(error), "warning")
        except Exception as error:  # a bug must not leave the robot driving with nobody listening
            return Remark(f"Wayword itself failed: {error!r}. {self.conversation.stop()}", "alarm")

    def _report(self, news: News) -> None:
        if not self._closed:
            self._tell(news)

    def _heard(self, event: Event) -> None:
        if isinstance(event, Searching):
            self.done, self.detail = event.share, f"{event.share:.0%} seen"
        match event:
            case StepStarted(step):
                self.doing, self.done, self._longest, self._latest_message = narration.told(step), None, 0.0, ""
            case Progress(step, status) if status.remaining and not isinstance(step, LookFor):
                self._longest = max(self._longest, status.remaining)
                self.done = 1 - status.remaining / self._longest
                self.detail = f"{status.remaining:.1f} m"
            case LinkChanged(up, message):
                self._report(Remark(message, "success" if up else "alarm"))
            case Rested():
                self.doing, self.done = "", None
                self.conversation.anticipation.refresh()
                if not (event.is_replaced and event.report.outcome.result is Result.CANCELLED):
                    self._queue(_Job(lambda: _ending(event)))  # so that it follows the reply that announced the steps
            case FollowedUp(turn):
                self._queue(_Job(lambda: turn))
            case _ if (message := getattr(event, "message", "")) and message != self._latest_message:
                self._latest_message = message
                self._queue(_Job(lambda: Remark(message)))


def dropped_remark(said: str) -> Remark:
    return Remark(f'Dropped "{said}", which was still waiting its turn.', "warning")


def _ending(event: Rested) -> Remark:
    match event.report.outcome.result:
        case Result.ARRIVED:
            return Remark(event.message, "success")
        case Result.CANCELLED:
            return Remark(event.message)
        case Result.UNKNOWN:
            return Remark(event.message, "alarm")
    return Remark(event.message, "warning")


def _calls_off(text: str) -> bool:
    senses = english().senses.get(" ".join(tokenise(text)), ())
    return any(sense.label in ("STOP", "WAIT") or sense.symbol == "cancel" for sense in senses)
