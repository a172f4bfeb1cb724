"""The words for kinds and colours that need no teaching."""

from collections import defaultdict
from functools import cache
from importlib.resources import files


class Thesaurus:
    """Words of one category, each leading to a symbol. A word that it lacks is its own symbol."""

    def __init__(self, text: str) -> None:
        self.symbols: dict[str, str] = {}
        self.similar: dict[str, set[str]] = defaultdict(set)
        self.sorts: dict[str, set[str]] = defaultdict(set)
        for line in text.splitlines():
            if line and not line.startswith("#"):
                self._read(line)

    def symbol(self, word: str) -> str:
        return self.symbols.get(word, word)

    def _read(self, line: str) -> None:
        link = next(mark for mark in "=~>" if mark in line)
        head, others = line.split(f" {link} ")
        self.symbols.setdefault(head, head)
        for word in others.split(", "):
            self.symbols.setdefault(word, head if link == "=" else word)
            if link == "~":
                self.similar[head].add(word)
                self.similar[word].add(head)
            elif link == ">":
                self.sorts[head].add(word)


@cache
def kinds() -> Thesaurus:
    return Thesaurus((files(__package__) / "kinds.txt").read_text("utf-8"))


@cache
def rooms() -> dict[str, list[str]]:
    """Each word for a sort of room, with all the words for that sort."""
    lines = (files(__package__) / "rooms.txt").read_text("utf-8").splitlines()
    return {word: words for words in (line.split(", ") for line in lines if line[0] != "#") for word in words}


@cache
def colours() -> Thesaurus:
    return Thesaurus((files(__package__) / "colours.txt").read_text("utf-8"))


@cache
def furnishings() -> Thesaurus:
    """The kinds, and many more words for what is found in rooms. Where the two lists differ, these come first."""
    names = ("furnishings.txt", "kinds.txt")
    both = Thesaurus("\n".join((files(__package__) / name).read_text("utf-8") for name in names))
    both.symbols |= kinds().symbols | {word: symbol for word, symbol in both.symbols.items() if word != symbol}
    return both
