"""Numbers, measures and times."""

from grounder.cues import COMPASS, Cue
from grounder.meaning import Amount, TimeOfDay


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


def duration(time: Amount) -> float | None:
    return time.value if time.unit == "seconds" and time.value > 0 else None


def time_of_day(said: float | str, half: str | None = None, past: int | None = None) -> TimeOfDay | None:
    """Of an hour, or of digits such as "17:30". "5.30 pm" is half past five."""
    if not isinstance(said, str) and round(said, 2) != said:
        return None
    hours, minutes = map(int, said.split(":") if isinstance(said, str) else f"{said:.2f}".split("."))
    if minutes > 59 or hours > 23 or (half and hours > 12 and half == "am") or (past and minutes):
        return None
    is_either_half = not half and 1 <= hours <= 12 and not str(said).startswith("0")
    hours = hours % 12 + 12 * (half == "pm") if half else hours
    return TimeOfDay((60 * hours + minutes + (past or 0)) % (24 * 60), is_either_half)


def period(time: Amount) -> Amount | None:
    return time if time.unit == "seconds" else None
