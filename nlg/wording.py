"""Small pieces of the robot's English: lists, amounts, whereabouts, and descriptions said back."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from grounder import phrasebook as say
from grounder.building import DOOR, PLACE, ROOM, with_article
from grounder.catalogue import UNFAMILIAR
from grounder.cues import COMPASS
from grounder.meaning import FILTERS, IN_THIS_ROOM, NOUNS, Description, Family, Trait
from grounder.parsing.vocabulary import plural
from world.geometry import Located, Pose, distance
from world.scene import Thing

MOST_LISTED = 12
MOST_TOLD = 8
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
_ADJECTIVES = (Family.RANK, Family.SIZE, Family.QUALITY, Family.LOOK, Family.ATTRIBUTE, Family.COLOUR)
_RELATIONS = {"left": "to the left of", "right": "to the right of"} | {point: f"{point} of" for point in COMPASS}
_RELATIONS |= {"across": "across from", "backing": "with its back to", "end": "at the end of", "bearing": "holding"}
_RELATIONS |= {"level": "on the same wall as"}


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(words: Iterable[str], conjunction: str = "and") -> str:
    return listed([f'"{word}"' for word in dict.fromkeys(words)], conjunction)


def in_turn(commands: Sequence[str]) -> str:
    if len(commands) > MOST_TOLD + 1:
        commands = [*commands[:MOST_TOLD], f"take {len(commands) - MOST_TOLD} more steps"]
    return ", then ".join(commands)


def a(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


def metres(length: float) -> str:
    return f"{round(100 * length, 1):g} cm" if 0 < length < 1 else f"{round(length, 2):g} m"


def span_of_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 3), 60)
    parts = zip((*divmod(minutes, 60), rest), ("h", "min", "s"), strict=True)
    return " ".join(f"{number:g} {unit}" for number, unit in parts if number) or "0 s"


def whereabouts(robot: Pose, target: Located) -> str:
    if isinstance(target, Thing) and target.roughly:
        return f"somewhere {target.roughly}, I was told"
    if (reach := distance(robot, target)) < 0.1:
        return "right where I am"
    # "Straight ahead" is kept narrow, so that anything to one side is said to be.
    bearing = robot.bearing(target)
    sector = round(bearing / (math.pi / 4)) or (0 if abs(bearing) < 0.12 else int(math.copysign(1, bearing)))
    return f"{reach:.1f} m away, {_BEARINGS[sector % 8]}"


def heading(yaw: float) -> str:
    return COMPASS[round(yaw / (math.pi / 4)) % 8]


def label(thing: Thing) -> str:
    """As a map would have it: "blue ball", or the name that it was given."""
    return thing.names[0] if thing.names else " ".join(filter(None, [thing.colour, thing.kind or "object"]))


def inventory(things: Sequence[Thing]) -> str:
    """ "2 red cubes and a chair". Colours are dropped, and then rare kinds, to keep it short."""
    things = [one if one.kind != PLACE else one._replace(kind=one.names[-1]) for one in things if _is_counted(one)]
    looks = Counter((thing.kind, thing.colour) for thing in things)
    if len(looks) > MOST_LISTED:
        looks = Counter((thing.kind, None) for thing in things)
    shown = looks.most_common(MOST_LISTED)
    parts = [a(say.noun(*look).text) if n == 1 else f"{n} {say.noun(*look, several=True).text}" for look, n in shown]
    others = len(things) - sum(count for _, count in shown)
    return listed([*parts, f"{others} other things"] if others else parts)


def _is_counted(thing: Thing) -> bool:
    return thing.kind != PLACE or thing.names[-1:] in ((ROOM,), (DOOR,))


def echo(description: Description, *, several: bool = False) -> str:
    """A description in the robot's words, with no article. It need not be true of anything."""
    several = several or description.number != 1
    if description.shape:
        count = f"{description.number} " if description.number > 1 and description.shape != "pair" else ""
        head = f"{description.shape} of {count}{echo(description.members or Description(), several=True)}"
    else:
        nouns = [trait.symbol for trait in description.having(*NOUNS) if not trait.negated]
        head = "unfamiliar object" if UNFAMILIAR in nouns else nouns[-1] if nouns else "object"
        head = plural(head) if several else head
    traits = description.having(*_ADJECTIVES, Family.KIND, *FILTERS)
    before = [said(t) for t in traits if _goes_before(t) and t.family != Family.KIND]
    after = [said(t) for t in traits if not _goes_before(t)]
    if description.within:
        after.append(f"{'in' if description.within.shape else 'of'} the {echo(description.within)}")
    return " ".join([*before, head, *after])


def said(trait: Trait) -> str:
    """One trait, as it would stand in a description."""
    marks = [_landmark(mark) for mark in trait.landmarks]
    if trait.negated:
        return f"that isn't {a(trait.symbol) if trait.family == Family.KIND else said(trait._replace(negated=False))}"
    match trait.family:
        case Family.ATTRIBUTE:
            key, _, value = trait.symbol.partition("=")
            return key if value in ("true", "yes") else f"{value}-{key}" if key == "facing" else value
        case Family.SIZE:
            return say.word("SIZE", trait.symbol).word
        case Family.SIDE:
            owner = {"speaker": "your", "robot": "my"}.get(trait.view, "the")
            return _ZONES.get(trait.symbol) or f"on {owner} {trait.symbol}"
        case Family.MIDDLE:
            return "in the middle"
        case Family.ALONE:
            return f"among {trait.rank} together" if trait.symbol else "by itself"
        case Family.EDGE:
            return f"at the {trait.symbol}"
        case Family.VIEWPOINT:
            return f"as seen {'facing' if trait.symbol == 'facing' else 'from'} {marks[0] if marks else 'it'}"
        case Family.RELATION if trait == IN_THIS_ROOM:
            return "in this room"
        case Family.RELATION:
            return f"{_RELATIONS.get(trait.symbol) or say.word('RELATION', trait.symbol).word} {marks[0]}"
        case Family.BETWEEN:
            return f"between {listed(list(dict.fromkeys(marks)))}"
        case Family.THAN:
            return f"{say.word('COMPARATIVE', trait.symbol).word} than {marks[0]}"
        case Family.EXCEPT:
            return f"other than {marks[0]}"
        case Family.WITHIN:
            return f"in {marks[0]}"
        case Family.RANK:
            ordinal = say.word("ORDINAL", trait.rank).word
            scale = say.word("EXTREME_FROM" if marks else "EXTREME", trait.symbol).word
            words = [ordinal, scale, *marks] if trait.rank > 1 else [scale, *marks]
            return ordinal if trait.symbol == "first" else " ".join(words)
    return trait.symbol


def _goes_before(trait: Trait) -> bool:
    return not (trait.negated or trait.landmarks or trait.family not in (*_ADJECTIVES, Family.KIND))


def _landmark(mark: Description) -> str:
    if people := mark.having(Family.PERSON):
        return "me" if people[0].symbol == "robot" else "you"
    return "it" if mark.traits and mark == mark.only(Family.PRONOUN, Family.AMONG) else with_article(echo(mark))
