"""The part of a real camera in a conversation. Its models take about a second, so nothing else waits for them."""

from collections.abc import Iterable
from threading import Event, Thread

from dialog.sensing.sight import Sight
from dialog.state.moment import Seen
from grounder.lexicon.store import Lexicon
from world.perception.real.kinds import PERSON
from world.perception.real.pipeline import RealPerception
from world.scene import Thing

POLL = 0.01  # seconds between checks for a stop


class RealSight(Sight):
    perception: RealPerception
    BLIND = "the camera sends no pictures that I can place on my map (`wayword doctor` says why)"

    def __init__(self, perception: RealPerception, lexicon: Lexicon, site: str | None) -> None:
        super().__init__(perception, lexicon, site, simulated=False)

    def study(self, halt: Event) -> bool:
        studying = Thread(target=self._guarded, args=[lambda: self.perception.study(halt)], daemon=True)
        studying.start()
        while studying.is_alive() and not halt.is_set():
            studying.join(POLL)
        return not self.trouble

    def seek(self, words: Iterable[str]) -> None:
        for word in words:
            self.perception.seek(word)
            self.search_afresh()  # the floor has been seen, but not with this word in mind

    def deny(self, thing_id: str, kind: str) -> None:
        self.perception.deny(thing_id, kind)

    def is_an_example(self, thing: Thing) -> bool:
        """A detector's word is no lesson. Stored as one, its mistakes would outrank it for good."""
        return thing.kind in self._looks and super().is_an_example(thing)

    def makes_out(self, thing: Thing) -> bool:
        return any(one.id == thing.id for one in self.perception.in_view)

    def lasting(self) -> list[Thing]:
        return [thing for thing in self.perception.things if thing.kind != PERSON]

    def seen(self) -> Seen:
        return super().seen()._replace(can_seek=self.perception.can_seek)

    def _rest(self) -> None:
        trouble = self.trouble
        self._guarded(self.perception.ponder)
        self.trouble = self.trouble or trouble
