"""Reading CSV as spreadsheets save it, and writing it so that they run none of it."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from world.errors import BadInput
from world.text import normalise, printable

SUFFIXES = (".csv", ".tsv", ".txt")
MOST_TITLE_LINES = 20
MISSPELT = 0.9  # a heading so like a key is no note of its author's own
_FORMULA_SIGNS = ("=", "+", "-", "@")


def csv_table(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return table.getvalue()


def _cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return ("'" if text.lstrip().startswith(_FORMULA_SIGNS) else "") + printable(text)


def read_table(content: bytes, path: Path, keys: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not blank, with the line that it starts on. It holds its filled cells, by their headings.

    The headings are on the line that has most of the keys. Above it may be a title, or Excel's "sep=;".
    """
    from ftfy import guess_bytes  # slow to import

    text = guess_bytes(content)[0].removeprefix("\ufeff")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a whole world
    lines = io.StringIO(text, newline=None).readlines()
    known = [len({*keys} & {*map(_heading, re.split('[,;\t|"]', line))}) for line in lines[:MOST_TITLE_LINES]]
    if not any(known):
        raise BadInput(f"{path}: it needs a line of headings, from among {', '.join(keys)}.")
    top = known.index(max(known))
    delimiter = max(",;\t|", key=lines[top].count)
    reader = csv.reader(lines[top:], delimiter=delimiter, skipinitialspace=True, strict=True)
    start = top + 1
    try:
        headings = _headings(next(reader), keys, f"{path}, line {start}")
        start = top + reader.line_num + 1
        for row in reader:
            line, start, cells = start, top + reader.line_num + 1, [_unguarded(cell.strip()) for cell in row]
            if any(cells[len(headings) :]):
                raise BadInput(
                    f"{path}, line {line}: it has more cells than headings. Put quotes round a cell with a "
                    f"{delimiter!r} in it."
                )
            if any(cells):
                yield line, {name: cell for name, cell in zip(headings, cells, strict=False) if name and cell}
    except csv.Error as error:
        raise BadInput(f"{path}, line {start}: this is not valid CSV ({error}).") from error


def _headings(cells: list[str], keys: Collection[str], place: str) -> list[str]:
    names = [*map(_heading, cells)]
    if len(set(filter(None, names))) < len([*filter(None, names)]):
        raise BadInput(f"{place}: two columns have the same heading.")
    for name in names:
        if name not in keys and (close := get_close_matches(name, {*keys} - {*names}, 1, MISSPELT)):
            raise BadInput(f'{place}: is "{name}" meant to be "{close[0]}"? Correct the heading, or choose another.')
    return names


def _heading(cell: str) -> str:
    return normalise(cell).replace(" ", "_")


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(_FORMULA_SIGNS) else cell
