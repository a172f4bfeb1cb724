"""Reading, exporting and deleting logged conversations."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from dialog.log.schema import JSON_COLUMNS, SCHEMA, default_log
from grounder.lexicon.database import Database, Row
from grounder.lexicon.entry import Entry
from world.errors import BadInput, WaywordError
from world.geometry import Pose
from world.text import normalise, well_formed

if TYPE_CHECKING:
    from world.worldfile import World

COLUMNS = (
    *("conversation", "participant", "turn", "at", "text", "readings", "candidates", "decision", "reply"),
    *("actions", "pose", "timings", "not_understood", "outcome", "visited", "end_pose"),
    *("condition", "strategy", "world", "trial", "target", "options", "choice"),
)
TRIAL_COLUMNS = ("conversation", "participant", "condition", "strategy", "world", "trial", "target")


class Start(NamedTuple):
    """How a conversation began, which is enough to hold it again."""

    world: Any  # for parse_world
    options: Row
    entries: tuple[Entry, ...]


class Misunderstanding(NamedTuple):
    phrase: str
    times: int
    example: str  # the latest sentence that held it


class LogReader:
    def __init__(self) -> None:
        path = default_log()
        self._database = Database(path if path.exists() else None, SCHEMA)
        self._names: dict[str, str] = {}  # of worlds, by their digests

    def close(self) -> None:
        self._database.close()

    def conversations(self, numbers: Sequence[int] = (), participant: str | None = None) -> list[Row]:
        """Oldest first: those with these numbers or else all, and only the participant's if one is named."""
        rows = self._database.select(
            """select id, at, participant, condition, (select count(*) from turns where conversation = id) as turns,
            (select text from turns where conversation = id order by turn limit 1) as opening
            from conversations order by id"""
        )
        if missing := set(numbers) - {row["id"] for row in rows}:
            raise BadInput(f"There is no conversation {min(missing)} in the log.")
        wanted = participant and well_formed(participant).strip()
        rows = [row for row in rows if wanted in (None, row["participant"].strip())]
        return [row for row in rows if not numbers or row["id"] in numbers]

    def turns(self, conversations: Iterable[Row]) -> Iterator[Row]:
        for conversation in conversations:
            heading = self._heading(conversation)
            rows = self._database.select("select * from turns where conversation = ? order by turn", conversation["id"])
            for row in rows:
                row |= {column: json.loads(row[column] or "null") for column in JSON_COLUMNS}
                row |= {column: heading[column] for column in TRIAL_COLUMNS}
                yield {column: row[column] for column in COLUMNS}

    def trials(self, conversations: Iterable[Row]) -> list[Row]:
        """Those that were trials of a study, each with its tally."""
        return [heading for heading in map(self._heading, conversations) if heading["trial"] is not None]

    def _heading(self, conversation: Row) -> Row:
        """A world with no name goes by its digest."""
        query = (
            "select id as conversation, participant, condition, world, options, trial from conversations where id = ?"
        )
        [row] = self._database.select(query, conversation["id"])
        if (digest := row["world"]) not in self._names:
            query = "select json_extract(data, '$.name') as name from states where digest = ?"
            self._names[digest] = self._database.select(query, digest)[0]["name"] or digest[:12]
        options: Row = json.loads(row.pop("options"))
        trial: Row = json.loads(row.pop("trial") or "{}")
        strategy = options.get("strategy", "wayword" if options.get("may_ask", True) else "none")
        return row | {"strategy": strategy, "world": self._names[digest], "trial": None, "target": None} | trial

    def start(self, conversation: Row) -> Start:
        query = """select (select data from states where digest = world), options,
            (select data from states where digest = entries) from conversations where id = ?"""
        with self._database.reading() as connection:
            world, options, rows = map(json.loads, connection.execute(query, [conversation["id"]]).fetchone())
        entries = (Entry(*row) for row in rows)
        return Start(world, options, tuple(entry._replace(pose=entry.pose and Pose(*entry.pose)) for entry in entries))

    def holding(self, sentence: str, at: str) -> Row | None:
        """The conversation in which it was said, nearest to that time and within the length of a long drive."""
        query = """select id, abs(julianday(turns.at) - julianday(?)) * 24 as hours
            from turns join conversations on conversation = id
            where text = ? and participant = '' and hours < 1 order by hours limit 1"""
        return next(iter(self._database.select(query, at, sentence)), None)

    def lexicons(self, conversations: Iterable[Row]) -> set[Path]:
        """The files that they learned into, as far as the log says."""
        numbers = {conversation["id"] for conversation in conversations}
        rows = self._database.select("select id, json_extract(options, '$.lexicon') as path from conversations")
        return {Path(row["path"]) for row in rows if row["path"] and row["id"] in numbers}

    def delete(self, conversations: Iterable[Row]) -> None:
        """They are wiped from the file too, since a participant may have asked for that."""
        numbers = [[conversation["id"]] for conversation in conversations]
        with self._database.writing() as connection:
            connection.executemany("delete from turns where conversation = ?", numbers)
            connection.executemany("delete from conversations where id = ?", numbers)
            used = "select world from conversations union select entries from conversations"
            connection.execute(f"delete from states where digest not in ({used})")
        self._database.compact()


def world_then(sentence: str, at: str) -> "World | None":
    """The one in which the sentence was said at that time, if the log still has it."""
    from world.worldfile import parse_world  # slow to import

    with suppress(WaywordError), closing(LogReader()) as log:
        if sentence and (conversation := log.holding(sentence, at)):
            return parse_world({"objects": log.start(conversation).world["objects"]})  # its map may have gone since
    return None


def missed_phrases(turns: Iterable[Row]) -> list[Misunderstanding]:
    """The commonest first. A sentence that had no reading at all, and drew a question, counts as a whole."""
    times: Counter[str] = Counter()
    examples, said = {}, ""
    for turn in turns:
        said = turn["text"] or said
        lost = turn["decision"] == "ask" and not turn["readings"] and not turn["candidates"]
        for phrase in dict.fromkeys(map(normalise, turn["not_understood"] or ([turn["text"]] if lost else []))):
            times[phrase] += 1
            examples[phrase] = said
    return [Misunderstanding(phrase, count, examples[phrase]) for phrase, count in times.most_common() if phrase]
