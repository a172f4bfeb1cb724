"""Taking things out of a lexicon for good: from its tables, its history and the disk."""

from collections.abc import Container

from grounder.lexicon.database import Row
from grounder.lexicon.store import Lexicon

_UNUSED = "digest not in (select digest from snapshots)"
_OF_NO_SITE = [
    f"{table} where site not in (select site from words union select site from objects union select site from facts)"
    for table in ("maps", "carried")
]


def purgeable(lexicon: Lexicon) -> tuple[int, int]:
    """How many changes and pictures `purge` would erase."""
    with lexicon.database.reading() as connection:
        query = f"select (select count(*) from changes), (select count(*) from images where {_UNUSED})"
        changes, pictures = connection.execute(query).fetchone()
    return changes, pictures


def purge(lexicon: Lexicon) -> None:
    """Erase the history, and with it all that was forgotten, undone or replaced."""
    with lexicon.database.writing() as connection:
        for rows in "edits", "changes", f"descriptors where {_UNUSED}", f"images where {_UNUSED}", *_OF_NO_SITE:
            connection.execute(f"delete from {rows}")
    lexicon.database.compact()


def erase_sentences(lexicon: Lexicon, sentences: Container[str] | None) -> None:
    """These, or else all. What they taught stays, and can still be undone."""

    def is_unwanted(sentence: str) -> bool:
        return bool(sentence) and (sentences is None or sentence in sentences)

    def without(row: Row) -> Row:
        return row | {"utterance": ""} if is_unwanted(row["utterance"]) else row

    database = lexicon.database
    if database.read_only:  # no obstacle, unless it holds one
        tables = ("words", "feedback", "snapshots", "carried", "facts", "changes")
        if not any(is_unwanted(row["utterance"]) for one in tables for row in database.select(f"select * from {one}")):
            return
    lexicon.rewrite(without)
    database.compact()
