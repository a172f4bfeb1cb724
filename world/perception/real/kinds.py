"""The everyday kinds, from kinds.txt."""

from enum import StrEnum, auto
from importlib.resources import files
from typing import NamedTuple

PERSON = "person"


class Rests(StrEnum):
    FLOOR = auto()
    TOP = auto()
    EITHER = auto()
    WALL = auto()


class Kind(NamedTuple):
    height: float
    width: float
    varies: float
    rests: Rests
    labels: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()


def _read(line: str) -> tuple[str, Kind]:
    name, height, width, varies, rests, *lists = (cell.strip() for cell in line.split("|"))
    labels, phrases = (tuple(filter(None, cell.replace("=", name).split(", "))) for cell in lists)
    return name, Kind(float(height), float(width), float(varies), Rests(rests), labels, phrases)


_LINES = (files(__package__) / "kinds.txt").read_text("utf-8").splitlines()
EVERYDAY = dict(_read(line) for line in _LINES if not line.startswith("#"))
ANYTHING = Kind(0.4, 0.4, 0.8, Rests.EITHER)


def usual(kind: str | None) -> Kind:
    return EVERYDAY.get(kind or "", ANYTHING)
