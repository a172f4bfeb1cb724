"""The camera's part in a conversation: what has been seen here, recognised by what the lexicon has learned."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING

from dialog.state.moment import Seen
from grounder.lexicon.entry import PRESUMED, is_guessed_look
from grounder.lexicon.snapshot import StoredSnapshot
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError
from world.geometry import Pose, distance, wrap
from world.robots.robot import Status
from world.scene import Thing

if TYPE_CHECKING:  # slow to import, and a conversation with no camera needs none of it
    from world.perception.perceiver import Perceiver
    from world.perception.snapshot import Snapshot

STRIDE, SWING = 0.8, 0.9  # metres and radians between glances, where no thread is watching
TICK, RESTING_TICKS = 0.15, 5  # seconds between the watching thread's looks, and how many it lets pass at rest
SAME_OBJECT = 0.999  # the likeness of two real views, past which they show one object and not just two that are alike


class Sight:
    """With no `site`, positions won't hold next time, so nothing is remembered."""

    BLIND = "the camera sends no colour and depth images (`wayword doctor` says why)"

    def __init__(self, perception: "Perceiver", lexicon: Lexicon, site: str | None, *, simulated: bool) -> None:
        self.perception, self._lexicon, self.site, self.simulated = perception, lexicon, site, simulated
        self.surveyed_from: Pose | None = None
        self.trouble = ""  # why the latest look showed nothing
        self.on_seeing: Callable[[Iterable[Thing]], None] = lambda _: None  # what is in view, after each look
        self._looks: dict[str, list[Snapshot]] = {}
        self._learned_from: tuple[object, ...] = ()
        self._carried = lexicon.carried_to(site or "")
        self._learning = Lock()
        self._glanced_from: Pose | None = None
        self._has_moved = False
        self._closed = Event()
        self._watcher = Thread(target=self._watch, name="perception", daemon=True)
        self.catch_up()

    def look(self) -> bool:
        """False if nothing could be seen, and then `trouble` says why."""
        return self._guarded(self.perception.look)

    def study(self, halt: Event) -> bool:
        """As `look`, but with all the care that the camera can take, unless it is halted."""
        return self.look()

    def start(self, on_error: Callable[[Exception], None], *, watch: bool) -> None:
        """Look now, and if time is real, `watch` in the background from then on."""
        self._on_error = on_error
        self.study(self._closed)
        if watch:
            self._watcher.start()

    def close(self) -> None:
        self._closed.set()
        if self._watcher.is_alive():
            self._watcher.join(TICK)  # long enough to end a frame, but not to wait for a silent camera
        with suppress(WaywordError):  # any failure to save was shown after each drive, and it can all be seen again
            self.remember()

    def catch_up(self) -> None:
        """Recognise by the lexicon as it stands. A guess counts only once it is far ahead of its rivals."""
        from grounder.lexicon.examples import examples

        with self._learning:
            entries, stored = self._lexicon.entries(), self._lexicon.snapshots()
            if self._learned_from and self._learned_from[0] is entries and self._learned_from[1] is stored:
                return
            self._learned_from, self._looks = (entries, stored), examples(stored, simulated=self.simulated)
            before, self._carried = self._carried, self._lexicon.carried_to(self.site or "")
            self.perception.recall(sorted(self._carried - before, key=lambda one: one.id), before - self._carried)
            guesses = {entry.meaning: entry for entry in entries if is_guessed_look(entry)}
            trusted = {kind: views for kind, views in self._looks.items() if kind not in guesses}
            presumed = {one.word: self._looks.get(look, []) for look, one in guesses.items() if one.weight >= PRESUMED}
            self.perception.learn(trusted | presumed)

    def glance(self, status: Status) -> None:
        """Look now and then while moving."""
        last, pose = self._glanced_from or status.pose, status.pose
        is_due = distance(last, pose) >= STRIDE or abs(wrap(last.yaw - pose.yaw)) >= SWING
        self._glanced_from, self._has_moved = pose if is_due else last, True
        if is_due and not self._watcher.is_alive():
            self.look()

    def seen(self) -> Seen:
        from world.perception.recognition import PLAIN_SOLIDS

        exact = frozenset(PLAIN_SOLIDS if self.simulated else ())  # the simulator's solids can't be mistaken
        return Seen(self.perception.percepts, self._looks, self.perception.recognised, exact, self.surveyed_from)

    def search_afresh(self) -> None:
        """The next search goes over floor that has been seen, too."""
        self.perception.coverage.clear()
        self.surveyed_from = None

    def seek(self, words: Iterable[str]) -> None:
        """Look for these by their names. Only a real camera can."""

    def deny(self, thing_id: str, kind: str) -> None:
        """Overrule a detector, which only a real camera has."""

    def makes_out(self, thing: Thing) -> bool:
        """Of a thing that the robot is facing. The simulator's depth would have shown if it had gone."""
        return True

    def is_an_example(self, thing: Thing) -> bool:
        """Whether its snapshots may be kept as showing its kind."""
        return self.perception.percepts.is_sure(thing.id)

    def lasting(self) -> list[Thing]:
        """The things that are worth remembering after the conversation."""
        return list(self.perception.things)

    def snapshots(self, thing_id: str) -> list[StoredSnapshot]:
        from grounder.lexicon.examples import to_store

        return to_store(self.perception.percepts.snapshots(thing_id))

    def showing(self, thing_id: str, stored: list[StoredSnapshot]) -> list[StoredSnapshot]:
        """Those of the snapshots that were taken of this thing, or in the simulator of its very shape."""
        from grounder.lexicon.examples import examples

        views = {one: examples([one], simulated=self.simulated).get(one.kind, []) for one in stored}
        least = 0.5 if self.simulated else SAME_OBJECT
        return [one for one in stored if (self.perception.percepts.likeness(thing_id, views[one]) or 0) > least]

    def remember(self) -> None:
        if site := self.site:
            guessed = {entry.word for entry in self._lexicon.entries() if not entry.confirmed}
            things = [one._replace(kind=None) if one.kind in guessed else one for one in self.lasting()]
            self._lexicon.remember(site, things)

    def _guarded(self, work: Callable[[], object]) -> bool:
        try:
            work()
        except Exception as error:  # one frame that can't be handled stops the robot, but must not end perception
            before, self.trouble = self.trouble, f"my perception failed with {error!r}"
            if self.trouble != before:
                self._on_error(error)
        else:
            self.trouble = self.BLIND if self.perception.is_blind else ""
            self.on_seeing(() if self.trouble else self.perception.in_view)
        return not self.trouble

    def _rest(self) -> None:
        """Between looks, while the robot stands still."""

    def _watch(self) -> None:
        for tick in count(1):
            if self._closed.wait(TICK):
                return
            if self._has_moved or tick % RESTING_TICKS == 0:
                self._has_moved = False
                self.look()
            else:
                self._rest()
