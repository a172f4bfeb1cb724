"""A small picture of a floor plan, in which each room is a patch of colour with its number on it."""

import click
import numpy as np
from numpy.typing import NDArray

from world.rooms.grids import grown
from world.rooms.plan import NO_ROOM, FloorPlan

TINTS = (110, 150, 216, 182, 222, 116, 174, 146, 108, 180, 153, 218)  # pale ones of a terminal's 256
INK = 16
FEWEST_LINES = 12
TOUCHING = 2  # pixels between two rooms that must differ in tint


def sketch(plan: FloorPlan, columns: int, lines: int) -> str:
    """North is up. Each character is two square pixels, and the shapes still show where colour is stripped."""
    corners = np.concatenate([room.polygon for room in plan.rooms])
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    pixel = max((right - left) / max(columns - 1, 1), (top - bottom) / (2 * max(lines - 2, FEWEST_LINES)))
    width, height = max(1, round((right - left) / pixel)), max(1, round((top - bottom) / pixel / 2))
    xs, ys = left + (np.arange(width) + 0.5) * pixel, top - (np.arange(2 * height) + 0.5) * pixel
    points = np.stack(np.meshgrid(xs, ys), axis=-1)
    pixels = plan.rooms_at(points)
    tints = _tints(pixels, len(plan.rooms))
    picture = [
        [_character(tints.get(upper), tints.get(lower)) for upper, lower in zip(*pair, strict=True)]
        for pair in pixels.reshape(height, 2, width).tolist()
    ]
    is_written = np.zeros((height, width), np.bool_)
    for index in np.argsort(-np.bincount(pixels[pixels != NO_ROOM])).tolist():
        (x, y), label = plan.heart(index), str(index + 1)
        line = min(int((top - y) / pixel / 2), height - 1)
        start = max(0, min(round((x - left) / pixel - len(label) / 2), width - len(label)))
        if not is_written[line, max(0, start - 1) : start + len(label) + 1].any():  # or two would read as one
            is_written[line, start : start + len(label)] = True
            picture[line][start : start + len(label)] = [click.style(digit, INK, tints[index]) for digit in label]
    return "\n".join("".join(line).rstrip() for line in picture)


def _tints(pixels: NDArray[np.intp], count: int) -> dict[int, int]:
    """Rooms take the tints in turn, passing over those of the rooms that they touch."""
    tints: dict[int, int] = {}
    for index in range(count):
        nearby = {tints.get(other) for other in pixels[grown(pixels == index, TOUCHING)].tolist()}
        in_turn = [TINTS[(index + step) % len(TINTS)] for step in range(len(TINTS))]
        tints[index] = next((tint for tint in in_turn if tint not in nearby), in_turn[0])
    return tints


def _character(upper: int | None, lower: int | None) -> str:
    if upper is None:
        return " " if lower is None else click.style("▄", lower)
    return click.style("█", upper) if upper == lower else click.style("▀", upper, lower)
