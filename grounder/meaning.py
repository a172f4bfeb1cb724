"""What a sentence says, before any scene is consulted. Every record is hashable, so it can key a cache."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from world.scene import Thing

SEVERAL = 0  # the `number` of a plural with no count


class Family(StrEnum):
    """The sorts of thing that can be said of an object."""

    KIND, NAME, COLOUR, ATTRIBUTE, PERSON = "kind", "name", "colour", "attribute", "person"
    NOVEL, QUALITY = "novel", "quality"  # an unknown noun, and an unknown adjective
    LOOK = auto()  # a known word that no label or box can bear out: "wooden", "striped"
    AMONG = auto()  # one of these very objects
    HINT = auto()  # a label that is preferred, if anything has it
    SIZE, SIDE, MIDDLE, EDGE, ALONE = "size", "side", "middle", "edge", "alone"
    RELATION, BETWEEN, THAN, EXCEPT = "relation", "between", "than", "except"
    VIEWPOINT = auto()  # where the listener is to look from: "facing the desk"
    RANK = auto()  # "nearest", "second from the left"
    PRONOUN, ELLIPSIS = "pronoun", "ellipsis"  # "it" and "one", until the conversation ties them to things
    VIEW, SCENE, ORIGIN, TOGETHER = "view", "scene", "origin", "together"  # until `settled` folds them into others
    SET, WITHIN = "set", "within"  # only to explain a score


NOUNS = (Family.KIND, Family.NOVEL, Family.NAME)
# Gates pick candidates by their labels. Filters then grade them by geometry, and ranks order what is left.
_LABELS = (Family.NAME, Family.KIND, Family.NOVEL, Family.COLOUR, Family.ATTRIBUTE, Family.QUALITY, Family.LOOK)
GATES = (Family.PERSON, Family.AMONG, *_LABELS, Family.HINT)
_ZONES = (Family.SIDE, Family.MIDDLE, Family.EDGE, Family.ALONE)
FILTERS = (Family.SIZE, *_ZONES, Family.RELATION, Family.BETWEEN, Family.THAN, Family.EXCEPT, Family.VIEWPOINT)


class Trait(NamedTuple):
    """One thing said of an object: "red" is ("colour", "red"), "behind the cone" is ("relation", "behind", cone)."""

    family: Family
    symbol: str = ""
    landmarks: tuple["Description", ...] = ()
    view: str = ""  # whose left is meant, where the sentence says: "robot" or "speaker"
    rank: int = 1
    negated: bool = False
    ids: frozenset[str] = frozenset()  # the objects of a pronoun or an answer, or the names that a word stands for
    is_loose: bool = False  # it may be about a landmark instead; of a kind, it asks for what only resembles that
    # A loose rank to the left or right may be the farthest on that side instead.


class Description(NamedTuple):
    """A noun phrase. With a `shape` it stands for a set, such as a row, and its traits are the whole set's."""

    traits: frozenset[Trait] = frozenset()
    number: int = 1
    quantifier: str = ""  # "any" or "all"
    shape: str = ""
    members: "Description | None" = None  # what the set is made of
    within: "Description | None" = None  # the set that the object is one of
    is_at_length: bool = False  # told over several sentences, and so perhaps not chosen to tell it from its like

    @property
    def is_plural(self) -> bool:
        return self.number != 1 or bool(self.shape)

    def having(self, *families: Family) -> list[Trait]:
        """In the order of `families`, and always in the same order."""
        found = [trait for trait in self.traits if trait.family in families]
        if len(found) > 1:
            found.sort(key=lambda trait: (families.index(trait.family), _order(trait)))
        return found

    def only(self, *families: Family) -> "Description":
        return Description(frozenset(trait for trait in self.traits if trait.family in families))

    def without(self, *families: Family) -> "Description":
        return self._replace(traits=frozenset(trait for trait in self.traits if trait.family not in families))

    def plus(self, *traits: Trait) -> "Description":
        return self._replace(traits=self.traits.union(traits))

    def parts(self) -> Iterator["Description"]:
        """Itself and every description nested in it."""
        yield self
        related = [trait for trait in self.traits if trait.landmarks]
        if len(related) > 1:
            related.sort(key=_order)
        for part in (self.members, self.within, *(mark for trait in related for mark in trait.landmarks)):
            if part:
                yield from part.parts()

    def mentions(self, *families: Family) -> bool:
        """Anywhere in it, its landmarks included."""
        return any(part.having(*families) for part in self.parts())


