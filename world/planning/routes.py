"""Shortest routes: a straight line if there is one, else Dijkstra on a lattice, pulled taut afterwards."""

import math
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from world.geometry import Pose
from world.maps import Points, into_frame, out_of_frame
from world.planning.space import Space, lengths

MARGINS = (3.0, 40.0, 1000.0)  # metres around the start and the goals: most routes need only the smallest window
FINEST = 0.05  # metres between nodes
COARSEST = 0.2  # on a map; any wider, and an edge could step over a wall
USUAL_NODES = 150_000
MOST_NODES = 4_000_000
MOST_REMEMBERED = 256  # routes
GOOD_ENOUGH = 0.3  # metres; a straight run this near the best conceivable saves a search


class Route(NamedTuple):
    goal: int  # which of the goals it leads to
    corners: Points  # from the start to the goal


_searched: dict[Hashable, Route | None] = {}  # a patrol asks for the same routes lap after lap


def find_route(space: Space, goals: Points, penalties: NDArray[np.float64] | None = None) -> Route | None:
    """To the reachable goal with the least length plus penalty. A goal with an infinite penalty is out."""
    penalties = np.where(space.slack(goals) >= 0, 0.0 if penalties is None else penalties, math.inf)
    hopes = lengths(goals - space.start) + penalties
    if math.isinf(hopes.min()):
        return None
    for goal in np.argsort(hopes, kind="stable")[: np.count_nonzero(hopes <= hopes.min() + GOOD_ENOUGH)]:
        if space.is_clear(space.start, goals[goal]):
            return Route(int(goal), np.array([space.start, goals[goal]]))
    key = space.key, goals.round(6).tobytes(), penalties.round(3).tobytes()
    with suppress(KeyError):
        return _searched[key]
    if len(_searched) >= MOST_REMEMBERED:
        _searched.clear()
    route = _searched[key] = _search(space, goals, penalties)
    return route


def _search(space: Space, goals: Points, penalties: NDArray[np.float64]) -> Route | None:
    for lattice in _lattices(space, goals):
        if route := lattice.search(goals, penalties):
            return Route(route.goal, _pull_taut(space, route.corners))
    return None


def _lattices(space: Space, goals: Points) -> Iterator["Roadmap"]:
    """Ever wider windows. They follow the map's cells, or with no map the line to the goals, which keeps them slim."""
    if floor_map := space.floor_map:
        x, y = floor_map.to_metres(0, 0)
        frame = Pose(x, y, floor_map.origin.yaw)
        finest = floor_map.resolution * max(1, round(FINEST / floor_map.resolution))
    else:
        dx, dy = goals.mean(axis=0) - space.start
        frame, finest = Pose(space.start[0], space.start[1], math.atan2(dy, dx)), FINEST
    ends = into_frame(np.vstack([space.start, goals]), frame)
    if floor_map and not space.through_unknown:
        least, most = np.zeros(2), np.array(floor_map.cells.shape[::-1]) * floor_map.resolution
    else:
        centres, reaches = into_frame(space.centres, frame), space.reaches[:, None]
        map_size = np.array(floor_map.cells.shape[::-1]) * floor_map.resolution if floor_map else ends[0]
        outlines = [into_frame(area.outline, frame) for area in space.areas if area.outline]
        everything = np.vstack([ends, centres - reaches, centres + reaches, (0, 0), map_size, *outlines])
        least, most = everything.min(axis=0) - 1, everything.max(axis=0) + 1
    for margin in MARGINS:
        low, high = np.maximum(ends.min(axis=0) - margin, least), np.minimum(ends.max(axis=0) + margin, most)
        area = float(np.prod(high - low))
        usual = min(math.sqrt(area / USUAL_NODES), 2 * FINEST)
        spacing = finest * max(1, round(usual / finest), math.ceil(math.sqrt(area / MOST_NODES) / finest))
        if floor_map and spacing > max(COARSEST, finest):
            return
        x, y = out_of_frame(np.floor(low / spacing) * spacing, frame)
        columns, rows = np.ceil((high - low) / spacing).astype(int) + 2
        yield Roadmap(space, Pose(x, y, frame.yaw), spacing, rows, columns)
        if (low == least).all() and (high == most).all():
            return


