"""A building as one view shows it: its floor, walls, rooms and doors, cell by cell."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from dialog.tui.canvas import Canvas, braille
from dialog.tui.raster import along, inside, sides, smoothed
from dialog.tui.themes import BARE_FLOOR, TINTS, Inks, ground_painted
from dialog.tui.viewport import TALL, Viewport
from world.maps import OCCUPIED, FloorMap
from world.rooms.polygons import area
from world.scene import Door, Room

if TYPE_CHECKING:
    from dialog.tui.tracing import Tracing

NO_ROOM = -1
SAMPLES = 4  # of an outline, to a column
SMOOTHING = 2  # samples on each side, over which bumps are ironed out
SMALLEST = 1.5  # columns across, below which a free-standing obstacle is left out
NARROWEST_DOOR = 1.5  # columns, below which doors would hide the walls
_DASHED = ord("⢕") & 0xFF  # every other dot, whichever way a line runs


@dataclass(frozen=True)
class DrawnBuilding:
    """Each layer is worked out once, so keep it for as long as an equal one would be made."""

    view: Viewport
    floor_map: FloorMap | None = None
    rooms: tuple[Room, ...] = ()
    doors: tuple[Door, ...] = ()

    @cached_property
    def tracing(self) -> "Tracing | None":
        if self.floor_map is None:
            return None
        from dialog.tui.tracing import traced  # slow to import

        return traced(self.floor_map)

    def corners(self) -> Any:
        """What a view must hold, to show all of it."""
        return np.concatenate([[], *(self.tracing.outlines if self.tracing else []), *self._polygons])

    @cached_property
    def room_numbers(self) -> Any:
        """Which room each cell is in."""
        numbers = np.full((self.view.rows, self.view.columns), NO_ROOM)
        for number in sorted(range(len(self.rooms)), key=lambda number: -area(self.rooms[number].polygon)):
            outline = sides([self.view.to_grid(self._polygons[number])])
            numbers[inside(*outline, self.view.columns, self.view.rows)] = number
        return numbers

    @cached_property
    def named_rooms(self) -> list[tuple[str, Any]]:
        return [(self.rooms[n].names[0], cells) for n, cells in self._cells.items() if self.rooms[n].names]

    @cached_property
    def numbered_rooms(self) -> list[tuple[str, Any]]:
        """Those with no name."""
        return [(str(n + 1), cells) for n, cells in self._cells.items() if not self.rooms[n].names]

    @cached_property
    def _cells(self) -> dict[int, Any]:
        """Of each room in view, as column + i row, from its middle outwards."""
        cells = {}
        for number in np.unique(self.room_numbers[self.room_numbers != NO_ROOM]).tolist():
            rows, columns = np.nonzero(self.room_numbers == number)
            order = np.argsort(np.hypot(columns - columns.mean(), TALL * (rows - rows.mean())), kind="stable")
            cells[number] = (columns + 1j * rows)[order]
        return cells

    def name_of(self, room: Room) -> str:
        return room.names[0] if room.names else f"room {self.rooms.index(room) + 1}"

    def room_at(self, column: int, row: int) -> Room | None:
        is_shown = 0 <= column < self.view.columns and 0 <= row < self.view.rows
        return self.rooms[number] if is_shown and (number := self.room_numbers[row, column]) != NO_ROOM else None

    def draw_floor(self, canvas: Canvas, inks: Inks) -> None:
        canvas.grounds = self._grounds
        if self.tracing and not inks.blends:  # nothing else would tell inside from outside
            canvas.fill(self._grounds == 0, "░", inks.faint)

    def draw_walls(self, canvas: Canvas, inks: Inks) -> None:
        walls, edges, doors = self._lines
        canvas.solid = (walls | edges | doors) > 0
        canvas.bits(edges, inks.edge)
        canvas.bits(np.where(walls, walls | edges, 0), inks.wall)
        canvas.bits(np.where(walls, 0, doors), inks.warning)

    @cached_property
    def _polygons(self) -> list[Any]:
        return [np.array(room.polygon) @ [1, 1j] for room in self.rooms]

    @cached_property
    def _grounds(self) -> Any:
        """Each cell's place among the theme's grounds."""
        grounds = np.array([*self._tints(), BARE_FLOOR if self.tracing else 0])[self.room_numbers]
        return grounds * inside(*self._outlines, self.view.columns, self.view.rows) if self.tracing else grounds

    def _tints(self) -> list[int]:
        """A room has its own colour, or else the next tint in turn that no room through its doors has."""
        neighbours: list[set[int]] = [set() for _ in self.rooms]
        for door in self.doors:
            neighbours[max(door.rooms)].add(min(door.rooms))
        tints: list[int] = []
        for number, (room, earlier) in enumerate(zip(self.rooms, neighbours, strict=True)):
            taken = {tints[other] for other in earlier if other < number}
            in_turn = [TINTS[(number + step) % len(TINTS)] for step in range(len(TINTS))]
            tints.append(ground_painted(room.colour) if room.colour else min(in_turn, key=taken.__contains__))
        return tints

    @cached_property
    def _outlines(self) -> tuple[Any, Any]:
        """The sides of the floor, in as much detail as shows. With no map they are the rooms'."""
        if not self.tracing:
            return sides([self.view.to_grid(polygon) for polygon in self._polygons])
        stride = max(int(self.view.scale / SAMPLES / self.tracing.walls.resolution), 1)
        shown = compress(self.tracing.outlines, self.tracing.spans >= SMALLEST * self.view.scale)
        return sides([smoothed(self.view.to_grid(outline[::stride]), SMOOTHING) for outline in shown])

    @cached_property
    def _lines(self) -> tuple[Any, Any, Any]:
        """The Braille dots of walls, of edges with no wall seen at them, and of doors."""
        size = self.view.columns, self.view.rows
        places, doors = along(*self._outlines, *size), along(*self._doorways(), *size)
        is_wall = np.zeros(len(places), bool)
        if self.tracing:
            is_wall = self.tracing.walls.at(points(self.view.to_floor(places))) == OCCUPIED
        return braille(places[is_wall], *size), braille(places[~is_wall], *size), braille(doors, *size) & _DASHED

    def _doorways(self) -> tuple[Any, Any]:
        """The two ends of each door, which lies along the nearest side of its room."""
        doors = [door for door in self.doors if door.width >= NARROWEST_DOOR * self.view.scale]
        middles = np.array([complex(door.x, door.y) for door in doors], complex)
        halves = np.array([door.width / 2 * _direction(door, self._polygons[door.rooms[0]]) for door in doors])
        return self.view.to_grid(middles - halves), self.view.to_grid(middles + halves)


def points(spots: Any) -> Any:
    return np.stack([spots.real, spots.imag], axis=-1)


def _direction(door: Door, polygon: Any) -> complex:
    spot, runs = complex(door.x, door.y), np.roll(polygon, 1) - polygon
    starts, runs = polygon[runs != 0], runs[runs != 0]
    gaps = abs(starts + np.clip(((spot - starts) / runs).real, 0, 1) * runs - spot)
    return complex(np.sign(runs[gaps.argmin()])) if len(runs) else 1
