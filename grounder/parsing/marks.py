"""What the form of a whole line says, beyond its clauses. Nothing after the parser needs to look at the text."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import takewhile

from grounder.acts import Act
from grounder.lexicon.rules import STOP_WORD
from grounder.parsing.grammar import english
from grounder.parsing.tokens import PAUSE, tokenise
from grounder.parsing.tree import ASKING, GAP, Tree

_FOR_LATER = re.compile(
    r"""\b (?:un)?till?\ (?:i\ |we\ |you.?re\ |you\ are\ )? (?:say|told|(?:tell|ask)\ (?:you|u))\ (?:to\ )? ["']?stop \b
    | \b (?:un)?till?\ (?:i|we)\ stop\ you \b | \b non[\ -]stop \b""",
    re.IGNORECASE | re.VERBOSE,
)


class Mark(StrEnum):
    WONDERING = auto()  # it ends in a question mark
    EXCITED = auto()  # by "!", or in capitals
    ELLIPTICAL = auto()  # "and the sofa", "the sofa?"
    ASSENT = auto()  # "ok" or "that one", which is a yes only while a question is open
    REVISING = auto()  # "sorry, I meant the box" takes a word back, where "I mean the box" explains it
    HALTING = auto()  # whatever else it says, it says to stop
    ROUTING = auto()  # "past the box" and "not near the box" may give a way, and not pick out a thing
    PASSING = auto()  # "past the box" in particular
    CHATTY = auto()  # a whole sentence of it was passed over
    PLEASE = auto()
    PERMITTING = auto()  # "you can go in" may lift a rule
    GREETING, THANKING = auto(), auto()
    THEN = auto()  # it opens with "then" or "after that"
    ALSO = auto()


def marks_of(text: str, tokens: list[str], trees: Sequence[Tree]) -> frozenset[Mark]:
    leaves = [leaf for tree in trees for leaf in tree.leaves()]
    opening = takewhile(lambda leaf: leaf.label in ("LINK", GAP, ASKING), leaves)
    links = [leaf for leaf in opening if leaf.label == "LINK" and leaf.word != "now" and "first" not in leaf.word]
    asks = text.rstrip().endswith("?")
    openings = [" ".join(tokens[:length]) for length in (1, 2)]
    phrases = (" ".join(tokens[at : at + length]) for at in range(min(len(tokens), 4)) for length in (2, 3))
    found = {
        Mark.WONDERING: asks,
        Mark.EXCITED: "!" in text or (text.isupper() and len(text) > 2),
        Mark.ELLIPTICAL: asks or tokens[:1] in (["and"], ["also"]) or tokens[-1:] in (["too"], ["well"]),
        Mark.ASSENT: english().lists(" ".join(token for token in tokens if token != PAUSE), "ASSENT"),
        Mark.REVISING: any(map(_revises, leaves)),
        Mark.HALTING: says_stop(text) or any(leaf.label == "STOP" for leaf in leaves),
        Mark.ROUTING: any(map(_may_give_a_way, leaves, leaves[1:])),
        Mark.PASSING: any((leaf.label, leaf.word) == ("RELATION", "past") for leaf in leaves),
        Mark.PLEASE: any(english().lists(token, "BIDDING") for token in tokens),
        Mark.PERMITTING: not asks and any(english().lists(phrase, "PERMITTING") for phrase in phrases),
        Mark.GREETING: any(sense.symbol == Act.GREET for one in openings for sense in english().senses.get(one, ())),
        Mark.THANKING: any(english().lists(opening, "THANKING") for opening in openings),
        Mark.THEN: any(link.meaning in ("then", "later") for link in links),
        Mark.ALSO: any(link.word == "also" for link in links),
    }
    return frozenset(mark for mark, holds in found.items() if holds)


def _revises(leaf: Tree) -> bool:
    is_a_turnabout = leaf.word in ("instead", "just", "then", "fine") or leaf.meaning == Act.CANCEL
    return is_a_turnabout or (leaf.label == "REPAIR" and leaf.word != "i mean")


def _may_give_a_way(word: Tree, following: Tree) -> bool:
    if word.label in ("NOT", "EXCEPT"):
        return following.label in ("RELATION", "BETWEEN")
    if word.label not in ("RELATION", "in", "from"):
        return False
    is_listed = any(english().lists(phrase, "ROUTING") for phrase in (word.word, f"{word.word} {following.word}"))
    return is_listed or (word.label == "RELATION" and word.meaning == "far")


def says_stop(text: str) -> bool:
    """Told at a glance, so that a stop need not wait for the parser, or for the lines ahead of it."""
    return bool(STOP_WORD.search(_FOR_LATER.sub("", text))) and not _is_about_a_stop(text)


def _is_about_a_stop(text: str) -> bool:
    """Only a few whole lines, such as "what's the next stop?"."""
    line = " ".join(tokenise(text[:100]))
    return "!" not in text and any(english().lists(line, label) for label in ("A_STOP", "STOP_TO_SKIP"))


def calls_off(text: str) -> bool:
    """Likewise, but milder: "wait" and "never mind" are only about what we have been told to do."""
    senses = english().senses.get(" ".join(tokenise(text[:100])), ())
    return any(sense.label in ("STOP", "WAIT") or sense.symbol == Act.CANCEL for sense in senses)
