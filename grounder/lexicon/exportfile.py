"""Reading an export, which someone may have edited or written from nothing."""

import base64
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from grounder.lexicon import facts, rules
from grounder.lexicon.atlas import KeptMap, sketch_of
from grounder.lexicon.database import Row
from grounder.lexicon.entry import Category, Entry
from grounder.lexicon.exporting import FORMAT
from grounder.lexicon.facts import Fact, Subject
from grounder.lexicon.snapshot import JPEG, LARGEST_IMAGE, PNG
from world.errors import BadInput
from world.files import parse_json, read_text
from world.geometry import Pose
from world.scene import Thing
from world.schema import Label, Record, validate
from world.text import normalise, suggestion

MOST_BYTES = 1_000_000_000


@dataclass
class Export:
    """Rows lack `at`, `teacher` and `utterance` where the file does not say how they were learned."""

    source: str
    words: dict[tuple[str, str], dict[Entry, Row]] = field(default_factory=lambda: defaultdict(dict))  # by word, site
    feedback: list[Row] = field(default_factory=list)
    snapshots: list[Row] = field(default_factory=list)
    objects: dict[str, list[Thing]] = field(default_factory=lambda: defaultdict(list))
    facts: dict[tuple[str, str, str], tuple[Fact, Row]] = field(default_factory=dict)  # by key
    maps: list[KeptMap] = field(default_factory=list)  # the oldest first


def read_export(path: Path) -> Export:
    export = Export(path.name)
    if not (text := read_text(path, MOST_BYTES)).strip():
        raise BadInput(f"{path} is empty.")
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        data = parse_json(line, str(path), number)
        named = [value for key, value in data.items() if normalise(key) == "record"] if isinstance(data, dict) else []
        name = normalise(str(named[0])) if named else "word"
        if name not in _RECORDS:
            raise BadInput(f'{place}: "{name}" is not a sort of record.{suggestion(name, _RECORDS)}')
        record = validate(_RECORDS[name], data, place)
        try:
            record.add_to(export)
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from error
    return export


def _spelled(choice: Any) -> Any:
    return normalise(choice).replace("color", "colour") if isinstance(choice, str) else choice


class _Line(Record):
    model_config = ConfigDict(str_max_length=MOST_BYTES)  # any limit also makes pydantic refuse broken Unicode

    record: str = "word"

    def add_to(self, export: Export) -> None:
        raise NotImplementedError


class _Heading(_Line):
    format: int = FORMAT

    def add_to(self, export: Export) -> None:
        if self.format > FORMAT:
            raise BadInput("this export is from a newer Wayword. Upgrade to import it.")


class _Lesson(_Line):
    at: str = ""
    teacher: str = ""
    utterance: str = ""

    def origin(self) -> Row:
        origin = {"at": self.at, "teacher": self.teacher, "utterance": self.utterance}
        return origin if self.at else {key: value for key, value in origin.items() if value}


class _Word(_Lesson):
    word: str
    category: Annotated[Category, BeforeValidator(_spelled)]
    meaning: str = ""
    site: str = ""
    x: float | None = None
    y: float | None = None
    yaw: float = 0.0
    confirmed: bool = True
    weight: float = 1.0

    def add_to(self, export: Export) -> None:
        pose = None if self.x is None or self.y is None else Pose(self.x, self.y, self.yaw)
        entry = rules.tidy(Entry(self.word, self.category, self.meaning, self.site, pose, self.confirmed, self.weight))
        rivals = export.words[entry.word, entry.site]
        for rival in rivals.keys() - {entry}:
            if rival.confirmed or entry.confirmed or (rival.category, rival.meaning) == (entry.category, entry.meaning):
                raise BadInput(f'an earlier line says that "{entry.word}" is {rules.describe(rival)}.')
        rivals.setdefault(entry, self.origin())


class _Feedback(_Lesson):
    word: str
    meaning: str = ""
    verdict: Annotated[Literal["confirmed", "denied"], BeforeValidator(_spelled)]

    def add_to(self, export: Export) -> None:
        row = {"word": rules.tidy_word(self.word), "meaning": self.meaning, "verdict": self.verdict}
        export.feedback.append(row | self.origin())


class _Snapshot(_Lesson):
    kind: str
    source: Label
    image: Annotated[str, Field(max_length=LARGEST_IMAGE * 4 // 3 + 4)]

    def add_to(self, export: Export) -> None:
        if not (image := _decoded(self.image)).startswith((PNG, JPEG)):
            raise BadInput("the image is not a PNG or JPEG in Base64.")
        row = {"kind": rules.tidy_word(self.kind), "source": self.source, "image": image}
        export.snapshots.append(row | self.origin())


class _Object(_Line):
    site: str = ""
    id: str
    kind: str | None = None
    x: float
    y: float
    colour: str | None = None
    size: float | None = None
    z: float | None = None
    names: tuple[str, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()
    lookalikes: str | None = None

    def add_to(self, export: Export) -> None:
        export.objects[self.site].append(Thing(**self.model_dump(exclude={"record", "site"})))


class _Fact(_Lesson):
    site: str = ""
    subject: Annotated[Subject, BeforeValidator(_spelled)]
    word: Annotated[str, Field(min_length=1)]
    points: tuple[tuple[float, float], ...] = ()
    details: dict[str, str] = Field(default_factory=dict)

    def add_to(self, export: Export) -> None:
        word = rules.tidy_word(self.word) if self.subject == "room" else self.word
        fact = facts.checked(Fact(self.site, self.subject, word, self.points, tuple(self.details.items())))
        earlier, _ = export.facts.setdefault(fact.key, (fact, self.origin()))
        if not earlier.agrees_with(fact):
            raise BadInput(f'an earlier line says something else of "{word}".')


class _Map(_Line):
    site: str
    digest: str
    resolution: float
    x: float
    y: float
    yaw: float = 0.0
    width: Annotated[int, Field(gt=0)]
    cells: str

    def add_to(self, export: Export) -> None:
        kept = KeptMap(**self.model_dump(exclude={"record", "cells"}), cells=_decoded(self.cells))
        if not sketch_of(kept):
            raise BadInput("the map is damaged. Without this line, the rest can be imported.")
        export.maps.append(kept)


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        return b""


_RECORDS: dict[str, type[_Line]] = {
    "wayword lexicon": _Heading,
    "word": _Word,
    "feedback": _Feedback,
    "snapshot": _Snapshot,
    "object": _Object,
    "fact": _Fact,
    "map": _Map,
}
