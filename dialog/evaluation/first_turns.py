"""The first turn of a fresh conversation, with no robot behind it: for `ground` and `eval`."""

from pathlib import Path
from typing import Any

from dialog.deciding.responding import hear
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from dialog.state.turn import Turn
from grounder.lexicon import sites
from grounder.lexicon.store import Lexicon
from grounder.situation import Grounder
from world.errors import BadInput
from world.worldfile import parse_world


class FirstTurns:
    def __init__(self, lexicon: Path | None = None) -> None:
        self._lexicon = Lexicon(lexicon, frozen=True) if lexicon else None
        self._grounder = Grounder()

    def of(self, item: Any, source: str, folder: Path = Path()) -> Turn:
        """`item` is a corpus line, and `source` names it in errors."""
        if not isinstance(item, dict) or not isinstance(item.get("text"), str):
            raise BadInput(f'{source}: it should be an object with a "text", such as {{"text": "go to the cone"}}.')
        world = parse_world(item.get("world"), f"{source}, world", folder)
        entries = self._lexicon.entries() if self._lexicon else ()
        site = sites.recognised(self._lexicon, world).site if self._lexicon and entries else ""
        situation = self._grounder.situation(world.scene, entries, site)
        text, pose = item["text"], world.scene.robot
        return hear(text, Discourse(pose), Moment(situation)).turn(text, pose)
