"""Noun phrases, and what is said of an object."""

from grounder.cues import LATERAL
from grounder.lexicon import builtin
from grounder.meaning import GATES, SEVERAL, Description, Family, Trait

CONVERSE = {"left": "right", "front": "behind", "above": "below", "on": "under"}
CONVERSE |= {second: first for first, second in CONVERSE.items()}
ANYTHING = Description()
_ONE_OF_EACH = {Family.KIND: "noun", Family.NOVEL: "noun", Family.PERSON: "noun"}
_ONE_OF_EACH |= {Family.COLOUR: "colour", Family.SIZE: "size"}


def trait(
    family: str, symbol: str = "", *landmarks: Description, view: str | None = None, rank: int | None = None
) -> Description:
    if (family, symbol) == (Family.RANK, "medium"):  # no scale ends in its middle
        family = Family.SIZE
    return Description(frozenset({Trait(Family(family), symbol, landmarks, view or "", rank or 1)}))


def anything() -> Description:
    return ANYTHING


def both(first: Description | None, *others: Description | None) -> Description | None:
    """Everything that the parts say. Parts that were left out are passed over."""
    result = first or Description()
    for part in filter(None, others):
        if (result.within and part.within) or (result.shape and part.shape) or _clash(result, part):
            return None
        result = Description(
            result.traits | part.traits,
            part.number if result.number == 1 else result.number,
            result.quantifier or part.quantifier,
            result.shape or part.shape,
            result.members or part.members,
            result.within or part.within,
        )
    return result


def _clash(first: Description, second: Description) -> bool:
    for new in second.traits:
        if (role := _ONE_OF_EACH.get(new.family)) and not new.negated:
            for old in first.traits:
                if _ONE_OF_EACH.get(old.family) == role and not old.negated and old != new:
                    return True
    return False


def several(description: Description) -> Description:
    return description._replace(number=SEVERAL) if description.number == 1 else description


def counted(description: Description, number: float) -> Description | None:
    return description._replace(number=int(number)) if number == int(number) and 2 <= number <= 1000 else None


def quantified(description: Description, quantifier: str) -> Description:
    return description._replace(quantifier=quantifier)


def negated(description: Description) -> Description | None:
    if not description.without(Family.ELLIPSIS).traits and not description.within:
        return None
    first, *others = description.traits or [None]
    if first and not others and first.family in (Family.COLOUR, Family.ATTRIBUTE, Family.KIND, Family.NAME):
        return Description(frozenset({first._replace(negated=not first.negated)}))
    return trait(Family.EXCEPT, "", description)


def set_of(shape: str, members: Description = ANYTHING) -> Description | None:
    if members.shape:
        return None
    count = 2 if shape == "pair" else members.number if members.number > 1 else SEVERAL
    return Description(number=count, shape=shape, members=members._replace(number=SEVERAL, quantifier=""))


def farthest_on(side: str, view: str | None) -> Description:
    """The last that way, or the most distant on that side: only the scene can tell."""
    return Description(frozenset({Trait(Family.RANK, side, (), view or "", is_loose=side in LATERAL)}))


def part_of(whole: Description) -> Description | None:
    return Description(within=whole) if whole.is_plural else None


def a_set(description: Description) -> Description | None:
    return description if description.shape else None


def plural(description: Description) -> Description | None:
    return description if description.is_plural else None


def between(first: Description, second: Description | None = None) -> Description | None:
    if second:
        return trait(Family.BETWEEN, "", first, second)
    return trait(Family.BETWEEN, "", first, first) if first.is_plural else None


def converse(relation: str, landmark: Description, view: str | None = None) -> Description:
    """From the landmark's side: a box that has a ball behind it is in front of a ball."""
    return trait(Family.RELATION, CONVERSE.get(relation, relation), landmark, view=view)


def single(description: Description) -> Description:
    return description._replace(number=1) if not description.shape else description


def definite(description: Description) -> Description | None:
    """One particular object, which can be given a name."""
    return None if description.quantifier or description.having(Family.NOVEL, Family.PERSON) else description


