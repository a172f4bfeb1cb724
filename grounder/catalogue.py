"""A scene's things by their labels, and the factors of the words that name a label."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from grounder import likeness
from grounder.building import PLACE, Building
from grounder.candidates import Candidates, Indices
from grounder.interior import SHELL, Interior
from grounder.lexicon import builtin
from grounder.likeness import OTHER, SAME, SIMILAR, SYNONYM, UNKNOWN, UNLIKELY
from grounder.meaning import Family, Trait
from grounder.parsing.vocabulary import singular
from world.scene import Thing

UNFAMILIAR = "unfamiliar thing"  # the kind that "unfamiliar" asks for: any unknown percept


class _Column:
    """One label of every thing, coded so that a word is compared with each distinct label only once."""

    def __init__(self, labels: Iterable[Hashable]) -> None:
        codes: dict[Hashable, int] = {}
        self._codes = np.array([codes.setdefault(label, len(codes)) for label in labels], np.intp)
        self._distinct = list(codes)

    def matches(self, match: Callable[[Any], int], rows: Indices) -> Indices:
        return np.array([match(label) for label in self._distinct], np.intp)[self._codes[rows]]


class Catalogue:
    def __init__(self, objects: tuple[Thing, ...], building: Building, recognised: frozenset[str] | None) -> None:
        self.things = things = (*objects, *building.things)
        self.building = building
        self.everything = Candidates.of(things)
        self.objects = np.flatnonzero([thing.kind != PLACE for thing in things])
        self.has_boxes = 2 * sum(thing.extent is not None for thing in objects) > len(objects)
        # With no noun, "the one by the door" is never the wall.
        self.contents = (
            self.objects[[things[row].kind not in SHELL for row in self.objects]] if self.has_boxes else self.objects
        )
        # Where some rooms go by their colours, the others have none.
        self._first_plain_room = len(objects) if any(room.colour for room in building.rooms) else len(things)
        self._recognised = recognised and frozenset(map(builtin.kinds().symbol, recognised))
        self._nouns = _Column((thing.kind, thing.names) for thing in things)
        self._colours = _Column(thing.colour for thing in things)
        self._attributes = _Column(thing.attributes for thing in things)

    @cached_property
    def interior(self) -> Interior:
        return Interior(self.everything.take(self.objects), self.building)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {thing.id: row for row, thing in enumerate(self.things)}

    def matches(self, trait: Trait, rows: Indices) -> Indices:
        """How each of these things bears on a gating trait."""
        word = trait.symbol
        match trait.family:
            case Family.KIND:
                found = self._nouns.matches(lambda noun: self._kind_match(word, *noun), rows)
            case Family.NAME:
                found = self._name_matches(trait, rows)
            case Family.NOVEL:
                found = self._nouns.matches(lambda noun: UNKNOWN if noun[0] is None else OTHER, rows)
            case Family.COLOUR:
                match = likeness.of_colours if self.has_boxes else _colour_match
                found = self._colours.matches(lambda colour: match(word, colour), rows)
                found[(found == UNKNOWN) & (rows >= self._first_plain_room)] = OTHER
            case Family.ATTRIBUTE:
                found = self._attributes.matches(lambda pairs: _attribute_match(word, dict(pairs)), rows)
            case _:
                listed = np.zeros(len(self.things), bool)
                listed[[self.rows[one] for one in trait.ids if one in self.rows]] = True
                found = np.where(listed[rows], SAME, OTHER)
        return np.where(found <= SYNONYM, OTHER, np.where(found == UNKNOWN, UNKNOWN, SAME)) if trait.negated else found

    def _name_matches(self, name: Trait, rows: Indices) -> Indices:
        """If two things are called "the city library", it is the one that is a library."""
        names, head = name.ids | {name.symbol}, name.symbol.rpartition(" ")[2]
        found = self._nouns.matches(lambda noun: OTHER if names.isdisjoint((noun[0], *noun[1])) else SAME, rows)
        if np.count_nonzero(found == SAME) > 1 and not name.ids:
            apt = np.maximum(found, self._nouns.matches(lambda noun: SAME if noun[0] == head else OTHER, rows))
            return apt if (apt == SAME).any() else found
        return found

    def _kind_match(self, word: str, kind: str | None, names: tuple[str, ...]) -> int:
        kinds = builtin.kinds()
        wanted = kinds.symbol(word)
        if word == kind or word in names:
            return SAME
        if word == UNFAMILIAR:
            return SAME if kind is None else OTHER
        if kind is None:  # a word can be known while its appearance is not
            return UNLIKELY if self._recognised and wanted in self._recognised else UNKNOWN
        if self.has_boxes:
            return likeness.of_kinds(word, kind)
        forms = {kinds.symbol(form) for form in (kind, singular(kind), kind.rpartition(" ")[2])}
        if wanted in forms or not forms.isdisjoint(kinds.sorts.get(wanted, ())):
            return SYNONYM
        return OTHER if forms.isdisjoint(kinds.similar.get(wanted, ())) else SIMILAR


def _colour_match(word: str, colour: str | None) -> int:
    if colour is None:
        return UNKNOWN
    colours = builtin.colours()
    if colours.symbol(word) == colours.symbol(colour):
        return SAME
    wanted, found = (colours.symbol(one if one in colours.symbols else one.split()[-1]) for one in (word, colour))
    if wanted == found:  # "blue" is true of dark blue, but "light blue" is not
        return SIMILAR if " " in word and " " in colour else SYNONYM
    return SIMILAR if found in colours.similar.get(wanted, ()) else OTHER


def _attribute_match(symbol: str, attributes: dict[str, str]) -> int:
    key, _, value = symbol.partition("=")
    return UNKNOWN if key not in attributes else SAME if attributes[key] == value else OTHER
