"""What one real frame says about each object in it: where it is, how surely, and what it looks like."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from world.geometry import Pose, distance
from world.maps import FloorMap
from world.perception.frame import Bounds, Floats, Frame, Mask, pixel_rays
from world.perception.pictures import shrink
from world.perception.profile import profile
from world.perception.real.detecting import FAINT, NAMED, Detection, Votes, leader
from world.perception.real.hues import Hues, colour_word, hues, white_balance
from world.perception.real.kinds import PERSON, Kind, Rests, usual
from world.perception.real.ranging import RANGES, Sightlines, by_geometry, by_lidar, by_overlap, estimate
from world.perception.recognition import ENOUGH_EVIDENCE, REAL_DOUBT, chance, plain_scores
from world.perception.segmentation import Segment, segment
from world.perception.sighting import Sighting, measure
from world.perception.snapshot import Snapshot

FARTHEST = 5.5  # metres, past which nothing is reported
ABOVE_FLOOR = 0.04  # metres
ODD = 0.01  # how well a size and place must fit a kind, to cost its evidence nothing
OFF_CENTRE = 0.15  # the share of its size by which what shows of a thing may lie off its middle
SLIVER = 0.05  # of the picture's width; less of a thing at its edge says nothing
VAGUE = 0.7  # metres of error, past which a thing with no name is not worth keeping
PROBES = 60
BLANK = 128  # the grey that stands for what is left out of a snapshot


@dataclass(frozen=True, eq=False)
class Spotting(Sighting):
    """`size` is its width. It has no probes where there was no depth, and a blank picture if it is a person."""

    votes: Votes
    hues: Hues
    error: float  # of its range
    off_centre: float  # metres by which what showed of it may lie off its middle
    camera: Pose

    def covariance(self, *, of_middle: bool = True) -> NDArray[np.float64]:
        """Of x and y. It is long along the line of sight."""
        along = np.array([math.cos(self.eye.yaw), math.sin(self.eye.yaw)])
        by_pose = 0.02 + 0.02 * self.range
        everywhere = by_pose**2 + (self.off_centre**2 if of_middle else 0)
        return np.asarray(self.error**2 * np.outer(along, along) + everywhere * np.eye(2))

    @property
    def quality(self) -> float:
        return self.evidence * min(1.0, math.sqrt(self.box.area) / 0.3)

    @property
    def strength(self) -> float:
        return self.votes.get(leader(self.votes) or "", 0.0)

    @property
    def z(self) -> float:
        return (self.base + self.top) / 2

    def is_from(self, camera: Pose) -> bool:
        return distance(self.camera, camera) < 0.2 and math.cos(self.camera.yaw - camera.yaw) > math.cos(0.12)


class _Body(NamedTuple):
    """Where in its box an object is."""

    mask: Mask
    points: Floats  # of the mask's pixels, in the map; none without depth
    range: float
    error: float


class Placer:
    def __init__(self, frame: Frame, detections: Sequence[Detection]) -> None:
        assert frame.intrinsics
        self._frame, self._detections, self._gains = frame, detections, white_balance(frame.colour)
        self._shape, self._rays = frame.colour.shape, pixel_rays(frame.intrinsics, *frame.colour.shape[:2])
        self._named = np.zeros(self._shape[:2], np.bool_)
        self._without_people = frame.colour.copy()
        for box, votes in detections:
            if votes.get(PERSON, 0) > FAINT:
                self._without_people[box.window(self._shape)] = BLANK

    def spottings(self, walls: FloorMap | None, *, is_thorough: bool = True) -> list[Spotting]:
        """The detectors' objects, and if thorough, whatever else stands out in depth."""
        kept: list[Spotting] = []
        for one in sorted(self._boxed(), key=lambda one: -one.strength):
            if not any(_repeats(one, other) for other in kept):
                kept.append(one)
        for one in self._standing_out(walls) if is_thorough else ():
            if one.strength > NAMED or not any(one.box.overlap(other.box) > 0.4 for other in kept):
                kept.append(one)
        people = [one for one in kept if leader(one.votes) == PERSON and one.strength > NAMED]
        return [one for one in kept if one in people or not any(_is_worn(one, person) for person in people)]

    def _boxed(self) -> Iterator[Spotting]:
        """From the bottom of the picture up, which is from near to far."""
        frame, furniture = self._frame, list[Spotting]()
        for box, votes in sorted(self._detections, key=lambda one: -one.box.bottom):
            outline = Sightlines.of(box, frame)
            if outline.cut_side and box.right - box.left < SLIVER:
                continue
            curves = {kind: by_geometry(outline, usual(kind), frame.height) for kind in votes}
            likeliest = max(votes, key=votes.__getitem__)
            body = self._by_depth(box, outline, curves[likeliest], is_wide=usual(likeliest).width > 1)
            # A "monitor" two metres wide is something else.
            fits = {k: np.interp(body.range, RANGES, c) if body else c.max() for k, c in curves.items()}
            votes = {kind: value * _credit(kind, float(fits[kind])) for kind, value in votes.items()}
            best = max(votes, key=votes.__getitem__)
            before = [one.range - one.size / 4 for one in furniture if _hides_foot(one.box, box)]
            cues = curves[best] * by_lidar(outline, usual(best), frame) * by_overlap(max([0.1, *before]))
            body = body or self._by_eye(box, cues)
            is_worth_telling = votes[best] > NAMED or (votes[best] > FAINT and body.error < VAGUE)
            if is_worth_telling and body.range - body.error / 2 < FARTHEST:
                yield (seen := self._spotting(box, votes, outline, body, usual(best)))
                if votes[best] > NAMED:
                    self._named[box.window(self._shape)] |= body.mask
                    furniture += [seen] if usual(best).rests is Rests.FLOOR else []

    def _by_depth(
        self, box: Bounds, outline: Sightlines, expected: NDArray[np.float64], *, is_wide: bool
    ) -> _Body | None:
        """The layer of depth that fills most of the box's middle, at a range that suits the kind."""
        frame, window = self._frame, box.window(self._shape)
        if frame.depth is None:
            return None
        offsets = np.moveaxis(self._rays[:, *window] * frame.depth[window], 0, -1) @ frame.axes
        ranges, points = np.hypot(offsets[..., 0], offsets[..., 1]), offsets + frame.origin
        is_solid = (ranges > 0) & (points[..., 2] > ABOVE_FLOOR + 0.01 * ranges)
        weights = self._centrality(box) * is_solid
        if is_wide:  # a table's box is mostly of what stands before it
            weights[self._named[window]] *= 0.25
        if is_solid.mean() < 0.05 or not weights.any():
            return None
        layers = np.bincount(np.searchsorted(RANGES[:-1], ranges[is_solid]), weights[is_solid], len(RANGES))
        thickness = np.clip(0.15 * outline.span, 0.03, 0.12) / math.log(RANGES[1] / RANGES[0])  # in layers
        peak = RANGES[np.argmax(gaussian_filter1d(layers, thickness) * (expected + 1e-4) ** 0.4)]
        mask = is_solid & (np.abs(ranges - peak) < np.clip(0.5 * outline.span * peak, 0.1, 0.8) + 0.02 * peak)
        if mask.sum() < 12:
            return None
        metres = float(np.median(ranges[mask]))
        return _Body(mask, points[mask], metres, _depth_error(metres))

    def _by_eye(self, box: Bounds, likelihood: NDArray[np.float64]) -> _Body:
        weights = self._centrality(box)
        return _Body(weights >= 0.45 * weights.max(), np.zeros((0, 3), np.float32), *estimate(likelihood))

    def _centrality(self, box: Bounds) -> NDArray[np.float64]:
        """How likely each pixel of a box is to be its object's. Those in a smaller box are likelier that one's."""
        rows, columns = box.window(self._shape)
        weights = np.zeros(self._shape[:2])
        down, across = (np.linspace(-1, 1, side.stop - side.start) for side in (rows, columns))
        weights[rows, columns] = np.outer(np.exp(-(down**2)), np.exp(-2 * across**2))
        for other in self._detections:
            if other.strength > NAMED and other.box.area < 0.6 * box.area and other.box.share_in(box) > 0:
                weights[other.box.window(self._shape)] *= 0.4
        return weights[rows, columns]

    def _spotting(self, box: Bounds, votes: Votes, outline: Sightlines, body: _Body, kind: Kind) -> Spotting:
        frame, width = self._frame, outline.span * body.range
        eye = Pose(frame.pose.x, frame.pose.y, outline.bearing)
        if len(body.points):
            x, y = np.median(body.points[:, :2], axis=0).tolist()
            base, top = np.quantile(body.points[:, 2], (0.02, 0.98)).tolist()
        else:
            x, y, _ = eye.advanced(body.range)
            base, top = (max(frame.height + rise * body.range, 0.0) for rise in (outline.bottom, outline.top))
        is_cut = outline.cut_side or outline.cut_top or outline.cut_bottom
        unseen = 0.25 * kind.width * (outline.cut_side or outline.cut_bottom)
        shares = hues(frame.colour[box.window(self._shape)][body.mask], self._gains)
        return Spotting(
            x=x,
            y=y,
            base=0.0 if kind.rests is Rests.FLOOR else base,
            top=top,
            size=width,
            colour=colour_word(shares) or "",
            snapshot=self._snapshot(box, width, top - base),
            probes=_some(body.points),
            eye=eye,
            evidence=0.5 if is_cut else 1.0,
            box=box,
            votes=votes,
            hues=shares,
            error=body.error,
            off_centre=OFF_CENTRE * width + unseen,
            camera=frame.pose,
        )

    def _standing_out(self, walls: FloorMap | None) -> Iterator[Spotting]:
        for found in segment(self._frame, walls):
            seen = measure(found, self._frame)
            is_noise = seen.top - seen.base < 0.04 + 0.025 * seen.range  # a real floor is never quite flat in depth
            is_building = seen.size > 1.6 or seen.base > 1.2 or (found.rows.min() == 0 and seen.top > 1.2)
            if not (is_noise or is_building) and self._named[found.rows, found.columns].mean() < 0.3:
                yield self._unnamed(found, seen)

    def _unnamed(self, found: Segment, seen: Sighting) -> Spotting:
        """Depth alone tells the three plain solids."""
        frame, solid = self._frame, seen.snapshot
        scores = plain_scores(solid) if profile(solid).evidence >= ENOUGH_EVIDENCE else {}
        snapshot = self._snapshot(seen.box, float(np.ptp(solid.points[:, 1])), seen.top - seen.base)
        shares = hues(frame.colour[found.rows, found.columns], self._gains)
        return Spotting(
            **vars(replace(seen, snapshot=snapshot, colour=colour_word(shares) or "")),
            votes={kind: chance(score - REAL_DOUBT) for kind, score in scores.items() if score > 0},
            hues=shares,
            error=_depth_error(seen.range),
            off_centre=OFF_CENTRE * seen.size,
            camera=frame.pose,
        )

    def _snapshot(self, box: Bounds, width: float, height: float) -> Snapshot:
        """The box alone on a grey square, or its surroundings would count as its look. Two points give its size."""
        crop = self._without_people[box.window(self._shape)]
        side = round(1.15 * max(crop.shape[:2]))
        square = np.full((side, side, 3), BLANK, np.uint8)
        top, left = ((side - length) // 2 for length in crop.shape[:2])
        square[top : top + crop.shape[0], left : left + crop.shape[1]] = crop
        corners = np.array([(0, -width / 2, 0), (0, width / 2, height)], np.float32)
        return Snapshot(shrink(square), corners, np.zeros(2, np.bool_))


def _credit(kind: str, fit: float) -> float:
    """A good fit only breaks a tie between kinds, but a very bad one counts for much."""
    if kind == PERSON:  # who may be a child, or sitting, or lying down
        return 1.0
    return float(min(1.0, fit / ODD) ** 0.3 * (0.97 + 0.03 * min(fit, 1)))


def _repeats(one: Spotting, stronger: Spotting) -> bool:
    """Whether it is a part of the stronger, or a box around that and its neighbours."""
    nested = max(one.box.share_in(stronger.box), stronger.box.share_in(one.box))
    kind, gap = leader(one.votes), distance(one, stronger)
    if kind is None or kind != leader(stronger.votes):
        is_mostly_it = one.box.overlap(stronger.box) > 0.4 and one.strength < 0.75 * stronger.strength
        return gap < stronger.size / 2 and (is_mostly_it or (nested > 0.8 and one.strength < NAMED < stronger.strength))
    if not len(one.probes):  # the range of what is half hidden is too vague to tell them apart by
        return nested > (0.7 if one.strength < 0.9 or kind != PERSON else 0.9)
    room = max(one.size, stronger.size, min(usual(kind).width, 0.6))  # that each would need
    return (nested > 0.7 and gap < (0.9 if one.strength < 0.9 else 0.6) * room) or (nested > 0.2 and gap < 0.4 * room)


def _is_worn(one: Spotting, person: Spotting) -> bool:
    """Or carried. It will leave with them, and a picture of it would be one of them."""
    is_furniture = one.strength > NAMED and one.size > 0.35 and usual(leader(one.votes)).rests is Rests.FLOOR
    is_behind = one.strength > NAMED and one.range - person.range > 0.5 + 2 * math.hypot(one.error, person.error)
    return one.box.share_in(person.box) > 0.6 and not (is_furniture or is_behind)


def _some(points: Floats) -> Floats:
    return points[np.random.default_rng(0).integers(len(points), size=PROBES)] if len(points) else points


def _depth_error(metres: float) -> float:
    return 0.03 + 0.008 * metres**2


def _hides_foot(front: Bounds, box: Bounds) -> bool:
    return front.left < (box.left + box.right) / 2 < front.right and front.top < box.bottom < front.bottom - 0.03
