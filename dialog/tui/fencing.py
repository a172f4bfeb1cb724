"""Keep-out areas on the map: showing them, and drawing a new one by dragging."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from textual import events

from dialog.tui.building import points
from dialog.tui.canvas import Canvas
from dialog.tui.themes import Inks
from dialog.tui.viewport import Viewport
from world.areas import Area, area_at
from world.geometry import Pose
from world.text import printable

RIGHT_BUTTON = 3
HATCH = "\N{BOX DRAWINGS LIGHT DIAGONAL UPPER RIGHT TO LOWER LEFT}"


class Drag(NamedTuple):
    """Two opposite cells of a rectangle."""

    first: tuple[int, int]
    last: tuple[int, int]

    def area(self, view: Viewport) -> Area:
        """It covers those cells whole, and is square to the screen."""
        (left, right), (top, bottom) = map(sorted, zip(self.first, self.last, strict=True))
        corners = np.array([left, right + 1, right + 1, left]) + 1j * np.array([top, top, bottom + 1, bottom + 1])
        return Area("", tuple((x, y) for x, y in points(view.to_floor(corners)).round(2).tolist()))


def begins_a_drag(event: events.MouseDown) -> bool:
    """Terminals keep one or the other for themselves."""
    return event.ctrl or event.button == RIGHT_BUTTON


def draw_areas(canvas: Canvas, view: Viewport, areas: Sequence[Area], inks: Inks) -> None:
    for area in areas:
        canvas.fill(_hatching(area, view), HATCH, inks.error)


def caption(areas: Sequence[Area], spot: complex) -> str:
    area = area_at(areas, Pose(spot.real, spot.imag))
    return f" · keep out of {printable(area.name)}" if area else ""


@lru_cache(maxsize=64)
def _hatching(area: Area, view: Viewport) -> Any:
    rows, columns = np.indices((view.rows, view.columns))
    is_inside = area.gaps(points(view.to_floor(columns + 0.5 + 1j * (rows + 0.5)))) <= 0
    stripes = is_inside & ((rows + columns) % 2 == 0)
    return stripes if stripes.any() else is_inside
