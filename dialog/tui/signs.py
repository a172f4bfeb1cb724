"""Writes each room's name in it, as near its middle as the walls and marks allow."""

from functools import lru_cache
from typing import Any

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.style import Style

from dialog.tui.building import Building
from dialog.tui.canvas import Canvas
from world.text import printable

LONGEST = 24  # columns
SHORTEST = 4  # columns that a name may be cut to


def write_room_names(canvas: Canvas, building: Building, style: Style) -> set[str]:
    """Returns the names that there was space for."""
    return {name for name, cells in building.named_rooms if _write(canvas, printable(name), cells, style)}


def _write(canvas: Canvas, name: str, cells: Any, style: Style) -> bool:
    columns, rows = cells.real.astype(int), cells.imag.astype(int)
    clear = np.zeros((canvas.rows + 1, canvas.columns + 2 * LONGEST), bool)
    clear[rows, columns + LONGEST] = ~(canvas.taken[rows, columns] | canvas.solid[rows, columns])
    so_far = clear.cumsum(axis=1)
    widest = so_far[:, -1].max()
    for lines in _layouts(name):
        width = max(map(cell_len, lines))
        starts = columns + LONGEST - width // 2
        for gap in (1, 0) if width <= widest else ():  # right beside a mark, it might pass for that mark's label
            spans = [so_far[rows + n, starts + width + gap - 1] - so_far[rows + n, starts - gap - 1] for n in (0, 1)]
            fits = np.all(np.equal(spans[: len(lines)], width + 2 * gap), axis=0)
            if fits.any():
                start, row = int(starts[fits.argmax()]) - LONGEST, int(rows[fits.argmax()])
                for down, line in enumerate(lines):
                    canvas.write(start + (width - cell_len(line)) // 2, row + down, line, style)
                return True
    return False


@lru_cache(maxsize=1024)
def _layouts(name: str) -> list[list[str]]:
    """Best first: whole, on two lines, and ever shorter."""
    words = name.split()
    halves = [[" ".join(words[:n]), " ".join(words[n:])] for n in range(1, len(words))]
    whole = [[name], *sorted(halves, key=lambda lines: max(map(cell_len, lines)))[:1]]
    cut = [
        [set_cell_size(name, n - 1).rstrip() + "…"] for n in range(min(cell_len(name) - 1, LONGEST), SHORTEST - 1, -1)
    ]
    return [lines for lines in whole if 0 < max(map(cell_len, lines)) <= LONGEST] + cut
