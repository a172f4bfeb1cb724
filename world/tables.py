"""Reading CSV as spreadsheets save it, and writing it so that they run none of it."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from world.errors import BadInput
from world.text import normalise, printable

SUFFIXES = (".csv", ".tsv", ".txt")
_FORMULA_SIGNS = ("=", "+", "-", "@")


def csv_table(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return table.getvalue()


def _cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return ("'" if text.lstrip().startswith(_FORMULA_SIGNS) else "") + printable(text)


def read_table(content: bytes, source: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not blank, with the line that it starts on. It holds its filled cells, by their headings."""
    text = _decoded(content)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a whole world
    declared = re.match(r'"?sep=([,;\t|])"?[,;]*\r?\n', text, re.IGNORECASE)  # Excel's own first line
    first = re.split(r"[\r\n]", text.lstrip(), maxsplit=1)[0]
    delimiter = declared[1] if declared else max(",;\t", key=first.count)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    headings: list[str] = []
    start = 1
    try:
        for row in reader:
            line, start, cells = start, reader.line_num + 1, [_unguarded(cell.strip()) for cell in row]
            if not any(cells) or (declared and line == 1):
                continue
            if not headings:
                headings = _headings(cells, f"{source}, line {line}")
            elif any(cells[len(headings) :]):
                raise BadInput(
                    f"{source}, line {line}: it has more cells than headings. Put quotes round a cell with a "
                    f"{delimiter!r} in it."
                )
            else:
                yield line, {name: cell for name, cell in zip(headings, cells, strict=False) if name and cell}
    except csv.Error as error:
        raise BadInput(f"{source}, line {start}: this is not valid CSV ({error}).") from error


def _headings(cells: list[str], place: str) -> list[str]:
    names = [normalise(cell).replace(" ", "_") for cell in cells]
    if len(set(filter(None, names))) < len([*filter(None, names)]):
        raise BadInput(f"{place}: two columns have the same heading.")
    return names


def _decoded(content: bytes) -> str:
    """Excel saves "Unicode text" as UTF-16, and plain CSV in the Windows code page."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(_FORMULA_SIGNS) else cell
