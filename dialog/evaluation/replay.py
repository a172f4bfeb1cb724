"""Holds a logged conversation again, always in the simulator, to show what would now differ."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from dialog.conversation import POINTING
from dialog.log.reader import LogReader, Start
from dialog.session import Session, Settings, open_session
from dialog.state.turn import Turn
from dialog.state.view import News
from dialog.worker import result_of
from grounder.lexicon import rules
from grounder.lexicon.database import Row
from grounder.lexicon.store import Lexicon
from grounder.weights import Fitted, shipped
from nlg.strategies import Strategy
from world.geometry import Pose
from world.robots.robot import Localise
from world.worldfile import parse_world

COMPARED = ("decision", "actions", "reply")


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
            strategy=Strategy(start.options.get("strategy", Strategy.WAYWORD)),
            weights=Fitted(shipped() | start.options.get("weights", {})),
            participant="replay",  # which freezes the lexicon
            logging=False,
        )
        with open_session(settings) as again:
            heard: list[News] = []
            again.conversation.listen(heard.append)
            return [_compare(again, logged, heard) for logged in log.turns([conversation]) if logged["text"]]


def _rebuild(path: Path, start: Start, began: str, lexicon_path: Path) -> None:
    """The log holds no pictures or maps, so those come from the lexicon, if it had them then and has them still."""
    with Lexicon(lexicon_path, frozen=True) as today, Lexicon(path) as then, then.changing("replay") as journal:
        for entry in start.entries:
            journal.insert("words", rules.to_row(entry))
        for kept in reversed(today.maps()):
            then.keep_map(kept)
        known = {entry.meaning for entry in start.entries}  # times are in whole seconds, and may tie
        rows = today.database.select("select id, kind, at from snapshots where at <= ?", began)
        earlier = {row["id"] for row in rows if row["at"] < began or row["kind"] in known}
        for snapshot in today.snapshots():
            if snapshot.id in earlier:
                rules.put_snapshots(journal, snapshot.kind, [snapshot])


def _compare(session: Session, logged: Row, heard: list[News]) -> Comparison:
    """The log holds what was said on setting off, which is the first thing heard."""
    if logged["pose"]:
        session.surroundings.robot.perform(Localise(Pose(**logged["pose"])), Event(), lambda _: None)
    heard.clear()
    if logged["text"] == POINTING and logged["candidates"]:
        result_of(session.conversation.point_at(logged["candidates"][0]["id"]))
    else:
        result_of(session.conversation.say(logged["text"]))
    record = json.loads(json.dumps(next(one for one in heard if isinstance(one, Turn)).record()))
    then, now = ({field: source[field] for field in COMPARED} for source in (logged, record))
    return Comparison(logged["turn"], logged["text"], then, now)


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
