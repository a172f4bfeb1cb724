"""Where a box is in its room, or among its like: in a corner, along a wall, in the middle, by itself."""

import numpy as np

from grounder.boxes.measures import WHOLE, apart, outdone, ramps
from grounder.candidates import Factor, Features, nearest
from grounder.factors.context import Context, principal_axis


def edge(context: Context) -> Factor:
    candidates, interior, rivals = context.candidates, context.scene.interior(), context.fit > 0.1
    if context.trait.symbol == "end":
        place, _ = principal_axis(candidates.spots)
        inset = np.minimum(place - place[rivals].min(), place[rivals].max() - place)
        return Factor(ramps("box.endmost.inset", inset, (0.3, 1.0)))
    gaps = interior.wall_gaps(candidates)
    if context.trait.symbol != "corner":
        gap = gaps.min(axis=1)
        return Factor(ramps("box.wall.gap", gap, (0.15, 0.4, 1.0)) | outdone("box.wall.outdone", gap + 0.15, rivals))
    gap, centre = np.hypot(*gaps.T), np.hypot(*(gaps + candidates.halves[:, :2]).T)
    features = ramps("box.corner.gap", gap, (0.3, 0.7, 1.5)) | outdone("box.corner.outdone", centre, rivals)
    return Factor(features | outdone("box.corner.inset", np.hypot(*interior.insets(candidates).T) + 0.4, rivals))


def counted(context: Context) -> Factor:
    """In a room, "the second chair" may be counted from either end."""
    place, _ = principal_axis(context.candidates.spots)
    ahead = ((place > place[:, None]) * context.fit).sum(axis=1)
    behind = ((place < place[:, None]) * context.fit).sum(axis=1)
    off = np.abs(np.stack([ahead, behind]) - (context.trait.rank - 1)).min(axis=0)
    return Factor({"box.ordinal.off": WHOLE * np.minimum(off, 1)})


def middle(context: Context) -> Factor:
    """Of the room, if that is said or there are too few to have a middle one."""
    candidates, interior, rivals = context.candidates, context.scene.interior(), context.fit > 0.1
    spots = candidates.spots
    off_centre = np.abs(spots - interior.bounds(spots).centre) + 0.5
    is_of_the_room = context.trait.symbol == "room" or rivals.sum() < 3
    key = "box.central" if is_of_the_room else "box.middle"
    features = outdone(f"{key}.off_centre", off_centre, rivals)
    if is_of_the_room:
        return Factor(features | {"box.central.by_a_wall": np.exp(-interior.wall_gaps(candidates).min(axis=1) / 0.4)})
    # A middle one has a near neighbour on either hand.
    others = spots[rivals]
    around = others[nearest(spots, others, 5)] - spots[:, None]
    out, back = around[:, :, None], around[:, None]
    bend = np.where(out * back == 0, np.pi, np.pi - np.abs(np.angle(out * back.conj()))).min(axis=(1, 2))
    features |= ramps("box.middle.bend", bend, (0.6, 1.4, 2.4))
    return Factor(features | outdone("box.middle.among_own", np.abs(spots - others.mean()) + 0.3, rivals))


def together(context: Context) -> Factor:
    """One of so many that stand together, which tells nothing unless there are others."""
    spots, count = context.candidates.spots, context.trait.rank
    if len(spots) <= count:
        return Factor({})
    span = np.abs(spots[nearest(spots, spots, count)[:, 1:]] - spots[:, None]).mean(axis=1) + 0.3
    return Factor(ramps("box.together.looser", np.log(span / span.min()) - 0.3, (0.3, 0.8)))


def alone(context: Context) -> Factor:
    candidates = context.candidates
    features: Features = {}
    for name, others in (("with_its_like", candidates), ("crowded", context.scene.interior().contents)):
        between = apart(candidates, others.take(nearest(candidates.spots, others.spots, 4)))
        room = np.where((between.offset == 0) & (between.rise == 0), 10.0, between.reach).min(axis=1, initial=10.0)
        features |= outdone(f"box.alone.{name}", 1 / room, context.fit > 0.1)
    return Factor(features)
