"""Speeds, exact spots and shapes."""

import math

from grounder.acts import Act, Role
from grounder.cues import LATERAL, Cue
from grounder.meaning import Amount, Clause, Description, Figure, Pinpoint

# The units of a pace
PER_SECOND = "per_second"  # metres
AT_MOST = "at_most"  # so many metres a second
CHANGE = "change"  # by so many
SHARE = "share"  # of the usual speed
GENTLE = "gentle"  # likewise, unless it is already slower
TIMES = "times"  # the present speed
NUDGE = "nudge"  # likewise, as far as the robot can


def pace(number: float | tuple[float, str], unit: str = "", scale: float = 1.0) -> Amount:
    return Amount(*number) if isinstance(number, tuple) else Amount(number * scale, unit)


def rate(length: Amount, time: tuple[float, str]) -> float | None:
    return length.value / time[0] if (length.unit, time[1]) == ("metres", "seconds") else None


def by_pace(step: Amount, way: int) -> Amount | None:
    """ "20% slower", "faster by 0.1 m/s"."""
    if step.unit == SHARE:
        return Amount(1 + way * step.value, TIMES)
    return Amount(way * step.value, CHANGE) if step.unit == PER_SECOND else None


def at_pace(command: Clause, speed: Amount) -> Clause | None:
    is_bare = command == Clause(Act.GO)  # "go slowly" goes nowhere
    is_bare |= command == Clause(Act.AGAIN)  # nor does "normal speed again"
    if command.pace or is_bare or not command.act.is_a(Role.ORDER, Role.IMPOSSIBLE):
        return None
    return command._replace(pace=speed)


def of_going(verb: str, part: Clause) -> Clause | None:
    return part._replace(act=Act.GO) if verb == Act.GO else None


def spread(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """A speed that is said by itself holds for the line's later orders, or if there are none, for its earlier ones."""
    if not any(clause.pace for clause in clauses):
        return clauses
    orders = [n for n, one in enumerate(clauses) if one.act.is_a(Role.ORDER) and one.act is not Act.PACE]
    loose = [n for n, one in enumerate(clauses) if one.act is Act.PACE and not (Cue.LASTING in one.cues or one.negated)]
    said = list(clauses)
    for n in orders:
        earlier, later = [m for m in loose if m < n], [m for m in loose if m > orders[-1]]
        listed = [n - 1] if n - 1 in orders and said[n].act is Act.MENTION else []  # "slowly to the lab and the hall"
        paces = (said[m].pace for m in (n, *listed, *earlier[-1:], *later))
        said[n] = _timed(said[n]._replace(pace=next(filter(None, paces), None)))
    is_restated = not orders and len({said[n].pace for n in loose}) == 1  # "slow down, you're too fast"
    dropped = loose if orders else loose[1:] if is_restated else []
    return tuple(one for n, one in enumerate(said) if n not in dropped)


def _timed(order: Clause) -> Clause:
    """ "Forward at 0.2 m/s for 5 seconds" is a metre."""
    time, speed = order.amount, order.pace
    is_a_move = order.act in (Act.GO, Act.VERBLESS) and not (order.target or order.other)
    if is_a_move and time and speed and (time.unit, speed.unit) == ("seconds", PER_SECOND):
        return order._replace(amount=Amount(time.value * speed.value, "metres"))
    return order


def at_point(point: tuple[float, float], *cues: str) -> Clause:
    return Clause(Act.VERBLESS, other=Description(), spot=Pinpoint(point), cues=frozenset(map(Cue, cues)))


def offset(gap: Amount, region: Description, share: float = 1.0) -> Clause | None:
    return Clause(Act.VERBLESS, other=region, spot=Pinpoint(gap=gap.value * share)) if gap.unit == "metres" else None


def short_of(verb: str, gap: Amount, region: Description) -> Clause | None:
    return (part := offset(gap, region)) and of_going(verb, part)


def angle(number: float) -> Amount | None:
    """With no unit, 1.57 is in radians and 90 is in degrees. 3 may be either."""
    if not number or abs(number) > math.tau:
        return Amount(number, "degrees")
    return Amount(round(math.degrees(number)), "degrees") if number % 1 else None


def headed(motion: Clause, heading: Amount) -> Clause | None:
    if not motion.spot or motion.spot.heading is not None or heading.unit != "degrees":
        return None
    return motion._replace(spot=motion.spot._replace(heading=heading.value))


def figure(shape: str | None = None, target: Description | None = None, way: str | None = None) -> Clause:
    shape, _, laps = (shape or "").replace("_", " ").partition("*")
    cues = frozenset(map(Cue, filter(None, [way])))
    return Clause(Act.TRACE, target, cues=cues, figure=Figure(shape, laps=float(laps) if laps else None))


def lapped(laps: float) -> Clause:
    return Clause(Act.TRACE, figure=Figure(laps=laps))


def sized(size: Amount | float, measure: str, width: Amount | None = None) -> Clause | None:
    """In "2 by 3 m", the unit is that of both."""
    if not isinstance(size, Amount):
        size = width._replace(value=size * width.scale) if width else Amount(size, "")
    if size.unit not in ("metres", "") or (width and width.unit != "metres"):
        return None
    return Clause(Act.TRACE, amount=size, figure=Figure(measure=measure, width=width.value if width else None))


def figured(whole: Clause, *parts: Clause | None) -> Clause | None:
    """One shape from what is said of it, if nothing is said twice."""
    for part in filter(None, parts):
        mine, its = whole.figure or Figure(), part.figure or Figure()
        pairs = [*zip(mine, its, strict=True), (whole.target, part.target), (whole.pace, part.pace)]
        is_repeated = any(a not in (None, "") and b not in (None, "") and a != b for a, b in pairs)
        if is_repeated or (whole.amount and part.amount) or len((whole.cues | part.cues) & LATERAL) > 1:
            return None
        whole = Clause._make(a or b for a, b in zip(whole, part, strict=True))._replace(cues=whole.cues | part.cues)
        whole = whole._replace(figure=Figure._make(b if a in (None, "") else a for a, b in zip(mine, its, strict=True)))
    return whole


def with_size(shape: Clause) -> Clause | None:
    """Without one, "do a circle" is a turn on the spot, and "a square" is a thing."""
    return shape if shape.amount or shape.target else None
