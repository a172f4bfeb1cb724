"""Rows, groups and pairs. They are built only when a phrase asks for one, from the things that it names."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grounder.candidates import Features, Floats, Indices, Spots, as_points, nearest
from grounder.factors.context import principal_axis, seen_from
from world.geometry import Pose

LINES = ("row", "column", "line")
NEIGHBOURHOOD = 32  # the most members of a row
MOST_SETS = 300


class Sets(NamedTuple):
    members: list[Indices]
    features: Features


def find_sets(spots: Spots, shape: str, count: int, viewer: Pose | None) -> Sets:
    """Every plausible set of `count` (or any number) of the spots. `viewer` tells a row from a column."""
    proposed = [*_lines(spots, count), *(() if shape in LINES else _clusters(spots, count))]
    distinct = list({tuple(sorted(members.tolist())) for members in proposed if len(members) > 1})
    distinct.sort(key=lambda members: (abs(len(members) - count) if count else -len(members), members))
    members = [np.array(one) for one in distinct[:MOST_SETS]]
    measures = np.array([_measure(spots, one, viewer) for one in members]).reshape(-1, 7).T
    size, spacing, isolation, crooked, uneven, slant, continued = measures
    features: Features = {"set.miscounted": np.minimum(np.abs(size - count), 2) * bool(count)}
    if shape in LINES:
        features |= {"line.crooked": crooked, "line.uneven": uneven, "line.continued": continued}
        features["line.short"] = (count != 2) / (size - 1) ** 2
        features["line.askew"] = {"row": slant, "column": 1 - slant}.get(shape, 0 * slant)
        features["line.looser"] = np.log(spacing / spacing.min(initial=np.inf)).clip(max=2)
    else:
        features["group.crowded"] = np.exp(-2 * np.log(isolation).clip(-0.5))
        features["group.looser"] = np.log(spacing / spacing[size >= count].min(initial=1e4)).clip(0, 2)
        features["group.small"] = (not count) / (size - 1) ** 2
    return Sets(members, features)


def _measure(spots: Spots, members: Indices, viewer: Pose | None) -> tuple[float, ...]:
    own, others = spots[members], np.delete(spots, members)
    place, _ = principal_axis(own)
    order = np.argsort(place)
    steps = np.abs(np.diff(own[order])) + 1e-3
    spacing = _widest_link(own) + 1e-3
    across = np.sqrt(max(float((np.abs(own - own.mean()) ** 2).mean() - (place**2).mean()), 0))
    first, last = own[order[0]], own[order[-1]]
    stride = (last - first) / (len(own) - 1)
    room, continued = np.inf, 0.0
    if len(others):
        room = np.abs(others[nearest(own, others, 1)[:, 0]] - own).min() + 1e-3
        miss = np.abs(others[:, None] - np.array([first - stride, last + stride])).min()
        continued = float(np.exp(-((miss / (0.4 * steps.mean())) ** 2)))
    ends = seen_from(viewer or Pose(), np.array([first, last]))
    slant = np.cos(np.angle(ends[1] - ends[0])) ** 2
    crooked, uneven = min(4 * across / steps.mean(), 3), np.log(steps.max() / steps.min())
    return len(own), spacing, min(room / spacing, 20), crooked, min(uneven, 3), slant, continued


def _widest_link(spots: Spots) -> float:
    """The longest step needed to get from any member to any other."""
    from scipy.cluster.hierarchy import linkage  # slow to import, and most sentences name no set

    return float(abs(spots[0] - spots[1]) if len(spots) == 2 else linkage(as_points(spots), "single")[-1, 2])


def _lines(spots: Spots, count: int) -> Iterator[Indices]:
    """From each spot and a near neighbour, the unbroken run of spots on their line."""
    if len(spots) < 2:
        return
    around = nearest(spots, spots, NEIGHBOURHOOD)
    seen = set()
    for seed, near in enumerate(around):
        offsets = spots[near] - spots[seed]
        for step in offsets[1:4][offsets[1:4] != 0]:
            local = offsets / step  # the neighbour is at 1
            on_line = np.flatnonzero(np.abs(local.imag) <= 0.25 + 0.06 * np.abs(local.real))
            on_line = on_line[np.argsort(local.real[on_line])]
            run = np.concatenate([[0], np.cumsum(np.diff(local.real[on_line]) > 1.8)])
            line = near[on_line[run == run[np.argmin(np.abs(local[on_line]))]]]
            if (key := frozenset(line.tolist())) not in seen:
                seen.add(key)
                yield line
                yield from (line[start : start + count] for start in range(len(line) - count + 1) if count)


def _clusters(spots: Spots, count: int) -> Iterator[Indices]:
    if len(spots) < 2:
        return
    from scipy.cluster.hierarchy import linkage

    clusters = [np.array([one]) for one in range(len(spots))]
    for first, second, *_ in linkage(as_points(spots), "single").tolist():
        clusters.append(np.concatenate([clusters[int(first)], clusters[int(second)]]))
    yield from clusters[len(spots) :]
    if count:
        yield from nearest(spots, spots, count)


def extent(spots: Spots, sizes: Floats) -> float:
    """How wide a set is as a landmark: less than its length, since a row is mostly gaps."""
    return float(np.abs(spots - spots.mean()).mean() + sizes.max())
