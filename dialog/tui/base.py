"""What the chat and the lexicon browser share: looks, the general commands, and the keys that stop the robot."""

import os
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.screen import Screen

from dialog.frontend.signals import stop_and_confirm, suspend
from dialog.state.view import Remark, Tone
from dialog.tui import themes
from dialog.tui.keyboard import is_halt
from world.text import printable

if TYPE_CHECKING:  # slow to import
    from dialog.conversation import Conversation

ALARM_SECONDS = 20


class WaywordApp(App[None]):
    """It hears every key first, so Esc stops the robot whatever is on screen."""

    TITLE = "Wayword"
    CSS_PATH = "wayword.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", "Quit", priority=True)]

    def __init__(self) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)  # or Textual paints in greys
        self.animation_level = "none"
        themes.dress(self)
        self._first_theme = self.theme
        self.conversation: Conversation | None = None
        self.halted_at = 0.0  # a line that was entered before this is dropped
        self.typed_at = 0.0

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.typed_at = time.monotonic()
            if event.key == "ctrl+z":
                return self.action_suspend_process()
            if self.conversation and is_halt(event):
                self.halted_at = event.time
                self.action_halt()
                if event.key != "escape":
                    return None
        paging = isinstance(event, events.Key) and event.key in ("pageup", "pagedown")
        if paging and isinstance(self.screen, CommandPalette):  # Textual's palette crashes on paging an empty list
            return None
        return await super().on_event(event)

    def interrupt(self) -> None:
        """From any thread."""
        if self.conversation:
            self.conversation.interrupt()

    def action_halt(self) -> None:
        if self.conversation:
            self.conversation.stop()

    def action_suspend_process(self) -> None:
        if (not self.conversation or stop_and_confirm(self.conversation)) and not self.is_headless:
            with self.suspend():
                suspend(as_terminal=True)
        self.halted_at = events.Event().time

    def announce(self, remark: Remark) -> None:
        """Over a screen that has no place for it."""
        if remark.tone in (Tone.ALARM, Tone.WARNING):
            self.notify(printable(remark.text), severity="error", timeout=ALARM_SECONDS, markup=False)
        else:
            self.notify(printable(remark.text), markup=False)

    def pop_screen(self) -> AwaitComplete:
        """Enter pressed twice in a burst has Textual's palette close itself twice."""
        return super().pop_screen() if self.screen_stack[1:] else AwaitComplete()

    def on_unmount(self) -> None:
        if self.theme != self._first_theme and not self.no_color:
            themes.remember(self.theme)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield from getattr(screen, "palette", tuple)()
        if not self.no_color:
            yield SystemCommand("Light or dark", "Switch between Wayword's two themes", self.action_toggle_dark)
            yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)
        yield SystemCommand("Quit", "Leave Wayword (Ctrl+Q)", self.action_quit)

    def action_toggle_dark(self) -> None:
        self.theme = themes.LIGHT.name if self.current_theme.dark else themes.DARK.name
