"""Long names, said in part or not quite rightly: "the auditorium" or "Pease Theater" for "CPCC Pease Theatre"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounder.building import is_a_room_word, owner_in
from grounder.parsing.grammar import english
from grounder.parsing.rarity import is_rare
from grounder.parsing.tokens import BREAK, tokenise
from grounder.parsing.tree import Note, Span, Tree
from grounder.parsing.vocabulary import Vocabulary

IN_PART = 0.8  # the cost of taking some words for a longer name
EACH_WORD = 0.9  # and the gain from each of them that is in it
HEAD = 0.5  # of a word, for ending as the name does: a "medical center" is no "Medical Center Heliport"
LONGEST = 12  # words
MOST_RIVALS = 30  # a word that is in more names than this picks out none
_SMALL = frozenset({"the", "of", "for", "and", "&", "at", "in", "on", "a", "s"})
_NOUNS = frozenset({"KIND", "KINDS", "SITE", "ANY_SITE", "ROOM", "NAME", "ATTRIBUTE", "OPENING", "ROOM_SHAPE", "VENUE"})
_NOUNS |= {"AN_OBJECT", "HAPPENING", "PURPOSE", "TITLE"}
_CAPITALS = r"((?:(?:at the |at )?(?:[A-Z][\w'\u2019-]+|\d+(?:st|nd|rd|th))(?: |\b))+)"
_SHORT_FOR = {"saint": "st", "street": "st", "avenue": "ave", "doctor": "dr", "road": "rd", "centre": "center"}


class Title(NamedTuple):
    name: str
    words: tuple[str, ...]
    kind: tuple[str, ...]  # the words for the sort of thing that has it


def names_in_part(tokens: Sequence[str], vocabulary: Vocabulary, text: str) -> Iterator[Span]:
    """A stretch that fits several names equally stands for any of them, so that the robot will ask."""
    fits: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for start, end, title, matched in _stretches(tokens, vocabulary) if vocabulary.labels.titles else ():
        fits[start, end][title.name] = len(matched) + HEAD * (matched[-1] >= len(title.words) - 1)
        if matched[-1] == len(title.words) - 1 and (
            more := _more_of_it(tokens[end - 1], tokens[end:], vocabulary, text)
        ):
            fits[start, end + more][title.name] = len(matched) + HEAD + more / 2
    for (start, end), names in fits.items():
        best, said = max(names.values()), " ".join(tokens[start:end])
        meant = sorted(name for name, fit in names.items() if fit == best)
        if not _is_a_label(said, vocabulary):
            label, symbol = ("NAMES", (said, frozenset(meant))) if meant[1:] else ("NAME", meant[0])
            notes = (Note(said, meant[0], safe=True),)
            yield Span(start, end, Tree(label, symbol, IN_PART - EACH_WORD * best, (), said, notes))


def _stretches(tokens: Sequence[str], vocabulary: Vocabulary) -> Iterator[tuple[int, int, Title, list[int]]]:
    """Each that holds a telling word of a name, and enough of the rest."""
    index, words = _index(vocabulary.labels.titles), [*map(_stem, tokens)]
    for at in (at for at, token in enumerate(tokens) if _is_telling(token, vocabulary)):
        may_be_a_slip = words[at] in index.words or not vocabulary.knows(tokens[at])
        titles = index.holding(words[at], "".join(words[at : at + 2]), may_be_a_slip)
        for title, start in product(titles, range(max(at - 3, 0), at + 1)):
            for end, matched in _matches(words, start, title):
                if _is_another_site(tokens, start, title, vocabulary):
                    break
                if end > at and _is_enough(tokens[start:end], matched, title, vocabulary):
                    yield start, end, title, matched


class _Index:
    def __init__(self, titles: frozenset[tuple[str, str]]) -> None:
        self.words: dict[str, list[Title]] = defaultdict(list)
        for name, kind in sorted(titles):
            title = Title(name, _words_of(name), _words_of(kind))
            for word in {*title.words, *map("".join, pairwise(title.words))}:
                self.words[word].append(title)
        self._listed = [*self.words]

    def holding(self, word: str, with_the_next: str, may_be_a_slip: bool) -> list[Title]:
        slips = _slips(word) if may_be_a_slip else 0
        near = process.extract(word, self._listed, scorer=OSA.distance, score_cutoff=slips) if slips else []
        found = [self.words.get(one, []) for one in {word, with_the_next, *(one for one, *_ in near)}]
        return [title for titles in found if len(titles) <= MOST_RIVALS for title in titles]


_index = lru_cache(maxsize=4)(_Index)


@lru_cache(maxsize=65536)
def _words_of(text: str) -> tuple[str, ...]:
    return tuple(_stem(token) for token in tokenise(text) if token[0].isalnum() and token not in _SMALL)


def _stem(word: str) -> str:
    """People add and drop the "s" of plurals and possessives."""
    return _SHORT_FOR.get(word, word.removesuffix("s") if len(word) > 3 else word)


def _slips(word: str) -> int:
    return 0 if len(word) < 5 or not word.isalpha() else 1 if len(word) < 8 else 2


def _matches(words: list[str], start: int, title: Title) -> Iterator[tuple[int, list[int]]]:
    """Each end of a stretch whose words are the name's, in order, with which of the name's they are."""
    _, own, kind = title
    at, matched = start, list[int]()
    while at < min(len(words), start + LONGEST):
        if step := _next_word(words, at, own, matched[-1] + 1 if matched else 0):
            at, matched = at + step[0], [*matched, *step[1]]
            yield at, matched
        elif matched and (words[at] in _SMALL or (words[at] == BREAK and len(words[at - 1]) <= 2)):
            at += 1
        else:
            is_its_kind = any(_is_like(words[at], word) for word in kind)
            if matched and words[at - 1] not in _SMALL and (is_its_kind or english().lists(words[at], "VENUE")):
                yield at + 1, [*matched, len(own)]
            return


def _next_word(words: list[str], at: int, own: tuple[str, ...], first: int) -> tuple[int, list[int]] | None:
    """How many words it takes, and which of the name's it gives. "Night club" is "Nightclub"."""
    for number in range(first, len(own)):
        if words[at + 1 :] and words[at] + words[at + 1] == own[number]:
            return 2, [number]
        if own[number + 1 :] and words[at] == own[number] + own[number + 1]:
            return 1, [number, number + 1]
        if _is_like(words[at], own[number]):
            return 1, [number]
    return None


