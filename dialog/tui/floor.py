"""What lies on the map's floor: a grid, the camera's view and the robot's path."""

import cmath
import math
from functools import lru_cache
from typing import Any

import numpy as np

from dialog.state.view import Leg
from dialog.tui.building import points
from dialog.tui.canvas import Canvas
from dialog.tui.themes import Inks
from dialog.tui.viewport import Viewport
from world.maps import OCCUPIED, FloorMap
from world.robots.robot import Status

SIGHT = 6.0  # metres of the camera's view that are shown
RAYS, RAY_STEPS = 48, 120


def round_length(least: float) -> float:
    """The next of 1, 2, 5, 10 and so on."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * step for step in (1, 2, 5, 10) if decade * step >= least)


def draw_grid(canvas: Canvas, view: Viewport, inks: Inks) -> None:
    canvas.fill(_grid(view), "·", inks.faint)


def draw_sight(
    canvas: Canvas, view: Viewport, status: Status, half_angle: float, floor_map: FloorMap | None, inks: Inks
) -> None:
    eye, ahead = complex(status.pose.x, status.pose.y), cmath.exp(1j * status.pose.yaw)
    angles = np.linspace(-half_angle, half_angle, RAYS)
    rays, reach = ahead * np.exp(1j * angles), np.full(RAYS, SIGHT)
    if floor_map is not None:
        steps = np.linspace(0, SIGHT, RAY_STEPS)
        blocked = floor_map.at(points(eye + rays[:, None] * steps)) == OCCUPIED
        reach = np.where(blocked.any(axis=1), steps[blocked.argmax(axis=1)], SIGHT)
    local = (view.spots() - eye) / ahead
    canvas.in_view = abs(local) < np.interp(np.angle(local), angles, reach, left=0, right=0)
    edges = eye + rays * reach
    canvas.line(view.to_grid(np.array([edges[0], eye, edges[-1]])), inks.beam, 1.5)


def draw_path(canvas: Canvas, view: Viewport, status: Status, inks: Inks) -> None:
    if status.path:
        corners = np.array([status.pose[:2], *status.path]) @ [1, 1j]
        canvas.line(view.to_grid(corners), inks.success)
        column, row = view.cell(corners[-1])
        canvas.write(column, row, "\N{MULTIPLICATION SIGN}", inks.success)


def draw_route(canvas: Canvas, view: Viewport, legs: tuple[Leg, ...], inks: Inks) -> None:
    for leg in legs:
        canvas.line(view.to_grid(np.array(leg.corners)), inks.secondary, 1.5)


def draw_stops(canvas: Canvas, view: Viewport, legs: tuple[Leg, ...], inks: Inks) -> None:
    """Where a stop comes twice, it bears its first number."""
    for leg in legs:
        column, row = view.cell(leg.corners[-1])
        if canvas.is_free(column, row, len(number := str(leg.number))):
            canvas.write(column, row, number, inks.accent)


@lru_cache(maxsize=2)
def _grid(view: Viewport) -> Any:
    """The cells that hold a point of a square grid."""
    pitch, spots = round_length(4.5 * view.scale), view.spots()
    offset = view.to_grid(np.round(spots / pitch) * pitch) - view.to_grid(spots) + 1e-6 + 1e-6j
    return (abs(offset.real) < 0.5) & (abs(offset.imag) < 0.5)
