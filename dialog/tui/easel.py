"""A widget that shows a picture, with labelled boxes on it, as well as the terminal can."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image as Picture
from PIL import ImageDraw, ImageFont
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from dialog.tui.graphics import Painter
from dialog.tui.pictures import half_blocks
from world.perception.frame import Bounds
from world.text import printable

NAMED_INK, UNKNOWN_INK = "#3ddc84", "#ffb020"
ROOM_FOR_BOXES = 60  # cells; in a smaller picture they would hide it
WIDEST = 480  # pixels, for the terminal's graphics

Lines = list[list[Segment]]


class Label(NamedTuple):
    box: Bounds
    text: str
    ink: str


class Easel(Widget):
    ALLOW_SELECT = False

    def __init__(self, painter: Painter | None) -> None:
        super().__init__()
        self._painter = painter
        self._shown: Lines | Picture.Image = []

    def prepared(self, picture: Picture.Image, labels: Sequence[Label], size: Size) -> Lines | Picture.Image:
        """The slow part, which any thread may do."""
        if self._painter:
            return _in_pixels(picture, labels)
        return _in_cells(picture, labels, size, coloured=not self.app.no_color)

    def show(self, prepared: Lines | Picture.Image) -> None:
        self._shown = prepared
        if self._painter:
            self.refresh(recompose=True)
        self.refresh()

    def compose(self) -> list[Widget]:
        return [self._painter(self._shown)] if self._painter and isinstance(self._shown, Picture.Image) else []

    def render_line(self, y: int) -> Strip:
        lines = self._shown if isinstance(self._shown, list) else []
        y -= (self.size.height - len(lines)) // 2
        strip = Strip(lines[y] if 0 <= y < len(lines) else [])
        margin = Strip.blank(max(self.size.width - strip.cell_length, 0) // 2, Style())
        return (margin + strip).adjust_cell_length(self.size.width, Style()).apply_style(self.rich_style)


def _in_pixels(picture: Picture.Image, labels: Sequence[Label]) -> Picture.Image:
    picture = picture.resize((WIDEST, max(1, WIDEST * picture.height // picture.width)))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(WIDEST // 24)
    for box, _, ink in labels:
        pen.rectangle(_scaled(box, *picture.size), outline=ink, width=3)
    for box, text, ink in labels:
        corner = _scaled(box, *picture.size)[:2]
        pen.rectangle(pen.textbbox(corner, f" {text} ", font, "lt"), fill=ink)
        pen.text(corner, f" {text} ", "black", font, "lt")
    return picture


def _in_cells(picture: Picture.Image, labels: Sequence[Label], size: Size, *, coloured: bool) -> Lines:
    """The labels are the terminal's own letters, as drawn ones would be a blur. One that finds no room is left out."""
    scale = min(size.width / picture.width, 2 * size.height / picture.height)
    width, height = max(round(picture.width * scale), 1), max(round(picture.height * scale / 2), 1)
    small = picture.resize((width, 2 * height), Picture.Resampling.BOX)
    for box, _, ink in labels if coloured and width >= ROOM_FOR_BOXES else ():
        ImageDraw.Draw(small).rectangle(_scaled(box, *small.size), outline=ink)
    strips, taken = (
        [Strip(line) for line in half_blocks(small, width, height, coloured=coloured)],
        set[tuple[int, int]](),
    )
    for box, text, ink in labels:
        style = Style(color="black", bgcolor=ink) if coloured else Style(reverse=True)
        word = Strip([Segment(printable(text), style)]).crop(0, width)
        left, top, _, bottom = _scaled(box, width, height)
        left = min(left, width - word.cell_length)
        for row in range(top, bottom + 1):
            cells = {(row, column) for column in range(left - 1, left + word.cell_length + 1)}
            if taken.isdisjoint(cells):
                strips[row] = strips[row].crop(0, left) + word + strips[row].crop(left + word.cell_length)
                taken |= cells
                break
    return [list(strip) for strip in strips]


def _scaled(box: Bounds, width: int, height: int) -> tuple[int, int, int, int]:
    left, right = (round(share * (width - 1)) for share in (box.left, box.right))
    top, bottom = (round(share * (height - 1)) for share in (box.top, box.bottom))
    return left, top, right, bottom
