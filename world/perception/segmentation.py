"""Cutting a depth image into objects: whatever stands above the plane, with a footprint of its own."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from world.maps import FloorMap, out_of_frame
from world.perception.colours import colour_numbers, name_colour
from world.perception.frame import Floats, Frame, Image, Mask
from world.perception.surface import Surface, survey

RANGE = 4.5  # metres, past which nothing is reported
FEWEST_PIXELS = 24
LONGEST = 2.8  # metres; anything longer is part of the building
NEAR_GAP, FAR_GAP = 0.006, 0.011  # footprints are apart at about NEAR_GAP + FAR_GAP * distance squared, in metres
SMALLEST_TOP = 0.2  # metres across, of a surface that other things may stand on

Pixels = NDArray[np.intp]  # flat indices, in order


@dataclass(frozen=True, eq=False)
class Segment:
    rows: NDArray[np.intp]  # of its pixels in the frame
    columns: NDArray[np.intp]
    points: Floats  # ahead of the camera, to its left, and above the floor (n, 3)
    cut: Mask  # the points next to the frame's edge or to something nearer, where the object may go on
    base: float  # the height that it stands at
    blur: float  # metres that a point may be off


def segment(frame: Frame, floor_map: FloorMap | None = None) -> list[Segment]:
    surface = survey(frame)
    if surface is None:
        return []
    depth = surface.depth
    raised = (depth > 0) & (depth < RANGE + 1.5) & (surface.points[2] > 0.011 + (0.002 + 1.5 * surface.noise) * depth)
    candidates = raised & ~_walls(frame, surface, raised, floor_map) if floor_map else raised
    pixels = np.flatnonzero(candidates)
    pieces = _add_tops(_footprints(surface, pixels, surface.solid.take(pixels)), surface, candidates)
    obstacles = np.where(raised, depth, np.float32(np.inf))
    found = (
        _cut_out(part, surface, obstacles, base)
        for joined in _join_legs(pieces, surface)
        for part, base in _parts(joined, surface)
    )
    return [each for each in found if _is_object(each, frame)]


def _parts(pixels: Pixels, surface: Surface) -> list[tuple[Pixels, float | None]]:
    if len(pixels) < 2 * FEWEST_PIXELS or _is_plain(pixels, surface):
        return [(pixels, None)]
    lifted = _lift_off_top(pixels, surface)
    return [(part, base) for piece, base in lifted for part in _split_peaks(piece, base or 0.0, surface)]


def _walls(frame: Frame, surface: Surface, raised: Mask, floor_map: FloorMap) -> Mask:
    spots = out_of_frame(np.stack([surface.points[0][raised], surface.points[1][raised]], axis=-1), frame.pose)
    margin = 0.04 + floor_map.resolution / 2 + 3 * surface.noise * surface.depth[raised] ** 2
    walls = np.zeros_like(raised)
    walls[raised] = floor_map.clearance(spots, through_unknown=True) < margin
    return walls


def _colour(pixels: Pixels, surface: Surface) -> str:
    return name_colour(_sample(pixels, surface.colour))


def _is_plain(pixels: Pixels, surface: Surface) -> bool:
    sample = _sample(pixels, surface.colour)
    return bool(np.bincount(colour_numbers(sample)).max() > 0.985 * len(sample))


def _sample(pixels: Pixels, image: Image) -> Image:
    return image[np.divmod(pixels[:: len(pixels) // 200 + 1], image.shape[1])]


def _footprints(surface: Surface, pixels: Pixels, seeds: Mask, spread: int = 3) -> list[Pixels]:
    """Groups the seeds that touch on a floor plan, each with the other pixels within `spread` cells of it.

    The plan is polar, and its cells grow with distance as the gaps between points do.
    """
    if not seeds.any():
        return []
    ahead, left = surface.points[0].take(pixels), surface.points[1].take(pixels)
    rings = np.arctan(np.sqrt((ahead * ahead + left * left) * (FAR_GAP / NEAR_GAP))) / math.sqrt(NEAR_GAP * FAR_GAP)
    sectors = np.arctan2(left, ahead) * (surface.lens.fx / 2)
    ring, sector = (rings - int(rings.min())).astype(np.intp), (sectors - sectors.min()).astype(np.intp)
    plan = np.zeros((ring.max() + 1, sector.max() + 1), np.uint8)
    plan[ring[seeds], sector[seeds]] = 1
    count, cells = cv2.connectedComponents(plan)
    sizes = np.bincount(cells[ring[seeds], sector[seeds]], minlength=count)
    owners = np.where(sizes[cells.astype(np.intp)] >= FEWEST_PIXELS / 2, cells, 0).astype(np.float32)
    for _ in range(spread):
        owners = np.where(owners > 0, owners, cv2.dilate(owners, np.ones((3, 3), np.uint8)))
    owner = owners[ring, sector]
    return [pixels[owner == label] for label in np.flatnonzero(sizes >= FEWEST_PIXELS / 2)]


def _add_tops(pieces: list[Pixels], surface: Surface, raised: Mask) -> list[Pixels]:
    """A flat top seen at a grazing angle leaves gaps on the plan, so it is followed up the image instead."""
    heights, width = surface.points[2].ravel(), raised.shape[1]
    owners = _owners(pieces, raised.size)
    loose = np.flatnonzero(raised.ravel()[:-width] & (owners[:-width] == 0))
    loose = loose[np.abs(heights[loose] - heights[loose + width]) < 0.01]
    while (joining := owners[loose + width] > 0).any():
        owners[loose[joining]] = owners[loose[joining] + width]
        loose = loose[~joining]
    pixels = np.flatnonzero(owners)
    owner = owners[pixels]
    return [pixels[owner == label] for label in range(1, len(pieces) + 1)]


def _owners(pieces: list[Pixels], size: int) -> NDArray[np.int32]:
    """The number, from 1, of each pixel's piece."""
    owners = np.zeros(size, np.int32)
    for label, pixels in enumerate(pieces, 1):
        owners[pixels] = label
    return owners


