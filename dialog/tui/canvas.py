"""A grid of character cells to draw on, with Braille dots for what is finer than a cell."""

from itertools import pairwise
from typing import Any

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_BRAILLE = np.array([chr(0x2800 + bits) for bits in range(256)], object)


def braille(places: Any, columns: int, rows: int) -> Any:
    """Which dots of each cell the places fall on, as the bits of its Braille character."""
    places = places[(places.real >= 0) & (places.real < columns) & (places.imag >= 0) & (places.imag < rows)]
    across, down = (places.real * 2).astype(int), (places.imag * 4).astype(int)
    bits = np.zeros((rows, columns), np.uint8)
    np.bitwise_or.at(bits, (down // 4, across // 2), _DOT_BITS[down % 4, across % 2])
    return bits


class Canvas:
    """Places are column + i row. What is drawn later covers what was there."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self.taken = np.zeros((rows, columns), bool)  # by marks and text, which labels keep clear of
        self.solid = np.zeros((rows, columns), bool)  # walls, which labels cover only if they must
        self.grounds = np.zeros((rows, columns), int)
        self.in_view = np.zeros((rows, columns), bool)  # of the camera
        self._glyphs = np.full((rows, columns), " ", object)
        self._inks = np.zeros((rows, columns), np.int32)
        self._styles = {Style(): 0}

    def fill(self, where: Any, glyphs: Any, style: Style) -> None:
        """`where` indexes rows and columns."""
        self._glyphs[where] = glyphs
        self._inks[where] = self._styles.setdefault(style, len(self._styles))

    def dots(self, places: Any, style: Style) -> None:
        self.bits(braille(places, self.columns, self.rows), style)

    def bits(self, bits: Any, style: Style) -> None:
        self.fill(bits > 0, _BRAILLE[bits[bits > 0]], style)

    def line(self, corners: Any, style: Style, dots_a_cell: float = 4) -> None:
        along = np.concatenate([[0], np.cumsum(abs(np.diff(corners)))])
        steps = np.linspace(0, along[-1], min(int(along[-1] * dots_a_cell) + 2, 20_000))
        self.dots(np.interp(steps, along, corners), style)

    def is_free(self, column: int, row: int, width: int) -> bool:
        inside = 0 <= row < self.rows and 0 <= column <= self.columns - width
        return inside and not self.taken[row, column : column + width].any()

    def write(self, column: int, row: int, text: str, style: Style) -> None:
        """Nothing is written unless all of it fits."""
        cells: list[str] = []
        for character in text:
            if width := cell_len(character):
                cells += [character, ""][:width]
            elif cells and cells[-1] and cell_len(cells[-1] + character) == 1:
                cells[-1] += character
        if 0 <= row < self.rows and 0 <= column <= self.columns - len(cells):
            self.fill((row, slice(column, column + len(cells))), cells, style)
            self.taken[row, column : column + len(cells)] = True

    def highlight(self, column: int, row: int, style: Style) -> None:
        if 0 <= row < self.rows and 0 <= column < self.columns:
            glyph = self._glyphs[row, column]
            self.fill((row, column), glyph if self.taken[row, column] else "+", style)

    def lines(self, paper: Style, grounds: list[tuple[Style, Style]]) -> list[list[Segment]]:
        papers, inks = [tint for pair in grounds for tint in pair], list(self._styles)
        codes = len(papers) * self._spread_inks() + 2 * self.grounds + self.in_view
        styles = {
            code: paper + papers[code % len(papers)] + inks[code // len(papers)] for code in np.unique(codes).tolist()
        }
        changes = codes[:, 1:] != codes[:, :-1]
        lines = []
        for glyphs, row, changed in zip(self._glyphs.tolist(), codes.tolist(), changes, strict=True):
            edges = [0, *(changed.nonzero()[0] + 1).tolist(), self.columns]
            lines.append([Segment("".join(glyphs[start:end]), styles[row[start]]) for start, end in pairwise(edges)])
        return lines

    def _spread_inks(self) -> Any:
        """Each change of ink is slow to paint, so a blank keeps the ink before it, unless that would show."""
        last_drawn = np.maximum.accumulate(np.where(self._inks, np.arange(self.columns), 0), axis=1)
        before = np.take_along_axis(self._inks, last_drawn, axis=1)
        shows = np.array([bool(ink.bgcolor or ink.reverse or ink.underline) for ink in self._styles])
        return np.where(shows[before], self._inks, before)
