"""Writes a conversation to the local log, on a thread of its own, so that the log can neither slow nor end a chat."""

import atexit
import hashlib
import json
import os
import sqlite3
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from dialog.log.schema import JSON_COLUMNS, SCHEMA, default_log
from dialog.paths import config_folder
from grounder.lexicon.database import Database, FileGone, Row, insert, now
from grounder.lexicon.entry import Entry
from world.errors import WaywordError
from world.geometry import Pose
from world.text import well_formed

if TYPE_CHECKING:  # slow to import
    from dialog.state.turn import Turn
    from grounder.parsing.parser import Reading
    from world.worldfile import World

PAUSE = 0.25  # seconds between writes, and so the most that a killed chat loses


def off_switch() -> Path:
    """While this file exists, nothing is logged."""
    return config_folder() / "log-off"


def is_logging() -> bool:
    return not os.environ.get("WAYWORD_NO_LOG") and not os.path.exists(off_switch())


class TurnLog:
    """One conversation. If its file can't be written, the log stops, and `problem` says why."""

    def __init__(
        self,
        world: "World | None" = None,
        options: Mapping[str, Any] | None = None,
        entries: Sequence[Entry] = (),
        *,
        participant: str = "",
        condition: str = "",
        enabled: bool = True,
        path: Path | None = None,
    ) -> None:
        self.problem: str | None = None
        self.conversation: int | None = None  # its number, once its first turn is written
        self._path = path or default_log()
        self._heading = {"at": now(), "participant": well_formed(participant), "options": _json(dict(options or {}))}
        self._heading["condition"] = well_formed(condition)
        self._world, self._entries = world, entries
        self._numbers = count(1)
        self._waiting: deque[Callable[[sqlite3.Connection], object]] = deque()
        self._closing = Event()
        self._writer = Thread(target=self._write, name="log", daemon=True)
        if enabled and is_logging():
            self._writer.start()
            atexit.register(self.close)

    @property
    def is_on(self) -> bool:
        return self._writer.is_alive()

    def decided(
        self, turn: "Turn", readings: "Sequence[Reading]" = (), milliseconds: float = 0.0, choice: Row | None = None
    ) -> int:
        """Returns the turn's number, for `outcome`."""
        number, at = next(self._numbers), now()

        def write(connection: sqlite3.Connection) -> None:
            record, trees = turn.record(), [f"{one.cost:.1f} {' '.join(map(str, one.trees))}" for one in readings]
            row: Row = {"conversation": self.conversation, "turn": number, "at": at, "text": turn.text}
            row |= {column: record[column] for column in ("decision", "reply", "actions", "options")}
            row |= {"readings": trees, "candidates": record["referents"], "not_understood": turn.not_understood}
            row |= {"pose": turn.pose, "timings": {"decide": round(milliseconds, 3)}, "choice": choice}
            insert(connection, "turns", {column: _stored(column, value) for column, value in row.items()})

        if self.is_on:
            self._waiting.append(write)
        return number

    def outcome(self, turn: int, outcome: str, *, pose: Pose | None = None, visited: Sequence[str] = ()) -> None:
        """How a turn ended, and where the robot came to rest."""
        query = "update turns set outcome = ?, visited = ?, end_pose = ? where conversation = ? and turn = ?"
        if self.is_on:
            values = [well_formed(outcome), _json(visited), _json(pose)]
            self._waiting.append(lambda connection: connection.execute(query, [*values, self.conversation, turn]))

    def score(self, trial: Row) -> None:
        """How the trial that this conversation is has gone so far."""
        query = "update conversations set trial = ? where id = ?"
        if self.is_on:
            self._waiting.append(lambda connection: connection.execute(query, [_json(trial), self.conversation]))

    def close(self) -> None:
        """Write whatever is still waiting."""
        atexit.unregister(self.close)
        self._closing.set()
        if self.is_on:
            self._writer.join()

    def _write(self) -> None:
        try:
            while self._has_more():
                with closing(Database(self._path, SCHEMA)) as database:
                    try:
                        self._write_waiting(database)
                        while self._has_more():
                            self._write_waiting(database)
                    except FileGone:  # the next turn begins a new file, if this one was ever written
                        if self.conversation is None:
                            raise
                        self.conversation = None
        except WaywordError as error:
            self.problem = f"This conversation is no longer being logged. {error}"

    def _has_more(self) -> bool:
        """Waits for something to write, or for the end."""
        while not (self._closing.wait(PAUSE) or self._waiting):
            pass
        return bool(self._waiting)

    def _write_waiting(self, database: Database) -> None:
        # If the log was deleted or replaced while the chat went on, the row is missing or is another's.
        query = "select 1 from conversations where (id, at, participant, options) = (:id, :at, :participant, :options)"
        with database.writing() as connection:
            if not connection.execute(query, self._heading | {"id": self.conversation}).fetchone():
                self.conversation = self._begin(connection)
            for _ in range(len(self._waiting)):
                self._waiting.popleft()(connection)

    def _begin(self, connection: sqlite3.Connection) -> int:
        from world.worldfile import world_data  # slow to import

        row = dict(self._heading)
        for column, state in ("world", self._world and world_data(self._world)), ("entries", self._entries):
            data = _json(state)
            row[column] = hashlib.sha256(data.encode()).hexdigest()
            connection.execute("insert or ignore into states values (?, ?)", [row[column], data])
        return insert(connection, "conversations", row)


def _stored(column: str, value: Any) -> Any:
    if column in JSON_COLUMNS:
        return _json(value)
    return well_formed(value) if isinstance(value, str) else value


def _json(value: Any) -> str:
    return well_formed(json.dumps(value._asdict() if isinstance(value, Pose) else value, ensure_ascii=False))
