"""The map's upper layers: objects, places, people, and what the conversation says of them."""

import cmath
import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.style import Style

from dialog.state.view import Ranked
from dialog.tui.building import DrawnBuilding
from dialog.tui.canvas import Canvas
from dialog.tui.floor import round_length
from dialog.tui.signs import write_room_names, write_room_numbers
from dialog.tui.themes import Inks
from dialog.tui.viewport import Viewport
from grounder.building import PLACE
from grounder.lexicon import builtin
from nlg.questions import Option
from nlg.wording import label
from world.geometry import Located
from world.scene import Scene, Thing
from world.text import printable

MOST_LABELS = 40
CROWD = 30  # cells for each object in view, below which only those that matter are labelled
SPACE = 130  # and below which a colour that can be seen is not also spelled out
FEW = 6  # objects in view, up to which any label may cover a wall
LONGEST_LABEL = 20
ARROWS = "→↗↑↖←↙↓↘"
_SHAPES = {"sphere": "●", "cone": "▲", "cube": "■", "cylinder": "▮", "person": "☻", PLACE: "⚑"}
_RING = np.exp(1j * np.linspace(0, math.tau, 96))
_BOLD = Style(bold=True)


@dataclass(frozen=True)
class Emphasis:
    lit: Ranked = ()
    landmarks: tuple[Thing, ...] = ()
    options: tuple[Option, ...] = ()


def spot_of(thing: Located) -> complex:
    return complex(thing.x, thing.y)


@lru_cache(maxsize=1024)
def glyph(kind: str | None) -> str:
    return _SHAPES.get(builtin.kinds().symbol(kind), "◆") if kind else "?"


class Things:
    """A scene's objects and places, as arrays."""

    def __init__(self, things: tuple[Thing, ...] = ()) -> None:
        self.things = things
        self.spots = np.array([spot_of(thing) for thing in things], complex)
        self.radii = np.array([thing.radius for thing in things], float)
        self.rows = {thing.id: row for row, thing in enumerate(things)}


