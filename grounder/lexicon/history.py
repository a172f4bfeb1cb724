"""The changes made to a lexicon, and how one is taken back."""

import json
import sqlite3
from typing import NamedTuple, NoReturn, get_args

from grounder.lexicon import builtin, rules, sightings
from grounder.lexicon.database import Row, select
from grounder.lexicon.journal import Journal, Table
from world.errors import BadInput, WaywordError


class Change(NamedTuple):
    id: int
    summary: str
    at: str
    teacher: str
    utterance: str
    undoes: int | None
    undone: bool


def changes(connection: sqlite3.Connection, condition: str, *parameters: object, limit: int = -1) -> list[Change]:
    """The latest first."""
    query = f"select {', '.join(Change._fields)} from changes where {condition} order by id desc limit ?"
    return [Change(**row)._replace(undone=bool(row["undone"])) for row in select(connection, query, *parameters, limit)]


def to_undo(connection: sqlite3.Connection, number: int | None) -> Change:
    """With no number, the latest change that stands and is not itself an undo."""
    if number is None:
        if not (found := changes(connection, "not undone and undoes is null", limit=1)):
            raise WaywordError("There is nothing to undo.")
    elif not (found := changes(connection, "id = ?", str(number))):
        raise BadInput(f"There is no change {number}.")
    elif found[0].undone:
        raise WaywordError(f"Change {number} is already undone.")
    return found[0]


def revert(journal: Journal, change: Change) -> None:
    """Put back every row, provided that no later change has built on it."""
    edits = select(journal.connection, "select * from edits where change = ? order by id desc", change.id)
    words: dict[int, tuple[Row | None, Row | None]] = {}  # each row as this undo found it and as it leaves it
    for edit in edits:
        old, new = (json.loads(edit[side] or "null") for side in ("old", "new"))
        if not _restore(journal, edit, old, new):
            _refuse(journal, change, edit["word"])
        if edit["table_name"] == "words":
            found, _ = words.get(edit["row_id"], (new, None))
            words[edit["row_id"]] = found, old
        elif edit["table_name"] == "carried":
            row, restore = old or new, sightings.add if old else sightings.remove
            restore(journal.connection, row["site"], sightings.unpacked(row["objects"]))
    for _, left in words.values():
        rivals = journal.rows("words", word=left["word"], site=left["site"]) if left else []
        if len(rivals) > 1 and any(row["confirmed"] for row in rivals):
            _refuse(journal, change, rivals[0]["word"])
    for found, left in words.values():
        _follow(journal, change, found, left)
    _mark(journal, change)


def _restore(journal: Journal, edit: Row, old: Row | None, new: Row | None) -> bool:
    table = edit["table_name"]
    if table not in get_args(Table):
        return False
    current = next(iter(journal.rows(table, id=edit["row_id"])), None)
    if current != new:
        return current == old and table not in ("words", "facts")  # a snapshot that has already gone is no obstacle
    columns = {row["name"] for row in select(journal.connection, "select name from pragma_table_info(?)", table)}
    if old and not columns.issuperset(old):  # the names go into SQL, and the file may be anyone's
        return False
    try:
        if current and old:
            journal.update(table, current, **old)
        elif current:
            journal.delete(table, current)
        elif old:
            journal.insert(table, old)
    except sqlite3.IntegrityError:
        return False
    return True


def _follow(journal: Journal, change: Change, found: Row | None, left: Row | None) -> None:
    """Snapshots, synonyms and feedback that a word has gathered since the change go the way of the word."""
    if found is None or (left and left["word"] == found["word"]):
        return
    word, heir = found["word"], left["word"] if left and rules.names_a_kind(left) else None
    query = "select 1 from edits where change > ?1 and change < ?2 and ?3 in (word, json_extract(new, '$.meaning'))"
    if rules.names_a_kind(found) and word not in builtin.kinds().symbols and not rules.is_named(journal, word):
        if not select(journal.connection, f"{query} limit 1", change.id, journal.change, word):
            rules.relabel_objects(journal, word, heir)
        elif heir:
            rules.move_kind(journal, word, heir)
        else:
            rules.retire_kind(journal, word)
    if not journal.rows("words", word=word):
        query = "select * from feedback where word = ? and id > (select latest_feedback from changes where id = ?)"
        for row in select(journal.connection, query, word, change.id):
            if left:
                meaning = heir if row["meaning"] == word and heir else row["meaning"]
                journal.update("feedback", row, word=left["word"], meaning=meaning)
            elif row["meaning"] in (found["meaning"], word):
                journal.delete("feedback", row)


def _mark(journal: Journal, change: Change) -> None:
    """Undoing an undo makes what it undid stand again."""
    journal.connection.execute("update changes set undoes = ? where id = ?", [change.id, journal.change])
    number: int | None = change.id
    undone = True
    while number is not None:
        journal.connection.execute("update changes set undone = ? where id = ?", [undone, number])
        earlier = changes(journal.connection, "id = ? and undoes < id", number)
        number, undone = earlier[0].undoes if earlier else None, not undone


def _refuse(journal: Journal, change: Change, word: str) -> NoReturn:
    touching = "id in (select change from edits where word = ?1 or json_extract(old, '$.word') = ?1)"
    condition = f"{touching} and id > ?2 and id < ?3 and not undone and undoes is null"
    later = changes(journal.connection, condition, word, change.id, journal.change, limit=1)
    advice = f" Undo change {later[0].id} first ({later[0].summary})." if later else ""
    raise WaywordError(f'Change {change.id} can\'t be undone, because "{word}" has changed since.{advice}')
