"""The menu of a room on the map: rename it, merge it with a neighbour, or split it."""

import cmath
import math
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList

from dialog.conversation import Conversation
from dialog.state.view import Remark
from dialog.tui.dialogs import Field, Form
from dialog.tui.transcript import Transcript
from grounder.acts import Act
from grounder.meaning import Amount, Clause, among, just
from world.rooms.ways import beside
from world.scene import Thing
from world.text import normalise, printable

Choices = list[tuple[str, Callable[[], object]]]


class Menu(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, title: str, choices: Choices) -> None:
        super().__init__()
        self._heading, self._choices = title, choices

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content(printable(self._heading)), "Enter chooses · Esc cancels"
            yield OptionList(*(Content(printable(text)) for text, _ in self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:
            self.dismiss()
            self._choices[event.option_index][1]()


class RoomEditing:
    """Each edit is a turn of the conversation, so it is logged, and "undo" takes it back."""

    def __init__(self, conversation: Conversation, transcript: Transcript) -> None:
        self._conversation, self._transcript = conversation, transcript
        self.line_from: complex | None = None  # while the other end of a split is awaited

    def offer(self, app: App[None], spot: complex) -> None:
        building, self.line_from = self._conversation.view.building, None
        if (number := building.plan.room_at(spot.real, spot.imag)) is None:
            return self._transcript.remarked(Remark("There is no room at that spot."))
        names = [(*room.names, marker.id)[0] for room, marker in zip(building.rooms, building.markers, strict=True)]
        name, own = names[number], building.markers[number]
        choices: Choices = [("Rename…", partial(self._rename, app, name, own))]
        for other in sorted(beside(building.plan, number)):
            merge = Clause(Act.MERGE_ROOMS, just(among([building.markers[other]])), just(among([own])))
            choices.append(
                (f"Merge with {names[other]}", partial(self._do, f"merge {names[other]} with {name}", merge))
            )
        choices += [("Split at this spot", partial(self._split, spot, spot))]
        choices += [("Split along a line from this spot…", partial(self._begin_line, spot))]
        app.push_screen(Menu(name, choices))
        return None

    def ends_line(self, spot: complex) -> bool:
        """Whether a click there was awaited."""
        start, self.line_from = self.line_from, None
        if start is not None:
            self._split(start, spot)
        return start is not None

    def _rename(self, app: App[None], name: str, marker: Thing) -> None:
        def accept(form: Form, words: list[str]) -> None:
            form.dismiss()
            if word := normalise(words[0]):
                self._do(f"rename {name} to {word}", Clause(Act.RENAME_ROOM, just(among([marker])), word=word))

        app.push_screen(Form("Rename this room", [Field(f"A new name for {name}", hint="kitchen")], accept))

    def _begin_line(self, spot: complex) -> None:
        self.line_from = spot
        self._transcript.remarked(Remark("Pick a second spot on the line. Esc cancels."))

    def _split(self, start: complex, end: complex) -> None:
        middle = (start + end) / 2
        angle = Amount(math.degrees(cmath.phase(end - start)), "degrees") if end != start else None
        clause = Clause(Act.SPLIT_ROOM, amount=angle, point=(middle.real, middle.imag))
        self._do(f"split the room at {middle.real:.1f}, {middle.imag:.1f}", clause)

    def _do(self, text: str, clause: Clause) -> None:
        self._transcript.said(text)
        self._conversation.edit_room(text, clause)
