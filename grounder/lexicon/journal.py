"""Writing rows so that the change can be undone."""

import json
import sqlite3
from collections.abc import Callable
from typing import Any, Literal, get_args

from grounder.lexicon.database import Row, insert, now, select
from world.text import well_formed

Table = Literal["words", "feedback", "snapshots", "carried", "facts"]


def origin(teacher: str, utterance: str) -> Row:
    return {"at": now(), "teacher": well_formed(teacher), "utterance": well_formed(utterance)}


class Journal:
    """One change, within a transaction. It records each row as it was and as it became."""

    def __init__(self, connection: sqlite3.Connection, change: int, origin: Row) -> None:
        self.connection, self.change, self.origin = connection, change, origin
        self.words_written: set[int] = set()  # their rows' ids

    def rows(self, table: Table, **equal: Any) -> list[Row]:
        condition = " and ".join(f"{column} = ?" for column in equal)
        return select(self.connection, f"select * from {table} where {condition} order by id", *equal.values())

    def insert(self, table: Table, row: Row) -> None:
        """The row has every column, but may leave out its id and its origin."""
        row = self.origin | row
        self._note(table, None, row | {"id": insert(self.connection, table, row)})

    def update(self, table: Table, row: Row, **values: Any) -> None:
        if row | values != row:
            _update(self.connection, table, row["id"], values)
            self._note(table, row, row | values)

    def delete(self, table: Table, *rows: Row) -> None:
        for row in rows:
            self.connection.execute(f"delete from {table} where id = ?", [row["id"]])
            self._note(table, row, None)

    def _note(self, table: Table, old: Row | None, new: Row | None) -> None:
        row = new or old or {}
        if table == "words":
            self.words_written.add(row["id"])
        subject = row.get("word") or row.get("kind") or row["site"]
        self.connection.execute(
            "insert into edits (change, table_name, row_id, word, old, new) values (?, ?, ?, ?, ?, ?)",
            [self.change, table, row["id"], subject, _json(old), _json(new)],
        )


def rewrite(connection: sqlite3.Connection, revised: Callable[[Row], Row]) -> None:
    """Revise every row as if it had always been so. The history gains no step, and each can still be undone."""
    for table in (*get_args(Table), "changes"):
        for row in select(connection, f"select * from {table}"):
            if values := dict(revised(row).items() - row.items()):
                _update(connection, table, row["id"], values)
    for edit in select(connection, "select id, old, new from edits"):
        for side in "old", "new":
            if edit[side] and revised(row := json.loads(edit[side])) != row:
                _update(connection, "edits", edit["id"], {side: _json(revised(row))})


def _update(connection: sqlite3.Connection, table: str, number: int, values: Row) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    connection.execute(f"update {table} set {assignments} where id = ?", [*values.values(), number])


def _json(row: Row | None) -> str | None:
    return json.dumps(row, ensure_ascii=False) if row else None
