"""A shape descriptor that holds from any side: how far each level of an object reaches in each direction.

That is the support function of each horizontal slice. A view gives it exactly in the directions that face the camera,
and only from below in the others, or where the object is cut off. Two views are of one shape if, for some turn of
one against the other, neither reaches past what the other knows to be the outline. Colour and size play no part.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from world.perception.frame import Floats
from world.perception.snapshot import Snapshot

LEVELS, DIRECTIONS = 16, 24
ANGLES = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False, dtype=np.float32)
COMPASS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=-1)
FAR_SIDE = 0.003  # the trust that little is hidden behind what is seen
OUTLINE = 3  # left and right count for more, as views from opposite sides share nothing else
SLIDES = 3
LEGS = 0.02  # added to the mismatch of a thing on legs with one on a solid foot
LEAST_REACH = 0.3  # slim things differ by little, so their differences are weighed against little
UNDERCUT = 2.0  # one over the squared cosine of the steepest line of sight, 45 degrees
FULL_TRUST = np.tile(np.where(np.abs(COMPASS[:, 0]) < 0.01, OUTLINE, 1), (LEVELS, 1)).astype(np.float32)
SIDE_TRUST = np.where(COMPASS[:, 0] > 0.01, np.float32(FAR_SIDE), FULL_TRUST)
TOP_TRUST = np.vstack([SIDE_TRUST[:-1], FULL_TRUST[-1:]])  # a top seen from above is known all round
COMPARED = np.arange(0, DIRECTIONS, 2)
ACROSS = COMPASS[COMPARED]
TURNS = (np.arange(DIRECTIONS)[:, None] + COMPARED) % DIRECTIONS


class ShapeProfile(NamedTuple):
    """Lengths are in units of the object's height."""

    reach: Floats  # levels, directions
    bound: Floats  # the most that this level and its neighbours reach, as a view places a level only roughly
    seen: Floats  # 1 for each level that has points
    whole: Floats  # 1 for each level that has points and is not cut off
    trust: Floats  # levels, directions
    blur: float
    evidence: float  # the share of the object that is in plain view
    base: float = np.nan  # the width of its foot, where that is in plain view
    stride: float = 0.0  # the widest gap in that foot, which an outline can't show

    @property
    def widths(self) -> Floats:
        return self.reach[:, DIRECTIONS // 4] + self.reach[:, -DIRECTIONS // 4]


def _profile(
    reach: Floats, seen: Floats, whole: Floats, trust: Floats, blur: float, evidence: float = 1
) -> ShapeProfile:
    padded = np.where(seen[:, None] > 0, reach, -9)[[0, *range(LEVELS), -1]]
    bound = np.max([padded[:-2], padded[1:-1], padded[2:]], axis=0)
    return ShapeProfile(reach, bound * seen[:, None], seen, whole, trust, blur, evidence)


@lru_cache(maxsize=4096)
def profile(view: Snapshot) -> ShapeProfile:
    height = float(view.points[:, 2].max(initial=0.01))
    levels = np.clip(view.points[:, 2] / height * LEVELS, 0, LEVELS - 1).astype(np.intp)
    order = np.argsort(levels.astype(np.uint8), kind="stable")
    filled, starts = np.unique(levels[order], return_index=True)
    spans = (COMPASS / height) @ view.points[order, :2].T
    reach, seen = np.zeros((LEVELS, DIRECTIONS), np.float32), np.zeros(LEVELS, np.float32)
    reach[filled], seen[filled] = np.maximum.reduceat(spans, starts, axis=1).T, 1
    whole = seen.copy()
    whole[levels[view.cut]] = 0
    trust = TOP_TRUST if view.from_above else SIDE_TRUST
    outline = _profile(reach, seen, whole, trust, view.blur / height, _evidence(view, seen, whole))
    across = np.sort(view.points[(levels >= 2) & (levels <= 4), 1]) / height
    if len(across) < 2 or not whole[2:5].all():
        return outline
    return outline._replace(base=float(np.ptp(across)), stride=float(np.diff(across).max()))


def _evidence(view: Snapshot, seen: Floats, whole: Floats) -> float:
    heights = view.points[:, 2]
    if not len(heights) or view.cut[heights >= heights.max() - 2 * view.blur].mean() > 0.2:
        return 0.0  # without its top, nothing can be scaled
    hidden_below = np.argmax(seen) / LEVELS if view.cut.any() else 0
    return float(whole.sum() / seen.sum() * (1 - hidden_below))


def plain_solids() -> dict[str, list[ShapeProfile]]:
    """The kinds that need no teaching, from their geometry."""
    heights, all_round = np.linspace(-1, 1, LEVELS, dtype=np.float32), np.ones(DIRECTIONS, np.float32)
    upright = np.ones(LEVELS, np.float32)

    def solid(widths: Floats, outline: Floats, blur: float = 0.0) -> ShapeProfile:
        return _profile(np.outer(widths / 2, outline).astype(np.float32), upright, upright, FULL_TRUST, blur)

    levels = heights * (1 - 1.5 / LEVELS)
    ball = solid(np.sqrt(1 - levels**2), all_round)
    # From close by the camera looks down on a ball, whose bulge then hides how wide its underside is.
    in_view = solid(np.sqrt(np.maximum(1 - np.where(levels < 0, UNDERCUT, 1) * levels**2, 0)), all_round)
    return {
        "cube": [solid(upright, np.abs(COMPASS).sum(axis=1), blur=0.1)],  # its hidden faces are far from its near ones
        "sphere": [ball._replace(reach=in_view.reach)],
        "cylinder": [solid(upright * width, all_round) for width in (0.64, 0.76)],
    }


def silhouette_gap(view: ShapeProfile, other: ShapeProfile) -> float:
    """A quick guide to which shapes are worth comparing in full."""
    return float(np.abs(other.widths - view.widths) @ view.whole)


def mismatch(view: ShapeProfile, others: Sequence[ShapeProfile]) -> Floats:
    """For each of the others, the root mean square overreach at the best turn, as a share of the object's size."""
    reach, bound, seen, whole, trust, blur, _, base, stride = (
        np.array(part, np.float32) for part in zip(*others, strict=True)
    )
    size = np.maximum(reach.max(axis=(1, 2)), LEAST_REACH) + max(view.reach.max(), LEAST_REACH)
    slack = ((blur + view.blur) / 2)[:, None, None, None]
    over_levels, under_levels = whole * view.seen, seen * view.whole
    # Axes: other, level, turn, direction.
    over = view.reach[:, None, COMPARED] - bound[:, :, TURNS] - slack
    under = reach[:, :, TURNS] - view.bound[:, None, COMPARED] - slack
    over_weights = (over_levels[..., None] * trust)[:, :, TURNS]
    under_weights = (under_levels[..., None] * view.trust)[:, :, None, COMPARED]

    for _ in range(SLIDES):  # Newton's method slides one view over the floor to where it fits the other best
        pull = (over_weights * np.maximum(over, 0) - under_weights * np.maximum(under, 0)).sum(axis=1)
        stiffness = (over_weights * (over > -0.02) + under_weights * (under > -0.02)).sum(axis=1) + 0.05
        step = np.linalg.solve((stiffness[..., None, :] * ACROSS.T) @ ACROSS, (pull @ ACROSS)[..., None])
        moved = (step[..., 0] @ ACROSS.T)[:, None]
        over -= moved
        under += moved

    cost = (over_weights * np.maximum(over, 0) ** 2 + under_weights * np.maximum(under, 0) ** 2).sum(axis=(1, 3))
    compared = (over_levels + under_levels).sum(axis=1) * len(COMPARED) / 2
    gap = np.where(compared > 0, np.sqrt(cost.min(axis=1) / np.maximum(compared, 1)) / size, np.float32(1))
    only_one_has_legs = _has_legs_unlike(base, stride, view.base, view.stride)
    only_one_has_legs |= _has_legs_unlike(view.base, view.stride, base, stride)
    return np.where(only_one_has_legs, gap + np.float32(LEGS), gap)


def _has_legs_unlike(base: Any, stride: Any, other_base: Any, other_stride: Any) -> Any:
    """Legs that line up look solid, but then they also look narrow."""
    return (base > 0.3) & (stride > 0.25 * base) & (other_stride < 0.1 * other_base) & (other_base > 0.75 * base)
