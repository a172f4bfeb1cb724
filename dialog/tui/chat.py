"""The main screen: chat, map, camera and parse tree, above the line to type on."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import getters
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Label

from dialog.conversation import Conversation
from dialog.frontend.slash import SlashCommand, SlashCommands
from dialog.frontend.typing_history import TypingHistory
from dialog.state.turn import Turn
from dialog.state.view import Completion, News, Preview, Remark, Subject, Tone
from dialog.tui import keys
from dialog.tui.base import WaywordApp
from dialog.tui.checklist import ChecklistPane
from dialog.tui.dialogs import Field, Form, Help, HistorySearch
from dialog.tui.gallery import Gallery, Thumbnail
from dialog.tui.graphics import Painter
from dialog.tui.lookout import Lookout
from dialog.tui.mapview import MapView
from dialog.tui.marks import Emphasis, Things
from dialog.tui.objects import edit_object
from dialog.tui.panes import CameraPane, ParsePane
from dialog.tui.prompt import Dropdown, Prompt
from dialog.tui.room_menu import RoomEditing
from dialog.tui.statusbar import StatusBar
from dialog.tui.transcript import PROMPT, Transcript
from dialog.tui.worlds import WorldCommands
from nlg.replies import Say
from nlg.wording import label
from world.text import printable

FRAME = 0.1  # seconds between redrawings of a moving robot
ROOMY = (120, 34)  # columns and rows from which the camera shows at first


class ChatScreen(Screen[None]):
    app = getters.app(WaywordApp)

    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "settle", "Stop", key_display="Esc"),
        Binding("f1", "help", "Help", key_display="F1"),
        Binding("f2", "lexicon", "Lexicon", key_display="F2"),
        Binding("f3", "camera", "Camera", key_display="F3"),
        Binding("f4", "parse", "Parse", key_display="F4"),
        Binding("ctrl+r", "history", show=False),
        Binding("ctrl+f", "map('follow')", show=False),
        Binding("ctrl+t", "map('rotate')", show=False),
        Binding("f9", "map('room')", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        *(Binding(f"f{4 + number}", f"answer({number})", show=False) for number in range(1, 5)),
    ]

    def __init__(
        self,
        conversation: Conversation,
        tell: Callable[[News], None],
        participant: bool,
        worlds: WorldCommands | None,
        painter: Painter | None,
    ) -> None:
        super().__init__()
        self.conversation, self._tell, self.participant = conversation, tell, participant
        self._worlds = worlds
        self.history = TypingHistory.of(conversation.view.is_logged, participant)
        own = [
            SlashCommand("/lexicon [WORD]", "Browse and edit what was learned", self.action_lexicon, False),
            *(worlds.slash() if worlds else ()),
            SlashCommand("/clear", "Empty the chat pane", lambda _: self.transcript.clear()),
            SlashCommand("/help", "List the keys and commands", lambda _: self.action_help()),
            SlashCommand("/quit", "Stop the robot and leave", lambda _: self.app.call_later(self.app.action_quit)),
        ]
        self.slash = SlashCommands(conversation, self.history, tell, own, participant)
        self.lookout = Lookout(conversation, self._previewed)
        self._asked: Turn | None = None
        self._suggestions: list[str] = []
        self._summary = ""
        self._is_edited = False
        self.status, self.transcript = StatusBar(self.conversation), Transcript()
        self.dropdown = Dropdown(over=self.transcript)
        self.camera, self.parse = CameraPane(conversation, painter), ParsePane()
        self.gallery = Gallery(conversation, painter)
        self.map = MapView(conversation, self.camera)
        self.checklist = ChecklistPane(conversation)
        self.rooms = RoomEditing(conversation, self.transcript)
        self.prompt = Prompt(self.history, self.dropdown, self._completions)
        self.line = Horizontal(Label(PROMPT), self.prompt, id="line")

    def compose(self) -> ComposeResult:
        yield self.status
        with Horizontal(id="panes"):
            yield Vertical(self.parse, self.transcript, self.gallery, self.checklist, id="words")
            yield Vertical(self.map, self.camera, id="sights")
            yield self.dropdown
        yield self.line
        yield Footer()

    def on_mount(self) -> None:
        roomy = self.app.size.width >= ROOMY[0] and self.app.size.height >= ROOMY[1]
        self.camera.display = roomy and self.conversation.view.has_camera
        self._suggestions = [] if self.participant else self.conversation.suggestions().result()
        self.transcript.welcome(self._suggestions)
        self.conversation.listen(self._tell)
        self._follow_the_question()
        self.watch(self.prompt, "value", self._edited)
        self.set_interval(FRAME, self._tick)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.transcript.lay_out())

    def on_unmount(self) -> None:
        self.lookout.is_closed = True

    def _tick(self) -> None:
        if self.is_current:
            self.lookout.notice_changes()
            self.map.redraw()

    def say(self, line: str) -> None:
        self.transcript.said(line)
        self.status.resting = ""
        self.checklist.dismiss_if_over()
        self.slash.enter(line)

    def show(self, news: News) -> None:
        if isinstance(news, Turn):
            self.transcript.replied(news)
        elif news.subject is Subject.STOP:
            self.status.resting = "Stop not confirmed" if news.tone is Tone.ALARM else f"■ {news.text}"
        if isinstance(news, Remark) and (news.subject is not Subject.STOP or news.tone is Tone.ALARM):
            self.transcript.remarked(news)
        self._follow_the_question()  # a stop drops it too
        self.checklist.is_stale = True
        self.lookout.look()

    def _follow_the_question(self) -> None:
        self._asked = self.conversation.view.asked
        options = self._asked.options if self._asked else ()
        self.transcript.ask(self._asked)
        self.gallery.ask(self._asked)
        self.map.emphasis = replace(self.map.emphasis, options=options)
        self.map.redraw()
        shortcuts = f", by number, with F5-F{4 + len(options[:4])}, or with a click" if options[1:] else ""
        self.prompt.placeholder = (
            f"Answer in words{shortcuts}" if self._asked else "Say something, or type / for commands"
        )

    def _completions(self, typed: str) -> list[Completion]:
        if self.participant:
            return []
        if typed or self._asked:
            return self.slash.complete(typed)
        return [Completion(0, sentence) for sentence in self._suggestions]

    def _edited(self) -> None:
        """Keys that came together are followed up once, after the last of them and before any is drawn."""
        if not self._is_edited:
            self._is_edited = True
            self.call_next(self._follow_the_line)

    async def _follow_the_line(self) -> None:
        self._is_edited = False
        self.prompt.offer()
        self._look_again()
        await asyncio.sleep(0)  # each pane now asks to be repainted, and all of them make one frame

    def _look_again(self) -> None:
        self.lookout.typed("" if self.participant else self.prompt.value, with_tree=self.parse.display)

    def _previewed(self, preview: Preview) -> None:
        before = self.map.known, self.map.emphasis
        if preview.things is not self.map.known.things:
            self.map.known = Things(preview.things)
        self.map.emphasis = Emphasis(preview.lit, preview.landmarks, self.map.emphasis.options)
        if (self.map.known, self.map.emphasis) != before:  # the robot's own moves can wait for the next tick
            self.map.redraw()
        self.prompt.mark(preview)
        self.parse.show(preview.branches)
        if preview.summary != self._summary:
            self._summary, self.line.border_subtitle = preview.summary, Content(printable(preview.summary))

    def on_prompt_entered(self, event: Prompt.Entered) -> None:
        if event.pressed_at < self.app.halted_at:  # Esc overtook it
            self.show(Remark(str(Say.DROPPED(event.line)), Tone.WARNING))
        else:
            self.say(event.line)

    def on_dropdown_clicked(self, event: Dropdown.Clicked) -> None:
        self.prompt.choose(event.index)
        self.prompt.put(self.prompt.value)

    def on_transcript_chosen(self, event: Transcript.Chosen) -> None:
        """A suggestion is only put on the line, since a stray click must not start a drive."""
        if event.entry.question:
            self.say(event.entry.offer)
        else:
            self.prompt.put(event.entry.offer)
            self.prompt.focus()

    def on_thumbnail_chosen(self, event: Thumbnail.Chosen) -> None:
        self.say(event.answer)

    def on_map_view_room_picked(self, event: MapView.RoomPicked) -> None:
        self.rooms.offer(self.app, event.spot)

    def on_map_view_picked(self, event: MapView.Picked) -> None:
        if self.rooms.ends_line(event.spot):
            return
        thing, (x, y) = event.thing, (round(event.spot.real, 2), round(event.spot.imag, 2))
        if event.edits_object:
            self.prompt.focus()
            edit_object(self.app, self.conversation, self.transcript, thing, x, y)
            return

        def name(form: Form, words: list[str]) -> None:
            form.dismiss()
            if words[0]:
                self.transcript.said(f"call that spot {words[0]}")
                self.conversation.name_spot(words[0], x, y)

        def locate(form: Form, words: list[str]) -> None:
            form.dismiss()
            if words[0]:
                self.say(f"you are at {x:g}, {y:g} facing {words[0]}")

        self.prompt.focus()
        if self.conversation.view.status.lost:
            field = Field(f"At ({x:g}, {y:g}), it faces", hint="north, or degrees left of east")
            self.app.push_screen(Form("The robot is here", [field], locate))
        elif thing:
            self.transcript.said(f"that one ({label(thing)})")
            self.conversation.point_at(thing.id)
        else:
            self.app.push_screen(Form("Name this place", [Field(f"At ({x:g}, {y:g})", hint="reading corner")], name))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not (self.participant and action in ("lexicon", "parse"))

    def palette(self) -> Iterator[SystemCommand]:
        commands = [
            ("Stop the robot", "And drop what is waiting (Esc)", "app.halt"),
            ("Help", "The keys and commands (F1)", "help"),
            ("Lexicon", "Browse and edit what the robot has learned (F2)", "lexicon"),
            ("Camera", "Show or hide what the robot sees (F3)", "camera"),
            ("Camera: large or small", "A click on the picture does this too", "enlarge"),
            ("Parse tree", "Show or hide each phrase's grounding (F4)", "parse"),
            ("History", "Search what you have typed (Ctrl+R)", "history"),
            ("Map: follow the robot", "Or stop following it (Ctrl+F)", "map('follow')"),
            ("Map: fit everything", "Undo zooming and panning", "map('fit')"),
            ("Map: edit a room", "Rename, merge or split it (F9, or Ctrl+click)", "map('room')"),
            ("Map: turn", "By a quarter (Ctrl+T)", "map('rotate')"),
        ]
        for title, summary, action in commands:
            if self.check_action(action, ()):
                yield SystemCommand(title, summary, partial(self.run_action, action))
        if self._worlds:
            yield from self._worlds.palette()

    def action_settle(self) -> None:
        """The app has stopped the robot already."""
        self.dropdown.show([])
        self.rooms.line_from = None
        self.prompt.focus()

    def action_help(self) -> None:
        panes = [keys.PARTICIPANTS_CHAT if self.participant else keys.CHAT, keys.MAP]
        commands = ("Commands", [(one.usage, one.summary) for one in self.slash.commands.values()])
        self.app.push_screen(Help([keys.ANYWHERE, *(panes[::-1] if self.map.has_focus else panes), commands]))

    def action_lexicon(self, search: str = "") -> None:
        from dialog.tui.lexicon import LexiconScreen

        view = self.conversation.view
        screen = LexiconScreen(
            self.conversation.lexicon, view.site, view.scene.things, search, StatusBar(self.conversation)
        )
        self.app.push_screen(screen, lambda _: self._look_again())

    def action_enlarge(self) -> None:
        self.camera.display = True
        self.camera.toggle_class("-large")

    def action_camera(self) -> None:
        self.camera.display = not self.camera.display

    def action_parse(self) -> None:
        self.parse.display = not self.parse.display
        self._look_again()

    def action_history(self) -> None:
        search = HistorySearch(self.history, self.prompt.value)
        self.app.push_screen(search, lambda line: self.prompt.put(line or self.prompt.value))

    async def action_map(self, action: str) -> None:
        await self.map.run_action(action)

    def action_page(self, step: int) -> None:
        self.transcript.scroll_relative(y=step * (self.transcript.size.height - 1), animate=False)

    def action_answer(self, number: int) -> None:
        if self._asked and number <= len(self._asked.options):
            self.say(str(number))
