"""How a name holds on to an object that has no id of its own: "red cone within 0.5 m of (2, 1)".

Such an object's id comes from its place in the world file, so an edit of the file may give it to another.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from grounder.lexicon.entry import Entry
from world.geometry import Pose
from world.scene import Thing

NUDGE = 0.5  # metres that an object may be moved and keep its name
EXACT = 1e-6  # metres
MADE_UP_ID = re.compile(r"o\d+")
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
ANCHOR = re.compile(rf"(?P<look>.+) within (?P<reach>{_NUMBER}) m of \((?P<spot>{_NUMBER}(?:, {_NUMBER}){{1,2}})\)")


class Anchors:
    def __init__(self, things: Sequence[Thing]) -> None:
        self._things = things

    def of(self, thing: Thing) -> str:
        """It stops short of halfway to any look-alike. If one is on the very spot, only the id tells them apart."""
        look, spot = _looks(thing)[-1], _spot(thing)
        gap = min((_apart(other, spot) for other in self._by_look[look] if other != thing), default=math.inf)
        reach = math.floor(min(NUDGE, 0.49 * gap) * 1000) / 1000
        anchor = _anchor(look, reach, spot)
        return anchor if self.find(anchor) == thing else thing.id

    def find(self, anchor: str) -> Thing | None:
        """None unless there is no doubt which it is."""
        if not (parts := ANCHOR.fullmatch(anchor)):
            return None
        spot = [float(metres) for metres in parts["spot"].split(",")]
        for reach in EXACT, float(parts["reach"]):
            if len(near := [one for one in self._by_look[parts["look"]] if _apart(one, spot) <= reach]) == 1:
                return near[0]
        return None

    def resolved(self, entry: Entry) -> Entry:
        """With the id that its object has now."""
        thing = self.find(entry.meaning) if entry.category == "name" else None
        return entry._replace(meaning=thing.id) if thing else entry

    @cached_property
    def _by_look(self) -> dict[str, list[Thing]]:
        found = defaultdict(list)
        for thing in self._things:
            for look in _looks(thing):
                found[look].append(thing)
        return found


def moved(meaning: str, onto: Callable[[Pose], tuple[float, float]]) -> str:
    """An anchor as it is on another map. An id stays as it is."""
    if not (parts := ANCHOR.fullmatch(meaning)):
        return meaning
    x, y, *height = map(float, parts["spot"].split(","))
    return _anchor(parts["look"], float(parts["reach"]), [*onto(Pose(x, y)), *height])


def _anchor(look: str, reach: float, spot: list[float]) -> str:
    return f"{look} within {reach:g} m of ({', '.join(f'{metres:.12g}' for metres in spot)})"


def _looks(thing: Thing) -> list[str]:
    """The most exact last."""
    return [f"{thing.kind}", f"{thing.colour} {thing.kind}"] if thing.colour else [f"{thing.kind}"]


def _spot(thing: Thing) -> list[float]:
    return [thing.x, thing.y] if thing.z is None else [thing.x, thing.y, thing.z]


def _apart(thing: Thing, spot: list[float]) -> float:
    """Height counts only if both have one."""
    return math.hypot(*(ours - theirs for ours, theirs in zip(_spot(thing), spot, strict=False)))
