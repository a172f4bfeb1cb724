"""A list in columns that draws only the rows in view. Textual's own tables take seconds over 10,000 rows."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from dialog.tui.themes import inks
from world.text import printable

Row = TypeVar("Row")


class Column(NamedTuple):
    heading: str
    width: int = 0  # 0 is a share of what the others leave
    shown_from: int = 0  # the table's least width for it


class Table(ScrollView, Generic[Row]):
    """`cells` gives a row's text, and the name of its ink."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "move(-1_000_000_000)", show=False),
        Binding("end", "move(1_000_000_000)", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(self, columns: Sequence[Column], cells: Callable[[Row], tuple[Sequence[str], str]]) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.index, self.if_empty = 0, ""
        self._columns, self._cells = columns, cells

    @property
    def current(self) -> Row | None:
        return self.rows[self.index] if self.rows else None

    def show(self, rows: Sequence[Row], index: int = 0) -> None:
        self.rows, self.index, self.virtual_size = rows, index, Size(0, len(rows) + 1)
        self.action_move(0)

    def action_move(self, step: int) -> None:
        self.index = max(min(self.index + step, len(self.rows) - 1), 0)
        self.on_resize()
        self.post_message(self.Moved())

    def action_page(self, step: int) -> None:
        self.action_move(step * (self.size.height - 2))

    def on_resize(self) -> None:
        top = min(max(self.scroll_offset.y, self.index - self.size.height + 2), self.index)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if (cell := event.get_content_offset(self)) is not None and cell.y:
            self.action_move(self.scroll_offset.y + cell.y - 1 - self.index)

    def render_line(self, y: int) -> Strip:
        ink, index, width = inks(self.app), self.scroll_offset.y + y - 1, self.scrollable_content_region.width
        text, style = Text(), Style()
        if y == 0:
            text, style = self._line([column.heading for column in self._columns], width), ink.primary
        elif index < len(self.rows):
            cells, name = self._cells(self.rows[index])
            text, style = self._line(cells, width), getattr(ink, name)
            if index == self.index:
                style += ink.chosen + ink.strong
        elif not self.rows and y == 2:
            text, style = Text(f" {self.if_empty}"), ink.muted
        strip = Strip(text.render(self.app.console)).adjust_cell_length(width, Style())
        return strip.apply_style(self.rich_style + style)

    def _line(self, cells: Sequence[str], width: int) -> Text:
        pairs = zip(self._columns, cells, strict=True)
        shown = [(column, cell) for column, cell in pairs if width >= column.shown_from]
        spare = width - sum(column.width + 1 for column, _ in shown)
        share = spare // max(sum(not column.width for column, _ in shown), 1)
        line = Text()
        for column, cell in shown:
            text = Text(printable(cell[:200]))
            text.truncate(max(column.width or share, 1), overflow="ellipsis", pad=True)
            line += Text(" ") + text
        return line
