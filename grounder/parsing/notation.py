"""The notation that the grammar and its word lists share."""

import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

_INNERMOST = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


def expand(pattern: str) -> list[str]:
    """Every phrase that a pattern allows, the plainest first: `(a|b)` is a choice, and `[a|b]` may be left out."""
    group = _INNERMOST.search(pattern)
    if not group:
        return [" ".join(pattern.split())]
    choices = group[1].split("|") if group[1] is not None else ["", *group[2].split("|")]
    before, after = pattern[: group.start()], pattern[group.end() :]
    return list(dict.fromkeys(phrase for choice in choices for phrase in expand(before + choice + after)))


def statements(suffix: str) -> Iterator[str]:
    """The lines of the English files with this suffix."""
    for file in sorted((files(__package__) / "english").iterdir(), key=str):
        if file.name.endswith(suffix):
            yield from lines_of(file)


def lines_of(file: Traversable) -> Iterator[str]:
    """Without comments, and with indented lines joined on."""
    text = re.sub(r"#.*", "", file.read_text("utf-8"))
    return filter(None, map(str.strip, re.sub(r"\n +", " ", text).splitlines()))
