"""Lays what the robot has been told over what it knows for itself."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from grounder.lexicon.facts import Fact
from grounder.lexicon.objects import SPEAKER, overruled, speaker_in
from world.geometry import Pose
from world.scene import Thing

SPEAKER_STAYS = timedelta(minutes=30)  # people move about, and don't say so

Things = tuple[Thing, ...]


class Hearsay:
    """Any thread may ask, so each answer is kept in one piece with what it was worked out from."""

    def __init__(self) -> None:
        self.on_change: Callable[[Things], None] = lambda things: None
        self._last: tuple[Things, tuple[Fact, ...], Things] = (), (), ()

    def things(self, known: Things, facts: tuple[Fact, ...]) -> Things:
        """The very same tuple until one of them changes."""
        known_before, facts_before, things = self._last
        if known is not known_before or facts is not facts_before:
            fresh = overruled(known, facts)
            self._last = known, facts, (things := things if fresh == things else fresh)
            self.on_change(things)
        return things


def told_speaker(facts: tuple[Fact, ...]) -> Pose | None:
    return speaker_in(fact for fact in facts if fact.word == SPEAKER and not _is_stale(fact))


def _is_stale(fact: Fact) -> bool:
    try:
        return datetime.now(UTC) - datetime.fromisoformat(fact.at).astimezone(UTC) > SPEAKER_STAYS
    except ValueError:
        return True
