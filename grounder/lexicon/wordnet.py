"""Proposes what an unknown English word may be a synonym for, where WordNet is installed.

Its two files of nouns are searched as they lie, which takes milliseconds, where nltk's reader takes seconds to load.
The figures are in docs/results.md.
"""

import os
import sys
import zipfile
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from inflection import singularize

COMMON_SENSES = 3  # of a kind; its rarer ones are seldom objects
NEIGHBOURS = (b"@", b"~")  # the pointers to a hypernym and to a hyponym


def kinds_like(word: str, kinds: frozenset[str]) -> frozenset[str]:
    """The kinds that share a sense with the word, or are just above or below it."""
    index, data = _nouns(os.environ.get("NLTK_DATA", ""))
    close = set(senses := _senses(index, word) + _senses(index, singularize(word)))
    for sense in senses:
        fields = data[int(sense) : data.find(b"|", int(sense))].split()
        close.update(fields[n + 1] for n, field in enumerate(fields[:-1]) if field in NEIGHBOURS)
    return frozenset(kind for kind in kinds if close and close.intersection(_senses(index, kind)[:COMMON_SENSES]))


@lru_cache(maxsize=4096)
def _senses(index: bytes, word: str) -> list[bytes]:
    """Where each stands in the data file, the commonest first."""
    start = index.find(b"\n%s n " % word.replace(" ", "_").encode(errors="replace"))
    fields = index[start : index.find(b"\n", start + 1)].split() if start >= 0 else []
    return [field for field in fields[1:] if len(field) == 8 and field.isdigit()]


@cache
def _nouns(nltk_path: str) -> tuple[bytes, bytes]:
    """The index and the data, from where nltk's downloader or Debian puts them. Empty if there are none."""
    roots: list[str | Path] = [*filter(None, nltk_path.split(os.pathsep)), Path.home() / "nltk_data"]
    roots += [
        Path(top, part, "nltk_data") for top in (sys.prefix, "/usr", "/usr/local") for part in ("", "share", "lib")
    ]
    places = [Path(root, "corpora", name) for root in roots for name in ("wordnet", "wordnet.zip")]
    for place in [*places, Path("/usr/share/wordnet")]:
        with suppress(OSError, zipfile.BadZipFile, KeyError):
            folder = zipfile.Path(place, "wordnet/") if place.suffix == ".zip" else place
            return (folder / "index.noun").read_bytes(), (folder / "data.noun").read_bytes()
    return b"", b""
