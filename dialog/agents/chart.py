"""A picture of the map, with north up and a grid in metres, for an agent to look at."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from dialog.state.view import View
from world.geometry import Located, distance
from world.maps import FREE, OCCUPIED, FloorMap, into_frame

SIDE = 1024  # pixels along the longer side
MARGIN = 0.08  # of that side, left around everything
LEAST_SPAN = 4.0  # metres
MOST_GRID_LINES = 16
MOST_LABELS = 150
GREY, INK, BLUE, RED, GREEN = "#999999", "#000000", "#0050d0", "#d00000", "#007030"
UNMAPPED, FLOOR, WALL, FORBIDDEN = (225, 225, 225), (255, 255, 255), (60, 60, 60), (255, 0, 0, 60)

Point = tuple[float, float]


def chart(view: View) -> Image.Image:
    sheet, scene, building = _Sheet(_landmarks(view)), view.scene, view.building
    if view.floor_map:
        sheet.paint_floor(view.floor_map)
    sheet.rule_grid()
    for room in building.rooms:
        sheet.draw.polygon(sheet.pixels(room.polygon), outline=GREY)
    for area in view.keep_out:
        if area.mask:
            sheet.paint_mask(area.mask)
        else:
            sheet.draw.polygon(sheet.pixels(area.outline), FORBIDDEN, RED)
    things = sorted(scene.things, key=lambda thing: distance(thing, scene.robot))
    for thing in things:
        sheet.dot((thing.x, thing.y), thing.radius, thing.colour if thing.colour in ImageColor.colormap else GREY)
    labels = [(marker.id, (marker.x, marker.y), GREEN) for marker in building.markers]
    for place in (one for one in building.places.values() if one.name not in building.numbers):
        sheet.dot((place.x, place.y), 0, GREEN)
        labels.append((place.name, (place.x, place.y), GREEN))
    if speaker := scene.speaker:
        sheet.dot((speaker.x, speaker.y), 0, BLUE)
        labels.append(("speaker", (speaker.x, speaker.y), BLUE))
    if not view.status.lost:
        pose, reach = scene.robot, 14 / sheet.scale
        if view.status.path:
            sheet.draw.line(sheet.pixels([(pose.x, pose.y), *view.status.path]), BLUE, 2)
        corners = (pose.turned(angle).advanced(reach) for angle in (0, 2.6, -2.6))
        sheet.draw.polygon(sheet.pixels((corner.x, corner.y) for corner in corners), BLUE)
        labels.insert(0, ("robot", (pose.x, pose.y), BLUE))
    labels += [(thing.id, (thing.x, thing.y), INK) for thing in things]
    for label in labels[:MOST_LABELS]:
        sheet.write_beside(*label)
    return sheet.image


def _landmarks(view: View) -> list[Point]:
    """All that must be in the picture. A map's unknown border need not be."""
    scene, floor_map = view.scene, view.floor_map
    spots: list[Located] = [scene.robot, scene.speaker or scene.robot, *scene.things, *view.building.things]
    points = [(spot.x, spot.y) for spot in spots] + [corner for room in scene.rooms for corner in room.polygon]
    points += [corner for area in view.keep_out for corner in area.outline]
    if floor_map and (free := floor_map.cells == FREE).any():
        rows, columns = (np.flatnonzero(free.any(axis=axis))[[0, -1]] for axis in (1, 0))
        points += [(x, y) for x, y in floor_map.to_metres(*np.meshgrid(rows, columns)).reshape(-1, 2)]
    return points


class _Sheet:
    """An image, and where the map's metres fall on it."""

    def __init__(self, points: list[Point]) -> None:
        low, high = np.min(points, axis=0), np.max(points, axis=0)
        spans = np.maximum(high - low, max(LEAST_SPAN, (high - low).max() / 4))
        spans += 2 * MARGIN * spans.max()
        self.scale = float(SIDE / spans.max())  # pixels a metre
        self._left, self._bottom = ((low + high - spans) / 2).tolist()
        self._right, self._top = ((low + high + spans) / 2).tolist()
        self.image = Image.new("RGB", (round(spans[0] * self.scale), round(spans[1] * self.scale)), FLOOR)
        self.draw, self._font = ImageDraw.Draw(self.image, "RGBA"), ImageFont.load_default(13)
        self._written: list[tuple[float, float, float, float]] = []

    def pixels(self, points: Iterable[Point]) -> list[Point]:
        return [((x - self._left) * self.scale, (self._top - y) * self.scale) for x, y in points]

    def paint_floor(self, floor_map: FloorMap) -> None:
        self.image.paste(UNMAPPED, mask=self._covering(floor_map, floor_map.cells != FREE, beyond=True))
        self.image.paste(WALL, mask=self._covering(floor_map, floor_map.cells == OCCUPIED))

    def paint_mask(self, mask: FloorMap) -> None:
        self.draw.bitmap((0, 0), self._covering(mask, mask.cells == OCCUPIED), FORBIDDEN)

    def rule_grid(self) -> None:
        least = SIDE / self.scale / MOST_GRID_LINES
        step = next(size * 10**power for power in range(9) for size in (1, 2, 5) if size * 10**power >= least)
        for x in range(math.ceil(self._left / step) * step, math.ceil(self._right), step):
            self.draw.line(ends := self.pixels([(x, self._top), (x, self._bottom)]), (0, 0, 0, 25))
            self.draw.text((ends[0][0] + 2, 2), f"x={x}", GREY, self._font)
        for y in range(math.ceil(self._bottom / step) * step, math.ceil(self._top), step):
            self.draw.line(ends := self.pixels([(self._left, y), (self._right, y)]), (0, 0, 0, 25))
            self.draw.text((2, ends[0][1] + 2), f"y={y}", GREY, self._font)

    def dot(self, point: Point, metres: float, colour: str | None) -> None:
        self.draw.circle(self.pixels([point])[0], max(4, metres * self.scale), colour, INK)

    def write_beside(self, text: str, point: Point, colour: str) -> None:
        """On whichever side is free of other labels, if any is."""
        [(x, y)] = self.pixels([point])
        for anchor, spot in (("lm", (x + 9, y)), ("rm", (x - 9, y)), ("mt", (x, y + 9)), ("mb", (x, y - 9))):
            left, top, right, bottom = box = self.draw.textbbox(spot, text, self._font, anchor, stroke_width=2)
            if not any(left < r and top < b and right > lf and bottom > t for lf, t, r, b in self._written):
                self._written.append(box)
                self.draw.text(spot, text, colour, self._font, anchor, stroke_width=2, stroke_fill=FLOOR)
                return

    def _covering(self, grid: FloorMap, cells: NDArray[np.bool_], beyond: bool = False) -> Image.Image:
        """The pixels that those cells touch. A wall that is thinner than a pixel must still show."""
        cells_a_pixel = math.ceil(1 / self.scale / grid.resolution)
        source = Image.fromarray(cells.astype(np.uint8) * 255).reduce(cells_a_pixel).point(lambda v: 255 * (v > 0))
        corners = [(self._left, self._top), (self._left, self._bottom), (self._right, self._bottom)]
        quad = into_frame([*corners, (self._right, self._top)], grid.origin) / grid.resolution / cells_a_pixel
        return source.transform(self.image.size, Image.Transform.QUAD, quad.ravel().tolist(), fillcolor=255 * beyond)
