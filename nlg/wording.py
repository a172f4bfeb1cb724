"""Small pieces of the robot's English: lists, amounts, whereabouts, and descriptions said back."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from grounder import phrasebook as say
from grounder.catalogue import PLACE, UNFAMILIAR
from grounder.meaning import FILTERS, RANKS, Description, Trait
from grounder.parsing.semantics import COMPASS
from grounder.parsing.vocabulary import plural
from world.geometry import Located, Pose, distance
from world.scene import Thing

MOST_LISTED = 12
_BEARINGS = (
    "straight ahead",
    "ahead on my left",
    "on my left",
    "behind me on the left",
    "behind me",
    "behind me on the right",
    "on my right",
    "ahead on my right",
)
_ZONES = {
    "ahead": "in front of me",
    "astern": "behind me",
    "near": "nearby",
    "far": "far away",
    "floor": "on the floor",
}
_RELATIONS = {"left": "to the left of", "right": "to the right of"} | {point: f"{point} of" for point in COMPASS}


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(words: Iterable[str], conjunction: str = "and") -> str:
    return listed([f'"{word}"' for word in dict.fromkeys(words)], conjunction)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def a(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


def metres(length: float) -> str:
    return f"{round(100 * length, 1):g} cm" if 0 < length < 1 else f"{round(length, 2):g} m"


def whereabouts(robot: Pose, target: Located) -> str:
    if (reach := distance(robot, target)) < 0.1:
        return "right where I am"
    # "Straight ahead" is kept narrow, so that anything to one side is said to be.
    bearing = robot.bearing(target)
    sector = round(bearing / (math.pi / 4)) or (0 if abs(bearing) < 0.12 else int(math.copysign(1, bearing)))
    return f"{reach:.1f} m away, {_BEARINGS[sector % 8]}"


def heading(yaw: float) -> str:
    return COMPASS[round(yaw / (math.pi / 4)) % 8]


def inventory(things: Sequence[Thing]) -> str:
    """ "2 red cubes and a chair". Colours are dropped, and then rare kinds, to keep it short."""
    things = [thing for thing in things if thing.kind != PLACE]
    looks = Counter((thing.kind, thing.colour) for thing in things)
    if len(looks) > MOST_LISTED:
        looks = Counter((thing.kind, None) for thing in things)
    shown = looks.most_common(MOST_LISTED)
    parts = [a(say.noun(*look).text) if n == 1 else f"{n} {say.noun(*look, several=True).text}" for look, n in shown]
    others = len(things) - sum(count for _, count in shown)
    return listed([*parts, f"{others} other things"] if others else parts)


def echo(description: Description, *, several: bool = False) -> str:
    """A description in the robot's words, with no article. It need not be true of anything."""
    several = several or description.number != 1
    if description.shape:
        count = f"{description.number} " if description.number > 1 and description.shape != "pair" else ""
        head = f"{description.shape} of {count}{echo(description.members or Description(), several=True)}"
    else:
        nouns = [trait.symbol for trait in description.having("kind", "novel", "name") if not trait.negated]
        head = "unfamiliar object" if UNFAMILIAR in nouns else nouns[-1] if nouns else "object"
        head = plural(head) if several else head
    traits = description.having(*RANKS, "size", "quality", "attribute", "colour", "kind", *FILTERS[1:])
    before = [said(t) for t in traits if _goes_before(t) and t.family != "kind"]
    after = [said(t) for t in traits if not _goes_before(t)]
    within = (
        [f"{'in' if description.within.shape else 'of'} the {echo(description.within)}"] if description.within else []
    )
    return " ".join([*before, head, *after, *within])


def said(trait: Trait) -> str:
    """One trait, as it would stand in a description."""
    marks = [f"the {echo(mark)}" if not mark.having("person") else _person(mark) for mark in trait.landmarks]
    if trait.negated:
        return f"that isn't {a(trait.symbol) if trait.family == 'kind' else said(trait._replace(negated=False))}"
    match trait.family:
        case "attribute":
            key, _, value = trait.symbol.partition("=")
            return key if value in ("true", "yes") else f"{value}-{key}" if key == "facing" else value
        case "size":
            return say.word("SIZE", trait.symbol).word
        case "side":
            owner = {"speaker": "your", "robot": "my"}.get(trait.view, "the")
            return _ZONES.get(trait.symbol) or f"on {owner} {trait.symbol}"
        case "middle" | "edge" | "alone":
            return {"middle": "in the middle", "alone": "by itself"}.get(trait.family) or f"at the {trait.symbol}"
        case "relation":
            return f"{_RELATIONS.get(trait.symbol) or say.word('RELATION', trait.symbol).word} {marks[0]}"
        case "between":
            return f"between {listed(list(dict.fromkeys(marks)))}"
        case "than":
            return f"{say.word('COMPARATIVE', trait.symbol).word} than {marks[0]}"
        case "except":
            return f"other than {marks[0]}"
        case "within":
            return f"in {marks[0]}"
        case "rank":
            ordinal = say.word("ORDINAL", trait.rank).word
            scale = say.word("EXTREME_FROM" if marks else "EXTREME", trait.symbol).word
            return ordinal if trait.symbol == "first" else " ".join([ordinal] * (trait.rank > 1) + [scale, *marks])
    return trait.symbol


def _goes_before(trait: Trait) -> bool:
    return not (trait.negated or trait.landmarks or trait.family in FILTERS[1:])


def _person(description: Description) -> str:
    return "me" if description.having("person")[0].symbol == "robot" else "you"