def particular(description: Description) -> Description | None:
    """ "Drive a square" and "go in circles" give a shape, and "go big" a manner."""
    is_vague = description.quantifier == "any" or description.number == SEVERAL
    return None if is_vague or Trait(Family.ELLIPSIS, "bare") in description.traits else description


def landmark(description: Description) -> Description | None:
    """In "on the far right" there is no far right thing that something is on."""
    is_bare = Trait(Family.ELLIPSIS, "bare") in description.traits
    return None if is_bare and not description.having(*GATES, Family.SIZE) and not description.within else description


def instead(wanted: Description, rejected: Description) -> Description:
    """In "not the red ball but the blue one", the blue one is a ball."""
    return (
        wanted.without(Family.ELLIPSIS).plus(*rejected.having(Family.KIND))
        if wanted.having(Family.ELLIPSIS)
        else wanted
    )


def impersonal(description: Description) -> Description | None:
    return None if description.having(Family.PERSON) else description


def not_robot(description: Description) -> Description | None:
    return None if Trait(Family.PERSON, "robot") in description.traits else description


def nearby() -> Description:
    return trait(Family.SIDE, "near", view="robot")


def named(whereabouts: Description) -> Description | None:
    """ "I'm in the lab" gives a place. "I'm in a hurry" and "I'm behind you" don't."""
    marks = (mark for one in whereabouts.traits for mark in one.landmarks)
    return whereabouts if any(not one.quantifier and one.having(Family.KIND, Family.NAME) for one in marks) else None


def axis(comparison: Description) -> str:
    return next((rank.symbol for rank in comparison.having(Family.RANK)), "")


def two(description: Description) -> Description | None:
    return description if description.number == 2 else None


def corner(first: str, second: str) -> Description | None:
    """One side from each axis, such as "back left"."""
    return (
        both(trait(Family.SIDE, first), trait(Family.SIDE, second))
        if (first in LATERAL) != (second in LATERAL)
        else None
    )


def beside(side: str | None, compass: str | None = None) -> str:
    """The relation that "to the ... of" makes of a side."""
    return {"back": "behind", "top": "above", "bottom": "below"}.get(side or "", side or compass or "")


def facing(side: str) -> Description:
    return trait(Family.ATTRIBUTE, f"facing={side}")


def numbered_room(number: float) -> Description:
    return trait(Family.NAME, f"room {number:g}")


def any_of(names: tuple[str, frozenset[str]]) -> Description:
    """Words that are part of several names."""
    return Description(frozenset({Trait(Family.NAME, names[0], ids=names[1])}))


def is_a_door(description: Description) -> bool:
    return any("door" in name.symbol.split() for name in description.having(Family.NAME)) or _is_a(description, "door")


def doorway(description: Description) -> Description | None:
    return description if is_a_door(description) else None


def screen(description: Description) -> Description | None:
    """To watch the television is to face it, but "watch the stairs" is a warning."""
    return description if _is_a(description, "television", "monitor", "screen") else None


def _is_a(description: Description, *kinds: str) -> bool:
    return any(builtin.kinds().symbol(noun.symbol.split()[-1]) in kinds for noun in description.having(Family.KIND))


def ranked(description: Description) -> Description | None:
    return description if description.having(Family.RANK) else None


def of_people(said: Description) -> Description | None:
    """ "How many are sitting?" needs no noun."""
    return several(said) if said.having(Family.ATTRIBUTE) else None


def some_of(kind: str | None, new_plural: str) -> Description | None:
    """ "Some mops" are several, and "some coffee" is not."""
    if kind or new_plural.endswith("s"):
        return several(trait(Family.KIND, kind) if kind else trait(Family.NOVEL, new_plural))
    return None


def goal(person: str | None, name: str) -> Description:
    return trait(Family.PERSON, person) if person else trait(Family.NAME, name)


def news_item(*either: Description | str | None) -> Description:
    """A thing, or someone's name."""
    said = next(filter(None, either))
    return trait(Family.NAME, said) if isinstance(said, str) else said


def listed(
    first: Description, second: Description | None, rest: tuple[Description, ...] | None
) -> tuple[Description, ...]:
    return (first, second) if second else (first, *(rest or ()))
