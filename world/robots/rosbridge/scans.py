"""What the lidar shows: how far the robot may go straight, and whether it can be where it believes it is."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from world.geometry import Pose
from world.maps import FloorMap, Points, out_of_frame
from world.robots.rosbridge.messages import Json, finite
from world.robots.rosbridge.transforms import Matrix

NARROWEST = 0.11  # metres: half the width of the smallest TurtleBot
BODY = 0.1  # metres from the centre, within which an echo is off the robot itself
WALL_SLACK = 0.25  # metres between an echo and the wall that made it
FEWEST_ECHOES = 30
SHIFTS, TURNS = np.linspace(-0.4, 0.4, 17), np.radians(np.linspace(-27, 27, 19))  # tried around a rough pose
GOOD_FIT = 0.6


class Scan(NamedTuple):
    """In the robot's own frame."""

    echoes: Points
    bearings: NDArray[np.float64]  # of every beam, with an echo or without

    def covers(self, bearing: float) -> bool:
        return bool((np.cos(self.bearings - bearing) > math.cos(0.1)).any())

    def free_run(self, backwards: bool, radius: float) -> float:
        """Metres that a round robot could go. One that is already nearer to something than its radius is narrower."""
        ahead, aside = (-1 if backwards else 1) * self.echoes[:, 0], np.abs(self.echoes[:, 1])
        half_width = max(min(radius, np.hypot(ahead, aside).min(initial=math.inf) - 0.01), min(radius, NARROWEST))
        in_the_way = (ahead > 0) & (aside < half_width)
        runs = ahead[in_the_way] - np.sqrt(radius**2 - aside[in_the_way] ** 2)
        return max(float(runs.min(initial=math.inf)), 0.0)

    def is_in_the_way(self, spots: Points, radius: float) -> bool:
        """Of a round robot that passes through these, which are close together."""
        nearest = np.hypot(*self.echoes.T).min(initial=math.inf)
        gaps = np.linalg.norm(self.echoes[:, None] - spots, axis=-1)
        return bool(gaps.min(initial=math.inf) < max(min(radius, nearest - 0.01), min(radius, NARROWEST)))

    def contradicts(self, pose: Pose, floor: FloorMap) -> bool:
        """People and furniture stop beams short. Only a wrong pose has few end on a wall, and many pass through one."""
        if len(echoes := self._sample()) < FEWEST_ECHOES:
            return False
        on_a_wall = floor.clearance(out_of_frame(echoes, pose), through_unknown=True) < WALL_SLACK / 2
        ranges, headings = np.hypot(*echoes.T), np.arctan2(echoes[:, 1], echoes[:, 0]) + pose.yaw
        through_a_wall = floor.wall_distances(pose, headings, float(ranges.max()) + 1) < ranges - WALL_SLACK
        return bool(on_a_wall.mean() < 0.4 and through_a_wall.mean() > 0.25)

    def fitted(self, rough: Pose, floor: FloorMap) -> Pose:
        """A click and a compass point are rough. This is the pose near them from which the most echoes are walls."""
        if len(echoes := self._sample()) < FEWEST_ECHOES:
            return rough
        shifts = np.stack(np.meshgrid(SHIFTS, SHIFTS), axis=-1).reshape(-1, 2)
        turned = np.array([out_of_frame(echoes, rough.turned(turn)) for turn in TURNS])
        gaps = floor.clearance(turned[:, None] + shifts[:, None], through_unknown=True)
        fits = np.exp(-np.square(gaps / (WALL_SLACK / 2))).mean(axis=-1)
        fits -= 0.1 * (np.abs(TURNS)[:, None] + np.hypot(*shifts.T))  # along a bare corridor, keep to what was said
        turn, shift = np.unravel_index(fits.argmax(), fits.shape)
        x, y = (shifts[shift] + rough[:2]).tolist()
        return Pose(x, y, rough.turned(float(TURNS[turn])).yaw) if fits.max() > GOOD_FIT else rough

    def _sample(self) -> Points:
        return self.echoes[:: len(self.echoes) // 100 + 1]


def read_scan(message: Json, mounting: Matrix) -> Scan:
    ranges = np.array(message["ranges"], np.float64)  # a null becomes NaN
    angles = finite(message["angle_min"]) + finite(message["angle_increment"]) * np.arange(len(ranges))
    beams = np.stack([np.cos(angles), np.sin(angles)], axis=-1) @ mounting[:2, :2].T
    is_echo = (ranges >= max(finite(message["range_min"]), 1e-3)) & (ranges < finite(message["range_max"]))
    echoes = beams[is_echo] * ranges[is_echo, None] + mounting[:2, 3]
    return Scan(echoes[np.hypot(*echoes.T) > BODY], np.arctan2(beams[:, 1], beams[:, 0]))
