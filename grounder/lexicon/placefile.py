"""Reading places as people keep them: in a table, in a list of poses, or as RViz saves waypoints."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from grounder.lexicon import rules
from grounder.lexicon.entry import Entry
from grounder.lexicon.exportfile import Export
from world.errors import BadInput
from world.files import MOST_BYTES, read_bytes, read_data, read_text
from world.geometry import Pose, wrap
from world.schema import Label, Record, Yaw, validate
from world.tables import read_table
from world.text import normalise
from world.worldfile import FARTHEST

TABLES, LISTS = (".csv", ".tsv"), (".yaml", ".yml")
_HEADINGS = ("places", "waypoints", "locations")
_TINY = 1e-3


class _Place(Record):
    synonyms: ClassVar = {"theta": "yaw", "heading": "yaw", "label": "name", "place": "name"}

    name: Label
    x: float
    y: float
    z: float = 0.0
    yaw: Yaw | None = None
    qx: float = 0.0
    qy: float = 0.0
    qz: float = 0.0
    qw: float = 0.0

    def pose(self) -> Pose:
        x, y, z, w = self.qx, self.qy, self.qz, self.qw
        if max(abs(self.x), abs(self.y)) > FARTHEST:
            raise BadInput(f"it is over {FARTHEST:,} m from the origin.")
        turn = math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
        return Pose(self.x, self.y, wrap(turn) if self.yaw is None else self.yaw)


def holds_places(path: Path) -> bool:
    """Rather than an export, which is a whole record a line, whatever its name."""
    suffix = path.suffix.lower()
    return suffix in TABLES + LISTS or (suffix == ".json" and any(f'"{key}":' in read_text(path) for key in _HEADINGS))


def read_places(path: Path, site: str) -> Export:
    export = Export(path.name)
    for where, fields in _rows(path) if path.suffix.lower() in TABLES else _items(path):
        place = validate(_Place, fields, where)
        try:
            entry = rules.tidy(Entry(place.name, "place", site=site, pose=place.pose()))
        except BadInput as error:
            raise BadInput(f"{where}: {error}") from error
        if (entry.word, site) in export.words:
            raise BadInput(f'{where}: the name "{entry.word}" is used twice.')
        export.words[entry.word, site][entry] = {}
    if not export.words:
        raise BadInput(f"{path} lists no places.")
    return export


def _rows(path: Path) -> Iterator[tuple[str, Any]]:
    for line, row in read_table(read_bytes(path, MOST_BYTES), path, _Place.model_fields):
        yield f"{path}, line {line}", row


def _items(path: Path) -> Iterator[tuple[str, Any]]:
    data = read_data(path)
    if isinstance(data, dict):
        data = next((listed for key, listed in data.items() if normalise(str(key)) in _HEADINGS), data)
    if isinstance(data, dict):
        for name, item in data.items():
            yield f"{path}, {name}", {"name": name} | _flat({"pose": item}) if item else item
    elif isinstance(data, list):
        for number, item in enumerate(data, 1):
            yield f"{path}, item {number}", _flat(item) if isinstance(item, dict) else item


def _flat(item: dict[Any, Any]) -> dict[Any, Any]:
    """With a `pose`, a `position` and an `orientation` spread out as x, y and so on."""
    flat: dict[Any, Any] = {}
    for key, value in item.items():
        match key, value:
            case "pose" | "position", dict():
                flat |= _flat(value)
            case "pose" | "position", [_, _] | [_, _, _]:
                third = "z" if key == "position" or item.keys() & {"orientation", "yaw", "theta"} else "yaw"
                flat |= zip(("x", "y", third), value, strict=False)
            case "orientation", dict():
                flat |= {f"q{axis}" if axis in [*"xyzw"] else axis: part for axis, part in value.items()}
            case "orientation", [first, _, third, _]:
                # RViz puts w first, and ROS's messages last. On a floor, x and y are 0.
                is_w_first = not _is_zero(first) or (_is_zero(third) and "pose" in item)
                flat |= zip(("qw", "qx", "qy", "qz") if is_w_first else ("qx", "qy", "qz", "qw"), value, strict=True)
            case _:
                flat[key] = value
    return flat


def _is_zero(number: Any) -> bool:
    try:
        return abs(float(number)) < _TINY
    except (TypeError, ValueError):  # the schema will say what is wrong with it
        return False
