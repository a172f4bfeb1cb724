"""The rows of a corpus or a script, from JSON Lines or CSV, and the worlds that they name."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from world.errors import BadInput
from world.files import MOST_BYTES, parse_json, read_bytes, read_text
from world.schema import Record, validate
from world.tables import SUFFIXES, read_table
from world.worldfile import World, find_world, parse_world

Form = TypeVar("Form", bound=Record)

_STRUCTURED = ("world", "expect", "turns")  # columns whose cells may hold JSON
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def read_rows(path: Path, keys: Collection[str]) -> Iterator[tuple[int, Any]]:
    """Each with its line's number. A row that is not valid JSON comes as its error, so that the rest can be read.

    A table's other columns than the keys are its author's own notes, and become "meta" if that is a key.
    """
    if path.suffix.lower() in _WORKBOOKS:
        raise BadInput(f"{path} is a workbook. Save its sheet as CSV, and name that.")
    content = read_bytes(path, MOST_BYTES)
    if path.suffix.lower() not in SUFFIXES or content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        yield from json_rows(read_text(path).split("\n"), str(path))
        return
    for number, row in read_table(content, path, keys):
        notes = {key: cell for key, cell in row.items() if key not in keys}
        try:
            values = {key: _value(key, cell, path, number) for key, cell in row.items() if key in keys}
            yield number, ({"meta": notes} if notes and "meta" in keys else {}) | values
        except BadInput as error:
            yield number, error


def json_rows(lines: Iterable[str], source: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, parse_json(line, source, number)
        except BadInput as error:
            yield number, error


def read_records(path: Path, schema: type[Form]) -> Iterator[tuple[int, Form]]:
    """The first bad row ends it."""
    for number, row in read_rows(path, schema.model_fields):
        if isinstance(row, BadInput):
            raise row
        yield number, validate(schema, row, f"{path}, line {number}")


def _value(key: str, cell: str, path: Path, number: int) -> Any:
    return parse_json(cell, str(path), number) if key in _STRUCTURED and cell.startswith(("{", "[")) else cell


class Worlds:
    """Reads a world once, if it is named or if rows repeat it in a run. `default` is for the rows with none."""

    def __init__(self, default: World | None = None) -> None:
        self._default = default
        self._named: dict[tuple[Path, str], World] = {}
        self._latest: tuple[tuple[Path, Any], World] | None = None

    def of(self, given: Any, place: str, folder: Path) -> World:
        """A world in full, a file in the folder, or a demo."""
        if given is None and self._default:
            return self._default
        if not isinstance(given, str):
            if not self._latest or self._latest[0] != (folder, given):
                self._latest = (folder, given), parse_world(given, f"{place}, world", folder)
            return self._latest[1]
        if (folder, given) not in self._named:
            try:
                self._named[folder, given] = find_world(given.strip().replace("\\", "/"), folder)
            except (BadInput, OSError) as error:
                raise BadInput(f"{place}, world: {error}") from error
        return self._named[folder, given]
