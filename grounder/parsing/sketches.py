"""A line reduced to its outline: "go to the lab, and not the hall first" is "go to @0 , and not @1 first".

A line has one only if it holds nothing but places and the words of english/itinerary.txt. That list has no clock time,
manner or deed, so a reader of sketches can't pass over any.
"""

import re
from typing import NamedTuple

from grounder.meaning import Description, Family, Trait, just
from grounder.parsing.lattice import Lattice
from grounder.parsing.notation import statements
from grounder.parsing.spelling import respellings
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import Tree
from grounder.parsing.vocabulary import Vocabulary

PLACE = r"@\d+"

_WORDS = frozenset(word for line in statements("itinerary.txt") for word in line.split()) | {BREAK, PAUSE}
_RUN = re.compile(rf"{PLACE}(?: {PLACE}){{2,}}")  # a list with no commas, where two alone may be "the kitchen table"
_ONE_OF_SEVERAL = re.compile(r"\b(?:the|to) (?:first|second|third|fourth|fifth|1st|2nd|3rd|next|last|final) @")


class LineSketch(NamedTuple):
    text: str
    places: list[Description]  # by their numbers in the text
    words: tuple[Tree, ...]


def sketch_of(lattice: Lattice, vocabulary: Vocabulary) -> LineSketch | None:
    nouns = {
        (start, end): just(Trait(Family[word.label], word.meaning))
        for start, end, word in sorted(lattice.words, key=lambda span: -span.tree.cost)
        if (word.label == "NAME" or (word.label == "KIND" and vocabulary.has_kind(word.meaning)))
        and all(note.safe for note in word.notes)
    }
    words, at, tokens = [], 0, lattice.tokens
    while at < len(tokens):
        end = max((end for start, end in nouns if start == at), default=at)
        if end > at + (tokens[at] in _WORDS):
            words.append(Tree("PLACE", nouns[at, end], word=" ".join(tokens[at:end])))
        elif word := _listed(tokens[at], vocabulary):
            words.append(Tree(word, None, word=tokens[at]))
        else:
            return None
        at += len(words[-1].word.split())
    places = [*dict.fromkeys(word.meaning for word in words if word.meaning)]
    outline = " ".join(f"@{places.index(word.meaning)}" if word.meaning else word.label for word in words)
    if _ONE_OF_SEVERAL.search(outline):
        return None
    text = re.sub(r"\bthe ", "", re.sub(r"(?<=\d) the (?=@)", " , ", outline))
    text = _RUN.sub(lambda run: run[0].replace(" ", " , "), text)
    return LineSketch(text, places, tuple(words))


def any_of(*phrases: str) -> re.Pattern[str]:
    """Whole words only. An @ stands for any place."""
    return re.compile(rf"(?<![\w@])(?:{'|'.join(phrases).replace('@', PLACE)})(?!\w)")


def places_in(text: str) -> list[int]:
    return [int(place[1:]) for place in re.findall(PLACE, text)]


def _listed(token: str, vocabulary: Vocabulary) -> str | None:
    """As it is, or as the listed word of which it is surely a misspelling."""
    if token in _WORDS:
        return token
    if vocabulary.knows(token):
        spellings = [str(sense.symbol) for sense in vocabulary.senses(token) if sense.label == "SOUNDS_LIKE"]
    else:
        spellings = [one.words for one in respellings(token, vocabulary) if one.safe]
    return next((word for word in spellings if word in _WORDS), None)
