"""Keeping one trail of views for each real object, from frame to frame."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from world.geometry import distance
from world.perception.coverage import beyond
from world.perception.frame import Frame, project
from world.perception.real.detecting import NAMED, SOMETHING, Votes, either, leader
from world.perception.real.hues import colour_word
from world.perception.real.kinds import PERSON, Rests, usual
from world.perception.real.placing import FARTHEST, Spotting
from world.perception.tracking import Track
from world.scene import Thing

MOST_VIEWS = 8
GATE = 6.0  # squared standard errors between two places of one object; 95% are nearer
AGREED = 0.2  # the evidence for one kind that two views need, to be compared by place alone
TOUCHING = 0.15  # metres between two views' points of one surface
RECALLED, RECALLED_SPREAD = 0.7, 0.25  # the evidence for a remembered kind, and the metres that its place may be off
LOST = 3  # misses in a row
NOTICEABLE = 0.08  # metres; a smaller correction is not worth a new scene
UPHOLSTERED = ("sofa", "bed")  # nothing else on the floor can stand within them
PEOPLE_KEPT = 30.0  # seconds


@dataclass(frozen=True, eq=False)
class Followed(Track):
    views: tuple[Spotting, ...] = ()  # best first, and one from each viewpoint
    recalled: str | None = None  # the kind that it was remembered as
    taught: str | None = None  # the kind that a lesson gives it
    likeness: float = 0.0  # its score against that kind
    denied: frozenset[str] = frozenset()  # the kinds that the user has said it is not
    apart_from: frozenset[str] = frozenset()  # the things that have been seen beside it
    misses: int = 0  # frames that should have shown it
    streak: int = 0  # of those, since it was last seen
    seen_at: float = 0.0

    @cached_property
    def votes(self) -> Votes:
        """The two best views of each kind count, and each miss counts against them."""
        each = [view.votes for view in self.views] + ([{self.recalled: RECALLED}] if self.recalled else [])
        by_kind = {kind: sorted(votes.get(kind, 0) for votes in each) for one in each for kind in one}
        trust = (len(each) + 1) / (len(each) + 1 + self.misses / 2)
        most = max(map(sum, by_kind.values()), default=1)
        return {
            kind: trust * either(values[-2:]) * math.sqrt(sum(values) / most)
            for kind, values in by_kind.items()
            if kind not in self.denied
        }

    @property
    def confidence(self) -> float:
        return self.votes.get(leader(self.votes) or SOMETHING, 0.0)

    @property
    def kind(self) -> str | None:
        return self.taught or (leader(self.votes) if self.confidence > NAMED else None)

    @property
    def may_be_a_person(self) -> bool:
        return leader(self.votes) == PERSON or self.votes.get(PERSON, 0) > NAMED

    @cached_property
    def place(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Its mean and covariance. Views from two sides fix it where their lines of sight cross."""
        if not self.views:
            return np.array([self.thing.x, self.thing.y]), (RECALLED_SPREAD**2 + self.thing.radius**2 / 4) * np.eye(2)
        weights = [np.linalg.inv(view.covariance()) for view in self.views]
        covariance = np.linalg.inv(np.sum(weights, axis=0))
        mean = covariance @ np.sum([w @ (view.x, view.y) for w, view in zip(weights, self.views, strict=True)], axis=0)
        return mean, covariance * math.sqrt(len(weights))  # the views' errors are partly shared

    @cached_property
    def probes(self) -> NDArray[np.float32]:
        return np.vstack([np.zeros((0, 3), np.float32), *(view.probes for view in self.views)])

    def shares_pixels_with(self, other: "Followed") -> bool:
        """Whether some frame had much of the box of either inside the other's."""
        pairs = ((one.box, two.box) for one in self.views for two in other.views if one.is_from(two.camera))
        return any(max(one.share_in(two), two.share_in(one)) > 0.4 for one, two in pairs)

    def updated(self) -> "Followed":
        """With a `thing` that says what its views now do."""
        thing = self.thing._replace(kind=self.kind)
        if self.views:
            (x, y), _ = self.place
            whole = [view for view in self.views if view.whole] or self.views
            size, z = np.quantile([view.size for view in whole], 0.7), np.median([view.z for view in whole])
            certainty = np.sum([np.linalg.inv(view.covariance(of_middle=False)) for view in self.views], axis=0)
            spread = (np.linalg.eigvalsh(certainty)[0] / math.sqrt(len(self.views))) ** -0.5
            now, before = np.array([x, y, size, z, spread]), (thing.x, thing.y, thing.size, thing.z, thing.spread)
            if np.abs(now - [one or 0 for one in before]).max() > NOTICEABLE * min(1, size / 0.4):
                thing = thing._replace(
                    **dict(zip(("x", "y", "size", "z", "spread"), now.round(3).tolist(), strict=True))
                )
            shares = sum((Counter({k: v * one.quality for k, v in one.hues.items()}) for one in self.views), Counter())
            thing = thing._replace(colour=colour_word(shares))
        return self if thing == self.thing else replace(self, thing=thing)


