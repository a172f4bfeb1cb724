"""Which cells a polygon covers, and which Braille dots a line passes through. Places are column + i row."""

from typing import Any

import numpy as np


def sides(loops: list[Any]) -> tuple[Any, Any]:
    """Where each side of these closed lines starts, and where it ends."""
    nothing = np.zeros(0, complex)
    return np.concatenate([nothing, *loops]), np.concatenate([nothing, *(np.roll(loop, 1) for loop in loops)])


def inside(starts: Any, ends: Any, columns: int, rows: int) -> Any:
    """The cells whose middles have an odd number of the sides to their left."""
    middles = np.arange(rows)[:, None] + 0.5
    row, side = np.nonzero((starts.imag < middles) != (ends.imag < middles))
    start, run = starts[side], (ends - starts)[side]
    crossings = start.real + (row + 0.5 - start.imag) * run.real / run.imag
    flips = np.zeros((rows, columns + 1), bool)
    np.logical_xor.at(flips, (row, np.clip(np.round(crossings), 0, columns).astype(int)), True)
    return np.logical_xor.accumulate(flips, axis=1)[:, :-1]


def along(starts: Any, ends: Any, columns: int, rows: int) -> Any:
    """The middles of the dots on the sides, one to a step, so that a slanting line is as thin as a level one."""
    starts, ends = (np.floor(places.real * 2) + 1j * np.floor(places.imag * 4) for places in (starts, ends))
    runs = ends - starts
    lengths = np.maximum(np.maximum(abs(runs.real), abs(runs.imag)), 1)
    steps, middle = runs / lengths, complex(columns, 2 * rows)
    # Zoomed in, a side may be millions of dots long. Only the stretch that passes the view is walked.
    nearest = ((middle - starts) * steps.conj()).real / np.maximum(abs(steps) ** 2, 1)
    firsts, lasts = (np.clip(np.round(nearest + way * abs(middle)), 0, lengths + 1).astype(int) for way in (-1, 1))
    side = np.repeat(np.arange(len(starts)), lasts - firsts)
    walked = np.arange(len(side)) - np.searchsorted(side, side) + firsts[side]
    dots = np.round(starts[side] + walked * steps[side]) + (0.5 + 0.5j)
    return dots.real / 2 + 1j * dots.imag / 4


def smoothed(loop: Any, reach: int) -> Any:
    """A running median, which irons out bumps and yet keeps corners square."""
    around = loop[(np.arange(len(loop))[:, None] + np.arange(-reach, reach + 1)) % len(loop)]
    return np.sort(around.real)[:, reach] + 1j * np.sort(around.imag)[:, reach]