def _is_like(said: str, word: str) -> bool:
    return OSA.distance(said, word) <= min(_slips(said), _slips(word))


def _is_telling(token: str, vocabulary: Vocabulary) -> bool:
    """A noun, or a word that the grammar has no use for."""
    labels = {sense.label for sense in vocabulary.senses(token)}
    return token[0].isalnum() and token not in _SMALL and (not labels or bool(labels & _NOUNS))


def _is_another_site(tokens: Sequence[str], start: int, title: Title, vocabulary: Vocabulary) -> bool:
    """ "The lab" may be the wet lab, but "the laser lab" is not."""
    is_its_last_word = start and not title.kind and title.words[1:] and _stem(tokens[start]) == title.words[-1]
    return bool(is_its_last_word) and is_a_room_word(tokens[start]) and _is_telling(tokens[start - 1], vocabulary)


def _is_enough(said: Sequence[str], matched: list[int], title: Title, vocabulary: Vocabulary) -> bool:
    """One word will do if it is the name's last, or a rare one. "The coffee" is not "the coffee corner".

    Nor is "the dock", which is the robot's own, "the loading dock".
    """
    own = title.words
    if not title.kind and f" {owner_in(title.name)}".endswith(f" {' '.join(said)}"):
        return False  # Anna is not "Anna's office"
    if len(matched) > 1:
        return matched[-1] < len(own) or len(matched) > 2 or said[0] not in vocabulary.labels.kinds
    is_exact, is_last = _stem("".join(said)) == own[matched[0]], matched[0] == len(own) - 1
    if said[0].isdigit() or said[0] == "dock" or len(own) == 1 or english().lists(said[0], "ANY_SITE"):
        return said[0] == title.name
    is_last |= own[matched[0] + 1 :] == ("room",) and english().lists(said[0], "SITE")  # "the storage"
    is_a_kind = any(sense.label in ("KIND", "KINDS") for sense in vocabulary.senses(said[0]))
    return (is_last and (is_exact or is_rare(said[0]))) or (is_exact and is_rare(said[0]) and not is_a_kind)


def _more_of_it(last: str, rest: Sequence[str], vocabulary: Vocabulary, text: str) -> int:
    """How many words with capitals run on from a name that has them too, as in "Pease Theatre Studio Annex"."""
    written = re.search(rf"\b(?=[A-Z])(?i:{re.escape(last[:-1])})\S* {_CAPITALS}", text)
    more = tokenise(written[1]) if written and not (text.istitle() or text.isupper()) else []
    endings = (" ".join(more[start:]) for start in range(len(more)))
    is_another = any(sense.label == "NAME" for ending in endings for sense in vocabulary.senses(ending))
    are_nouns = all(word in _SMALL or _is_telling(word, vocabulary) for word in more)
    return len(more) if list(rest[: len(more)]) == more and are_nouns and not is_another else 0


def _is_a_label(said: str, vocabulary: Vocabulary) -> bool:
    """Of something that is here, just as it stands."""
    nouns = (sense.symbol for sense in vocabulary.senses(said) if sense.label in ("NAME", "KIND", "KINDS"))
    return any(noun in vocabulary.labels.names or vocabulary.has_kind(noun) for noun in nouns)
