"""Constituency trees, with a meaning at every node."""

from collections.abc import Iterator
from typing import Any, NamedTuple

GAP = "GAP"  # the label of words that were passed over
ASKING, HEDGING = "ASKING", "HEDGING"  # and of those, such as "could you" and "we might", that only go before a clause


class Note(NamedTuple):
    """A liberty that the parser took with a word."""

    word: str  # empty if no one word is to blame
    taken_as: str = ""  # empty if the word was left unread
    safe: bool = False  # whether the robot may act on the reading without asking


class Tree(NamedTuple):
    label: str
    meaning: Any
    cost: float = 0.0  # negative log prior
    children: tuple["Tree", ...] = ()
    word: str = ""  # a leaf's text
    notes: tuple[Note, ...] = ()
    rule: str = ""  # the line of the grammar that joined the children
    fringe: tuple["Tree", ...] = ()  # its leaves, if they have been listed

    def leaves(self) -> Iterator["Tree"]:
        if self.fringe:
            return iter(self.fringe)
        waiting, found = [self], list[Tree]()
        while waiting:
            if (tree := waiting.pop()).children:
                waiting += tree.children
            else:
                found.append(tree)
        return iter(found[::-1])

    def with_fringe(self) -> "Tree":
        """For a tree whose leaves will be asked for again and again."""
        return self._replace(fringe=tuple(self.leaves()))

    @property
    def is_unread(self) -> bool:
        return self.label == GAP and any(not (note.safe or note.taken_as) for note in self.notes)

    @property
    def text(self) -> str:
        return " ".join([leaf.word for leaf in self.leaves() if leaf.label != GAP])

    def __str__(self) -> str:
        """In the bracket notation of treebanks."""
        if self.label == self.word:
            return self.word
        return f"({self.label} {' '.join(map(str, self.children)) or self.word})"


class Span(NamedTuple):
    """A tree over the tokens from `start` up to `end`."""

    start: int
    end: int
    tree: Tree
