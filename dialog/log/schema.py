"""The log's tables. To change them, add a migration to the end of the list."""

from pathlib import Path
from typing import TYPE_CHECKING

from dialog.paths import data_folder
from grounder.lexicon.database import Schema

if TYPE_CHECKING:
    from sqlite_utils import Database

JSON_COLUMNS = (
    *("readings", "candidates", "actions", "pose", "timings", "not_understood", "visited", "end_pose"),
    *("options", "choice"),
)


def default_log() -> Path:
    return data_folder() / "log.db"


def create_tables(db: "Database") -> None:
    db.execute("""create table states (  -- worlds and lexicons as JSON, each stored once
    digest text primary key,
    data text not null
)""")
    db.execute("""create table conversations (
    id integer primary key autoincrement,
    at text not null,
    participant text not null,
    options text not null,  -- JSON
    world text not null references states,
    entries text not null references states  -- the learned words at its start
)""")
    db.execute("""create table turns (
    conversation integer not null references conversations,
    turn integer not null,
    at text not null,
    text text not null,
    readings text, candidates text,  -- JSON, like the other columns that hold more than one value
    decision text not null,
    reply text not null,
    actions text, pose text, timings text, not_understood text,
    outcome text, visited text, end_pose text,  -- null until the robot comes to rest
    primary key (conversation, turn)
)""")


def add_studies(db: "Database") -> None:
    db.execute("alter table conversations add column condition text not null default ''")
    db.execute("alter table conversations add column trial text")  # JSON: its target, and how it has gone
    db.execute("alter table turns add column options text")  # the answers that were offered
    db.execute("alter table turns add column choice text")  # the line and the object that an answer settled


SCHEMA = Schema("log", [create_tables, add_studies])
