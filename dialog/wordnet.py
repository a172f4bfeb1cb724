"""Proposes what an unknown English word may be a synonym for, where nltk and its WordNet data are installed."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def kinds_like(word: str, kinds: frozenset[str]) -> frozenset[str]:
    """The kinds that share a sense with the word, or are just above or below it."""
    if not (wordnet := _wordnet()):
        return frozenset()
    senses = wordnet.synsets(word.replace(" ", "_"), "n")
    close = {*senses, *(other for sense in senses for other in (*sense.hypernyms(), *sense.hyponyms()))}
    return frozenset(kind for kind in kinds if close.intersection(wordnet.synsets(kind.replace(" ", "_"), "n")[:3]))


@cache
def _wordnet() -> Any:
    # Importing nltk takes a second, so its usual folders are checked for the data first.
    folders: list[str | Path] = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), Path.home() / "nltk_data"]
    folders += [
        Path(root, inner, "nltk_data") for root in (sys.prefix, "/usr", "/usr/local") for inner in ("", "share")
    ]
    if not (find_spec("nltk") and any(any(Path(folder, "corpora").glob("wordnet*")) for folder in folders if folder)):
        return None
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        return None
    return wordnet
