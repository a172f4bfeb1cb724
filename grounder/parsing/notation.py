"""The notation that the grammar and its word lists share."""

import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

_PART = re.compile(r"[()\[\]|]|[^()\[\]|]+")


def expand(pattern: str) -> list[str]:
    """Every phrase that a pattern allows, the plainest first: `(a|b)` is a choice, and `[a|b]` may be left out."""
    return list(dict.fromkeys(" ".join(phrase.split()) for phrase in _choices(iter(_PART.findall(pattern)))))


def _choices(parts: Iterator[str]) -> list[str]:
    """Up to the bracket that closes this group."""
    done, begun = list[str](), [""]
    for part in parts:
        if part in ")]":
            break
        if part == "|":
            done, begun = done + begun, [""]
        else:
            endings = _choices(parts) if part == "(" else ["", *_choices(parts)] if part == "[" else [part]
            begun = [start + ending for start in begun for ending in endings]
    return done + begun


def statements(suffix: str) -> Iterator[str]:
    """The lines of the English files with this suffix."""
    for file in sorted((files(__package__) / "english").iterdir(), key=str):
        if file.name.endswith(suffix):
            yield from lines_of(file)


def lines_of(file: Traversable) -> Iterator[str]:
    """Without comments, and with indented lines joined on."""
    text = re.sub(r"#.*", "", file.read_text("utf-8"))
    return filter(None, map(str.strip, re.sub(r"\n +", " ", text).splitlines()))
