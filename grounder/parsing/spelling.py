"""What a mistyped word may have been."""

import re
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounder.parsing.people import is_a_given_name
from grounder.parsing.rarity import COMMON, frequencies, is_english, is_rare
from grounder.parsing.vocabulary import CONTENT, Vocabulary

SLIP = 1.5  # the cost of a slip that is surely one
STRETCH = 4.5  # of one that may not be, which the robot asks about
VOWELS = "aeiouy"
_IDLE = {"COURTESY", "FILLER", "ASKING", "HEDGING"}
_QUANTITIES = {"UNIT", "UNITS", "TEENS", "TENS", "SOME", "FRACTION"}
KEYS = {
    letter: complex(column + 0.4 * row, row)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}


class Spelling(NamedTuple):
    words: str
    cost: float
    safe: bool


def differ_in_vowels(typed: str, known: str) -> bool:
    return re.fullmatch(re.sub(f"[{VOWELS}]", f"[{VOWELS}]", re.escape(known)), typed) is not None


def respellings(word: str, vocabulary: Vocabulary) -> list[Spelling]:
    """Known words within a slip or two of an unknown one."""
    if len(word) < 2 or not word.isalpha() or is_a_given_name(word) or is_a_given_name(word.removesuffix("s")):
        return []
    real = is_english(word)
    if word.endswith("ish") and vocabulary.knows(word[:-3]):
        return [Spelling(word[:-3], SLIP, True)]
    if word.endswith("in") and len(word) > 3 and vocabulary.knows(f"{word}g"):  # "goin"
        return [Spelling(f"{word}g", SLIP, True)]
    for drawn_out in (r"\1", r"\1\1"):
        if vocabulary.knows(short := re.sub(r"(.)\1{2,}", drawn_out, word)):
            return [Spelling(short, SLIP, True)]
    if len(word) >= 5 and not real and (whole := [one for one in vocabulary.likely_words if one.startswith(word)]):
        return [Spelling(min(whole, key=len), SLIP, True)]
    reach = 2 if len(word) >= 6 and not real else 1
    close = process.extract(word, vocabulary.likely_words, scorer=OSA.distance, score_cutoff=reach, limit=8)
    closest = [(known, slips) for known, slips, _ in close if slips == close[0][1] and len(known) > 1]
    # Swapped letters are the slip least likely to fit by chance, unless all they make is a word of no account.
    swaps = [pair for pair in closest if sorted(pair[0]) == sorted(word) and _labels(pair[0], vocabulary) - _IDLE]
    judged = [_judged(word, known, slips, vocabulary) for known, slips in swaps or closest]
    return [one for one in judged if one.safe or _is_worth_asking(word, _labels(one.words, vocabulary))]


def _is_worth_asking(word: str, labels: set[str]) -> bool:
    """An everyday word is likelier to be itself, unless it is next to a word that a command would turn on."""
    return labels.isdisjoint({*_IDLE, "HANDLE"}) and (is_rare(word) or not labels.isdisjoint({*CONTENT, "WAY"}))


def split_up(word: str, vocabulary: Vocabulary) -> list[str]:
    """ "Tothe" is "to the". Any other word comes back whole."""
    if not 4 <= len(word) <= 30 or not word.isalpha() or vocabulary.knows(word) or is_english(word):
        return [word]
    if is_a_given_name(word.removesuffix("s")):
        return [word]
    halves = ([word[:cut], word[cut:]] for cut in range(2, len(word) - 1))
    pairs = [pair for pair in halves if all(vocabulary.knows(half) and is_english(half) for half in pair)]
    if word in frequencies():  # a "tester" is no "test, er", but running text has "ofthe" too
        pairs = [pair for pair in pairs if {"the", "to", "of"} & {*pair}]
    slipped = any(spelling.safe for spelling in respellings(word, vocabulary))
    run_on = [pair for pair in pairs if pair[0] == "the" and _labels(pair[1], vocabulary) & CONTENT]
    return run_on[0] if run_on else pairs[0] if pairs and not slipped else [word]


def _judged(word: str, known: str, slips: float, vocabulary: Vocabulary) -> Spelling:
    """A slip is safe to act on if the word could hardly be anything but that slip."""
    labels = _labels(known, vocabulary)
    real = is_english(word) or (word in frequencies() and _is_a_noun_by_a_letter(word, known, labels))
    if (labels & _QUANTITIES and len(word) <= 4) or (len(word) == 2 and labels <= {*_IDLE, "TALK"}):
        safe = False  # "nan metres" is not "an metre", and "half pi" is not "half, hi"
    elif real:  # a "blur cylinder" is blue, but a bell may well not be a ball
        safe = known in vocabulary.labels.colours or (_undoubled(word) == _undoubled(known) and "TALK" not in labels)
    elif len(word) <= 3 and known.endswith(word):  # "eek" is not "seek"
        safe = False
    elif slips > 1:
        safe = _consonants(word) == _consonants(known)
    else:  # one changed letter in a short word may make a new word rather than a typo: a wug is not a mug
        changes = [{typed, meant} for typed, meant in zip(word, known, strict=False) if typed != meant]
        short = len(word) <= (3 if labels & CONTENT else 4) and len(word) == len(known) and len(changes) == 1
        safe = not short or _are_neighbours(*changes[0]) or (changes[0] <= set(VOWELS) and len(word) > 3)
    return Spelling(known, SLIP if safe else STRETCH, safe)


def _is_a_noun_by_a_letter(word: str, known: str, labels: set[str]) -> bool:
    """A fable is no table, however rare. But running text is full of dropped and swapped letters."""
    is_another_shape = len(word) > 3 and len(word) >= len(known) and sorted(word) != sorted(known)
    return "KIND" in labels and (is_another_shape or frequencies()[word] >= COMMON)


def _labels(word: str, vocabulary: Vocabulary) -> set[str]:
    return {sense.label for sense in vocabulary.senses(word)}


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _consonants(word: str) -> str:
    return re.sub(f"[{VOWELS}]", "", _undoubled(word))


def _are_neighbours(first: str, second: str) -> bool:
    return first in KEYS and second in KEYS and abs(KEYS[first] - KEYS[second]) < 1.3
