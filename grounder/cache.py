"""Results that outlive the scene they were worked out in, for as long as the facts that they read still hold."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")
Facts = dict[Hashable, Any]


class _Kept(NamedTuple):
    result: Any
    facts: Facts
    weight: int


class Cache:
    """Bounded by the total weight of what it keeps; the least recently used goes first. Zero keeps nothing."""

    def __init__(self, capacity: int = 400_000) -> None:
        self.capacity = capacity
        self.weight = 0
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()
        self._reading: list[Facts] = []

    def note(self, fact: Hashable, value: Any) -> None:
        """Whatever is being worked out now depends on this fact."""
        if self._reading:
            self._reading[-1][fact] = value

    def get(
        self, key: Hashable, work: Callable[[], Result], current: Callable[[Any], Any], weigh: Callable[[Result], int]
    ) -> Result:
        kept = self._kept.get(key)
        if kept and _holds(kept.facts, current):
            self._kept.move_to_end(key)
        else:
            result, facts = self.traced(work)
            kept = _Kept(result, facts, weigh(result))
            self._keep(key, kept)
        if self._reading:
            self._reading[-1].update(kept.facts)
        found: Result = kept.result
        return found

    def traced(self, work: Callable[[], Result]) -> tuple[Result, Facts]:
        """What the work gives, and the facts that it read."""
        facts: Facts = {}
        self._reading.append(facts)
        try:
            return work(), facts
        finally:
            self._reading.pop()

    def _keep(self, key: Hashable, kept: _Kept) -> None:
        if stale := self._kept.pop(key, None):
            self.weight -= stale.weight
        self._kept[key] = kept
        self.weight += kept.weight
        while self.weight > self.capacity:
            self.weight -= self._kept.popitem(last=False)[1].weight


def _holds(facts: Facts, current: Callable[[Any], Any]) -> bool:
    return all((now := current(fact)) is value or now == value for fact, value in facts.items())
