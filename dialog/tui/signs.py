"""Writes each room's name in it, as near its middle as the walls and marks allow."""

from functools import lru_cache
from typing import Any

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.style import Style

from dialog.tui.building import DrawnBuilding
from dialog.tui.canvas import Canvas
from world.text import printable

LONGEST = 24  # columns
ROOMY = 12  # cells, from which a room shows its number
CROWD = 80  # cells for each name that is too big for its room, below which they would hide the plan


def write_room_names(canvas: Canvas, building: DrawnBuilding, style: Style) -> set[str]:
    """Returns the names that there was space for."""
    rooms = building.named_rooms
    left = [(name, cells) for name, cells in rooms if not _write_within(canvas, name, cells, style)]
    if len(left) * CROWD <= canvas.columns * canvas.rows:
        left = [(name, cells) for name, cells in left if not _write_across(canvas, name, cells, style)]
    return {name for name, _ in rooms} - {name for name, _ in left}


def write_room_numbers(canvas: Canvas, building: DrawnBuilding, style: Style) -> None:
    """So that rooms with no name can be spoken of. They come last, and only in rooms with space to spare."""
    for number, cells in building.numbered_rooms:
        if len(cells) >= ROOMY:
            _write_within(canvas, number, cells, style)


def _write_within(canvas: Canvas, name: str, cells: Any, style: Style) -> bool:
    columns, rows = cells.real.astype(int), cells.imag.astype(int)
    clear = np.zeros((canvas.rows + 1, canvas.columns + 2 * LONGEST), bool)
    clear[rows, columns + LONGEST] = ~(canvas.taken[rows, columns] | canvas.solid[rows, columns])
    so_far = clear.cumsum(axis=1)
    for lines in _layouts(name):
        width = max(map(cell_len, lines))
        starts = columns + LONGEST - width // 2
        for gap in (1, 0):  # right beside a mark, it might pass for that mark's label
            spans = [so_far[rows + n, starts + width + gap - 1] - so_far[rows + n, starts - gap - 1] for n in (0, 1)]
            fits = np.all(np.equal(spans[: len(lines)], width + 2 * gap), axis=0)
            if fits.any():
                start, row = int(starts[fits.argmax()]) - LONGEST, int(rows[fits.argmax()])
                for down, line in enumerate(lines):
                    canvas.write(start + (width - cell_len(line)) // 2, row + down, line, style)
                return True
    return False


def _write_across(canvas: Canvas, name: str, cells: Any, style: Style) -> bool:
    """Centred on the room, and over its walls."""
    (text,) = _layouts(name)[0]
    for cell in cells[:LONGEST].tolist():
        start, row = int(cell.real) - cell_len(text) // 2, int(cell.imag)
        if canvas.is_free(start - 1, row, cell_len(text) + 2):
            canvas.write(start, row, text, style)
            return True
    return False


@lru_cache(maxsize=1024)
def _layouts(name: str) -> list[list[str]]:
    """On one line, and then on two."""
    text = printable(name)
    text = text if cell_len(text) <= LONGEST else f"{set_cell_size(text, LONGEST - 1)}…"
    words = text.split()
    halves = [[" ".join(words[:n]), " ".join(words[n:])] for n in range(1, len(words))]
    return [[text], *sorted(halves, key=lambda lines: max(map(cell_len, lines)))[:1]]
