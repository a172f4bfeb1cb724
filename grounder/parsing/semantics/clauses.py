"""Clauses from their parts: motions, lessons and rules."""

from typing import Any

from grounder.acts import Act, Role
from grounder.cues import COMPASS, DIRECTIONS, LATERAL, LENGTHWISE, Cue
from grounder.meaning import Amount, Clause, Description, Family

_ORDER_VERBS = frozenset({"go", "drive", "head", "move", "turn", "come", "take", "you", "please"})


def waypoint(number: float) -> str:
    return f"waypoint {number:g}"


def words(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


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
        amount, first_via, first_avoiding = whole.amount or part.amount, whole.via, whole.avoiding
        if (
            Act.VERBLESS not in (whole.act, part.act)
            or (whole.amount and part.amount)
            or (whole.target and whole.act is not Act.TURN and Cue.AROUND in part.cues)
            or (Cue.EN_ROUTE in whole.cues and whole.act is Act.GO and part.target)
            or (whole.avoiding and part.target and part.target.having(Family.PRONOUN))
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
        whole = filled._replace(act=act, cues=cues, negated=False)
        whole = whole._replace(via=first_via + part.via, avoiding=first_avoiding + part.avoiding)
    return whole


def waiting(time: Amount | None) -> Clause | None:
    return None if time and time.unit != "seconds" else Clause(Act.WAIT, amount=time)


def staying(wait: Clause, place: Description) -> Clause:
    return wait._replace(target=place)


def at_each(deed: Clause) -> Clause | None:
    """Only what is done on the spot can be done at each stop."""
    is_on_the_spot = deed.act in (Act.PHOTO, Act.SURVEY, Act.TURN, Act.INSPECT) and not deed.target
    return deed.cued(Cue.EACH) if is_on_the_spot else None


def unaimed(motion: Clause) -> Clause | None:
    """A particle goes before the goal. In "go to the box on", something has been left out."""
    return None if motion.target or motion.other or motion.cues & LATERAL or motion.act is Act.VERBLESS else motion


def chosen(wanted: Clause, rejected: Clause) -> Clause | None:
    """ "Left, not right" and "20 cm instead of 2 m" each set one thing against its like."""
    return wanted if bool(wanted.amount) == bool(rejected.amount) else None


def same(part: Any) -> Any:
    return part


def no_signal(word: str) -> str | None:
    """ "When I say go, ..." and "when I say go turn left" teach nothing, though "when I say go home, ..." does."""
    first, *rest = word.split()
    return None if first in ("go", "start", "now", "so") and _ORDER_VERBS.issuperset(rest[:1]) else word


def on_signal(command: Clause, awaited: str) -> Clause:
    return command.cued(Cue.SIGNALLED, *{"on": [Cue.LOADED], "off": [Cue.UNLOADED]}.get(awaited, []))


def cued(command: Clause, name: str) -> Clause:
    return command.cued(Cue(name))


def lesson(said: Clause) -> Clause | None:
    return said if said.act.is_a(Role.LESSON) else None


def ruling(act: str, area: Clause, *cues: str) -> Clause | None:
    """What is said of an area: that it is barred, that it no longer is, or whether it is."""
    if area.target and area.target.having(Family.NAME) and area.target.having(Family.RANK):
        return None  # "never go to the lab first"
    return area._replace(act=Act(act)).cued(*map(Cue, cues))


def also_barred(area: Clause, *more: Description | None) -> Clause | None:
    """A list of three or more. Those after the second are in `stops`."""
    if not area.target or area.amount:
        return None
    other, *rest = filter(None, (area.other, *area.stops, *more))
    return area._replace(other=other, stops=tuple(rest))


def forbidden(command: Clause) -> Clause:
    return command._replace(negated=True)


def either(first: object, second: object = None) -> object:
    return second if first is None else first
