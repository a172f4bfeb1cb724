"""The functions that the grammar's rules build meanings with. Each returns None where the parts don't fit."""

from typing import Any

from grounder.acts import Act, Role
from grounder.cues import COMPASS, DIRECTIONS, LATERAL, LENGTHWISE, Cue
from grounder.lexicon import builtin
from grounder.meaning import GATES, SEVERAL, Amount, Clause, Description, Family, Trait

CONVERSE = {"left": "right", "front": "behind", "above": "below", "on": "under"}
CONVERSE |= {second: first for first, second in CONVERSE.items()}
_ANYTHING = Description()
_ONE_OF_EACH = {Family.KIND: "noun", Family.NOVEL: "noun", Family.PERSON: "noun"}
_ONE_OF_EACH |= {Family.COLOUR: "colour", Family.SIZE: "size"}


def trait(
    family: str, symbol: str = "", *landmarks: Description, view: str | None = None, rank: int | None = None
) -> Description:
    if (family, symbol) == (Family.RANK, "medium"):  # no scale ends in its middle
        family = Family.SIZE
    return Description(frozenset({Trait(Family(family), symbol, landmarks, view or "", rank or 1)}))


def anything() -> Description:
    return _ANYTHING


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


def set_of(shape: str, members: Description = _ANYTHING) -> Description | None:
    if members.shape:
        return None
    count = 2 if shape == "pair" else members.number if members.number > 1 else SEVERAL
    return Description(number=count, shape=shape, members=members._replace(number=SEVERAL, quantifier=""))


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


def waypoint(number: float) -> str:
    return f"waypoint {number:g}"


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


def words(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def facing(side: str) -> Description:
    return trait(Family.ATTRIBUTE, f"facing={side}")


def plus(first: float, second: float | None) -> float:
    return first + (second or 0)


def negative(number: float) -> float:
    return -number


def point(x: float, y: float) -> tuple[float, float]:
    return float(x), float(y)


def bearing(compass: str) -> Amount:
    return Amount(45.0 * COMPASS.index(Cue(compass)), "degrees")


def ordinal(number: float) -> int:
    return max(round(number), 1)


def times(first: float | None, second: float) -> float:
    return second if first is None else first * second


def measure(number: float, unit: tuple[float, str] = (1, "")) -> Amount:
    return Amount(float(number * unit[0]), unit[1], unit[0])


def compound(first: Amount, second: Amount) -> Amount | None:
    """ "1 m and 20 cm", but not "1 m 100 cm" or "1 m 3 ft", which say one length twice."""
    is_a_remainder = first.unit == second.unit and second.scale < first.scale and second.value < first.scale
    is_whole = all(round(ratio, 6) % 1 == 0 for ratio in (first.value / first.scale, first.scale / second.scale))
    return second._replace(value=first.value + second.value) if is_a_remainder and is_whole else None


def in_units(number: float, unit: str) -> Amount:
    return Amount(float(number), unit)


def decimal(whole: float | None, tenths: float, hundredths: float | None) -> float:
    return (whole or 0) + tenths / 10 + (hundredths or 0) / 100


def clause(act: str, target: Description | None = None, *cues: str | None, **slots: Any) -> Clause:
    filled = {name: value for name, value in slots.items() if value is not None}
    return Clause(Act(act), target, cues=frozenset(map(Cue, filter(None, cues))), **filled)


def cue(*names: str | None, target: Description | None = None, **slots: Any) -> Clause:
    """Part of a motion, short of its verb."""
    return clause(Act.VERBLESS, target, *names, **slots)


def merged(first: Clause | None, *others: Clause | None) -> Clause | None:
    """One motion from its parts, in any order, if no slot is filled twice."""
    whole = first or Clause(Act.VERBLESS)
    for part in filter(None, others):
        cues = whole.cues | part.cues
        destination = whole.target or whole.other
        amount = whole.amount or part.amount
        if (
            Act.VERBLESS not in (whole.act, part.act)
            or (whole.amount and part.amount)
            or (destination and (part.target or part.other or part.cues & DIRECTIONS))
            or (cues & LATERAL and (part.target or part.other or Cue.FORWARD in cues))
            or len(cues & LATERAL) > 1
            or len(cues & LENGTHWISE) > 1
            or len(cues.intersection(COMPASS)) > 1
            or ((Act.TURN in (whole.act, part.act) or Cue.AROUND in cues) and amount and amount.unit == "metres")
        ):
            return None
        act = part.act if whole.act == Act.VERBLESS else whole.act
        filled = Clause._make(mine or its for mine, its in zip(whole, part, strict=True))
        whole = filled._replace(act=act, cues=cues, negated=False, avoiding=whole.avoiding + part.avoiding)
    return whole


def waiting(time: Amount | None) -> Clause | None:
    return None if time and time.unit != "seconds" else Clause(Act.WAIT, amount=time)


def unaimed(motion: Clause) -> Clause | None:
    """A particle goes before the goal. In "go to the box on", something has been left out."""
    return None if motion.target or motion.other or motion.cues & LATERAL or motion.act is Act.VERBLESS else motion


def chosen(wanted: Clause, rejected: Clause) -> Clause | None:
    """ "Left, not right" and "20 cm instead of 2 m" each set one thing against its like."""
    return wanted if bool(wanted.amount) == bool(rejected.amount) else None


def by_way_of(landmark: Description) -> Clause:
    return cue(Cue.VIA, Cue.DOORWAY if _is_a(landmark, "door") else None)


def doorway(description: Description) -> Description | None:
    is_named = any("door" in name.symbol.split() for name in description.having(Family.NAME))
    return description if is_named or _is_a(description, "door") else None


def screen(description: Description) -> Description | None:
    """To watch the television is to face it, but "watch the stairs" is a warning."""
    return description if _is_a(description, "television", "monitor", "screen") else None


def _is_a(description: Description, *kinds: str) -> bool:
    return any(builtin.kinds().symbol(noun.symbol.split()[-1]) in kinds for noun in description.having(Family.KIND))


def cued(command: Clause, name: str) -> Clause:
    return command.cued(Cue(name))


def lesson(said: Clause) -> Clause | None:
    return said if said.act.is_a(Role.LESSON) else None


def ruling(act: str, area: Clause, *cues: str) -> Clause:
    """What is said of an area: that it is barred, that it no longer is, or whether it is."""
    return area._replace(act=Act(act)).cued(*map(Cue, cues))


def forbidden(command: Clause) -> Clause:
    return command._replace(negated=True)