def _join_legs(pieces: list[Pixels], surface: Surface) -> list[Pixels]:
    """A piece that shows from under something of its colour, like a table's far leg, is part of that."""
    ahead, left, _ = surface.points
    width, owners = ahead.shape[1], _owners(pieces, ahead.size)
    groups = dict(enumerate(pieces, 1))
    for label in list(groups):
        pixels = groups[label]
        above = pixels[pixels < pixels.min() + 2 * width] - width
        above = above[(above >= 0) & (owners[above] != label)]
        if not above.size or not (owner := int(np.bincount(owners[above]).argmax())):
            continue
        other = groups[owner]
        gap = ahead.take(pixels).min() - ahead.take(other).min()
        if 0 < gap < 1.5 * np.ptp(left.take(other)) and _colour(pixels, surface) == _colour(other, surface):
            groups[owner], owners[pixels] = np.union1d(other, groups.pop(label)), owner
    return list(groups.values())


def _lift_off_top(pixels: Pixels, surface: Surface) -> list[tuple[Pixels, float | None]]:
    """Parts what stands on a flat top of another colour from that top. Each piece comes with the top's height."""
    heights = surface.points[2].take(pixels)
    layers = np.bincount((heights / 0.01).astype(np.intp))
    level = (int(layers.argmax()) + 0.5) * 0.01
    top, over = pixels[np.abs(heights - level) < 0.012], pixels[heights > level + 0.02]
    is_flat = min(len(top), len(over)) >= FEWEST_PIXELS and layers.max() > 2 * np.median(layers)
    if not is_flat or min(np.ptp(axis.take(top)) for axis in surface.points[:2]) < SMALLEST_TOP:
        return [(pixels, None)]
    pieces = _footprints(surface, over, surface.solid.take(over))
    standing = [piece for piece in pieces if _colour(piece, surface) != _colour(top, surface)]
    rest = np.setdiff1d(pixels, np.concatenate(standing), assume_unique=True) if standing else pixels
    return [(rest, None), *((piece, level) for piece in standing)]


def _split_peaks(pixels: Pixels, base: float, surface: Surface) -> list[Pixels]:
    """Objects that nearly touch are joined low down only. Peaks of different colours are therefore parted."""
    if len(pixels) < 8 * FEWEST_PIXELS or _is_plain(pixels, surface):
        return [pixels]
    heights = surface.points[2].take(pixels) - base
    for level in np.geomspace(0.02, max(0.02, 0.75 * heights.max()), 8):
        seeds = surface.solid.take(pixels) & (heights > level)
        peaks = [
            peak
            for peak in _footprints(surface, pixels[seeds], seeds[seeds], spread=0)
            if len(peak) > 2 * FEWEST_PIXELS and surface.points[2].take(peak).max() - base > 1.15 * level
        ]
        if len({_colour(peak, surface) for peak in peaks}) > 1:
            parts = _footprints(surface, pixels, np.isin(pixels, np.concatenate(peaks)), spread=30)
            if len(parts) > 1:
                return [piece for part in parts for piece in _split_peaks(part, base, surface)]
    return [pixels]


def _cut_out(pixels: Pixels, surface: Surface, obstacles: Floats, base: float | None) -> Segment:
    height, width = obstacles.shape
    rows, columns = np.divmod(pixels, width)
    top, left = max(0, rows.min() - 2), max(0, columns.min() - 2)
    others = obstacles[top : rows.max() + 3, left : columns.max() + 3].copy()
    others[rows - top, columns - left] = np.inf
    nearest = cv2.erode(others, np.ones((3, 3), np.uint8))[rows - top, columns - left]
    depth = surface.depth[rows, columns]
    distance = float(depth.mean())
    error = surface.noise * distance**2
    cut = nearest < depth - 0.08 - 4 * error
    cut |= (rows == 0) | (rows == height - 1) | (columns == 0) | (columns == width - 1)
    points = surface.points[:, rows, columns].T + np.array([0, 0, surface.lift], np.float32)
    if base is None:
        lowest = float(points[:, 2].min()) - surface.lift
        hidden_below = cut[points[:, 2] < points[:, 2].min() + 0.03].any() and lowest < 0.55
        base = 0.0 if lowest < 0.15 or hidden_below else lowest
    blur = distance / surface.lens.fx / 2 + error / 2
    return Segment(rows * surface.stride, columns * surface.stride, points, cut, base + surface.lift, blur)


def _is_object(found: Segment, frame: Frame) -> bool:
    if len(found.rows) < FEWEST_PIXELS or np.ptp(found.rows) < 3 or np.ptp(found.columns) < 2:
        return False
    length = float(np.hypot(*np.ptp(found.points[:, :2], axis=0)))
    at_side = found.columns.min() == 0 or found.columns.max() >= frame.colour.shape[1] - 4
    is_wall = length > LONGEST or (found.rows.min() == 0 and (length > 1.5 or at_side))
    is_near = np.hypot(found.points[:, 0], found.points[:, 1]).min() < RANGE
    return bool(is_near and not is_wall and found.points[:, 2].max() - found.base > 0.02 and length > 0.04)