@dataclass
class Marks:
    """Draws once, and then knows what is in each cell."""

    canvas: Canvas
    view: Viewport
    inks: Inks
    building: DrawnBuilding
    hearts: Collection[str] = ()  # the ids of what stands only for a room, and has no mark until it is lit
    under: dict[tuple[int, int], Thing] = field(default_factory=dict)
    _marked: dict[tuple[int, int], Thing] = field(default_factory=dict)  # the marks alone, without their labels

    def draw(self, known: Things, scene: Scene, emphasis: Emphasis) -> None:
        shown = np.flatnonzero(self.view.shows(known.spots, 0.9999))
        shown = np.setdiff1d(shown, np.array([known.rows[one] for one in self.hearts if one in known.rows], int))
        shown = shown[np.argsort(abs(known.spots[shown] - spot_of(scene.robot)))]
        self._footprints(known, shown)
        nearest_first = self._objects(known, shown)

        def current(thing: Thing) -> Thing:
            return known.things[known.rows[thing.id]] if thing.id in known.rows else thing

        lit = [(current(thing), p) for thing, p in emphasis.lit[:2000]]
        landmarks = [current(thing) for thing in emphasis.landmarks[:MOST_LABELS]]
        self._light([thing for thing, _ in lit], self.inks.lit)
        self._people(scene)
        self._legend()
        numbered = self._numbers([[current(t) for t in one.things[:MOST_LABELS]] for one in emphasis.options], lit)
        wanted: dict[Thing, tuple[str, Style]] = {}
        for thing, p in lit[:MOST_LABELS] if len(lit) <= MOST_LABELS else ():
            wanted[thing] = f" {p:.0%}" if len(lit) > 1 and p < 1 else "", self.inks.primary + _BOLD
        for things, style in ((numbered, self.inks.accent), (landmarks, self.inks.secondary + Style(underline=True))):
            wanted |= {thing: ("", style) for thing in things[:MOST_LABELS] if thing not in wanted}
        for thing, (suffix, style) in wanted.items():
            self._label(thing, suffix, style)
        signed = write_room_names(self.canvas, self.building, self.inks.strong)
        cells = self.view.columns * self.view.rows
        crowded, terse = len(shown) * CROWD > cells, self.inks.blends and len(shown) * SPACE > cells
        others = [thing for thing in nearest_first if thing.names or not crowded][:MOST_LABELS]
        for thing in sorted(others, key=lambda thing: not thing.names):
            if thing not in wanted and not (thing.kind == PLACE and label(thing) in signed):
                self._label(thing, "", self.inks.muted, terse=terse, over_walls=bool(thing.names) or len(shown) <= FEW)
        write_room_numbers(self.canvas, self.building, self.inks.muted)

    def _footprints(self, known: Things, shown: np.ndarray) -> None:
        for row in shown[known.radii[shown] > 1.9 * self.view.scale][:MOST_LABELS].tolist():
            ring = known.spots[row] + known.radii[row] * _RING
            self.canvas.dots(self.view.to_grid(ring), self.inks.painted(known.things[row].colour))

    def _objects(self, known: Things, shown: np.ndarray) -> list[Thing]:
        places = self.view.to_grid(known.spots[shown])
        columns, rows = places.real.astype(int), places.imag.astype(int)
        firsts = np.sort(np.unique(rows * self.view.columns + columns, return_index=True)[1])
        things = [known.things[row] for row in shown[firsts].tolist()]
        columns, rows = columns[firsts], rows[firsts]
        self._marked = dict(zip(zip(columns.tolist(), rows.tolist(), strict=True), things, strict=True))
        self.under = self._marked.copy()
        looks = defaultdict(list)
        for number, thing in enumerate(things):
            looks[glyph(thing.kind), thing.colour].append(number)
        for (shape, colour), alike in looks.items():
            style = self.inks.secondary if shape == _SHAPES[PLACE] else self.inks.painted(colour)
            self.canvas.fill((rows[alike], columns[alike]), shape, style)
        self.canvas.taken[rows, columns] = True
        return things

    def _light(self, things: list[Thing], style: Style) -> None:
        places = self.view.to_grid(np.array([spot_of(thing) for thing in things], complex)).tolist()
        for thing, place in zip(things, places, strict=True):
            column, row = math.floor(place.real), math.floor(place.imag)
            if not (0 <= column < self.view.columns and 0 <= row < self.view.rows):
                if thing is things[0]:
                    self._point_to(thing, glyph(thing.kind), style)
                continue
            self.canvas.write(column, row, glyph(thing.kind), style)
            self.under[column, row] = thing
            for side, edge in ((-1, "▐"), (1, "▌")) if len(things) <= MOST_LABELS else ():
                if self.canvas.is_free(column + side, row, 1):
                    self.canvas.write(column + side, row, edge, self.inks.primary)
                    self.under[column + side, row] = thing

    def _people(self, scene: Scene) -> None:
        column, row = self._at_the_edge(spot_of(scene.robot), 1)
        style = self.inks.success + _BOLD if self.view.shows(spot_of(scene.robot)) else self.inks.muted
        self.canvas.write(column - 1, row, f"({self._arrow(scene.robot.yaw)})", style)
        if scene.speaker:
            column, row = self.view.cell(spot_of(scene.speaker))
            for text in ("☺ you", "☺"):
                if self.canvas.is_free(column, row, len(text)):
                    self.canvas.write(column, row, text, self.inks.secondary)

    def _arrow(self, yaw: float) -> str:
        return ARROWS[round((yaw + cmath.phase(1j / self.view.up)) / (math.tau / 8)) % 8]

    def _at_the_edge(self, spot: complex, margin: int = 0) -> tuple[int, int]:
        """Its cell, or the nearest one that is in view."""
        column, row = self.view.cell(spot)
        return min(max(column, margin), self.view.columns - 1 - margin), min(max(row, 0), self.view.rows - 1)

    def _point_to(self, thing: Thing, mark: str, style: Style) -> None:
        """From the edge, at one that is out of view."""
        column, row = self._at_the_edge(spot_of(thing), 1)
        self._write(column - 1, row, mark + self._arrow(cmath.phase(spot_of(thing) - self.view.centre)), style, thing)

    def _legend(self) -> None:
        length = round_length(4.5 * self.view.scale)
        ruler = f"├{'─' * (round(length / self.view.scale) - 1)}┤ {length:g} m"
        north = f"N{self._arrow(math.pi / 2)}"
        for column, row, text in ((0, self.view.rows - 1, ruler), (self.view.columns - 2, 0, north)):
            if self.canvas.is_free(column, row, len(text)) or len(self.under) > MOST_LABELS:
                self.canvas.write(column, row, text, self.inks.muted)

    def _numbers(self, options: list[list[Thing]], lit: list[tuple[Thing, float]]) -> list[Thing]:
        """Beside each thing of each option. An option that is wholly out of view gets its number at the edge."""
        if len(options) == 1 and not lit:
            self._light(options[0], self.inks.badge)
        for number, things in enumerate(options if len(options) > 1 else (), 1):
            in_view = [thing for thing in things if self.view.shows(spot_of(thing))]
            if things and not in_view:
                self._point_to(things[0], str(number), self.inks.badge)
            for thing in in_view:
                self._badge(thing, str(number))
        return [thing for things in options for thing in things]

    def _badge(self, thing: Thing, number: str) -> None:
        """A wide one needs space beyond it, or it would be as near to another mark. A narrow one touches its own."""
        (column, row), is_free = self.view.cell(spot_of(thing)), self.canvas.is_free
        free = [(column + side, f" {number} ") for side, gap in ((-4, -6), (2, 2)) if is_free(column + gap, row, 5)]
        free += [(column + side, number) for side in (-1, 1) if is_free(column + side, row, len(number))]
        near = [(start, text) for start, text in free if not self._crosses_a_wall(column, row, start, row, len(text))]
        start, text = next(iter(near or free), (column, number))
        self._write(start, row, text, self.inks.badge, thing)

    def _label(self, thing: Thing, suffix: str, style: Style, *, terse: bool = False, over_walls: bool = True) -> None:
        if thing.id in self.hearts or not self.view.shows(spot_of(thing)):
            return
        column, row = self.view.cell(spot_of(thing))
        for name in dict.fromkeys([label(thing), label(thing._replace(colour=None))][terse:]):
            text = printable(name)
            text = (text if cell_len(text) <= LONGEST_LABEL else f"{set_cell_size(text, LONGEST_LABEL - 1)}…") + suffix
            width = cell_len(text)
            free = [
                (self._crosses_a_wall(column, row, start, line, width), start, line)
                for start, line, before, after in _beside(column, row, width)
                if self.canvas.is_free(start - before, line, before + width + after)
                and (line == row or self._is_alone(thing, start, line, width))
            ]
            crosses, start, line = min(free, key=lambda choice: choice[0], default=(True, 0, 0))
            if free and (over_walls or not crosses):
                self._write(start, line, text, style, thing)
                return

    def _crosses_a_wall(self, column: int, row: int, start: int, line: int, width: int) -> bool:
        """On the label, or between it and its mark."""
        first, last = (min(start, column + 1), max(start + width, column)) if line == row else (start, start + width)
        is_elsewhere = self.canvas.grounds[line, start : start + width] != self.canvas.grounds[row, column]
        return bool(self.canvas.solid[line, first:last].any() or is_elsewhere.any())

    def _is_alone(self, thing: Thing, start: int, line: int, width: int) -> bool:
        """Whether no other mark stands right by the label, to be taken for its owner."""
        around = [(column, row) for row in (line - 1, line + 1) for column in range(start, start + width)]
        around += [(column, line) for column in range(start - 4, start + width + 3)]
        return all(self._marked.get(cell, thing).id == thing.id for cell in around)

    def _write(self, column: int, row: int, text: str, style: Style, thing: Thing) -> None:
        self.canvas.write(column, row, text, style)
        self.under |= {(column + offset, row): thing for offset in range(cell_len(text))}


def _beside(column: int, row: int, width: int) -> Iterator[tuple[int, int, int, int]]:
    """Where a label may start, best first, with the room that it needs before and after so as not to mislead."""
    yield column + 2, row, 0, 2
    yield column - width // 2, row + 1, 1, 1
    yield column - width // 2, row - 1, 1, 1
    yield column - width - 1, row, 2, 0
