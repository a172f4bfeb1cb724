"""The first turn of a fresh conversation, with no robot behind it: for `ground`, `eval` and `train`."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from dialog.deciding.responding import hear
from dialog.evaluation.rows import Worlds
from dialog.session import opening_moment
from dialog.state.discourse import Discourse
from dialog.state.turn import Decision, Turn
from grounder.lexicon.store import Lexicon
from grounder.situation import Situation
from grounder.weights import Weights
from world.clock import InstantClock
from world.errors import BadInput
from world.worldfile import World

WORLDS_KEPT = 32  # each with its caches, since a corpus may go back and forth among them


class FirstTurns:
    def __init__(
        self, lexicon: Path | None = None, weights: Weights | None = None, default: World | None = None
    ) -> None:
        self.lexicon_path, self.weights, self.worlds = lexicon, weights, Worlds(default)
        opening = partial(opening_moment, lexicon=Lexicon(lexicon, frozen=True), weights=weights)
        self._opening = lru_cache(WORLDS_KEPT)(opening)

    def of(self, item: Any, source: str, folder: Path = Path()) -> Turn:
        """`item` is a corpus line, and `source` names it in errors."""
        if not isinstance(item, dict) or not isinstance(item.get("text"), str):
            raise BadInput(f'{source}: it should be an object with a "text", such as {{"text": "go to the cone"}}.')
        return self.heard(item["text"], self.worlds.of(item.get("world"), source, folder))

    def heard(self, text: str, world: World) -> Turn:
        return self.decided(text, world).turn(text, world.scene.robot)

    def decided(self, text: str, world: World) -> Decision:
        return hear(text, Discourse(world.scene.robot), self._opening(world)._replace(time=InstantClock().time()))

    def situation(self, world: World) -> Situation:
        return self._opening(world).situation
