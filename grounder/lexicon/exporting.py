"""A lexicon as JSON Lines, sorted and free of row numbers, so that two exports differ only where they must."""

import base64
import json
import re
from collections.abc import Iterator

from grounder.lexicon import atlas, facts, rules, sightings
from grounder.lexicon.database import Row, select
from grounder.lexicon.store import Lexicon
from world.text import ACTIVE

FORMAT = 2  # 1 has no maps and no facts
ORIGIN = "at, teacher, utterance"


def export(lexicon: Lexicon) -> str:
    """Everything but the undo history, which belongs to the file, and descriptors, which are a cache."""
    lines = (json.dumps(record, ensure_ascii=False) for record in _records(lexicon))
    return "".join(f"{ACTIVE.sub(_escaped, line)}\n" for line in lines)


def _escaped(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def _records(lexicon: Lexicon) -> Iterator[Row]:
    with lexicon.database.reading() as connection:
        maps = atlas.maps(connection)[::-1]
        told = select(connection, "select * from facts order by site, subject, id")  # a room's edits build on others
        yield {"record": "wayword lexicon", "format": FORMAT if maps or told else 1}  # which any release can read
        query = f"select {rules.ENTRY_COLUMNS}, {ORIGIN} from words order by word, site, category, meaning"
        for row in select(connection, query):
            row["confirmed"] = None if row["confirmed"] else False
            row["weight"] = None if row["weight"] == 1 else row["weight"]
            yield _record("word", row)
        for row in select(connection, f"select word, meaning, verdict, {ORIGIN} from feedback order by word, at, id"):
            yield _record("feedback", row)
        query = f"select kind, source, {ORIGIN}, image from snapshots join images using (digest) order by kind, id"
        for row in select(connection, query):
            yield _record("snapshot", row | {"image": base64.b64encode(row["image"]).decode()})
        for row in select(connection, "select distinct site from objects order by site"):
            for thing in sightings.at(connection, row["site"]):
                yield _record("object", row | sightings.stored(thing))
        for row in told:
            fact = facts.to_fact(row)
            yield _record("fact", fact._asdict() | {"details": dict(fact.details), "utterance": row["utterance"]})
        for kept in maps:
            yield _record("map", kept._asdict() | {"cells": base64.b64encode(kept.cells).decode()})


def _record(name: str, row: Row) -> Row:
    return {"record": name} | {key: value for key, value in row.items() if value not in (None, "", (), {})}
