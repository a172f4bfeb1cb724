"""Carrying what was learned on one map of a building over to another. The first keeps its own copy."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grounder.lexicon import anchors, facts, rules, sightings
from grounder.lexicon.entry import Entry
from grounder.lexicon.facts import Fact
from grounder.lexicon.store import Lexicon
from world.geometry import Located, Pose, distance, wrap
from world.maps import out_of_frame
from world.scene import Thing

SAME_THING = 0.3  # metres between an object's places on the two maps
_NUMBERED_ID = re.compile(r"(?:o|seen)\d+")  # which another object may have at the new site


class Crossing(NamedTuple):
    source: str  # the old site
    site: str
    frame: Pose  # where the old map's origin is on the new one

    def entries(self, known: Sequence[Entry]) -> tuple[Entry, ...]:
        """The old site's, as they would be here. A word that already means something here keeps that meaning."""
        taken = {entry.word for entry in known if entry.site == self.site}
        return tuple(self._entry(entry) for entry in known if entry.site == self.source and entry.word not in taken)

    def facts(self, known: Sequence[Fact]) -> tuple[Fact, ...]:
        """Likewise."""
        taken = {fact.key for fact in known}
        here = (self._fact(fact) for fact in known if fact.site == self.source)
        return tuple(fact for fact in here if fact.key not in taken)

    def thing(self, thing: Thing) -> Thing:
        x, y = self._spot(thing)
        return thing._replace(id=self._id(thing.id), x=x, y=y)

    def _entry(self, entry: Entry) -> Entry:
        if entry.pose:
            entry = entry._replace(pose=Pose(*self._spot(entry.pose), wrap(entry.pose.yaw + self.frame.yaw)))
        elif entry.category == "name":
            entry = entry._replace(meaning=anchors.moved(self._id(entry.meaning), self._spot))
        return entry._replace(site=self.site)

    def _fact(self, fact: Fact) -> Fact:
        return fact._replace(site=self.site, points=tuple(self._spot(Pose(x, y)) for x, y in fact.points))

    def _spot(self, old: Located) -> tuple[float, float]:
        x, y = out_of_frame((old.x, old.y), self.frame).round(3).tolist()
        return x, y

    def _id(self, old: str) -> str:
        return f"{old}-{self.source}" if _NUMBERED_ID.fullmatch(old) else old


def carry_over(
    lexicon: Lexicon, crossing: Crossing, in_sight: Iterable[Thing] = (), *, utterance: str = "", teacher: str = ""
) -> int:
    """One change. An object that has been seen on the new map too stays one object, and gains its old names."""
    summary = f"carried over what was learned at the site {crossing.source}"
    with lexicon.changing(summary, utterance=utterance, teacher=teacher) as journal:
        here = [*in_sight, *lexicon.remembered(crossing.site)]
        things = [*map(crossing.thing, lexicon.remembered(crossing.source))]
        twins = {thing.id: twin.id for thing in things if (twin := _twin(thing, here))}
        for entry in crossing.entries(lexicon.entries()):
            rules.put(journal, entry._replace(meaning=twins.get(entry.meaning, entry.meaning)))
        for fact in crossing.facts(lexicon.facts()):
            facts.put(journal, fact, {"at": fact.at, "teacher": fact.teacher})
        if new := [thing for thing in things if thing.id not in twins]:
            sightings.add(journal.connection, crossing.site, new)
            journal.insert("carried", {"site": crossing.site, "objects": sightings.packed(new)})
    return journal.change


def _twin(thing: Thing, here: list[Thing]) -> Thing | None:
    alike = (
        one for one in here if one.colour == thing.colour and (one.kind == thing.kind or not (one.kind and thing.kind))
    )
    twins = [one for one in here if one.id == thing.id] or [one for one in alike if distance(one, thing) <= SAME_THING]
    return min(twins, key=lambda one: distance(one, thing), default=None)
