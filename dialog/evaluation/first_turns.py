"""The first turn of a fresh conversation, with no robot behind it: for `ground`, `eval` and `train`."""

from pathlib import Path

from dialog.deciding.responding import hear
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from dialog.state.turn import Turn
from grounder.lexicon import sites
from grounder.lexicon.store import Lexicon
from grounder.situation import Grounder, Situation
from grounder.weights import Weights
from world.worldfile import World


class FirstTurns:
    def __init__(self, lexicon: Path | None = None, weights: Weights | None = None) -> None:
        self.lexicon_path, self.weights = lexicon, weights
        self._lexicon = Lexicon(lexicon, frozen=True) if lexicon else None
        self._grounder = Grounder(weights)

    def situation(self, world: World) -> Situation:
        entries = self._lexicon.entries() if self._lexicon else ()
        site = sites.recognised(self._lexicon, world).site if self._lexicon and entries else ""
        return self._grounder.situation(world.scene, entries, site)

    def of(self, text: str, world: World) -> Turn:
        pose = world.scene.robot
        return hear(text, Discourse(pose), Moment(self.situation(world))).turn(text, pose)
