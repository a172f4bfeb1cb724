"""Holds a logged conversation again, always in the simulator, to show what would now differ."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from dialog.conversation import Conversation
from dialog.log.reader import LogReader, Start
from dialog.session import Settings, open_conversation
from dialog.state.turn import Turn
from grounder.lexicon import rules
from grounder.lexicon.database import Row
from grounder.lexicon.store import Lexicon
from world.geometry import Pose
from world.robots.robot import Localise
from world.worldfile import parse_world

COMPARED = ("decision", "actions", "reply")
POINTING = "(pointing at one)"  # how a click on an object is logged


class Comparison(NamedTuple):
    turn: int
    text: str
    then: Row
    now: Row

    @property
    def differs(self) -> list[str]:
        return [field for field in COMPARED if self.then[field] != self.now[field]]


def compared(log: LogReader, conversation: Row, lexicon_path: Path, *, current_words: bool = False) -> list[Comparison]:
    """With the words that it began with, or else with today's. It teaches, logs and saves nothing.

    Each turn starts where the robot really stood, so that one difference does not cause all the later ones.
    """
    start = log.start(conversation)
    world = parse_world(start.world, f"conversation {conversation['id']}")
    with _scratch_home() as home:
        if not current_words:
            _rebuild(home / "then.db", start, conversation["at"], lexicon_path)
        settings = Settings(
            world=world,
            lexicon_path=lexicon_path if current_words else home / "then.db",
            perception=tuple(source for source in start.options.get("perception", ()) if source != "detections"),
            may_ask=start.options.get("may_ask", True),
            participant="replay",  # which freezes the lexicon
            logging=False,
        )
        with open_conversation(settings) as again:
            return [_compare(again, logged) for logged in log.turns([conversation]) if logged["text"]]


def _rebuild(path: Path, start: Start, began: str, lexicon_path: Path) -> None:
    """The log holds no pictures, so those come from the lexicon, if it had them then and has them still."""
    with Lexicon(lexicon_path, frozen=True) as today, Lexicon(path) as then, then.changing("replay") as journal:
        for entry in start.entries:
            journal.insert("words", rules.to_row(entry))
        with today.database.reading() as connection:
            rows = connection.execute("select id, kind, at from snapshots where at <= ?", [began])
            known = {entry.meaning for entry in start.entries}  # times are in whole seconds, and may tie
            earlier = {number for number, kind, at in rows if at < began or kind in known}
        for snapshot in today.snapshots():
            if snapshot.id in earlier:
                rules.put_snapshots(journal, snapshot.kind, [snapshot])


def _compare(conversation: Conversation, logged: Row) -> Comparison:
    if logged["pose"]:
        conversation.robot.perform(Localise(Pose(**logged["pose"])), Event(), lambda _: None)
    turn = _repeat(conversation, logged)
    record = json.loads(json.dumps(turn.record()))  # as the log would have held it
    conversation.finish(turn)
    then, now = ({field: source[field] for field in COMPARED} for source in (logged, record))
    return Comparison(logged["turn"], logged["text"], then, now)


def _repeat(conversation: Conversation, logged: Row) -> Turn:
    if logged["text"] == POINTING and logged["candidates"]:
        for thing in conversation.surroundings.scene().things:
            if thing.id == logged["candidates"][0]["id"]:
                return conversation.point_at(thing)
    return conversation.say(logged["text"])


@contextmanager
def _scratch_home() -> Iterator[Path]:
    """So that "take a photo" adds nothing to the user's own photos."""
    own = os.environ.get("WAYWORD_HOME", "")
    with TemporaryDirectory() as folder:
        os.environ["WAYWORD_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            os.environ["WAYWORD_HOME"] = own
