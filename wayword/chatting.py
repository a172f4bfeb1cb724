"""A conversation with a robot, or with the simulator."""

import atexit
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeVar, get_args

from dialog.worker import Worker, result_of
from wayword.inputs import File, WorldSource, checked_amount, checked_text, load_weights, load_world
from wayword.records import ChatEvent, RobotStatus, TurnRecord
from world.errors import BadInput, WaywordError
from world.geometry import Pose
from world.scene import Scene

if TYPE_CHECKING:  # slow to import
    import numpy as np
    from numpy.typing import NDArray

    from dialog.conversation import Conversation
    from dialog.session import Settings
    from dialog.state.turn import Turn
    from dialog.state.view import News
    from grounder.situation import Situation

Source = Literal["map", "camera", "ideal", "detections"]
Asking = Literal["wayword", "list", "yes-no", "none"]
Answer = TypeVar("Answer")

WINDING_DOWN = 1.0  # seconds that closing gives halted turns, and then listeners, to finish


def connect(
    world: "WorldSource | None" = None,
    *,
    robot: str = "sim",
    lexicon: File | None = None,
    weights: File | None = None,
    log: bool = False,
    perception: Source | Sequence[Source] = (),
    questions: bool | Asking = True,
    may_lift_rules: bool = True,
    speed: float | None = None,
    time_limit: float | None = None,
) -> "Chat":
    """Begin a conversation. Use it in a `with` block, whose end stops the robot.

    `robot` is "sim", "ws://HOST:PORT" or a profile's name. What is learned is kept only if `lexicon` names a file, and
    turns are logged only with `log`. The simulator runs at `speed` times life, or else as fast as it can.
    Raises `BadInput` or `NoConnection`.
    """
    from dialog.session import Settings  # slow to import
    from nlg.strategies import Strategy

    if questions not in (True, False, *get_args(Asking)):
        raise BadInput(f"questions must be True, False or one of {', '.join(get_args(Asking))}, not {questions!r}.")
    sources = (perception,) if isinstance(perception, str) else tuple(perception)
    if not set(sources) <= set(get_args(Source)):
        raise BadInput(f"perception must be among {', '.join(get_args(Source))}, not {perception!r}.")
    settings = Settings(
        world=None if world is None else load_world(world),
        lexicon_path=None if lexicon is None else Path(lexicon),
        robot=checked_text("robot", robot),
        weights=load_weights(weights),
        perception=sources,
        may_ask=bool(questions),
        strategy=Strategy(questions) if isinstance(questions, str) else Strategy.WAYWORD,
        may_lift_rules=may_lift_rules,
        logging=log,
        speed=checked_amount("speed", speed),
        time_limit=checked_amount("time_limit", time_limit),
    )
    return Chat(settings)


