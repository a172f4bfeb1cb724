"""What every change keeps true.

At one site a word has either one confirmed meaning or any number of guesses. A learned kind is named by the word
that means itself, and its snapshots never outlive the last word for it.
"""

import hashlib
import math
import re
from collections.abc import Iterable
from typing import get_args

from grounder.lexicon import builtin
from grounder.lexicon.database import Row
from grounder.lexicon.entry import Category, Entry, Sites, is_guessed_look
from grounder.lexicon.journal import Journal
from grounder.lexicon.snapshot import LARGEST_IMAGE, MOST_SNAPSHOTS, StoredSnapshot
from world.errors import BadInput
from world.geometry import Pose
from world.text import normalise, well_formed

LONGEST_WORD = 200
LONGEST_MEANING = 2_000
ENTRY_COLUMNS = "word, category, meaning, site, x, y, yaw, confirmed, weight"
# Any of these halts the robot before the parser or any lock is reached.
STOP_WORD = re.compile(r"\b(?:s+t+o+p+|halt|freeze|abort|whoa|e-?stop)\b", re.IGNORECASE)


def tidy_word(word: str) -> str:
    word = normalise(word)
    if not 0 < len(word) <= LONGEST_WORD:
        raise BadInput(f"A word must have from 1 to {LONGEST_WORD} characters, and this one has {len(word)}.")
    if STOP_WORD.fullmatch(word):
        raise BadInput(f'"{word}" stops the robot, and can mean nothing else.')
    return word


def tidy(entry: Entry) -> Entry:
    """The entry as it is stored, if it can be."""
    word, category = tidy_word(entry.word), entry.category
    meaning = well_formed(entry.meaning).strip() if category in ("name", "route") else normalise(entry.meaning)
    if category not in get_args(Category):
        raise BadInput(f'"{word}" has the category "{category}", which is none of {", ".join(get_args(Category))}.')
    if category == "place" and entry.pose is None:
        raise BadInput(f'The place "{word}" needs a position.')
    if category != "place" and not 0 < len(meaning) <= LONGEST_MEANING:
        raise BadInput(f'The meaning of "{word}" must have from 1 to {LONGEST_MEANING:,} characters.')
    if not all(map(math.isfinite, [*(entry.pose or ()), entry.weight])):
        raise BadInput(f'The position and weight of "{word}" must be finite numbers.')
    return entry._replace(word=word, meaning=meaning, site=well_formed(entry.site))


def to_row(entry: Entry) -> Row:
    x, y, yaw = map(float, entry.pose) if entry.pose else (None, None, None)
    row = {"word": entry.word, "category": entry.category, "meaning": entry.meaning, "site": entry.site}
    return row | {"x": x, "y": y, "yaw": yaw, "confirmed": int(entry.confirmed), "weight": float(entry.weight)}


def to_entry(row: Row) -> Entry:
    pose = None if row["x"] is None or row["y"] is None else Pose(row["x"], row["y"], row["yaw"] or 0.0)
    return Entry(row["word"], row["category"], row["meaning"], row["site"], pose, bool(row["confirmed"]), row["weight"])


def position(pose: Pose) -> str:
    return f"({round(pose.x, 2) + 0.0:g}, {round(pose.y, 2) + 0.0:g})"


def describe(entry: Entry) -> str:
    """What the word means, to follow "is"."""
    if entry.category == "place" and entry.pose:
        return f"the place at {position(entry.pose)}"
    if entry.category == "kind" and entry.meaning == entry.word:
        return "a kind of its own"
    noun = {"name": "the name of", "phrase": "another way to say"}.get(entry.category, f"the {entry.category}")
    return f'{noun} "{entry.meaning}"'


def at_sites(rows: list[Row], sites: Sites) -> list[Row]:
    return [row for row in rows if sites is None or row["site"] in sites]


def names_a_kind(row: Row) -> bool:
    return bool(row["category"] == "kind" and row["word"] == row["meaning"])


