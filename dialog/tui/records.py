"""Two lists over the lexicon screen: a kind's snapshots, and every change."""

import asyncio
from typing import ClassVar

from rich.segment import SegmentLines
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from dialog.tui.details import thumbnail
from dialog.tui.edits import Editor
from dialog.tui.table import Column, Table
from grounder.lexicon.browsing import origin
from grounder.lexicon.history import Change
from grounder.lexicon.snapshot import StoredSnapshot
from world.text import local_time, printable


class Records(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss")]

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> object:
        raise NotImplementedError


class Changes(Records):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("u", "undo"), Binding("h", "dismiss")]

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        columns = [Column("#", 5), Column("Change"), Column("When", 16), Column("By", 14, 80)]
        self.table = Table[Change](columns, self._cells)
        self.table.if_empty = "Nothing has been changed yet."

    @staticmethod
    def _cells(change: Change) -> tuple[list[str], str]:
        summary = f"(undone) {change.summary}" if change.undone else change.summary
        return [str(change.id), summary, local_time(change.at), change.teacher], "muted" if change.undone else "plain"

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Changes", "u undoes this one, or redoes an undo · Esc closes"
            yield self.table

    @work(exclusive=True)
    async def reload(self) -> None:
        await self._editor.attempt(self._editor.lexicon.history, self._show)

    def _show(self, changes: list[Change]) -> None:
        current = self.table.current
        self.table.show(changes, next((n for n, one in enumerate(changes) if current and one.id == current.id), 0))

    def action_undo(self) -> None:
        if change := self.table.current:
            self._editor.undo(change.id)


class Snapshots(Records):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d,delete", "drop"),
        Binding("m", "move"),
        Binding("u", "undo"),
        Binding("s", "dismiss"),
    ]

    def __init__(self, editor: Editor, kind: str) -> None:
        super().__init__()
        self._editor, self._kind = editor, kind
        self._origins: dict[int, str] = {}
        columns = [Column("#", 6), Column("From")]
        self.table = Table[StoredSnapshot](columns, lambda one: ([str(one.id), one.source], "plain"))
        self.table.if_empty = "None."
        self._picture, self._caption = Static(id="picture"), Static(id="caption", markup=False)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = Content(printable(f'Snapshots of "{self._kind}"'))
            box.border_subtitle = "d drops · m moves to another kind · u undoes · Esc closes"
            yield Horizontal(self.table, self._picture)
            yield self._caption

    @work(exclusive=True)
    async def reload(self) -> None:
        await self._editor.attempt(self._read, lambda snapshots: self.table.show(snapshots, self.table.index))

    def _read(self) -> list[StoredSnapshot]:
        lexicon = self._editor.lexicon
        rows = lexicon.database.select("select * from snapshots where kind = ?", self._kind)
        self._origins = {row["id"]: origin(row["at"], row["teacher"], row["utterance"]) for row in rows}
        return [one for one in lexicon.snapshots() if one.kind == self._kind]

    def on_table_moved(self) -> None:
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    @work(group="picture", exclusive=True)
    async def _draw(self) -> None:
        snapshot, size, coloured = self.table.current, self._picture.size, not self.app.no_color
        lines = await asyncio.to_thread(thumbnail, snapshot.image, *size, coloured=coloured) if snapshot else []
        self._picture.update(SegmentLines(lines, new_lines=True))
        self._caption.update(self._origins.get(snapshot.id, "") if snapshot else "")

    def action_drop(self) -> None:
        if snapshot := self.table.current:
            self._editor.drop(snapshot.id)

    def action_move(self) -> None:
        if snapshot := self.table.current:
            self._editor.move(snapshot.id)

    def action_undo(self) -> None:
        self._editor.offer_undo()
