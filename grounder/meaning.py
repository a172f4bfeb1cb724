"""What a sentence says, before any scene is consulted. Every record is hashable, so it can key a cache."""

from collections.abc import Iterator
from typing import NamedTuple

SEVERAL = 0  # the `number` of a plural with no count

# Gates pick candidates by their labels; filters grade them by geometry; ranks order what is left.
GATES = ("person", "among", "name", "kind", "novel", "colour", "attribute", "quality", "hint")
FILTERS = ("size", "side", "middle", "edge", "alone", "relation", "between", "than", "except")
RANKS = ("rank",)


class Trait(NamedTuple):
    """One thing said of an object: "red" is ("colour", "red"), "behind the cone" is ("relation", "behind", cone)."""

    family: str
    symbol: str = ""
    landmarks: tuple["Description", ...] = ()
    view: str = ""  # whose left is meant, where the sentence says: "robot" or "speaker"
    rank: int = 1
    negated: bool = False
    ids: frozenset[str] = frozenset()  # the objects that a pronoun or an earlier answer stands for


class Description(NamedTuple):
    """A noun phrase. With a `shape` it stands for a set, such as a row, and its traits are the whole set's."""

    traits: frozenset[Trait] = frozenset()
    number: int = 1
    quantifier: str = ""  # "any" or "all"
    shape: str = ""
    members: "Description | None" = None  # what the set is made of
    within: "Description | None" = None  # the set that the object is one of

    @property
    def is_plural(self) -> bool:
        return self.number != 1 or bool(self.shape)

    def having(self, *families: str) -> list[Trait]:
        """In the order of `families`, and always in the same order."""
        found = [trait for trait in self.traits if trait.family in families]
        if len(found) > 1:
            found.sort(key=lambda trait: (families.index(trait.family), trait.symbol, trait.negated, trait.rank))
        return found

    def only(self, *families: str) -> "Description":
        return Description(frozenset(trait for trait in self.traits if trait.family in families))

    def without(self, *families: str) -> "Description":
        return self._replace(traits=frozenset(trait for trait in self.traits if trait.family not in families))

    def plus(self, *traits: Trait) -> "Description":
        return self._replace(traits=self.traits.union(traits))

    def parts(self) -> Iterator["Description"]:
        """Itself and every description nested in it."""
        yield self
        for part in (self.members, self.within, *(mark for trait in self.traits for mark in trait.landmarks)):
            if part:
                yield from part.parts()


class Amount(NamedTuple):
    value: float
    unit: str  # "metres", "degrees", "seconds", "times", or "" for a bare number
    scale: float = 1.0  # of the unit that was said, which a bare number in a correction takes over


class Clause(NamedTuple):
    """A command, question, lesson or piece of talk. `act` says which, and the other fields are its slots."""

    act: str
    target: Description | None = None
    other: Description | None = None  # a second description: a region to go to, or what a question compares with
    amount: Amount | None = None
    cues: frozenset[str] = frozenset()  # directions and manner: "left", "around", "more", "north"
    word: str = ""  # the word that is taught or asked about, or the verb that is beyond the robot
    text: str = ""  # what a taught word is to mean
    negated: bool = False


def among(ids: frozenset[str], negated: bool = False) -> Trait:
    return Trait("among", ids=ids, negated=negated)


def just(*traits: Trait) -> Description:
    return Description(frozenset(traits))
