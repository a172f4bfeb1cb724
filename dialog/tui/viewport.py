"""Which part of the floor a grid of character cells shows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

TALL = 2  # a cell's height, in widths
CLOSEST, FARTHEST = 0.01, 5000.0  # metres a column
LEAST_SPAN = 5.0  # metres shown, however little there is to show
MARGIN = (10, 3)  # columns and rows kept free for labels
WALL_MARGIN = (2, 2.1)  # and around a building, whose labels are inside it


@dataclass(frozen=True)
class Viewport:
    """Spots on the floor are x + iy, and places in the grid are column + i row. Both may be arrays."""

    columns: int = 1
    rows: int = 1
    centre: complex = 0j
    scale: float = 0.2  # metres a column
    up: complex = 1j  # the direction on the floor that points up the screen

    def to_grid(self, spots: Any) -> Any:
        local = (spots - self.centre) * (1j / self.up) / self.scale
        return local.real + self.columns / 2 + 1j * (self.rows / 2 - local.imag / TALL)

    def to_floor(self, places: Any) -> Any:
        local = places.real - self.columns / 2 + 1j * (self.rows / 2 - places.imag) * TALL
        return self.centre + local * self.scale * (self.up / 1j)

    def cell(self, spot: complex) -> tuple[int, int]:
        place = self.to_grid(spot)
        return int(np.floor(place.real)), int(np.floor(place.imag))

    def spot(self, column: int, row: int) -> complex:
        return complex(self.to_floor(complex(column + 0.5, row + 0.5)))

    def spots(self, down: float = 0.5) -> Any:
        """Of every cell, that far down it."""
        return self.to_floor(np.arange(self.columns) + 0.5 + 1j * (np.arange(self.rows)[:, None] + down))

    def shows(self, spots: Any, share: float = 1.0) -> Any:
        """Whether they lie within that share of the grid, about its middle."""
        offset = self.to_grid(spots) - complex(self.columns, self.rows) / 2
        return (abs(offset.real) < share * self.columns / 2) & (abs(offset.imag) < share * self.rows / 2)

    def fitted(self, spots: Any, margin: tuple[float, float]) -> "Viewport":
        local = spots * (1j / self.up)
        low, high = complex(local.real.min(), local.imag.min()), complex(local.real.max(), local.imag.max())
        across = max((high - low).real, LEAST_SPAN) / max(self.columns - margin[0], 1)
        along = max((high - low).imag, LEAST_SPAN) / max(self.rows - margin[1], 1) / TALL
        return replace(self, centre=(low + high) / 2 * (self.up / 1j), scale=max(across, along))

    def zoomed(self, factor: float, about: complex) -> "Viewport":
        scale = min(max(self.scale / factor, CLOSEST), FARTHEST)
        return replace(self, scale=scale, centre=about + (self.centre - about) * scale / self.scale)

    def panned(self, columns: int, rows: int) -> "Viewport":
        return replace(self, centre=self.centre + self.spot(columns, rows) - self.spot(0, 0))
