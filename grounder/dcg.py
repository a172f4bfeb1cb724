"""The Distributed Correspondence Graph (Howard, Tellex and Roy 2014; unknowns after Tucker 2016).

Each phrase has a log-linear factor for each symbol, conditioned on its children's groundings and on the scene.
All of a phrase's symbols are scored in one array operation, and only those that its labels leave possible.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from grounder.boxes.choice import STAGES, box_factor, for_bare_things
from grounder.boxes.labels import in_passing, soft_label
from grounder.building import DOOR, Building
from grounder.cache import Cache
from grounder.candidates import Candidates, Factor, Features, Floats, Grounding, Indices, Spots
from grounder.catalogue import Catalogue
from grounder.factors import ranks, relations, sets, zones
from grounder.factors.context import BEARINGS, Context
from grounder.interior import Interior
from grounder.likeness import MATCHES, OTHER, SAME, SIMILAR, SYNONYM, UNKNOWN, UNLIKELY
from grounder.meaning import FILTERS, GATES, IN_THIS_ROOM, NOUNS, SEVERAL, Description, Family, Trait, just
from grounder.weights import Weights
from world.geometry import Pose
from world.scene import Scene, Thing

Result = TypeVar("Result")

FACTORS: dict[Family, Callable[[Context], Factor]] = {
    Family.SIZE: zones.size,
    Family.SIDE: zones.side,
    Family.MIDDLE: zones.middle,
    Family.EDGE: zones.edge,
    Family.ALONE: zones.alone,
    Family.RELATION: relations.relation,
    Family.BETWEEN: relations.between,
    Family.THAN: relations.than,
    Family.EXCEPT: relations.excepting,
    Family.RANK: ranks.rank,
}
SET_BEAM = 4
MOST_SETS = 100
LEAST_TRUST = 0.1
BORDERLINE = 0.1  # the fit of something on the very edge of "on the left", which counts as on both sides
GOOD_ENOUGH = 1.5  # log odds below the best set
_THE_DOOR = just(Trait(Family.KIND, DOOR))
_COMPASS_ROSE = np.array(list(BEARINGS.values()))


class _Gated(NamedTuple):
    """A grounding by labels alone, which equals another if it picked the same things with the same scores."""

    signature: Hashable
    grounding: Grounding

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Gated) and self.signature == other.signature


class Graph:
    """Grounds descriptions in one scene. The cache may be shared with the graphs of earlier scenes."""

    def __init__(
        self, scene: Scene, catalogue: Catalogue, weights: Weights, cache: Cache, *, tracing: bool = False
    ) -> None:
        self.scene, self.catalogue, self.weights, self.cache = scene, catalogue, weights, cache
        self._tracing = tracing
        self._facts: dict[Hashable, Any] = {}

    def ground(self, description: Description) -> Grounding:
        if description == _THE_DOOR and self.building().doors and self.building().room_of(self.viewer("")):
            return self.ground(description.plus(IN_THIS_ROOM))
        if not (description.shape or description.within or description.having(*FILTERS, Family.RANK)):
            return self._gated(description)
        return self.remembered(description, lambda: self._ground(description), lambda found: found.candidates.total)

    def ground_set(self, description: Description) -> Grounding:
        """The sets that a plural may stand for."""
        if description.shape:
            return self.ground(description)
        if description.number > 1 and not (description.having(Family.RANK) or description.within):
            members = description.only(*GATES)._replace(number=SEVERAL)
            spatial = description.without(*GATES).traits
            return self.ground(Description(spatial, description.number, shape="group", members=members))
        each = self.ground(description)
        members_found = [each.candidates.take(each.fit > BORDERLINE)] if each.candidates.total else []
        return Grounding(
            _as_candidates(members_found),
            np.array([each.best][: len(members_found)]),
            each.unseen,
            members=members_found,
        )

    def has_boxes(self) -> bool:
        return bool(self._read(("boxes",)))

    def has_any(self, description: Description) -> bool:
        """Whether anything answers to its noun, whatever else is said of it."""
        return self._gated(description.only(*NOUNS, Family.AMONG, Family.PERSON)).is_seen

    def score_spots(self, region: Description, spots: Candidates) -> Grounding:
        """How well each spot on the floor fits a region such as "behind the table"."""
        return self._graded(region, Grounding(spots, np.zeros(spots.total), self.weights["unseen.closed"]), None)

    def remembered(self, key: Hashable, work: Callable[[], Result], weigh: Callable[[Result], int]) -> Result:
        return self.cache.get(key, work, self.current, lambda result: 100 + weigh(result))

    def turns_on_pose(self, description: Description) -> bool:
        """Whether it might mean something else if the robot stood elsewhere, as "the nearest ball" does."""
        _, facts = self.cache.traced(lambda: self.ground(description))
        is_viewer = self.scene.robot in facts.values()
        return is_viewer or any(Trait(Family.PERSON, "robot") in part.traits for part in description.parts())

    def viewer(self, view: str) -> Pose:
        pose: Pose = self._read(("viewer", view))
        return pose

    def outline(self) -> Spots:
        """The outermost things in each compass direction, which few changes to a scene disturb."""
        return np.array(self._read(("outline",)))

    def building(self) -> Building:
        self._read(("building",))
        return self.catalogue.building

    def interior(self) -> Interior:
        self._read(("things",))
        return self.catalogue.interior

    def everything(self) -> Candidates:
        self._read(("things",))
        return self.catalogue.everything.take(self.catalogue.objects)

    def around(self, spot: complex, count: int) -> tuple[Thing, ...]:
        """The nearest things, which depend on nothing farther off."""
        things: tuple[Thing, ...] = self._read(("around", (spot, count)))
        return things

    def current(self, fact: tuple[Any, ...]) -> Any:
        if fact not in self._facts:
            self._facts[fact] = self._look_up(*fact)
        return self._facts[fact]

    def _read(self, fact: tuple[Any, ...]) -> Any:
        self.cache.note(fact, value := self.current(fact))
        return value

    def _look_up(self, subject: str, detail: Any = None) -> Any:
        if subject == "gate":
            found = self._gate(detail)
            return _Gated((tuple(found.candidates.things), found.scores.tobytes(), found.unseen), found)
        if subject == "around":
            objects = self.catalogue.everything.take(self.catalogue.objects)
            return tuple(objects.things[np.argsort(np.abs(objects.spots - detail[0]), kind="stable")[: detail[1]]])
        if subject == "building":
            return self.catalogue.building.plan, self.catalogue.building.markers
        if subject == "viewer":
            return (detail == "speaker" and self.scene.speaker) or self.scene.robot
        if subject == "boxes":
            return self.catalogue.has_boxes
        if subject == "speaker known":
            return self.scene.speaker is not None
        if subject == "outline":
            spots = self.catalogue.everything.spots
            return tuple(spots[np.real(spots / _COMPASS_ROSE[:, None]).argmax(axis=1)]) if len(spots) else (0j,)
        return self.catalogue.things

    def _gated(self, description: Description) -> Grounding:
        gated: _Gated = self._read(("gate", description.only(*GATES)))
        return gated.grounding

    def _gate(self, labels: Description) -> Grounding:
        if people := labels.having(Family.PERSON):
            return self._person(people[0].symbol)
        catalogue = self.catalogue
        named = any(not trait.negated for trait in labels.having(Family.NAME, Family.AMONG, Family.KIND))
        rows = np.arange(len(catalogue.things)) if named else catalogue.contents
        matched: list[tuple[Trait, Any]] = []
        for trait in labels.having(*GATES):
            if trait.family in (Family.QUALITY, Family.LOOK):
                continue
            label = trait.landmarks[0].having(*GATES)[0] if trait.family == Family.HINT else trait
            found = catalogue.matches(label, rows)
            keep = self._kept(trait, found)
            matched = [(earlier, match[keep]) for earlier, match in matched]
            matched += [(trait, found[keep])] if trait.family != Family.HINT else []
            rows = rows[keep]

        grounding = self._hypothesis(catalogue.everything.take(rows), labels)
        for trait, match in matched:
            if SAME not in match:  # a synonym is a misfit only beside the very word
                match[match == SYNONYM] = SAME
            is_soft = catalogue.has_boxes and trait.family in (Family.KIND, Family.COLOUR) and not trait.negated
            grounding = self._applied(grounding, trait, *(soft_label if is_soft else _label)(trait, match))
        for trait in labels.having(Family.QUALITY, Family.LOOK):
            grounding = self._applied(grounding, trait, Factor({}), True)
        return grounding

    def _kept(self, trait: Trait, found: Indices) -> NDArray[np.bool_]:
        """Every candidate down to UNKNOWN; failing any, the SIMILAR; failing any, all, to say what comes closest."""
        if trait.is_loose and trait.family == Family.KIND:
            return np.equal(found, SIMILAR)
        worst = OTHER if trait.family == Family.NOVEL else max(found.min(initial=OTHER), UNKNOWN)
        if trait.family == Family.COLOUR and self.catalogue.has_boxes and not trait.negated:
            return found <= max(worst, UNLIKELY)
        return found <= (worst if worst <= SIMILAR else OTHER)

    def _person(self, who: str) -> Grounding:
        pose = self.scene.robot if who == "robot" else self.scene.speaker
        body = Candidates.of([Thing(who, "person", pose.x, pose.y, size=0.5)] if pose else [])
        return self._hypothesis(body, Description())

    def _hypothesis(self, candidates: Candidates, labels: Description) -> Grounding:
        """The candidates, and beside them an unseen object of whatever kind and colour the words name."""
        findable = not self.scene.complete and all(trait.negated for trait in labels.having(Family.AMONG, Family.NAME))
        key = "unseen.open" if findable else "unseen.closed"
        names = [key, *([f"{key}_novel"] if labels.having(Family.NOVEL) else [])]
        last_row = np.arange(candidates.total + 1) == candidates.total
        features = dict.fromkeys(names, 1.0 * last_row) if self._tracing else {}
        unseen = sum(self.weights[name] for name in names)
        return Grounding(candidates, np.zeros(candidates.total), unseen, features=features)

    def _ground(self, description: Description) -> Grounding:
        if description.shape:
            return self._graded(description._replace(number=1), self._sets(description), None)
        gated = self._gated(in_passing(description) if self.has_boxes() else description)
        if description.within:
            return self._within(description, gated, self.ground_set(description.within))
        return self._graded(description, gated, None)

    def _graded(self, phrase: Description, grounding: Grounding, group: Spots | None) -> Grounding:
        if not grounding.candidates.total:
            return grounding
        has_boxes = self.has_boxes()
        for stage in STAGES if has_boxes else (FILTERS, (Family.RANK,)):
            fit = grounding.fit  # the traits of one stage are judged side by side
            for trait in phrase.having(*stage):
                plain = for_bare_things(trait)
                context = Context(trait if has_boxes else plain, phrase, grounding.candidates, fit, self, group)
                factor = box_factor(context) or FACTORS[trait.family](context._replace(trait=plain))
                blind = not factor.checked or (trait.view == "speaker" and not self._read(("speaker known",)))
                grounding = self._applied(grounding, trait, factor, blind or None)
        return grounding

    def _applied(self, grounding: Grounding, trait: Trait, factor: Factor, blind: Any) -> Grounding:
        share: Floats = np.zeros(grounding.candidates.total if factor.prior is None else (1, 1))
        for name, value in factor.features.items():
            share = share + self.weights[name] * value
        blend: Any = None
        if factor.prior is not None:
            joint = share + factor.prior
            share = np.logaddexp.reduce(joint, axis=1) if joint.shape[1] > 1 else joint[:, 0]
            blend = np.exp(joint - share[:, None]) if self._tracing else None
        doubts = factor.doubts or {}
        trust = max(1 + sum(self.weights[name] * value for name, value in doubts.items()), LEAST_TRUST)
        in_full, share = share, trust * share
        # The hypothesised object gains by however much even the best of the seen ones misfits.
        rivalry = {}
        if trait.family in FACTORS or trait.family == Family.SET:
            misfit = grounding.best - float((grounding.scores + share).max()) if grounding.candidates.total else 0.0
            key = f"unseen.{trait.family}" if factor.doubts is None else "unseen.box"
            rivalry = {key: min(misfit, 2.0), f"{key}_bad": max(misfit - 2, 0)}
        traced = {}
        if self._tracing:
            flat = {
                name: value if blend is None else (value * blend).sum(axis=1) for name, value in factor.features.items()
            }
            own = {name: trust * value for name, value in flat.items()}
            traced = _traced(grounding, own | {name: value * in_full for name, value in doubts.items()}, rivalry)
        return Grounding(
            grounding.candidates,
            grounding.scores + share,
            grounding.unseen + sum(self.weights[name] * value for name, value in rivalry.items()),
            grounding.unchecked + (((trait, blind),) if blind is not None else ()),
            (*grounding.shares, (trait, share)),
            grounding.members,
            traced,
        )

    def _sets(self, description: Description) -> Grounding:
        each = self.ground(description.members or Description())
        pool = each.candidates.take(each.fit > 0.2 if each.is_seen else [])
        if description.within:
            outer = self.ground_set(description.within)
            inside = outer.members[int(outer.scores.argmax())].spots if outer.is_seen else pool.spots[:0]
            pool = pool.take(np.isin(pool.spots, inside))
        viewer = self.viewer("") if description.shape in ("row", "column") else Pose()
        kinds = [] if (description.members or Description()).having(*NOUNS) else [thing.kind for thing in pool.things]
        rows, features = sets.find_sets(pool.spots, kinds, description.shape, description.number, viewer)
        # Only sets that are plausible as such take part in "the left row" or "the nearest pair".
        merit = sum((self.weights[name] * value for name, value in features.items()), np.zeros(len(rows)))
        plausible = np.flatnonzero(merit >= merit.max(initial=-np.inf) - (3 if description.traits else 8))
        keep = np.arange(len(rows)) if self._tracing else plausible[np.argsort(-merit[plausible])][:MOST_SETS]
        members = [pool.take(row[row != sets.NOBODY]) for row in rows[keep]]
        start = replace(self._hypothesis(_as_candidates(members), Description()), members=members)
        factor = Factor({name: value[keep] for name, value in features.items()})
        found = self._applied(start, Trait(Family.SET, description.shape), factor, None)
        if description.traits and members:  # a row that is plainly one is no less "the nearest" for a neater rival
            return replace(found, scores=np.minimum(found.scores + GOOD_ENOUGH, found.best), features={})
        return found

    def _within(self, description: Description, gated: Grounding, groups: Grounding) -> Grounding:
        """Ground the phrase inside each likely set in turn, and sum over the sets."""
        scores = np.full(gated.candidates.total, relations.IMPOSSIBLE)
        unseen, unchecked = np.inf, gated.unchecked
        total = np.logaddexp(np.logaddexp.reduce(groups.scores, initial=-np.inf), groups.unseen)
        for one in np.argsort(-groups.scores, kind="stable")[:SET_BEAM]:
            spots = groups.members[one].spots
            rows = np.flatnonzero(np.isin(gated.candidates.spots, spots))
            if len(rows) and groups.scores[one] > groups.best - 6:
                start = Grounding(gated.candidates.take(rows), gated.scores[rows], gated.unseen)
                inside = self._graded(description, start, spots)
                scores[rows] = np.logaddexp(scores[rows], inside.scores + groups.scores[one] - total)
                unseen, unchecked = min(unseen, inside.unseen), gated.unchecked + inside.unchecked
        # The set itself may be missing.
        unseen = float(np.logaddexp(gated.unseen if np.isinf(unseen) else unseen, groups.unseen - total))
        # A poor set makes the whole reading a poor one, though no member likelier than another.
        quality = min(groups.best + 2, 0.0) if groups.is_seen else 0.0
        scores, unseen = scores + quality, unseen + quality
        share = (Trait(Family.WITHIN, landmarks=(description.within or Description(),)), scores - gated.scores)
        return Grounding(gated.candidates, scores, unseen, unchecked, (*gated.shares, share))


def _label(trait: Trait, match: Indices) -> tuple[Factor, Any]:
    """The factor, and the candidates that the label can't be checked for."""
    family = Family.KIND if trait.family in (Family.NAME, Family.AMONG) else trait.family
    features = {f"{family}.{MATCHES[one]}": 1.0 * (match == one) for one in set(match.tolist()) if one}
    return Factor(features), match == UNKNOWN if trait.family in (Family.COLOUR, Family.ATTRIBUTE) else None


def _as_candidates(members: list[Candidates]) -> Candidates:
    """Each set as one thing at its centre."""
    wholes = []
    for one in members:
        spots, ids = one.spots.tolist(), "+".join(sorted(thing.id for thing in one.things))
        centre = sum(spots) / len(spots)
        width = sum(abs(spot - centre) for spot in spots) / len(spots) + max(one.sizes.tolist())  # a row is mostly gaps
        wholes.append(Thing(ids, sets.SET, centre.real, centre.imag, size=width))
    return Candidates.of(wholes)


def _traced(grounding: Grounding, own: Features, rivalry: Features) -> Features:
    """The features so far, with a factor's added for the candidates and for the unseen object."""
    traced = dict(grounding.features)
    for name, value in own.items():
        traced[name] = traced.get(name, 0.0) + np.append(value, 0.0)
    for name, value in rivalry.items():
        traced[name] = traced.get(name, 0.0) + np.append(np.zeros(grounding.candidates.total), value)
    return traced
