"""Words for lengths of time and of driving, no more exact than anyone would want them."""

_IRREGULAR = {"go": "went", "take": "took", "set": "set", "drive": "drove", "say": "said", "tell": "told"}
_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


def lasting(seconds: float) -> str:
    """In its largest unit, and the next if that adds much: "40 seconds", "2 minutes 5 seconds", "3 hours"."""
    left, parts = round(seconds), []
    for size, unit in _UNITS:
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count} {unit}{'s' * (count > 1)}")
        if len(parts) > (count > 0) or (parts and count >= 10):
            break
    return " ".join(parts) or "less than a second"


def about(seconds: float) -> str:
    """For a forecast."""
    grain = 5 if seconds < 60 else 10 if seconds < 180 else 60
    return f"about {lasting(round(seconds / grain) * grain)}" if seconds >= 4 else "a few seconds"


def ago(seconds: float) -> str:
    return "just now" if seconds < 2 else f"{lasting(seconds)} ago"


def mileage(metres: float) -> str:
    return f"{round(metres / 1000, 2):g} km" if metres >= 1000 else f"{round(metres, 1 if metres < 100 else 0):g} m"


def in_the_past(command: str) -> str:
    """ "Go to the lab" is "went to the lab"."""
    verb, _, rest = command.partition(" ")
    return f"{_IRREGULAR.get(verb) or verb.removesuffix('e') + 'ed'} {rest}".rstrip()
