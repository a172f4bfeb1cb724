"""The first turn of a fresh conversation, with no robot behind it: for `ground`, `eval` and `train`."""

from pathlib import Path
from typing import Any

from dialog.deciding.responding import hear
from dialog.evaluation.rows import Worlds
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from dialog.state.turn import Decision, Turn
from grounder.lexicon import sites
from grounder.lexicon.store import Lexicon
from grounder.situation import Grounder, Situation
from grounder.weights import Weights
from world.errors import BadInput
from world.worldfile import World


class FirstTurns:
    def __init__(
        self, lexicon: Path | None = None, weights: Weights | None = None, default: World | None = None
    ) -> None:
        self.lexicon_path, self.weights = lexicon, weights
        self._lexicon = Lexicon(lexicon, frozen=True) if lexicon else None
        self._grounder, self._worlds = Grounder(weights), Worlds(default)

    def of(self, item: Any, source: str, folder: Path = Path()) -> Turn:
        """`item` is a corpus line, and `source` names it in errors."""
        if not isinstance(item, dict) or not isinstance(item.get("text"), str):
            raise BadInput(f'{source}: it should be an object with a "text", such as {{"text": "go to the cone"}}.')
        return self.heard(item["text"], self._worlds.of(item.get("world"), source, folder))

    def heard(self, text: str, world: World) -> Turn:
        return self.decided(text, world).turn(text, world.scene.robot)

    def decided(self, text: str, world: World) -> Decision:
        return hear(text, Discourse(world.scene.robot), Moment(self.situation(world)))

    def situation(self, world: World) -> Situation:
        entries = self._lexicon.entries() if self._lexicon else ()
        site = sites.recognised(self._lexicon, world).site if self._lexicon and entries else ""
        return self._grounder.situation(world.scene, entries, site)