class Roadmap:
    def __init__(self, space: Space, frame: Pose, spacing: float, rows: int, columns: int) -> None:
        self.space, self.frame, self.spacing = space, frame, spacing
        xs, ys = np.arange(columns, dtype=np.float64) * spacing, np.arange(rows, dtype=np.float64) * spacing
        free = space.free_grid(frame, xs, ys)
        # Widened so that the edge between two free nodes can't clip a thing either.
        reaches = np.hypot(space.reaches, spacing * math.sqrt(0.5))
        centres = into_frame(space.centres, frame)
        firsts = np.maximum(np.ceil((centres - reaches[:, None]) / spacing), 0).astype(int)
        lasts = np.minimum(np.floor((centres + reaches[:, None]) / spacing) + 1, (columns, rows)).astype(int)
        for n in np.flatnonzero((firsts < lasts).all(axis=1)):
            across, up = slice(firsts[n, 0], lasts[n, 0]), slice(firsts[n, 1], lasts[n, 1])
            free[up, across] &= np.hypot(xs[across] - centres[n, 0], ys[up, None] - centres[n, 1]) >= reaches[n]
        self.rows, self.columns = np.nonzero(self._joined_to_the_start(free))
        self.nodes = np.full((rows + 2, columns + 2), -1, np.int32)  # numbered, with a border of none
        self.nodes[self.rows + 1, self.columns + 1] = np.arange(len(self.rows))

    def _joined_to_the_start(self, free: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Without the rest, it is plain at once when a window holds no way."""
        import cv2  # slow to import

        parts = cv2.connectedComponents(free.view(np.uint8))[1]
        column, row = np.floor(into_frame(self.space.start, self.frame) / self.spacing).astype(int)
        near = parts[max(row - 1, 0) : row + 3, max(column - 1, 0) : column + 3]
        return np.isin(parts, np.unique(near[near > 0]), kind="sort")

    def search(self, goals: Points, penalties: NDArray[np.float64]) -> Route | None:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        entries = [
            node
            for node in self._around(self.space.start[None])[0]
            if node >= 0 and self.space.is_clear(self.space.start, self._positions(node))
        ]
        exits = self._around(goals)
        if not entries or (exits[np.isfinite(penalties)] < 0).all():
            return None
        steps = np.array([(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right])
        width = self.nodes.shape[1]
        neighbours = self.nodes.ravel()[((self.rows + 1) * width + self.columns + 1)[:, None] + steps @ (width, 1)]
        linked = neighbours >= 0
        weights = np.broadcast_to(lengths(steps * self.spacing), linked.shape)[linked]
        starts = np.concatenate([[0], np.cumsum(linked.sum(axis=1))]).astype(np.int32)
        graph = csr_array((weights, neighbours[linked], starts), shape=(len(linked), len(linked)))
        metres, previous, _ = dijkstra(graph, indices=entries, return_predecessors=True, min_only=True)

        last_legs = lengths(self._positions(exits) - goals[:, None])
        costs = np.where(exits >= 0, metres[exits], math.inf) + last_legs + penalties[:, None]
        for best in np.argsort(costs, axis=None)[: np.count_nonzero(np.isfinite(costs))]:
            goal, node = best // exits.shape[1], exits.flat[best]
            if self.space.is_clear(self._positions(node), goals[goal]):
                trail = [node]
                while previous[trail[-1]] >= 0:
                    trail.append(previous[trail[-1]])
                corners = np.vstack([self.space.start, self._positions(np.array(trail[::-1])), goals[goal]])
                return Route(int(goal), corners)
        return None

    def _around(self, points: Points) -> NDArray[np.int32]:
        """The sixteen nodes around each point, -1 where there is none."""
        columns, rows = np.floor(into_frame(points, self.frame) / self.spacing).astype(int).T
        down, right = np.divmod(np.arange(16), 4)
        height, width = self.nodes.shape
        rows, columns = np.clip(rows[:, None] + down, 0, height - 1), np.clip(columns[:, None] + right, 0, width - 1)
        return np.asarray(self.nodes[rows, columns])

    def _positions(self, nodes: NDArray[np.int32]) -> Points:
        return out_of_frame(np.stack([self.columns[nodes], self.rows[nodes]], axis=-1) * self.spacing, self.frame)


def _pull_taut(space: Space, points: Points) -> Points:
    """Keep only the corners that matter, finding each by doubling the stride and then halving it."""
    kept = [0]
    while (here := kept[-1]) < len(points) - 1:
        reached, stride, growing = here + 1, 4, True
        while stride and reached < len(points) - 1:
            further = min(reached + stride, len(points) - 1)
            if space.is_clear(points[here], points[further]):
                reached = further
            else:
                growing = False
            stride = stride * 2 if growing else stride // 2
        kept.append(reached)
    return points[kept]
