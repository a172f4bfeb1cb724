"""Turns a phrase and its ties into a description."""

from collections.abc import Iterator

from grounder.meaning import Description, Family, Trait, just
from grounder.skimming.chunks import Chunk, Tie

DEEPEST = 2  # a landmark's landmark's landmark tells nothing
MOST_TIES = 8
_COUNTABLE = ("left", "right", "top", "bottom", "front", "back", "near", "far")
_TO_A_SURFACE = {"floor": Trait(Family.SIDE, "floor"), "wall": Trait(Family.EDGE, "wall")}
_TO_A_SURFACE["ground"] = _TO_A_SURFACE["floor"]


def description_of(phrase: Chunk, depth: int = 0) -> Description:
    traits = [*phrase.traits, *(Trait(Family.LOOK, word) for word in phrase.strange)]
    if phrase.symbol:
        traits.append(Trait(Family.NAME if phrase.head == "NAME" else Family.KIND, phrase.symbol))
    for tie in phrase.ties[:MOST_TIES]:
        if depth < DEEPEST or not tie.marks:
            traits += _traits(tie, depth)
    return Description(frozenset(_counted(traits)), phrase.number, "any" if phrase.article == "a" else "")


def _traits(tie: Tie, depth: int) -> Iterator[Trait]:
    trait, marks = tie.trait, tie.marks
    if (
        marks
        and marks[0].symbol == "wall"
        and (held := [one for one in marks[0].ties if one.marks and not one.negated])
    ):
        marks = held[0].marks[:1]  # "the wall with the clock" is where the clock is
        trait = trait._replace(symbol="level") if trait.symbol in ("on", "touching", "at", "near") else trait
        marks *= len(tie.marks)
    trait = trait._replace(landmarks=tuple(description_of(mark, depth + 1) for mark in marks) or trait.landmarks)
    if (
        trait.family is Family.RELATION
        and trait.symbol in ("on", "touching", "at")
        and marks[0].symbol in _TO_A_SURFACE
    ):
        trait = _TO_A_SURFACE[marks[0].symbol]._replace(is_loose=trait.is_loose)
    if trait.family is Family.EXCEPT and marks and not trait.landmarks[0].without(Family.KIND, Family.LOOK).traits:
        return
    if tie.negated and trait.family is not Family.LOOK:
        yield Trait(Family.EXCEPT, landmarks=(just(trait._replace(is_loose=False)),), is_loose=trait.is_loose)
    else:
        yield trait._replace(symbol=f"not {trait.symbol}") if tie.negated else trait


def _counted(traits: list[Trait]) -> list[Trait]:
    """ "The second from the left" counts along a side. With nothing to count along, the first is at one end."""
    ordinal = next((one for one in traits if (one.family, one.symbol) == (Family.RANK, "first")), None)
    if not ordinal:
        return traits
    rest = [one for one in traits if one.symbol != "first"]
    scales = [one for one in rest if one.family in (Family.SIDE, Family.RANK) and one.symbol in _COUNTABLE]
    if not scales:
        return [
            *rest,
            Trait(Family.EDGE, "end", is_loose=True) if ordinal.rank == 1 else Trait(Family.MIDDLE, is_loose=True),
        ]
    return [one._replace(family=Family.RANK, rank=ordinal.rank) if one is scales[0] else one for one in rest]