class Follower:
    def __init__(self, new_id: Callable[[], str]) -> None:
        self.tracks: dict[str, Followed] = {}
        self.in_view: dict[str, Spotting] = {}  # of the latest frame
        self._new_id = new_id

    def recall(self, things: Iterable[Thing]) -> None:
        for thing in things:
            self.tracks[thing.id] = Followed(thing._replace(spread=RECALLED_SPREAD), recalled=thing.kind, sure=True)

    def update(self, frame: Frame, seen: Sequence[Spotting], *, is_thorough: bool, is_rerun: bool = False) -> None:
        """A frame is thorough once every detector has had it. Only then is it held against what it doesn't show."""
        self._drop_what_has_gone(frame)
        near = [track for track in self.tracks.values() if distance(track.thing, frame.pose) < 2 * FARTHEST]
        costs = np.array([[_cost(track, one) for one in seen] for track in near]).reshape(len(near), len(seen))
        pairs = zip(*linear_sum_assignment(np.minimum(costs, GATE)), strict=True)
        owners = {column: near[row] for row, column in pairs if costs[row, column] < GATE}
        self.in_view = {}
        for column, one in enumerate(seen):
            track = owners.get(column) or Followed(Thing(self._new_id(), None, math.inf, math.inf))
            self.in_view[track.thing.id] = one
            if is_thorough or not track.kind or usual(track.kind).labels:  # or DETR alone would talk it out of its kind
                self.tracks[track.thing.id] = _with_view(track, one)
        for name in self.in_view:
            self.tracks[name] = replace(
                self.tracks[name], apart_from=self.tracks[name].apart_from | self.in_view.keys()
            )
        for track in near:
            is_due = not is_rerun and (is_thorough or track.kind == PERSON) and track.thing.id not in self.in_view
            if is_due and _in_plain_view(track, frame, seen):
                self._miss(track, frame)
        self._merge([track for track in self.tracks.values() if distance(track.thing, frame.pose) < 2 * FARTHEST])

    def age(self, now: float, *, is_view_unchanged: bool) -> None:
        """People move on, so they are soon forgotten."""
        for name, track in list(self.tracks.items()):
            if track.may_be_a_person and (not track.seen_at or (is_view_unchanged and name in self.in_view)):
                self.tracks[name] = replace(track, seen_at=now)
            elif track.may_be_a_person and now - track.seen_at > PEOPLE_KEPT:
                del self.tracks[name]

    def _drop_what_has_gone(self, frame: Frame) -> None:
        """Each view whose surface the camera now sees through."""
        if frame.depth is None:
            return
        slack = np.ones((frame.depth.shape[1] // 40 | 1,) * 2, np.uint8)  # for a pose that is a degree out
        nearest = cv2.erode(np.nan_to_num(frame.depth, nan=1e3), slack)
        frame = replace(frame, depth=np.where(nearest < 1e3, nearest, np.nan).astype(np.float32))
        for name, track in list(self.tracks.items()):
            if len(track.probes) and distance(track.thing, frame.pose) < 4:
                views = tuple(view for view in track.views if not _is_seen_through(view, frame))
                if not views:
                    del self.tracks[name]
                elif views != track.views:
                    self.tracks[name] = replace(track, views=views).updated()

    def _miss(self, track: Followed, frame: Frame) -> None:
        """A thing whose surface is still there in depth only loses some of its evidence."""
        was_plain_from_here = any(view.is_from(frame.pose) and view.strength > 0.9 for view in track.views)
        streak = LOST if was_plain_from_here else track.streak + 1
        track = replace(track, misses=track.misses + 1, streak=streak).updated()
        is_there = len(track.probes) and np.mean(np.abs(beyond(frame, track.probes)) < 2 * TOUCHING) > 0.3
        if streak >= LOST and not (is_there and track.kind and track.kind != PERSON):
            del self.tracks[track.thing.id]
        else:
            self.tracks[track.thing.id] = track

    def _merge(self, near: Sequence[Followed]) -> None:
        """Two tracks turn out to be of one thing once better views have moved them together. The older id stays."""
        for first, second in combinations(near, 2):
            if first.thing.id not in self.in_view and second.thing.id not in self.in_view:
                continue  # nothing has changed between them
            older, newer = self.tracks.get(first.thing.id), self.tracks.get(second.thing.id)
            if not (older and newer) or distance(older.thing, newer.thing) > 2.5:
                continue
            if _is_a_piece(newer, older):
                del self.tracks[newer.thing.id]
            elif _is_a_piece(older, newer):
                del self.tracks[older.thing.id]
            elif _are_one(older, newer):
                merged = replace(
                    older, apart_from=older.apart_from | newer.apart_from, pictured=older.pictured | newer.pictured
                )
                for view in newer.views:
                    if not any(one.is_from(view.camera) and one.strength >= view.strength for one in older.views):
                        merged = _with_view(merged, view)
                self.tracks[older.thing.id] = merged
                del self.tracks[newer.thing.id]
                if newer.thing.id in self.in_view:
                    self.in_view[older.thing.id] = self.in_view.pop(newer.thing.id)
            elif _is_an_echo(newer, older) or _is_an_echo(older, newer):
                del self.tracks[min(older, newer, key=lambda track: track.confidence).thing.id]


def _with_view(track: Followed, seen: Spotting) -> Followed:
    """It replaces the view from the same spot, unless that one had the word of more detectors."""
    others = [view for view in track.views if not view.is_from(seen.camera)]
    same = [view for view in track.views if view not in others and view.strength > NAMED > seen.strength]
    kept = [] if leader(seen.votes) == PERSON else others  # where a person was says little of where they are
    views = sorted([*kept, *(same or [seen])], key=lambda view: -view.quality * (0.3 + view.strength))[:MOST_VIEWS]
    pictured = track.pictured | {seen.snapshot.fingerprint}
    return replace(track, views=tuple(views), pictured=pictured, streak=0, seen_at=0.0).updated()


def _cost(track: Followed, seen: Spotting) -> float:
    """Under GATE if the view may be of the track's thing."""
    if any(view.is_from(seen.camera) and view.box.overlap(seen.box) > 0.7 for view in track.views):
        return 0.0 if (leader(seen.votes) == PERSON) == track.may_be_a_person else math.inf
    thing, (mean, covariance) = track.thing, track.place
    top = max((view.top for view in track.views), default=2 * (thing.z or thing.radius))
    if abs(seen.z - (thing.z or seen.z)) > 0.2 + 0.3 * max(top, seen.top) + 0.2 * thing.spread:
        return math.inf
    errors = _errors(mean - (seen.x, seen.y), covariance + seen.covariance())
    if any(min(value, track.votes.get(kind, 0)) > AGREED for kind, value in seen.votes.items() if kind != SOMETHING):
        errors /= 4 if track.kind == PERSON else 1
        return min(errors, GATE * (1.3 - _touching(seen.probes, track.probes)))
    # They are not of one kind, or one has none. Then size must agree too.
    is_contested = min(seen.strength, track.confidence) > NAMED
    if track.may_be_a_person or leader(seen.votes) == PERSON or not 0.55 < seen.size / (2 * thing.radius) < 1.8:
        return math.inf
    return GATE * 0.6 + errors * (2 if is_contested else 0.6)


def _are_one(older: Followed, newer: Followed) -> bool:
    if older.kind != newer.kind or not older.kind or abs((older.thing.z or 0) - (newer.thing.z or 0)) > 0.5:
        return False
    touching = max(_touching(older.probes, newer.probes), _touching(newer.probes, older.probes))
    if newer.thing.id in older.apart_from:  # then only if there is no room for two
        kind, gap = usual(older.kind), distance(older.thing, newer.thing)
        room = max(older.thing.radius + newer.thing.radius, 0.8 * min(kind.width, 0.6))
        return older.kind != PERSON and (gap < 0.7 * room or (kind.width > 1 and touching > 0.35))
    return touching > 0.5 or _errors(older.place[0] - newer.place[0], older.place[1] + newer.place[1]) < GATE


def _is_a_piece(part: Followed, whole: Followed) -> bool:
    """An unnamed arm of a sofa is no thing of its own. Nor is a "pillow" that is its whole seat."""
    if part.taught or part.denied or not whole.kind or PERSON in (part.kind, whole.kind):
        return False
    is_low = (part.thing.z or 0) < 2 * (whole.thing.z or 0)
    is_inside = is_low and distance(part.thing, whole.thing) < 0.9 * whole.thing.radius
    if not part.kind and part.confidence < 0.35:
        return is_inside or _touching(part.probes, whole.probes) > 0.6
    if whole.thing.radius < 0.5 or part.confidence > whole.confidence:
        return False
    share = part.thing.radius / whole.thing.radius
    if part.kind == whole.kind:
        return is_inside and share < 0.7 and part.thing.id in whole.apart_from  # or else they are merged
    if whole.kind in UPHOLSTERED and usual(leader(part.votes)).rests is Rests.FLOOR:  # its end looks like an armchair
        return is_inside and _touching(part.probes, whole.probes) > 0.7
    return is_low and part.confidence < 0.9 and 0.6 < share < 1.3 and _touching(part.probes, whole.probes) > 0.6


def _is_an_echo(weak: Followed, strong: Followed) -> bool:
    """DETR's weaker boxes crowd around its sure ones, so a second of a kind close by needs better evidence."""
    if weak.taught or not weak.views or weak.kind != strong.kind or not usual(weak.kind).labels:
        return False
    is_beside = distance(weak.thing, strong.thing) < 0.5 + min(weak.thing.spread, 0.5)
    return is_beside and weak.confidence < 0.8 and strong.confidence > 0.9


def _errors(offset: NDArray[np.float64], covariance: NDArray[np.float64]) -> float:
    return float(offset @ np.linalg.solve(covariance, offset))


def _touching(points: NDArray[np.float32], others: NDArray[np.float32]) -> float:
    """The share of the points that lie on the others' surface."""
    return float((cdist(points, others).min(axis=1) < TOUCHING).mean()) if len(points) and len(others) else 0.0


def _is_seen_through(view: Spotting, frame: Frame) -> bool:
    gaps = beyond(frame, view.probes)
    gaps = gaps[np.isfinite(gaps)]
    return bool(len(gaps) > len(view.probes) / 2 and np.mean(gaps > 0.08 + 0.04 * view.range) > 0.7)


def _in_plain_view(track: Followed, frame: Frame, seen: Sequence[Spotting]) -> bool:
    """Wholly in the picture, hidden by nothing, and not much farther off than it has been seen from."""
    thing, metres, (rows, columns) = track.thing, distance(track.thing, frame.pose), frame.colour.shape[:2]
    if not frame.intrinsics or metres > 1.2 * max((view.range for view in track.views), default=2.5):
        return False
    middle = np.array([[thing.x, thing.y, thing.z or thing.radius]], np.float32)
    (row,), (column,) = project(frame.intrinsics, (middle - frame.origin) @ frame.axes.T)
    margin = frame.intrinsics.fx * thing.radius / max(metres, 0.1)
    if not (margin < column < columns - margin and margin / 2 < row < rows - margin / 2):
        return False
    across, down = column / columns, row / rows
    nearer = (one.box for one in seen if one.range < metres)
    is_covered = any(box.left < across < box.right and box.top < down < box.bottom for box in nearer)
    return not is_covered and not beyond(frame, middle)[0] < -thing.radius - 0.2
