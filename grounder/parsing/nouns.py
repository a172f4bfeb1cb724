"""Whether an unknown noun is likely to name something in a building, as "atrium" does and "problem" doesn't.

English's commonest nouns are mostly abstract, and the few that are not are listed as kinds, rooms or sites. So a noun
is taken to be solid if it is listed, or else if it is rare.
"""

from grounder.parsing.rarity import is_rare
from grounder.parsing.vocabulary import Vocabulary


def is_listed(phrase: str, vocabulary: Vocabulary) -> bool:
    labels = _labels(phrase, vocabulary)
    return not labels.isdisjoint({"KIND", "KINDS", "ROOM", "SITE"}) or ("ANY_SITE" in labels and " " in phrase)


def is_a_room(phrase: str, vocabulary: Vocabulary) -> bool:
    return not _labels(phrase, vocabulary).isdisjoint({"ROOM", "SITE", "ANY_SITE"})


def is_solid(phrase: str, vocabulary: Vocabulary) -> bool:
    return is_listed(phrase, vocabulary) or is_a_room(phrase, vocabulary) or is_rare(phrase.split()[-1])


def _labels(phrase: str, vocabulary: Vocabulary) -> set[str]:
    """Its own, and those of its last noun: "print room", "lab 3"."""
    *_, head = [word for word in phrase.split() if word.isalpha() and len(word) > 1] or [phrase]
    return {sense.label for part in (phrase, head) for sense in vocabulary.senses(part)}
