"""How commands print: lines, tables and JSON in which users' text stays text, and exports."""

import json
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from world.errors import BadInput, WaywordError
from world.privacy import make_file
from world.tables import csv_table
from world.text import printable

WIDEST_PADDING = 40  # one long cell should not push a whole column off the screen


def echo(line: str = "", *, err: bool = False) -> None:
    click.echo(printable(line), err=err)


def json_lines(records: Iterable[Any]) -> str:
    return "".join(f"{json.dumps(record)}\n" for record in records)


def echo_json(records: Iterable[Any]) -> None:
    click.echo(json_lines(records), nl=False)


def write_out(text: str, path: Path | None, force: bool) -> None:
    """As UTF-8, to standard output or to a file. A file that is replaced stays whole until the new one is."""
    if path is None or str(path) == "-":
        click.echo(text.encode(), nl=False)
        return
    if path.is_file():
        with path.open("rb") as file:
            if file.read(15) == b"SQLite format 3":
                raise BadInput(f"{path} is a database, and an export would destroy it. Name another file.")
        if not force:
            raise BadInput(f"{path} exists. Add --force to replace it.")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(text.encode())
            return
        with TemporaryDirectory(dir=path.resolve().parent) as folder:
            Path(folder, path.name).write_bytes(text.encode())
            make_file(path)
            shutil.copymode(path, Path(folder, path.name))
            Path(folder, path.name).replace(path.resolve())
    except OSError as error:
        raise BadInput(f"Can't write {path}: {error.strerror}.") from error


def write_rows(
    columns: Sequence[str], rows: Iterable[Any], path: Path | None, force: bool, form: str | None = None
) -> None:
    """As CSV if that is the form or the file's own, and otherwise as JSON Lines."""
    if form == "csv" or (form is None and path and path.suffix.lower() == ".csv"):
        mark = "\ufeff" if path else ""  # without it, Excel misreads accents
        write_out(mark + csv_table(columns, rows), path, force)
    else:
        write_out(json_lines(rows), path, force)


def require_consent(question: str) -> None:
    if not sys.stdin.isatty():
        raise WaywordError(f"{question} Add --yes to agree. Nothing was changed.")
    if not click.confirm(question, err=True):
        raise WaywordError("Nothing was changed.")


def echo_table(headings: Sequence[str], rows: Sequence[Sequence[object]], if_none: str = "") -> None:
    """Empty columns are left out. With no rows, `if_none` goes to standard error."""
    if not rows:
        echo(if_none, err=True)
        return
    columns = [_padded(column) for column in zip(headings, *rows, strict=True) if any(c != "" for c in column[1:])]
    heading, *lines = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
    click.secho(heading, bold=True)
    click.echo("\n".join(lines))


def _padded(column: Sequence[object]) -> list[str]:
    texts = {cell: printable(str(cell)) for cell in set(column)}
    width = min(max(map(_width, texts.values())), WIDEST_PADDING)
    padded = {cell: text + " " * (width - _width(text)) for cell, text in texts.items()}
    return [padded[cell] for cell in column]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(mark) in ("W", "F") for mark in text)
    return len(text) + wide - sum(1 for mark in text if unicodedata.combining(mark))
