"""The screen for browsing and editing what the robot has learned."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, get_args

from rich.console import Group
from textual import work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, Label, Static, Tab, Tabs

from dialog.state.view import Remark
from dialog.tui import details, keys, told
from dialog.tui.base import WaywordApp
from dialog.tui.dialogs import Help
from dialog.tui.edits import Editor
from dialog.tui.prompt import Line
from dialog.tui.records import Changes, Records, Snapshots
from dialog.tui.table import Column, Table
from dialog.tui.themes import inks
from grounder.lexicon import browsing
from grounder.lexicon.browsing import SenseRow, fact_row
from grounder.lexicon.entry import Category, Entry
from grounder.lexicon.facts import Fact
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.scene import Thing
from world.text import counted, normalise, printable

SETTLE = 0.08  # seconds on a row before its details are read, and longer where that costs more
WATCH = 1.0  # seconds between looks for edits from elsewhere
COLUMNS = [
    Column("Word"),
    Column("Meaning"),
    Column("Category", 8),
    Column("Status", 8, 56),
    Column("✓", 3, 48),
    Column("✗", 3, 48),
    Column("Pics", 4, 64),
]
TABS = {"all": "Learned", **{name: f"{name.title()}s" for name in get_args(Category)}}
TABS |= {"told": "Facts", "built-in": "Built in"}


class LexiconScreen(Screen[None]):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", show=False),
        Binding("f2", "close", "Chat", key_display="F2"),
        Binding("a", "add", "Add", tooltip="Give a new word a meaning"),
        Binding("e", "edit('repoint')", "Edit", tooltip="Point this word at another meaning"),
        Binding("r", "edit('rename')", "Rename", tooltip="Change the word and keep its meaning"),
        Binding("m", "edit('merge')", "Merge", tooltip="Make it another word for something else"),
        Binding("d,delete", "edit('forget')", "Forget", tooltip="With its snapshots and confirmations"),
        Binding("s", "snapshots", "Pics", tooltip="Look through its snapshots, and split off wrong ones"),
        Binding("u", "undo", "Undo", tooltip="Take back the latest change"),
        Binding("h", "changes", "History", tooltip="List every change, to undo any"),
        Binding("f1,question_mark", "help", "Help", key_display="F1"),
        Binding("slash,ctrl+f", "search", show=False),
        Binding("left", "category(-1)", show=False, priority=True),
        Binding("right", "category(1)", show=False, priority=True),
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
    ]

    def __init__(
        self, lexicon: Lexicon, site: str, things: Sequence[Thing], search: str = "", header: Widget | None = None
    ) -> None:
        super().__init__()
        self.lexicon, self._header = lexicon, header
        self.editor = Editor(self.app, lexicon, site, things, self.reload)
        self.search, self.table = Line(search, "Search words and meanings"), Table[SenseRow](COLUMNS, _cells)
        self._tabs = Tabs(*(Tab(title, id=name) for name, title in TABS.items()))
        self._tabs.can_focus = False
        self._page = Static()
        self._senses: list[SenseRow] = []
        self._loaded: object = None
        self._edited = ""  # the word to show next, which outlives a load that a later one cancels

    def compose(self) -> ComposeResult:
        yield from filter(None, [self._header])
        yield Horizontal(Label("/"), self.search, id="line")
        yield self._tabs
        with Horizontal(id="panes"):
            self.table.add_class("pane").border_title = "Lexicon"
            yield self.table
            with VerticalScroll(self._page, classes="pane", id="details") as pane:
                pane.border_title = "Details"
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.reload()
        self.set_interval(WATCH, self._watch)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.on_table_moved())

    def reload(self, word: str = "") -> None:
        self._edited = word or self._edited
        self._load()
        for screen in self.app.screen_stack:
            if isinstance(screen, Records):
                screen.reload()

    @work(group="watch", exclusive=True)
    async def _watch(self) -> None:
        with suppress(WaywordError):  # the next look tries again, and any read or edit by the user reports it
            if await asyncio.to_thread(self._contents) != self._loaded:
                self.reload()

    def _contents(self) -> tuple[tuple[Entry, ...], tuple[Fact, ...]]:
        try:
            return self.lexicon.entries(), self.lexicon.facts()
        except BadInput:  # a damaged fact, which the chat and `lexicon facts` report, must not hide the words
            return self.lexicon.entries(), ()

    @work(group="load", exclusive=True)
    async def _load(self) -> None:
        try:
            # Noted first, or the watch would restart a slow load for ever, and miss an edit made during one.
            self._loaded = _, facts = await asyncio.to_thread(self._contents)
            senses = await asyncio.to_thread(browsing.senses, self.lexicon, built_in=True)
            self._senses = sorted([*senses, *map(fact_row, facts)], key=lambda sense: sense.status == "built-in")
            word, self._edited = self._edited, ""
            if word and not any(sense.word == word for sense in self._matching()):
                word = word if self._reveal(word) else ""
            self._filter(word or (self.table.current.word if self.table.current else ""), self.table.index)
        except WaywordError as error:
            self._loaded = None  # so that the watch tries again
            self._page.update(Content(printable(str(error))))

    def _reveal(self, word: str) -> bool:
        """A word that was just edited is shown, whatever the search had been."""
        if known := any(sense.word == word and not _is_as_shipped(sense) for sense in self._senses):
            with self.prevent(Line.Changed, Tabs.TabActivated):
                self.search.value, self._tabs.active = "", "all"
        return known

    def _matching(self) -> list[SenseRow]:
        """A built-in word that has no snapshots shows only in its own tab, or to a search."""
        text, tab = normalise(self.search.value), self._tabs.active or "all"
        found = [one for one in self._senses if tab in ("all", one.category, one.status) and one.matches(text)]
        if not text and tab != "built-in":
            return [sense for sense in found if not _is_as_shipped(sense)]
        return sorted(found, key=lambda sense: sense.word != text) if text else found

    def _filter(self, word: str = "", index: int = 0) -> None:
        if not self._senses:  # not yet read
            return
        rows = self._matching()
        if word and not (index < len(rows) and rows[index].word == word):
            index = next((number for number, sense in enumerate(rows) if sense.word == word), index)
        statuses = Counter(sense.status for sense in rows)
        facts, built_in = statuses["told"], statuses["built-in"]
        tallies = [f"{len(rows) - facts - built_in:,} learned"]
        tallies += [counted(facts, "fact")] if facts else []
        tallies += [f"{built_in:,} built in"] if built_in else []
        self.table.border_subtitle = " · ".join(tallies)
        how = "Tell me in the chat." if self._tabs.active == "told" else "Press a to add a word."
        self.table.if_empty = f"Nothing here. {how}"
        self.table.show(rows, index)

    def on_input_changed(self) -> None:
        self._filter()

    def on_tabs_tab_activated(self) -> None:
        self._filter()

    def on_input_submitted(self) -> None:
        self.table.focus()

    def on_table_moved(self) -> None:
        self._describe()

    @work(group="details", exclusive=True)
    async def _describe(self) -> None:
        def read(word: str) -> Group | Content:
            try:
                found = browsing.details(self.lexicon, word)
                images = {one.id: one.image for one in self.lexicon.snapshots()} if found.snapshots else {}
            except WaywordError as error:
                return Content(printable(str(error)))
            return Group(*details.page(found, images, width, ink, coloured=not self.app.no_color))

        await asyncio.sleep(SETTLE * (1 + len(self._senses) / 2500))
        sense, width, ink = self.table.current, self._page.size.width, inks(self.app)
        if sense and sense.status == "told":
            self._page.update(told.page(sense, ink))
        else:
            self._page.update(await asyncio.to_thread(read, sense.word) if sense else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "close":
            return self._header is not None
        return not (action == "category" and self.search.has_focus)

    def palette(self) -> Iterator[SystemCommand]:
        for binding in self.BINDINGS:
            if isinstance(binding, Binding) and binding.show and binding.tooltip:
                yield SystemCommand(binding.description, binding.tooltip, partial(self.run_action, binding.action))

    def action_leave(self) -> None:
        if self.search.has_focus:
            self.search.value = ""
            self.table.focus()
        else:
            self.action_close()

    def action_close(self) -> None:
        if self._header and self.is_active:
            self.dismiss()

    def action_search(self) -> None:
        self.set_focus(self.search)

    def action_step(self, step: int) -> None:
        self.table.action_move(step)

    def action_category(self, step: int) -> None:
        (self._tabs.action_next_tab if step > 0 else self._tabs.action_previous_tab)()

    def action_add(self) -> None:
        self.editor.add("" if self.table.rows else self.search.value)

    def action_edit(self, how: str) -> None:
        if not (sense := self.table.current):
            return
        if sense.status != "told":
            getattr(self.editor, how)(sense)
        elif how == "forget":
            self.editor.retract(sense)
        else:
            self.notify("A fact is changed in the chat. Here, d forgets it.")

    def action_undo(self) -> None:
        self.editor.offer_undo()

    def action_snapshots(self) -> None:
        if (sense := self.table.current) and sense.snapshots:
            self.app.push_screen(Snapshots(self.editor, sense.meaning))
        else:
            self.notify("This word has no snapshots.")

    def action_changes(self) -> None:
        self.app.push_screen(Changes(self.editor))

    def action_help(self) -> None:
        self.app.push_screen(Help([keys.LEXICON, *([keys.ANYWHERE] if self._header else [])]))


class LexiconApp(WaywordApp):
    """The screen alone. It has a robot only if a plain chat has opened it."""

    def __init__(self, lexicon: Lexicon, site: str = "", things: Sequence[Thing] = (), search: str = "") -> None:
        super().__init__()
        self._screen = partial(LexiconScreen, lexicon, site, things, search)

    def get_default_screen(self) -> Screen[Any]:
        return self._screen()

    def on_mount(self) -> None:
        if self.conversation:
            self.conversation.listen(lambda news: isinstance(news, Remark) and self.call_later(self.announce, news))


def _is_as_shipped(sense: SenseRow) -> bool:
    """Confirmations don't count, since every answer to a question confirms some everyday word."""
    return sense.status == "built-in" and not sense.snapshots


def _cells(sense: SenseRow) -> tuple[list[str], str]:
    meaning = f"{sense.gloss}?" if sense.status == "guess" else sense.gloss
    ink = {"built-in": "muted", "guess": "accent"}.get(sense.status, "plain")
    return [sense.word, meaning, sense.category, sense.status, *sense.counts], ink
