"""Given names, and everyday words for what a world's attributes say of people, such as "women" for female."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from inflection import pluralize

from grounder.lexicon import builtin
from grounder.parsing.grammar import Sense, english
from grounder.parsing.rarity import is_rare

AS_KNOWN = -1.5  # the gain from reading "sitting" as a pose and "guys" as men, where such things are known
_NOUNS = {"male": ("man", "male", "boy", "gentleman", "guy"), "female": ("woman", "female", "girl", "lady")}
_POSES = {
    "sitting": ("sitting", "sitting down", "seated", "sat", "sat down", "sit", "sits"),
    "standing": ("standing", "standing up", "stood", "stand", "stands", "upright"),
    "lying": ("lying", "lying down", "laying", "laying down", "lie down", "reclining"),
}


def is_a_persons_name(phrase: str) -> bool:
    """ "Tom", "Priya" and "Dr Green", but not "lunch"."""
    first, *rest = phrase.split()
    if english().lists(first, "TITLE"):
        return bool(rest)
    return is_a_given_name(first) or is_rare(first)


def is_a_given_name(word: str) -> bool:
    """Only the common ones are listed. The rest are told by their rarity, where a sentence has a place for a name."""
    return word in _given_names()


@cache
def _given_names() -> frozenset[str]:
    return frozenset((Path(__file__).parent / "english" / "given_names.txt").read_text("utf-8").split())


def is_a_common_noun(word: str) -> bool:
    return word in builtin.kinds().symbols or any(word in nouns for nouns in _NOUNS.values())


def words_for_people(attributes: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Sense]]:
    """One value brings in its fellows, so that "how many are standing?" can be answered with "none"."""
    for key in sorted({key for key, value in attributes if value in _NOUNS}):
        for value, noun in ((value, noun) for value, nouns in _NOUNS.items() for noun in nouns):
            yield noun, Sense("SORT_OF_PERSON", f"{key}={value}")
            yield pluralize(noun), Sense("SORT_OF_PEOPLE", f"{key}={value}", AS_KNOWN)
    for key in sorted({key for key, value in attributes if value in _POSES}):
        for value, words in _POSES.items():
            yield from ((word, Sense("ATTRIBUTE", f"{key}={value}", AS_KNOWN)) for word in words)
