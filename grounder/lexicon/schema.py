"""The lexicon's tables. To change them, add a migration to the end of the list; never edit one that has shipped."""

from typing import TYPE_CHECKING

from grounder.lexicon.database import Schema

if TYPE_CHECKING:
    from sqlite_utils import Database

# Written as SQL because SQLite keeps the comments, and shows them to whoever asks for `.schema`.
_FIRST_TABLES = """
create table words (  -- one meaning of one word
    id integer primary key autoincrement,
    word text not null,
    category text not null check (category in ('kind', 'colour', 'name', 'place', 'route', 'phrase')),
    meaning text not null default '',  -- a kind, a colour, an object's id, a command or other words
    site text not null default '',  -- the map or world that a name or place belongs to
    x real, y real, yaw real,  -- of a place, in metres and radians
    confirmed integer not null default 1,  -- 0 is a guess, which may have rivals
    weight real not null default 1,  -- a guess's share of the belief
    at text not null default '', teacher text not null default '', utterance text not null default '',
    unique (word, site, category, meaning)
);
create index words_by_meaning on words (meaning, category, word);
create table feedback (  -- each time that someone confirmed or denied a word's meaning
    id integer primary key autoincrement,
    word text not null,
    meaning text not null,
    verdict text not null check (verdict in ('confirmed', 'denied')),
    at text not null, teacher text not null, utterance text not null
);
create index feedback_by_word on feedback (word, meaning, verdict);
create table images (  -- kept after their snapshots go, so that undo can bring those back
    digest text primary key,  -- SHA-256
    image blob not null  -- PNG or JPEG
);
create table snapshots (  -- what each kind looks like
    id integer primary key autoincrement,
    kind text not null,
    source text not null,  -- simulator, camera or photo
    digest text not null references images,
    at text not null, teacher text not null, utterance text not null
);
create index snapshots_by_kind on snapshots (kind, source);
create table descriptors (  -- a cache of what a recogniser made of each image
    digest text primary key references images,
    name text not null,
    vector blob not null  -- float32
);
create table objects (  -- what the camera has seen at each site
    site text not null,
    id text not null,
    kind text,  -- null if it was not recognised
    x real not null, y real not null, colour text, size real, z real,
    names text not null, attributes text not null,  -- JSON
    lookalikes text,
    primary key (site, id)
);
create table changes (  -- the history
    id integer primary key autoincrement,
    summary text not null,
    at text not null, teacher text not null, utterance text not null,
    latest_feedback integer not null,  -- tells the feedback given since from what came before
    undoes integer references changes,
    undone integer not null default 0
);
create table edits (  -- the rows that each change wrote
    id integer primary key,
    change integer not null references changes,
    table_name text not null,
    row_id integer not null,
    word text not null,  -- or the kind, of a snapshot
    old text, new text  -- JSON, null where there was no row
);
create index edits_by_change on edits (change);
create index edits_by_word on edits (word)
"""

_MAP_TABLES = """
create table maps (  -- a coarse copy of the walls of each site's latest maps, to know the building by
    id integer primary key autoincrement,
    site text not null,
    digest text not null,  -- of the whole map
    resolution real not null,  -- metres a cell
    x real not null, y real not null, yaw real not null,  -- the outer corner of the first cell
    width integer not null,  -- in cells
    cells blob not null,  -- zlib of a byte each, as in nav_msgs/OccupancyGrid
    unique (site, digest)
);
create table carried (  -- the objects that came over from another map of the building, so that undo can take them back
    id integer primary key autoincrement,
    site text not null,
    objects text not null,  -- JSON
    at text not null, teacher text not null, utterance text not null
);
create table facts (  -- what the robot has been told about each site's rooms and objects, and where it may not go
    id integer primary key autoincrement,
    site text not null,
    subject text not null check (subject in ('room', 'object', 'rule')),
    word text not null,
    points text not null,  -- JSON: the corners of an outline, or one spot
    details text not null,  -- JSON
    at text not null, teacher text not null, utterance text not null,
    unique (site, subject, word)
)
"""


def create_tables(db: "Database") -> None:
    for statement in _FIRST_TABLES.split(";\n"):
        db.execute(statement)


def keep_maps(db: "Database") -> None:
    for statement in _MAP_TABLES.split(";\n"):
        db.execute(statement)


SCHEMA = Schema("lexicon", [create_tables, keep_maps])
