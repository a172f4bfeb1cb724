"""All that a front end may do with a conversation. Any thread may call any of it, and nothing here waits."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from dialog.acting.mission import Mission
from dialog.acting.notebook import Notebook
from dialog.acting.referee import Referee
from dialog.deciding.clicking import add_object, remove_object
from dialog.deciding.responding import edit_room, hear, name_spot, point_at
from dialog.deciding.ruling import Outline, ban_drawn
from dialog.log.writer import TurnLog
from dialog.previewing.completion import completions
from dialog.previewing.itinerary import Itinerary
from dialog.sensing.observer import Observer
from dialog.sensing.surroundings import Surroundings
from dialog.state.trial import Tally, Trial
from dialog.state.turn import Turn
from dialog.state.view import Checklist, Completion, News, Preview, Remark, Subject, Tone, View
from dialog.turn_taking import Decide, TurnTaker
from grounder.lexicon.store import Lexicon
from grounder.meaning import Clause
from grounder.parsing.marks import calls_off, says_stop
from grounder.situation import Situation
from grounder.weights import Weights
from nlg.strategies import Strategy
from nlg.suggestions import suggestions
from world.perception.frame import Bounds, Frame, Image
from world.robots.robot import CameToRest, LinkChanged, Notice
from world.scene import Thing

Answer = TypeVar("Answer")

POINTING = "(pointing at one)"  # how a click on an object is logged
DRAWING = "(drawing an area to keep out of)"


class Conversation:
    def __init__(
        self,
        surroundings: Surroundings,
        lexicon: Lexicon,
        log: TurnLog,
        *,
        strategy: Strategy = Strategy.WAYWORD,
        may_lift_rules: bool = True,
        teacher: str = "chat",
        past: Iterable[str] = (),
        time_limit: float = math.inf,
        weights: Weights | None = None,
        trial: Trial | None = None,
    ) -> None:
        self._time_limit = time_limit  # of each mission, in seconds on the robot's clock
        self.lexicon = lexicon  # for the screen that edits it
        self._surroundings, self._log = surroundings, log
        observer = Observer(surroundings, lexicon, strategy=strategy, may_lift_rules=may_lift_rules, weights=weights)
        notebook = Notebook(lexicon, teacher, surroundings, may_lift_rules)
        self._taker = TurnTaker(surroundings, observer, notebook, log, past, self.fail)
        self._submit, self._itinerary = self._taker.worker.submit, Itinerary()
        for notice in surroundings.notices:
            self._submit(self._taker.warn, notice)
        self.trial_over: Future[Tally] = Future()  # with no trial, it never is
        if trial:
            self._taker.on_rest = Referee(trial, surroundings.listed, log.score, self.trial_over).note
            self._submit(self._taker.tell, Remark(trial.prompt, Tone.SUCCESS, Subject.SYSTEM))
        surroundings.robot.watch(self._notice)

    def say(self, text: str) -> Future[Turn]:
        """The whole turn, once the robot has come to rest. Listeners hear each part of it as it happens."""
        stopping = None
        if (is_stop := says_stop(text)) or calls_off(text):
            self.interrupt()
            stopping = self._taker.brake.confirm() if is_stop or self._taker.mission else None
        return self._take(text, partial(hear, text), stopping)

    def edit_room(self, text: str, clause: Clause) -> Future[Turn]:
        """The text is only for the log."""
        return self._take(text, partial(edit_room, clause))

    def point_at(self, thing_id: str) -> Future[Turn]:
        return self._take(POINTING, partial(point_at, thing_id))

    def add_object(self, words: str, x: float, y: float) -> Future[Turn]:
        return self._take(f"at that spot: {words}", partial(add_object, words, x, y))

    def remove_object(self, thing_id: str) -> Future[Turn]:
        return self._take("that one is gone", partial(remove_object, thing_id))

    def name_spot(self, word: str, x: float, y: float) -> Future[Turn]:
        return self._take(f"call that spot {word}", partial(name_spot, word, x, y))

    def keep_out_of(self, outline: Outline) -> Future[Turn]:
        return self._take(DRAWING, partial(ban_drawn, outline))

    def interrupt(self) -> None:
        """Halt, and drop the lines that are waiting. Safe in the handler of a key or a signal."""
        self._taker.brake.pull()

    def stop(self) -> Future[bool]:
        """Interrupt, and then tell listeners whether the robot has confirmed it. The future says so too."""
        return self._stop(None)

    def fail(self, error: BaseException | None) -> None:
        """Stop, and tell listeners why. A bug on any thread must not leave the robot driving."""
        self._stop(error)

    def listen(self, listener: Callable[[News], object]) -> None:
        """It is called on the conversation's thread, so it must not wait for the conversation."""
        self._submit(self._taker.listen, listener)

    def preview(self, typed: str, *, with_tree: bool = False) -> Future[Preview]:
        """What the line means so far, or with none, what the last one did. It never moves, learns or logs."""
        return self._submit(self._taker.preview, typed, with_tree)

    def checklist(self) -> Future[Checklist]:
        """Of the mission that is under way or was cut short, or else of the last. Its route then comes into `view`."""
        return self._submit(lambda: self._itinerary.follow(self._taker.checklist(), self.view))

    def suggestions(self) -> Future[list[str]]:
        return self._submit(lambda: suggestions(self._taker.moment().situation))

    def consult(self, question: Callable[[Situation], Answer]) -> Future[Answer]:
        """Only the conversation's thread may use its situation, so the question is put there."""
        return self._submit(lambda: question(self._taker.moment().situation))

    def complete(self, typed: str) -> list[Completion]:
        taker, asked = self._taker, self._taker.asked
        return completions(typed, taker.situation, asked.options if asked else (), taker.anticipation.phrases)

    def picture(self) -> Frame | None:
        """This alone may wait, for the camera."""
        return self._surroundings.picture()

    def outlines(self, frame: Frame) -> list[tuple[Thing, Bounds]]:
        """Where in a picture the things are that the camera has made out."""
        return sight.perception.outlines(frame) if (sight := self._surroundings.sight) else []

    def portrait(self, things: Iterable[Thing]) -> Image | None:
        """The camera's best picture of the first of them that it has one of. It has none of a person."""
        tracks = sight.perception.percepts.tracks if (sight := self._surroundings.sight) else {}
        images = (view.snapshot.image for one in things if one.id in tracks for view in tracks[one.id].views)
        return next((image for image in images if image.min() < image.max()), None)

    @property
    def view(self) -> View:
        surroundings, mission = self._surroundings, self._taker.mission
        return View(
            world_name=surroundings.world.name or "",
            site=surroundings.site,
            scene=surroundings.scene(),
            building=self._taker.situation.building,
            status=surroundings.robot.status,
            floor_map=surroundings.floor_map(),
            keep_out=surroundings.keep_out(),
            route=self._itinerary.legs,
            has_camera=surroundings.camera is not None,
            is_logged=self._log.is_on,
            is_busy=mission is not None and not mission.over.done(),
            activity=self._taker.executive.activity,
            asked=self._taker.asked,
        )

    def close(self) -> bool:
        """Stop, and let go of the robot. False if it may still be driving."""
        taker = self._taker
        try:
            return taker.brake.close()
        finally:
            for worker in (taker.worker, taker.brake.worker):
                worker.close()
            taker.executive.worker.close(0)  # it may be waiting on a camera that hangs

    def _stop(self, error: BaseException | None) -> Future[bool]:
        self.interrupt()
        self._submit(self._taker.report_stop, confirmed := self._taker.brake.confirm(), error)
        return confirmed

    def _take(self, text: str, decide: Decide, stopping: Future[bool] | None = None) -> Future[Turn]:
        mission = Mission(text, self._taker.brake.flag(), stopping, time_limit=self._time_limit)
        self._submit(self._taker.take, mission, decide).add_done_callback(mission.fail_with)
        return mission.over

    def _notice(self, notice: Notice) -> None:
        tone = Tone.SUCCESS if isinstance(notice, CameToRest) else Tone.WARNING
        tone = tone if not isinstance(notice, LinkChanged) else Tone.SUCCESS if notice.up else Tone.ALARM
        self._submit(self._taker.tell, Remark(notice.message, tone, Subject.SYSTEM))
