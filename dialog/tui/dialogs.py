"""Small windows over a screen. Esc closes each, and has stopped the robot by then."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList, Static

from dialog.frontend.typing_history import TypingHistory
from dialog.tui.prompt import Line
from dialog.tui.themes import inks
from world.text import printable

MOST_MATCHES = 50


class Field(NamedTuple):
    label: str
    value: str = ""
    hint: str = ""


class Form(ModalScreen[None]):
    """`accept` is given the fields' text. It closes the form when it is content, or else has it `complain`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, title: str, fields: Sequence[Field], accept: Callable[["Form", list[str]], object]) -> None:
        super().__init__()
        self._heading, self._fields, self._accept = title, fields, accept

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content(printable(self._heading)), "Enter saves · Esc cancels"
            for field in self._fields:
                yield Label(printable(field.label), markup=False)
                yield Line(field.value, field.hint)
            yield Static(classes="complaint", markup=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        lines = list(self.query(Line))
        if event.input is lines[0] and lines[1:] and not lines[1].value:
            lines[1].focus()
        elif self.is_active:
            self._accept(self, [line.value.strip() for line in lines])

    def complain(self, message: str) -> None:
        complaint = self.query_one(".complaint", Static)
        complaint.display = True
        complaint.update(printable(message))


class Confirm(ModalScreen[None]):
    """Enter does not agree, since it ends any word that was typed in the belief that the search box had the keys."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("escape,n,enter", "dismiss")]

    def __init__(self, question: str, act: Callable[[], None]) -> None:
        super().__init__()
        self._question, self._act = question, act

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_subtitle = "y yes · n no"
            yield Static(printable(self._question), markup=False)

    def action_agree(self) -> None:
        if self.is_active:
            self.dismiss()
            self._act()


class HistorySearch(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down,ctrl+r", "step(1)"),
        Binding("up", "step(-1)"),
    ]

    def __init__(self, history: TypingHistory, start: str) -> None:
        super().__init__()
        self._history, self._start = history, start
        self._matches: list[str] = []
        self._list = OptionList(compact=True)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = "History", "Enter puts it on the line"
            yield Line(self._start, "Search what you have typed")
            yield self._list

    def on_mount(self) -> None:
        self._search(self._start)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value)

    def _search(self, words: str) -> None:
        self._matches = self._history.search(words)[:MOST_MATCHES]
        self._list.set_options(map(Content, self._matches))
        self._list.action_first()

    def action_step(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    def on_input_submitted(self) -> None:
        if self.is_active:
            self.dismiss(None if self._list.highlighted is None else self._matches[self._list.highlighted])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:
            self.dismiss(self._matches[event.option_index])


Section = tuple[str, Sequence[tuple[str, str]]]


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,q,enter", "dismiss")]

    def __init__(self, sections: Sequence[Section]) -> None:
        super().__init__()
        self._sections = sections

    def compose(self) -> ComposeResult:
        ink = inks(self.app)
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Help", "↑↓ scroll · F1 closes"
            for heading, rows in self._sections:
                table = Table.grid(padding=(0, 2))
                table.add_column(min_width=14, no_wrap=True)
                table.add_row(Text(heading, ink.strong))
                for keys, effect in rows:
                    table.add_row(Text(keys, ink.primary), Text(effect))
                yield Static(table)
