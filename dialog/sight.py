"""The camera's part in a conversation: what has been seen here, recognised by what the lexicon has learned."""

from contextlib import suppress
from threading import Event, Thread

from dialog.examples import examples, to_store
from grounder.lexicon.entry import PRESUMED, is_guessed_look
from grounder.lexicon.snapshot import Snapshot as Stored
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError
from world.geometry import Pose, distance, wrap
from world.perception.pipeline import Perception
from world.perception.snapshot import Snapshot
from world.robots.robot import Status
from world.scene import Thing

STRIDE, SWING = 0.8, 0.9  # metres and radians between glances, where no thread is watching
SAME_SPOT = 1.5  # metres from a look around, within which another would show nothing new


class Sight:
    def __init__(self, perception: Perception, lexicon: Lexicon, site: str, *, simulated: bool) -> None:
        self.perception, self._lexicon, self._site, self._simulated = perception, lexicon, site, simulated
        self.surveyed_from: Pose | None = None
        self._looks: dict[str, list[Snapshot]] = {}
        self._learned_from: tuple[object, ...] = ()
        self._glanced_from: Pose | None = None
        self._closed = Event()
        self._watcher = Thread(target=perception.watch, args=(self._closed,), name="perception", daemon=True)
        self.catch_up()
        perception.look()

    def watch(self) -> None:
        """Keep looking in the background, as time is real."""
        self._watcher.start()

    def close(self) -> None:
        self._closed.set()
        self.remember()

    def catch_up(self) -> None:
        """Recognise by the lexicon as it stands. A guess counts only once it is far ahead of its rivals."""
        entries, stored = self._lexicon.entries(), self._lexicon.snapshots()
        if self._learned_from and self._learned_from[0] is entries and self._learned_from[1] is stored:
            return
        self._learned_from, self._looks = (entries, stored), examples(stored, simulated=self._simulated)
        guesses = [entry for entry in entries if is_guessed_look(entry)]
        trusted = {kind: views for kind, views in self._looks.items() if kind not in {one.meaning for one in guesses}}
        presumed = {one.word: self._looks.get(one.meaning, []) for one in guesses if one.weight >= PRESUMED}
        self.perception.learn(trusted | presumed)

    def glance(self, status: Status) -> None:
        """Look now and then while moving."""
        last, pose = self._glanced_from or status.pose, status.pose
        is_due = distance(last, pose) >= STRIDE or abs(wrap(last.yaw - pose.yaw)) >= SWING
        self._glanced_from = pose if is_due else last
        if is_due and not self._watcher.is_alive():
            self.perception.look()

    def has_surveyed(self, robot: Pose) -> bool:
        return self.surveyed_from is not None and distance(self.surveyed_from, robot) <= SAME_SPOT

    def is_doubtful(self, thing: Thing) -> bool:
        return any(other.id == thing.id for other in self.perception.doubtful)

    def has_examples(self, kind: str) -> bool:
        return kind in self._looks

    def likeness(self, thing: Thing, kind: str) -> float | None:
        return self.perception.likeness(thing.id, self._looks.get(kind, []))

    def snapshots(self, thing_id: str) -> list[Stored]:
        return to_store(self.perception.snapshots(thing_id))

    def remember(self) -> None:
        with suppress(WaywordError):  # what was seen can be seen again, so a lexicon that is read-only loses nothing
            self._lexicon.remember(self._site, self.perception.things)
