"""The line that the user types on, with its history and its dropdown of completions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len
from rich.highlighter import Highlighter
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input
from textual.widgets.input import Selection

from dialog.frontend.typing_history import TypingHistory
from dialog.state.view import Completion, Preview
from dialog.tui.themes import inks
from world.text import ACTIVE

ROWS = 5
USUAL_WIDTH = 40  # of the dropdown, since each change of its size lays out the screen
LONGEST = 5000  # characters; the conversation's own limit is lower, and it says so


class Line(Input):
    """An input that holds nothing a terminal would act on, and that drops no part of a paste."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder, select_on_focus=False, compact=True)
        self.set_reactive(Input.value, self.validate_value(value))  # its watchers need a screen, and there may be none
        self.set_reactive(Input.selection, Selection.cursor(len(self.value)))
        self.cursor_blink = False
        self.pressed_at = 0.0

    async def on_key(self, event: events.Key) -> None:
        """Left to Textual, a key such as Enter or Backspace takes effect after letters that came in the same burst."""
        self.pressed_at = event.time
        bound = None if event.is_printable else self.screen.active_bindings.get(event.key)
        if bound and bound.node is self and await self.app.run_action(bound.binding.action, self):
            event.stop()

    def validate_value(self, value: str) -> str:
        return ACTIVE.sub(" ", value[:LONGEST])

    def validate_virtual_size(self, size: Size) -> Size:
        """Textual lays out the whole screen whenever this changes, which would be at every key."""
        return size.with_width(max(size.width, self.container_size.width))

    def _on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(event.text.splitlines())  # Input, which comes next, would keep only the first


class Dropdown(Widget):
    """Floats above the prompt."""

    ALLOW_SELECT = False
    virtual_size = Reactive(Size())  # Textual's own would lay out the screen a second time at each change of size

    @dataclass
    class Clicked(Message):
        index: int

    def __init__(self, over: Widget) -> None:
        super().__init__()
        self._over = over
        self.items: list[Completion] = []
        self.index = -1

    def show(self, items: list[Completion], index: int = -1) -> None:
        self.items, self.index = items, index
        self.display = bool(items)
        if items:
            self.styles.height = min(len(items), ROWS)
            widest = max(USUAL_WIDTH, *(cell_len(one.text + one.note) + 4 for one in items))
            commands = items[0].text.startswith("/")  # anything else must leave the map in view, as it lights up
            self.styles.width = widest if commands else min(widest, self._over.outer_size.width - 2)
            self.refresh()

    @property
    def _first(self) -> int:
        return max(self.index - ROWS + 1, 0)

    def render_line(self, y: int) -> Strip:
        index, width, ink = self._first + y, self.size.width, inks(self.app)
        if index >= len(self.items):
            return Strip.blank(width, self.visual_style.rich_style)
        one = self.items[index]
        gap = " " * max(width - cell_len(one.text + one.note) - 2, 2)
        text = Text.assemble(("▎", ink.primary), one.text, gap, (one.note, ink.muted), " ")
        text.truncate(width, overflow="ellipsis")
        style = self.visual_style.rich_style + (ink.chosen + Style(bold=True) if index == self.index else Style())
        return Strip(text.render(self.app.console)).adjust_cell_length(width, Style()).apply_style(style)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self._first + event.y))


class Prompt(Line):
    """Choosing a completion writes it into the line, so Enter always sends exactly what is seen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("tab", "complete(1)", show=False),
        Binding("shift+tab", "complete(-1)", show=False),
    ]

    @dataclass
    class Entered(Message):
        line: str
        pressed_at: float

    def __init__(self, history: TypingHistory, dropdown: Dropdown, complete: Callable[[str], list[Completion]]) -> None:
        super().__init__()
        self._history, self._dropdown, self._complete = history, dropdown, complete
        self.highlighter = self._doubts = _Doubts()
        self._typed = ""  # the line as the user left it, before any recall or completion
        self._written: str | None = None  # by the latest of those
        self._back = 0  # lines into the history

    def mark(self, preview: Preview) -> None:
        self._doubts.preview, self._doubts.style = preview, inks(self.app).warning + Style(underline=True, italic=True)
        self.refresh()

    def put(self, text: str) -> None:
        """As if it had been typed, but with the dropdown shut."""
        self._typed, self._back = text, 0
        self._write(text)
        self._dropdown.show([])

    def offer(self) -> None:
        """Bring the dropdown up to date with what was typed."""
        if self.value != self._written:
            self._typed, self._written, self._back = self.value, None, 0
            self._dropdown.show(self._complete(self.value) if self.value.strip() and self.cursor_at_end else [])

    def choose(self, index: int) -> None:
        items = self._dropdown.items
        self._write(items[index].applied_to(self._typed) if 0 <= index < len(items) else self._typed)
        self._dropdown.show(items, index)

    def _write(self, text: str) -> None:
        self.value = text
        self._written, self.cursor_position = self.value, len(self.value)

    def action_complete(self, step: int) -> None:
        if self.value != self._written:
            self.offer()
        elif not self._dropdown.items and self.value:
            self._typed = self.value
            self._dropdown.show(self._complete(self.value))
        if items := self._dropdown.items:
            self.choose((self._dropdown.index + 1 + step) % (len(items) + 1) - 1)
        else:
            self.screen.focus_next()

    def action_step(self, step: int) -> None:
        self.offer()
        lines = self._history.lines
        if not (self.value or self._back or self._dropdown.items) and step > 0:
            self._typed, self._written = "", ""
            self._dropdown.show(self._complete(""))
        if self._dropdown.items and (step > 0 or self._dropdown.index >= 0):
            self.action_complete(step)
        elif 0 <= self._back - step <= len(lines):
            self._back -= step
            self._write(lines[-self._back] if self._back else self._typed)
            self._dropdown.show([])

    async def action_submit(self) -> None:
        if line := " ".join(self.value.split()):
            self.post_message(self.Entered(line, self.pressed_at))
        self.put("")

    def on_blur(self) -> None:
        self._dropdown.show([])


class _Doubts(Highlighter):
    preview, style = Preview(), Style()

    def highlight(self, text: Text) -> None:
        for start, end in self.preview.doubts:
            if text.plain[: end + 1] == self.preview.typed[: end + 1]:  # the preview may be a key behind
                text.stylize(self.style, start, end)
