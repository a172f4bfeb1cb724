"""Turns a phrase and its ties into a description."""

from collections.abc import Iterator
from dataclasses import replace

from grounder.meaning import SEVERAL, Description, Family, Trait, just
from grounder.skimming.chunks import Chunk, Tie

DEEPEST = 2  # a landmark's landmark's landmark tells nothing
MOST_TIES = 8
_COUNTABLE = ("left", "right", "top", "bottom", "front", "back", "near", "far")
_ON = {"floor": Trait(Family.SIDE, "floor"), "ground": Trait(Family.SIDE, "floor"), "wall": Trait(Family.EDGE, "wall")}


def description_of(target: Chunk) -> Description:
    whole = _described(target, target.symbol, 0)
    if not (group := target.within):
        return whole
    members = just(Trait(Family.KIND, target.symbol))._replace(number=SEVERAL)
    traits = _described(replace(group, symbol=""), target.symbol, 1).traits
    return whole._replace(
        within=Description(traits, group.number if group.number > 1 else SEVERAL, shape=group.shape, members=members)
    )


def _described(phrase: Chunk, kind: str, depth: int) -> Description:
    """`kind` is the target's, which "the blue one" is of too."""
    traits = [*phrase.traits, *(Trait(Family.LOOK, word) for word in phrase.strange)]
    if noun := phrase.symbol or (kind if phrase.is_alike else ""):
        traits.append(Trait(Family.NAME if phrase.head == "NAME" else Family.KIND, noun))
    for tie in phrase.ties[:MOST_TIES]:
        if depth < DEEPEST or not tie.marks:
            traits += _traits(_without_walls(tie), kind, depth)
    return Description(frozenset(_counted(traits)), phrase.number, "any" if phrase.article == "a" else "")


def _without_walls(tie: Tie) -> Tie:
    """ "The wall with the clock" is where the clock is, and "on the wall" or "on the floor" needs no landmark."""
    trait, noun = tie.trait, tie.marks[0].symbol if tie.marks else ""
    is_on = trait.family is Family.RELATION and trait.symbol in ("on", "touching", "at")
    if noun == "wall" and (held := [one for one in tie.marks[0].ties if one.marks and not one.negated]):
        level = trait._replace(symbol="level") if is_on or trait[:2] == (Family.RELATION, "near") else trait
        return Tie(level, held[0].marks[:1] * len(tie.marks), tie.negated)
    return Tie(_ON[noun]._replace(is_loose=trait.is_loose), [], tie.negated) if is_on and noun in _ON else tie


def _traits(tie: Tie, kind: str, depth: int) -> Iterator[Trait]:
    marks = tuple(_described(mark, kind, depth + 1) for mark in tie.marks)
    trait = tie.trait._replace(landmarks=marks or tie.trait.landmarks)
    if trait.family is Family.EXCEPT and marks and not marks[0].without(Family.KIND, Family.LOOK).traits:
        return  # "not the wooden one" would rule out them all
    if tie.negated and trait.family is not Family.LOOK:
        yield Trait(Family.EXCEPT, landmarks=(just(trait._replace(is_loose=False)),), is_loose=trait.is_loose)
    else:
        yield trait._replace(symbol=f"not {trait.symbol}") if tie.negated else trait


def _counted(traits: list[Trait]) -> list[Trait]:
    """ "The second from the left" counts along that side."""
    ordinals = [one for one in traits if (one.family, one.symbol) == (Family.RANK, "first")]
    scales = [one for one in traits if one.family in (Family.SIDE, Family.RANK) and one.symbol in _COUNTABLE]
    if not (ordinals and scales):
        return traits
    counted = scales[-1]._replace(family=Family.RANK, rank=ordinals[-1].rank)
    return [counted, *(one for one in traits if one not in ordinals and one != scales[-1])]
