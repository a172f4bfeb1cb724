"""What the form of a whole line says, beyond its clauses. Nothing after the parser needs to look at the text."""

from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import takewhile

from grounder.acts import Act
from grounder.lexicon.rules import STOP_WORD
from grounder.parsing.grammar import english
from grounder.parsing.tokens import tokenise
from grounder.parsing.tree import GAP, Tree


class Mark(StrEnum):
    WONDERING = auto()  # "the sofa?", but not "could you go to the sofa?"
    ELLIPTICAL = auto()  # "and the sofa", "the sofa?"
    ASSENT = auto()  # "ok" or "that one", which is a yes only while a question is open
    THEN = auto()  # it opens with "then" or "after that"
    ALSO = auto()


def marks_of(text: str, tokens: list[str], trees: Sequence[Tree]) -> frozenset[Mark]:
    opening = takewhile(lambda leaf: leaf.label in ("LINK", GAP), (leaf for tree in trees for leaf in tree.leaves()))
    links = [leaf for leaf in opening if leaf.label == "LINK" and leaf.word != "now" and "first" not in leaf.word]
    asks = text.rstrip().endswith("?")
    found = {
        Mark.WONDERING: asks and not any(english().lists(token, "REQUESTING") for token in tokens),
        Mark.ELLIPTICAL: asks or tokens[:1] == ["and"],
        Mark.ASSENT: english().lists(" ".join(tokens), "ASSENT"),
        Mark.THEN: any(link.meaning in ("then", "later") for link in links),
        Mark.ALSO: any(link.word == "also" for link in links),
    }
    return frozenset(mark for mark, holds in found.items() if holds)


def says_stop(text: str) -> bool:
    """Told at a glance, so that a stop need not wait for the parser, or for the lines ahead of it."""
    return bool(STOP_WORD.search(text))


def calls_off(text: str) -> bool:
    """Likewise, but milder: "wait" and "never mind" are only about what we have been told to do."""
    senses = english().senses.get(" ".join(tokenise(text[:100])), ())
    return any(sense.label in ("STOP", "WAIT") or sense.symbol == Act.CANCEL for sense in senses)
