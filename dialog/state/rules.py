"""Standing rules: the facts that keep the robot out of an area."""

from collections.abc import Iterable
from functools import lru_cache

from grounder.lexicon.facts import SPOKEN, Fact
from world.areas import Area
from world.maps import FloorMap

OWN_MASK = "the robot's own keep-out zone"


def rules_among(facts: Iterable[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.subject == "rule" and len(fact.points) > 2]


def areas_of(facts: Iterable[Fact], mask: FloorMap | None) -> tuple[Area, ...]:
    return (*map(area_of, rules_among(facts)), *([Area(OWN_MASK, mask=mask)] if mask else []))


@lru_cache(maxsize=1024)
def area_of(rule: Fact) -> Area:
    return Area(dict(rule.details).get(SPOKEN, rule.word), rule.points)