@lru_cache(maxsize=4096)
def _order(trait: Trait) -> tuple[Any, ...]:
    """Sets iterate differently in each process, and the order of factors bears on a belief. This order is fixed."""
    parts = (part for mark in trait.landmarks for part in mark.parts())
    nested = [(part.number, part.quantifier, part.shape, sorted(map(_order, part.traits))) for part in parts]
    return trait.symbol, trait.negated, trait.rank, trait.family, trait.view, trait.is_loose, sorted(trait.ids), nested


class Amount(NamedTuple):
    value: float
    unit: str  # "metres", "degrees", "seconds", "times", or "" for a bare number
    scale: float = 1.0  # of the unit that was said, which a bare number in a correction takes over


class TimeOfDay(NamedTuple):
    minutes: int  # since midnight
    is_either_half: bool = False  # "5:30" may be morning or afternoon


class Control(NamedTuple):
    """Whether, when or how often. Lengths of time are in seconds. A loop ends once its `tests` pass, or `at` a time."""

    tests: tuple["Clause", ...] = ()
    one_will_do: bool = False  # they are joined by "or"
    after: float | None = None
    at: TimeOfDay | None = None
    times: float | None = None
    every: float | None = None
    lasting: float | None = None
    is_endless: bool = False
    is_a_round: bool = False  # a patrol, whose stops don't depend on each other


class Pinpoint(NamedTuple):
    """What makes one exact spot of a region."""

    point: tuple[float, float] | None = None  # on the map
    gap: float = 0.0  # or else metres from the landmark's edge
    heading: float | None = None  # degrees left of east, to face there


class Figure(NamedTuple):
    """A shape to drive. Its size is the clause's amount."""

    shape: str = ""
    measure: str = ""  # what that amount is of: "side", "radius", "across" or "perimeter"
    width: float | None = None  # of a rectangle
    laps: float | None = None


class Clause(NamedTuple):
    """A command, question, lesson or piece of talk. `act` says which, and the other fields are its slots."""

    act: Act
    target: Description | None = None
    other: Description | None = None  # a second description: a region to go to, or what a question compares with
    amount: Amount | None = None
    cues: frozenset[Cue] = frozenset()
    word: str = ""  # the word that is taught or asked about, or the verb that is beyond the robot
    text: str = ""  # what a taught word is to mean
    negated: bool = False
    pace: Amount | None = None  # in one of the units of grounder/parsing/semantics/manner.py
    spot: Pinpoint | None = None  # in the region `other`
    figure: Figure | None = None
    point: tuple[float, float] | None = None  # on the map
    control: Control | None = None
    stops: tuple[Description, ...] = ()  # to visit in any order, or to choose among
    via: tuple["Clause", ...] = ()  # what to pass, or to stop at, on the way
    avoiding: tuple["Clause", ...] = ()  # while this is done

    def each(self, change: Callable[[Description], Description]) -> "Clause":
        """With the change made to each of its descriptions."""
        return self._replace(
            target=self.target and change(self.target),
            other=self.other and change(self.other),
            stops=tuple(map(change, self.stops)),
            via=tuple(one.each(change) for one in self.via),
            avoiding=tuple(one.each(change) for one in self.avoiding),
        )

    def cued(self, *cues: Cue) -> "Clause":
        return self._replace(cues=self.cues.union(cues))

    def uncued(self, *cues: Cue) -> "Clause":
        return self._replace(cues=self.cues.difference(cues))


def among(things: Iterable[Thing], negated: bool = False) -> Trait:
    return Trait(Family.AMONG, ids=frozenset(thing.id for thing in things), negated=negated)


def just(*traits: Trait) -> Description:
    return Description(frozenset(traits))


# No other reading may stand in for this one, however much better it fits.
IN_THIS_ROOM = Trait(Family.RELATION, "in", (just(Trait(Family.PERSON, "robot")),), view="robot")
