"""What a mistyped word may have been."""

import re
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounder.parsing.vocabulary import CONTENT, Vocabulary

SLIP = 1.5  # the cost of one slip in a non-word
STRETCH = 4.5  # of two slips, or of one that made another real word
COMMON = 2e-6  # rarer strings in running text are mostly typos themselves


class Spelling(NamedTuple):
    words: str
    cost: float
    safe: bool


@cache
def frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_dict  # slow to import, and clean sentences never need it

    return dict(get_frequency_dict("en", "small"))


def is_english(word: str) -> bool:
    return frequencies().get(word, 0) >= (COMMON if len(word) > 3 else 5 * COMMON)


def respellings(word: str, vocabulary: Vocabulary) -> list[Spelling]:
    """Known words within a slip or two of an unknown one."""
    if len(word) < 2 or not word.isalpha():
        return []
    real = is_english(word)
    if word.endswith("ish") and vocabulary.knows(word[:-3]):
        return [Spelling(word[:-3], SLIP, True)]
    for drawn_out in (r"\1\1", r"\1"):
        if vocabulary.knows(short := re.sub(r"(.)\1{2,}", drawn_out, word)):
            return [Spelling(short, SLIP, True)]
    reach = 2 if len(word) >= 6 and not real else 1
    close = process.extract(word, vocabulary.likely_words, scorer=OSA.distance, score_cutoff=reach, limit=8)
    return [
        Spelling(known, SLIP if slips == 1 and not real else STRETCH, _is_safe(word, known, slips, real, vocabulary))
        for known, slips, _ in close
        if slips == close[0][1] and len(known) > 1
    ]


def split_up(word: str, vocabulary: Vocabulary) -> list[str]:
    """ "Tothe" is "to the". Any other word comes back whole."""
    if not 4 <= len(word) <= 30 or not word.isalpha() or vocabulary.knows(word) or is_english(word):
        return [word]
    halves = ([word[:cut], word[cut:]] for cut in range(2, len(word) - 1))
    pairs = [pair for pair in halves if all(vocabulary.knows(half) and is_english(half) for half in pair)]
    slipped = any(spelling.safe for spelling in respellings(word, vocabulary))
    return pairs[0] if pairs and not slipped else [word]


def _is_safe(word: str, known: str, slips: float, real: bool, vocabulary: Vocabulary) -> bool:
    if real or slips > 1:
        return False
    # One changed letter in three makes another word rather than a typo: a wug is not a mug.
    substituted = len(word) == len(known) and sorted(word) != sorted(known)
    return not (substituted and len(word) <= 3 and any(sense.label in CONTENT for sense in vocabulary.senses(known)))
