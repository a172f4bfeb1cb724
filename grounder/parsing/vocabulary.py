"""Every word that can be understood here: the grammar's, the built-in nouns, the scene's labels and the lexicon."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from inflection import pluralize, singularize

from grounder.building import DOOR, PLACE
from grounder.lexicon import builtin
from grounder.lexicon.entry import Entry
from grounder.parsing.grammar import Sense, english
from grounder.parsing.people import words_for_people
from grounder.parsing.tokens import tokenise
from world.scene import Thing

CONTENT = frozenset({"KIND", "KINDS", "COLOUR", "NAME", "ATTRIBUTE", "ROUTE"})
_OVERRIDDEN = CONTENT | {"THINGS", "SHAPE", "SHAPES", "ROOM_SHAPE", "SIZE", "EXTREME", "COMPARATIVE", "FROM_THE_END"}
_OVERRIDDEN |= {"FEAT"}
CLIPPED = 1.5  # the cost of calling a "trash can" a "can", where that is no word of its own
WHOLE_LABEL = 1.5  # the gain from reading "water cooler" or "my desk" as the label that it is
RUN, MOST_RUNS = 128, 4096  # words are indexed about 128 at a time, so that a lesson need not index them all again
_GLUED_NUMBER = re.compile(r"(?<=[a-z]{3})(?=\d+$)")
# Senses that need a building with rooms
_INDOORS = frozenset({"IN_THIS_ROOM", "DONT_ENTER", "GO_THROUGH", "OPENING", "ROOM_SHAPE", "SETTING_OUT", "DIRECTING"})
_INDOORS |= {"IN_THAT_ROOM", "A_DOOR", "COMING_TO_REST", "TAKE_DOOR", "INTO_THE_NEXT", "ONE_ROOM", "ROOM_NOUN"}
_YES, _NO = ("true", "yes"), ("false", "no")

Item = TypeVar("Item")

# Of all the words that `singularize` changes.
_PLURAL_ENDINGS = ("s", "a", "i", "en", "ice", "people", "kine", "feet", "geese", "sby")
plural = lru_cache(maxsize=4096)(pluralize)


@lru_cache(maxsize=4096)
def singular(words: str) -> str:
    """The library tries some sixty patterns, which is slow to do for every word that is read."""
    return singularize(words) if words.endswith(_PLURAL_ENDINGS) else words


class Labels(NamedTuple):
    """The free text of a scene."""

    kinds: frozenset[str] = frozenset()
    colours: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    attributes: frozenset[tuple[str, str]] = frozenset()
    titles: frozenset[tuple[str, str]] = frozenset()  # names that may be said in part, each with its thing's kind
    room_colours: frozenset[tuple[str, bool]] = frozenset()  # each with whether any object has it too
    are_of_boxes: bool = False  # the scene is a furnished room, which is described more freely than a few bare things

    @classmethod
    def of(cls, things: Iterable[Thing]) -> "Labels":
        looks = {(thing.kind, thing.colour, thing.names, thing.attributes) for thing in things}
        coloured = {colour for kind, colour, *_ in looks if kind != PLACE}
        return cls(
            frozenset(kind for kind, *_ in looks if kind),
            frozenset(colour for _, colour, *_ in looks if colour),
            frozenset(name for *_, names, _ in looks for name in names),
            frozenset(pair for *_, attributes in looks for pair in attributes),
            frozenset(
                (name, "" if kind == PLACE else kind or "")
                for kind, _, names, _ in looks
                for name in (names if kind != PLACE or DOOR not in names else ())
            ),
            frozenset((colour, colour in coloured) for kind, colour, *_ in looks if colour and kind == PLACE),
        )


class Phrases:
    """Senses by phrase, and the beginnings of the longer phrases, so that a look-up knows when to read on."""

    def __init__(self) -> None:
        self.senses: dict[str, list[Sense]] = {}
        self.beginnings: set[str] = set()
        self.taught: set[str] = set()

    def add(self, phrase: str, *senses: Sense) -> None:
        self.senses[phrase] = [*self.senses.get(phrase, ()), *senses]  # the old list may be the grammar's
        while (phrase := phrase.rpartition(" ")[0]) and phrase not in self.beginnings:
            self.beginnings.add(phrase)

    def add_text(self, text: str, label: str, symbol: str, cost: float = 0.0) -> None:
        if phrase := _phrase(text):
            for form in dict.fromkeys([phrase, *_with_other_numerals(phrase)]):
                self.add(form, Sense(label, symbol, cost))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(" ".join(self.senses).split())


@cache
def _grammar_phrases() -> Phrases:
    phrases = Phrases()
    phrases.senses = dict(english().senses)
    shorter = set(phrases.senses)
    while shorter := {phrase.rpartition(" ")[0] for phrase in shorter if " " in phrase} - phrases.beginnings:
        phrases.beginnings |= shorter
    for word in builtin.colours().symbols:
        phrases.add(word, Sense("COLOUR", word))
    return phrases


@cache
def _builtin_nouns() -> Phrases:
    phrases = Phrases()
    for word in builtin.kinds().symbols:
        phrases.add(word, Sense("KIND", word))
    return phrases


@lru_cache(maxsize=MOST_RUNS)
def _name_phrases(names: tuple[str, ...]) -> Phrases:
    phrases = Phrases()
    for name in names:
        phrases.add_text(name, "NAME", name, -2 * WHOLE_LABEL * (" " in name))
    return phrases


@lru_cache(maxsize=MOST_RUNS)
def _learned_phrases(entries: tuple[Entry, ...]) -> Phrases:
    phrases = Phrases()
    for entry in entries:
        if entry.category in ("name", "place"):
            phrases.add_text(entry.word, "NAME", entry.word)
        else:
            phrases.add_text(entry.word, entry.category.upper(), entry.meaning)
        phrases.taught.add(_phrase(entry.word))
    return phrases


def _runs(items: list[Item]) -> list[tuple[Item, ...]]:
    """The items themselves say where a run ends, so adding or removing one leaves the other runs as they were."""
    ends = [number for number, item in enumerate(items, 1) if not hash(item) % RUN]
    return [tuple(items[start:end]) for start, end in pairwise([0, *ends, len(items)]) if start < end]


def _phrase(text: str) -> str:
    return " ".join(tokenise(text))


def _with_other_numerals(phrase: str) -> Iterator[str]:
    """ "Station 1" is "station one", and the other way round. "Waypoint1" is both."""
    words, spelled = _GLUED_NUMBER.sub(" ", phrase).split(), _spelled_numbers()
    for table in (spelled, {word: digits for digits, word in spelled.items()}) if words[1:] else ():
        yield " ".join(table.get(word, word) for word in words)


@cache
def _spelled_numbers() -> dict[str, str]:
    return {
        str(value): word for (label, value), word in english().preferred.items() if label in ("UNITS", "TEENS", "TENS")
    }


class Vocabulary:
    def __init__(self, labels: Labels | None = None, entries: Iterable[Entry] = ()) -> None:
        self.labels, self.entries = labels or Labels(), tuple(entries)
        self._shipped = _grammar_phrases(), _builtin_nouns()
        self._own: list[Phrases] = []
        self.attribute_words: dict[str, str] = {}
        self.clipped: dict[str, str] = {}  # labels by their first word
        self._knows_facing = any(key == "facing" for key, _ in self.labels.attributes)
        self._add_labels(self.labels)
        self._add_entries(self.entries)
        self.senses = lru_cache(maxsize=4096)(self._senses)

    def with_words(self, entries: Iterable[Entry]) -> "Vocabulary":
        return Vocabulary(self.labels, (*self.entries, *entries))

    def _senses(self, phrase: str) -> Sequence[Sense]:
        found = self._listed(phrase)
        is_a_noun = any(sense.label == "KIND" or (sense.label == "NAME" and self.is_taught(phrase)) for sense in found)
        if not is_a_noun and (one := singular(phrase)) != phrase:
            found += [sense._replace(label="KINDS") for sense in self._listed(one) if sense.label == "KIND"]
        if not self._knows_facing:
            found = [one._replace(label="ASIDE") if one.label == "SIDEWAYS" else one for one in found]
            found = [one._replace(cost=one.cost + 2) if one.label in ("FACE", "FACED") else one for one in found]
        if "room" not in self.labels.kinds:
            found = [sense for sense in found if sense.label not in _INDOORS]
        if self.labels.kinds - {"room", DOOR} and any(sense.label == "KIND" for sense in found):  # "the red box"
            found = [sense for sense in found if sense.label != "ROOM_SHAPE"]
        if any(sense.label == "NAME" for sense in found) and not self.has_kind(phrase):  # a room that is called "lab"
            found = [one._replace(cost=one.cost + 1) if one.label == "KIND" else one for one in found]
        if phrase == "column" and not self.has_kind(phrase):
            found = [sense for sense in found if sense.label != "KIND"]
        if phrase == "table" and self.has_kind("table", "desk"):
            found = [sense for sense in found if sense.label != "SURFACE"]
        return found

    def begins_phrase(self, words: str) -> bool:
        return words in self._shipped[0].beginnings or words in self._beginnings

    def knows(self, word: str) -> bool:
        return word in self._own_words or any(word in table.words for table in self._shipped) or bool(self.senses(word))

    def is_taught(self, phrase: str) -> bool:
        return any(phrase in table.taught for table in self._own)

    def has_kind(self, *kinds: str) -> bool:
        return not self._present.isdisjoint(map(builtin.kinds().symbol, kinds))

    @cached_property
    def likely_words(self) -> list[str]:
        """What a misspelt word may have been meant as. Nouns for things that aren't here are left out."""
        here = self._present | {"cube", "sphere", "cylinder", "cone"}
        nouns = {word for word, kind in builtin.kinds().symbols.items() if kind in here} | self.labels.kinds
        forms = {word for noun in nouns for word in (*noun.split(), plural(noun.rpartition(" ")[2]))}
        return sorted(_grammar_phrases().words | self._own_words | forms)

    @cached_property
    def names(self) -> list[str]:
        senses = (one for table in self._own for senses in table.senses.values() for one in senses)
        return sorted({one.symbol for one in senses if one.label == "NAME"})

    @cached_property
    def _beginnings(self) -> frozenset[str]:
        """All but the grammar's, which are too many to copy for each scene."""
        return frozenset[str]().union(*(table.beginnings for table in (*self._shipped[1:], *self._own)))

    @cached_property
    def _own_words(self) -> frozenset[str]:
        return frozenset[str]().union(*(table.words for table in self._own))

    @cached_property
    def _present(self) -> frozenset[str]:
        heads = {kind.rpartition(" ")[2] for kind in self.labels.kinds}
        return frozenset(map(builtin.kinds().symbol, self.labels.kinds | heads))

    def _listed(self, phrase: str) -> list[Sense]:
        # What the user teaches overrides a built-in word for things or feats, but never the grammar's other words.
        shipped = [sense for table in self._shipped for sense in table.senses.get(phrase, ())]
        if shipped and self.is_taught(phrase):
            shipped = [sense for sense in shipped if sense.label not in _OVERRIDDEN]
        return shipped + [sense for table in self._own if phrase in table.senses for sense in table.senses[phrase]]

    def _add_labels(self, labels: Labels) -> None:
        looks, attributes = Phrases(), Phrases()
        self._own += [looks, *map(_name_phrases, _runs(sorted(labels.names - labels.kinds))), attributes]
        for kind in sorted(labels.kinds):
            looks.add_text(kind, "KIND", kind, -WHOLE_LABEL * (" " in kind))
            looks.add_text(singular(kind), "KIND", kind)
            if " " in kind:
                head = kind.rpartition(" ")[2]
                looks.add_text(head, "KIND", head, CLIPPED)
                self.clipped |= {kind.split()[0]: kind, plural(kind.split()[0]): plural(kind)}
        for colour in sorted(labels.colours):
            looks.add_text(colour, "COLOUR", colour)
        for colour, is_shared in sorted(labels.room_colours):
            for label in ("ROOM_COLOUR",) if is_shared else ("ROOM_COLOUR", "ROOMS_OWN_COLOUR"):
                looks.add_text(colour, label, colour)
        for key, value in sorted(labels.attributes):
            if value in _YES + _NO:
                symbol, texts = f"{key}={value if value in _YES else _YES[_NO.index(value)]}", [key]
            else:
                symbol, texts = f"{key}={value}", [f"{key} is {value}", f"{key} {value}", f"{value} {key}"]
                # Alone, a value such as "left" or "red" keeps its everyday sense.
                if not any(sense.label in ("SIDE", "COLOUR") for sense in self._listed(value)):
                    texts.append(value)
            for text in filter(_phrase, texts):
                attributes.add_text(text, "ATTRIBUTE", symbol)
                self.attribute_words[symbol] = text  # the last form is the plainest
        for text, sense in words_for_people(labels.attributes):
            attributes.add(text, sense)

    def _add_entries(self, entries: tuple[Entry, ...]) -> None:
        plain = [entry for entry in entries if entry.confirmed and entry.category != "phrase"]
        others = [entry for entry in entries if not entry.confirmed or entry.category == "phrase"]
        self._own += [*map(_learned_phrases, _runs(plain)), rest := Phrases()]
        for entry in sorted(others, key=lambda entry: entry.category == "phrase"):
            phrase = _phrase(entry.word)
            if entry.category == "phrase":
                rest.add(phrase, *self._senses(_phrase(entry.meaning)))
            elif entry.category in ("name", "place"):
                rest.add_text(entry.word, "NAME", entry.word)
            elif not self.is_taught(phrase):  # the dialogue weighs rival guesses against each scene
                rest.add_text(entry.word, "KIND", entry.word)
            rest.taught.add(phrase)
