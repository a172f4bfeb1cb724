"""The objects that the camera has seen at a site. They follow the world, so they are not part of the history."""

import json
import sqlite3
from collections.abc import Iterable

from grounder.lexicon.database import select
from world.scene import Thing

_COLUMNS = ("id", "kind", "x", "y", "colour", "size", "z", "names", "attributes", "lookalikes")


def add(connection: sqlite3.Connection, site: str, things: Iterable[Thing]) -> None:
    rows = [
        thing._asdict() | {"site": site, "names": json.dumps(thing.names), "attributes": json.dumps(thing.attributes)}
        for thing in things
    ]
    columns = ["site", *_COLUMNS]
    connection.executemany(f"replace into objects ({', '.join(columns)}) values (:{', :'.join(columns)})", rows)


def at(connection: sqlite3.Connection, site: str) -> tuple[Thing, ...]:
    rows = select(connection, f"select {', '.join(_COLUMNS)} from objects where site = ? order by rowid", site)
    return tuple(
        Thing(**row)._replace(
            names=tuple(json.loads(row["names"])), attributes=tuple(map(tuple, json.loads(row["attributes"])))
        )
        for row in rows
    )
