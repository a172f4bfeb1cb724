"""What the chat and the lexicon browser share: looks, and the general commands."""

import os
from collections.abc import Iterable
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.screen import Screen

from dialog.tui import themes


class WaywordApp(App[None]):
    TITLE = "Wayword"
    CSS_PATH = "wayword.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", "Quit", priority=True)]

    def __init__(self) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)  # or Textual paints in greys
        self.animation_level = "none"
        themes.dress(self)
        self._first_theme = self.theme

    async def on_event(self, event: events.Event) -> None:
        paging = isinstance(event, events.Key) and event.key in ("pageup", "pagedown")
        if paging and isinstance(self.screen, CommandPalette):  # Textual's palette crashes on paging an empty list
            return
        await super().on_event(event)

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
