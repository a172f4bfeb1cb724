"""The objects that the camera has seen at a site. They follow the world, so only carrying them over is a change."""

import json
import sqlite3
from collections.abc import Iterable

from grounder.lexicon.database import Row, select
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
    return tuple(_thing(row | {key: json.loads(row[key]) for key in ("names", "attributes")}) for row in rows)


def remove(connection: sqlite3.Connection, site: str, things: Iterable[Thing]) -> None:
    connection.executemany("delete from objects where site = ? and id = ?", [(site, thing.id) for thing in things])


def carried_to(connection: sqlite3.Connection, site: str) -> frozenset[Thing]:
    """As they were when they came."""
    rows = connection.execute("select objects from carried where site = ?", [site])
    return frozenset(thing for (objects,) in rows for thing in unpacked(objects))


def stored(thing: Thing) -> Row:
    return {column: getattr(thing, column) for column in _COLUMNS}


def packed(things: Iterable[Thing]) -> str:
    return json.dumps([*map(stored, things)])


def unpacked(objects: str) -> list[Thing]:
    return [_thing(row) for row in json.loads(objects)]


def _thing(row: Row) -> Thing:
    return Thing(**row)._replace(names=tuple(row["names"]), attributes=tuple(map(tuple, row["attributes"])))