class Chat:
    """Made by `connect`. Any thread may use it, and so may a listener."""

    def __init__(self, settings: "Settings") -> None:
        from dialog.leaving import stopped_as_a_guest  # slow to import
        from dialog.session import open_session

        self._stack, self._lock, self._is_closed = ExitStack(), threading.RLock(), False
        self._conversation = self._stack.enter_context(open_session(settings, stopped_as_a_guest)).conversation
        self._turns: set[Future[TurnRecord]] = set()  # that are not over
        # Callers' code runs on a thread of its own, so that it can't hold up the robot.
        self._messenger = Worker("events", self._on_listener_error)
        self._messenger_thread = self._messenger.submit(threading.current_thread).result()
        atexit.register(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def say(self, text: str) -> TurnRecord:
        """Say it, and wait until the robot has come to rest and listeners have heard all of it."""
        over = self.start(text)
        try:
            return result_of(over)
        finally:
            over.cancel()  # whatever ends the wait early stops the robot

    def start(self, text: str) -> Future[TurnRecord]:
        """Say it without waiting. A new order replaces one that is under way. Cancelling the future stops the robot."""
        over: Future[TurnRecord] = Future()
        with self._lock:
            turn = self._open().say(checked_text("text", text))
            self._turns.add(over)
        over.add_done_callback(self._on_turn_over)
        if self._is_in_a_listener():  # which may wait for it, and so hold up the messenger
            turn.add_done_callback(partial(_settle, over))
        else:  # after the turn's events
            turn.add_done_callback(partial(self._messenger.submit, _settle, over))
        return over

    def stop(self) -> bool:
        """Stop the robot, and drop what was waiting. True once it is known to be still; False if it may be driving."""
        with self._lock:
            confirmed = self._open().stop()
        return result_of(confirmed)

    def listen(self, listener: Callable[[ChatEvent], object]) -> None:
        """Have it called with each event from now on, in order, on another thread. If it raises, the robot stops."""
        if not callable(listener):
            raise TypeError(f"listener must be callable, not {type(listener).__name__}")

        has_failed = False

        def deliver(event: ChatEvent) -> None:
            nonlocal has_failed
            try:
                if not has_failed:
                    listener(event)
            except BaseException as error:  # even `sys.exit`, which would otherwise end the messenger
                has_failed = True  # or it might fail again on the news of the stop
                self._on_listener_error(error)

        self._open().listen(lambda news: self._messenger.submit(deliver, _event(news)))

    def status(self) -> RobotStatus:
        """Where the robot is, and what it is doing."""
        from dialog.frontend.reports import status_record  # slow to import

        record = status_record(self._open().view)
        record.update(pose=Pose(**record["pose"]), rules=tuple(record["rules"]))
        return RobotStatus(**record)

    def scene(self) -> Scene:
        """What the robot knows now, with the names and places that it has been taught."""
        return self._consult(_as_taught)

    def describe(self, object_id: str) -> str | None:
        """The plainest phrase that means that object from where the robot stands. None if no words single it out."""
        from dialog.frontend.reports import description  # slow to import

        identity = checked_text("object_id", object_id)
        return self._consult(lambda situation: description(situation, identity))

    def camera(self) -> "NDArray[np.uint8] | None":
        """What the camera sees now, as rows, columns and RGB. None if there is no picture."""
        frame = self._open().picture()
        return frame.colour.copy() if frame else None

    def close(self) -> None:
        """Stop the robot and let go of it. Warns on standard error if the stop is not confirmed."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
        atexit.unregister(self.close)
        try:
            with self._stack:
                self._conversation.interrupt()
                wait([*self._turns], WINDING_DOWN)
        finally:
            for over in [*self._turns]:
                with suppress(InvalidStateError):
                    over.set_exception(WaywordError("The conversation was closed before the turn was over."))
            if self._is_in_a_listener():
                threading.Thread(target=self._messenger.close, daemon=True).start()  # it can't wait for itself
            else:
                self._messenger.close(WINDING_DOWN)

    def _open(self) -> "Conversation":
        if self._is_closed:
            raise WaywordError("This conversation is closed. Begin another with wayword.connect().")
        return self._conversation

    def _consult(self, question: "Callable[[Situation], Answer]") -> Answer:
        def put(situation: "Situation") -> Answer | BadInput:
            try:
                return question(situation)
            except BadInput as error:  # raised there, it would be taken for a bug, and stop the robot
                return error

        with self._lock:
            asked = self._open().consult(put)
        if isinstance(answer := result_of(asked), BadInput):
            raise answer
        return answer

    def _is_in_a_listener(self) -> bool:
        return threading.current_thread() is self._messenger_thread

    def _on_turn_over(self, over: Future[TurnRecord]) -> None:
        self._turns.discard(over)
        if over.cancelled():
            self._conversation.stop()

    def _on_listener_error(self, error: BaseException) -> None:
        self._conversation.stop()
        traceback.print_exception(error)


def _settle(over: Future[TurnRecord], turn: "Future[Turn]") -> None:
    with suppress(InvalidStateError):  # it was cancelled
        if error := turn.exception():
            over.set_exception(error)
        else:
            over.set_result(TurnRecord._of(turn.result()))


def _event(news: "News") -> ChatEvent:
    from dialog.state.view import Remark, Subject, Tone  # slow to import

    if not isinstance(news, Remark):
        return ChatEvent("reply", news.reply, news.failed)
    is_warning = news.tone in (Tone.WARNING, Tone.ALARM)
    if news.subject is Subject.TURN:
        return ChatEvent("progress", news.text, is_warning)
    return ChatEvent("stop" if news.subject is Subject.STOP else "system", news.text, is_warning)


def _as_taught(situation: "Situation") -> Scene:
    scene, building = situation.scene, situation.building
    things = tuple(situation.thing(thing.id) or thing for thing in scene.things)
    return replace(scene, things=things, places=tuple(building.places.values()), rooms=building.rooms)
