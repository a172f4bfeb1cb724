"""Gives each stretch of a line one sense: that of the longest phrase that fits."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounder.lexicon import builtin
from grounder.likeness import resembles_any
from grounder.parsing.grammar import Grammar, english
from grounder.parsing.notation import lines_of
from grounder.parsing.rarity import frequencies
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.vocabulary import Vocabulary, singular

LONGEST_NOUN = 4
_LABELS = ("KIND", "KINDS", "NAME", "COLOUR", "ATTRIBUTE")
_MAY_BE_NOUNS = ("LOOK", "SHADE", "PIECE", "PART", "SHAPE", "BE", "SIZE")  # "light", "computer", "stand"
_BEFORE_A_QUALITY = ("BE", "IT_IS", "IDLE", "AND", "PAUSE")
_SUBJECTS = ("KIND", "KINDS", "ONE", "IT", "IT_IS")


class Word(NamedTuple):
    label: str
    symbol: str = ""
    text: str = ""
    typed: str = ""  # if it was misspelt


def words_of(tokens: Sequence[str], vocabulary: Vocabulary) -> list[Word]:
    spelt = [_respelt(token, vocabulary) for token in tokens]
    words: list[Word] = []
    at = 0
    while at < len(spelt):
        senses = [*_senses(spelt, at, vocabulary)]
        word = next(one for one in senses if one.label != "VIEW" or _may_set_a_view(words))
        end = at + len(word.text.split())
        noun = next((one for one in senses if one.text == word.text and one.label in ("KIND", "KINDS")), None)
        if noun and word.label in _MAY_BE_NOUNS and _stands_as_a_noun(word, words, spelt[end:], vocabulary):
            word = noun
        typed = " ".join(tokens[at:end])
        words.append(word._replace(typed=typed) if typed != word.text else word)
        at = end
    return words


@cache
def _phrases() -> tuple[dict[str, list[Word]], frozenset[str]]:
    """The senses of each phrase, and every beginning of one."""
    listed = Grammar([], list(lines_of(files(__package__) / "phrases.txt"))).senses
    senses = {text: [Word(one.label, str(one.symbol), text) for one in found] for text, found in listed.items()}
    senses |= {BREAK: [Word("BREAK", text=BREAK)], PAUSE: [Word("PAUSE", text=PAUSE)]}
    return senses, frozenset(text[: gap.start()] for text in senses for gap in re.finditer(" ", text))


def _senses(tokens: list[str], start: int, vocabulary: Vocabulary) -> Iterator[Word]:
    """The longest first."""
    phrases, beginnings = _phrases()
    by_length: dict[int, list[Word]] = defaultdict(list)
    for end in range(start + 1, len(tokens) + 1):
        text = " ".join(tokens[start:end])
        by_length[end] += phrases.get(text, ())
        if text not in beginnings and end - start >= LONGEST_NOUN:
            break
        if end == start + 1 or vocabulary.begins_phrase(head := text.rpartition(" ")[0]) or head in _noun_beginnings():
            by_length[end] += _labels(text, vocabulary)
    yield from (word for end in sorted(by_length, reverse=True) for word in by_length[end])
    yield Word("NEW", tokens[start], tokens[start])


def _labels(text: str, vocabulary: Vocabulary) -> list[Word]:
    found = [Word(label, symbol, text) for label, symbol, _ in vocabulary.senses(text) if label in _LABELS]
    nouns, one = builtin.furnishings().symbols, singular(text)
    if not found and (text in nouns or one in nouns):
        return [Word("KIND", text, text) if text in nouns else Word("KINDS", one, text)]
    if found and found[0].label == "KIND" and one != text:  # a label such as "doors"
        return [Word("KINDS", one, text)]
    return found or ([Word("KIND", text, text)] if english().lists(text, "ROOM") else [])


@cache
def _noun_beginnings() -> frozenset[str]:
    return frozenset(noun[: gap.start()] for noun in builtin.furnishings().symbols for gap in re.finditer(" ", noun))


def _may_set_a_view(before: list[Word]) -> bool:
    """ "Facing the door, the left chair" is about the listener, and "the chair facing the door" about the chair."""
    for word in reversed(before):
        if word.label in ("BREAK", "CONDITIONAL", "VIEW", "ENTERING"):
            return True
        if word.label in _SUBJECTS:
            return False
    return True


def _stands_as_a_noun(word: Word, before: list[Word], after: list[str], vocabulary: Vocabulary) -> bool:
    previous = before[-1].label if before else "BREAK"
    following = next(_senses(after, 0, vocabulary)).label if after else "BREAK"
    is_last = following not in (*_LABELS, "ONE", "LOOK", "PIECE", "SIZE", "SHADE")
    is_first = not any(one.label in ("KIND", "KINDS") for one in before)
    is_here = (
        resembles_any(word.text, vocabulary.labels.kinds) if is_first else vocabulary.has_kind(singular(word.text))
    )
    if word.label in ("BE", "PART", "SHAPE", "SIZE"):
        return is_here and is_last and previous in ("DET", "COLOUR", "LOOK", "SIZE")
    is_present = word.label != "PIECE" or is_here
    return is_present and previous not in _BEFORE_A_QUALITY and is_last


@lru_cache(maxsize=4096)
def _respelt(token: str, vocabulary: Vocabulary) -> str:
    """A string that is no English word is taken for the one known word that is a slip away."""
    known = _known_words()
    if (
        len(token) < 4
        or token in known
        or vocabulary.knows(token)
        or singular(token) in known
        or token in frequencies()
    ):
        return token
    nouns = (noun for noun in builtin.furnishings().symbols if noun[0] == token[0] or noun[0] == token[1])
    here = (noun for noun in (*nouns, *sorted(vocabulary.labels.kinds)) if resembles_any(noun, vocabulary.labels.kinds))
    choices = [*_phrase_words(), *(word for noun in here for word in noun.split())]
    close = process.extractOne(token, choices, scorer=OSA.distance, score_cutoff=1 + (len(token) > 8))
    return close[0] if close and len(close[0]) > 3 else token


@cache
def _phrase_words() -> list[str]:
    return sorted({word for phrase in (*_phrases()[0], *builtin.colours().symbols) for word in phrase.split()})


@cache
def _known_words() -> frozenset[str]:
    return frozenset(_phrase_words()).union(*map(str.split, builtin.furnishings().symbols))
