"""Finds how a new map of a building is turned and shifted from an old one.

The directions of the walls suggest a few turns. For each, a correlation suggests a few shifts. Each guess is then
refined, and judged by the walls that it explains and those that it puts on open floor.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from world.alignment_walls import Sketch, Verdicts, Walls, comparable, compared, turning
from world.geometry import Pose
from world.maps import OCCUPIED, Points, out_of_frame

DIRECTIONS = 720  # in half a turn
TURNS, SHIFTS = 4, 4  # that are tried
SEARCH_CELL, SEARCH_SIDE = 0.2, 400  # metres, and the most cells across a map
SLACK = 0.16  # metres by which two maps may differ about a wall
APART = 0.7  # metres by which two alignments must differ to be rivals
# Furniture comes and goes, so only one of the maps need have most of its walls borne out.
BETTER_AGREEMENT, WORSE_AGREEMENT, OVERLAP = 0.9, 0.4, 0.75
CLEAR_LEAD = 0.03  # in score, over every rival, for a fit with no flaws


class _Fit(NamedTuple):
    frame: Pose
    verdicts: tuple[Verdicts, Verdicts]

    @property
    def score(self) -> float:
        return sum(one.confirmed - one.contradicted for one in self.verdicts) / 2

    @property
    def lead_needed(self) -> float:
        """The more the maps differ at best, the larger a lead that their errors could have made."""
        return CLEAR_LEAD + 3 * min(one.contradicted for one in self.verdicts)

    @property
    def is_good(self) -> bool:
        worse, better = sorted(one.agreement for one in self.verdicts)
        overlap = max(one.confirmed for one in self.verdicts)
        return better >= BETTER_AGREEMENT and worse >= WORSE_AGREEMENT and overlap >= OVERLAP


def align(old: Sketch, new: Sketch) -> Pose | None:
    """Where the old map's origin is on the new map. None for another building, or if two answers fit about equally."""
    return next(filter(None, (_only_fit(*pair) for pair in comparable(old, new))), None)


def _only_fit(old: Walls, new: Walls) -> Pose | None:
    best, *others = _fits(old, new)
    rivals = (one for one in others if _gap(old, one.frame, best.frame) > APART)
    return best.frame if best.is_good and all(best.score - one.score >= best.lead_needed for one in rivals) else None


def _fits(old: Walls, new: Walls) -> list[_Fit]:
    """The best first."""
    nearest = _nearest_wall(new)
    frames = (_refined(old.sample[:1000], nearest, guess) for guess in _guesses(old, new))
    return sorted((_Fit(frame, compared(old, new, frame, SLACK)) for frame in frames), key=lambda fit: -fit.score)


def _gap(old: Walls, one: Pose, other: Pose) -> float:
    return float(np.linalg.norm(out_of_frame(old.sample, one) - out_of_frame(old.sample, other), axis=1).mean())


def _turns(old: Walls, new: Walls) -> list[float]:
    spectra = [np.fft.rfft(_straightness(walls)) for walls in (old, new)]
    likeness = np.fft.irfft(spectra[0].conj() * spectra[1])
    steps, width = [], DIRECTIONS // 60
    for _ in range(TURNS):
        steps.append(peak := int(likeness.argmax()))
        likeness[np.arange(peak - width, peak + width + 1) % DIRECTIONS] = -np.inf
    return [(step / DIRECTIONS + half) * math.pi for step in steps for half in (0, 1)]


def _straightness(walls: Walls) -> NDArray[np.float64]:
    """For each direction, how sharply the walls pile up when they are seen along it."""
    cell = walls.grid.resolution
    blurred = walls.sample + np.random.default_rng(0).uniform(-cell / 2, cell / 2, walls.sample.shape)  # hides the grid
    found = []
    for angle in np.linspace(0, math.pi, DIRECTIONS, endpoint=False):
        across = blurred @ (math.cos(angle), math.sin(angle)) / (2 * cell)
        found.append(
            np.square(np.diff(np.bincount((across - across.min()).astype(np.intp)), prepend=0, append=0)).sum()
        )
    return np.array(found, float)


def _guesses(old: Walls, new: Walls) -> Iterator[Pose]:
    reaches = [float(np.linalg.norm(walls.points - walls.middle, axis=1).max()) for walls in (old, new)]
    cell = max(SEARCH_CELL, 2 * max(reaches) / SEARCH_SIDE)
    side = cv2.getOptimalDFTSize(math.ceil(2 * sum(reaches) / cell) + 8)

    def drawn(points: Points) -> NDArray[np.float32]:
        image = np.zeros((side, side), np.float32)
        image[tuple((np.round(points / cell).astype(np.intp) + side // 2).T)] = 1
        return image

    blurred = cv2.GaussianBlur(drawn(new.points - new.middle), (0, 0), 1)
    target = cv2.dft(blurred - cv2.blur(blurred, (15, 15)))  # so that mere clutter attracts nothing
    for angle in _turns(old, new):
        source = cv2.dft(drawn(out_of_frame(old.points - old.middle, Pose(yaw=angle))))
        overlap = np.fft.fftshift(cv2.idft(cv2.mulSpectrums(target, source, 0, conjB=True), flags=cv2.DFT_REAL_OUTPUT))
        for _ in range(SHIFTS):
            peak = np.array(np.unravel_index(overlap.argmax(), overlap.shape))
            (top, left), (bottom, right) = np.maximum(peak - 5, 0), peak + 6
            overlap[top:bottom, left:right] = -np.inf
            yield turning(old.middle, new.middle + (peak - side // 2) * cell, angle)


def _nearest_wall(walls: Walls) -> Callable[[Points], Points]:
    grid = walls.grid
    is_open = (grid.cells != OCCUPIED).view(np.uint8)
    _, numbers = cv2.distanceTransformWithLabels(is_open, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)

    def nearest(points: Points) -> Points:
        cells = np.ravel_multi_index(grid.to_cells(points), numbers.shape, mode="clip")
        return np.asarray(walls.points[numbers.flat[cells].astype(np.intp) - 1])

    return nearest


def _refined(points: Points, nearest: Callable[[Points], Points], frame: Pose) -> Pose:
    """By iterated closest points, which heeds ever closer pairs."""
    for reach in np.geomspace(0.6, 0.15, 20):
        moved = out_of_frame(points, frame)
        partners = nearest(moved)
        is_close = np.hypot(*(partners - moved).T) < reach
        if not is_close.any():
            break
        starts, ends = points[is_close], partners[is_close]
        start, end = starts.mean(axis=0), ends.mean(axis=0)
        (xx, xy), (yx, yy) = (starts - start).T @ (ends - end)
        frame = turning(start, end, math.atan2(xy - yx, xx + yy))
    return frame