def owns_its_kind(entry: Entry) -> bool:
    """Its kind, with the snapshots, exists only for this word's sake."""
    return entry.category == "kind" and (entry.word == entry.meaning or is_guessed_look(entry))


def is_named(journal: Journal, kind: str) -> bool:
    return any(map(names_a_kind, journal.rows("words", word=kind)))


def put(journal: Journal, entry: Entry) -> None:
    """A confirmed entry displaces its rivals. A guess yields to a confirmed one, and is dropped at weight 0."""
    rivals = journal.rows("words", word=entry.word, site=entry.site)
    same = next((row for row in rivals if row["category"] == entry.category and row["meaning"] == entry.meaning), None)
    if entry.confirmed:
        remove(journal, [row for row in rivals if row is not same])
    elif any(row["confirmed"] for row in rivals):
        return
    elif entry.weight <= 0:
        remove(journal, [same] if same else [])
        return
    if same is None:
        journal.insert("words", to_row(entry))
    elif to_entry(same) != entry:
        journal.update("words", same, **to_row(entry), **journal.origin)


def remove(journal: Journal, rows: list[Row]) -> None:
    journal.delete("words", *rows)
    for entry in filter(owns_its_kind, map(to_entry, rows)):
        retire_kind(journal, entry.meaning)


def retire_kind(journal: Journal, kind: str) -> None:
    """Once the word that names a learned kind has gone, another word for it takes over, or its snapshots go too."""
    if kind in builtin.kinds().symbols:
        return
    snapshots = journal.rows("snapshots", kind=kind)
    heirs = journal.rows("words", category="kind", meaning=kind)
    if not heirs:
        journal.delete("snapshots", *snapshots)
        relabel_objects(journal, kind, None)
    elif snapshots:  # without any, the kind is a world file's label, which its other words should keep
        move_kind(journal, kind, max(heirs, key=lambda row: row["confirmed"])["word"])


def move_kind(journal: Journal, old: str, new: str) -> None:
    """Whatever led to one kind now leads to the other."""
    for row in journal.rows("snapshots", kind=old):
        journal.update("snapshots", row, kind=new)
    relabel_objects(journal, old, new)
    if old in builtin.kinds().symbols:  # the words for it keep their meaning
        return
    for row in journal.rows("words", category="kind", meaning=old):
        if journal.rows("words", word=row["word"], site=row["site"], category="kind", meaning=new):
            journal.delete("words", row)
        else:
            journal.update("words", row, meaning=new)
    for row in journal.rows("feedback", meaning=old):
        journal.update("feedback", row, meaning=new)


def relabel_objects(journal: Journal, old: str, new: str | None) -> None:
    journal.connection.execute("update objects set kind = ? where kind = ?", [new, old])


def store_image(journal: Journal, image: bytes) -> str:
    if not 0 < len(image) <= LARGEST_IMAGE:
        raise BadInput(f"A snapshot must have from 1 to {LARGEST_IMAGE:,} bytes, and this one has {len(image):,}.")
    digest = hashlib.sha256(image).hexdigest()
    journal.connection.execute("insert or ignore into images values (?, ?)", [digest, image])
    return digest


def put_snapshots(journal: Journal, kind: str, snapshots: Iterable[StoredSnapshot]) -> int:
    """Returns how many were new and found room. The earliest stay, since those were taught on purpose."""
    stored = 0
    for snapshot in snapshots:
        held = journal.rows("snapshots", kind=kind, source=snapshot.source)
        if len(held) >= MOST_SNAPSHOTS:
            continue
        digest = store_image(journal, snapshot.image)
        if snapshot.descriptor:
            journal.connection.execute("replace into descriptors values (?, ?, ?)", [digest, *snapshot.descriptor])
        if all(row["digest"] != digest for row in held):
            journal.insert("snapshots", {"kind": kind, "source": snapshot.source, "digest": digest})
            stored += 1
    return stored
