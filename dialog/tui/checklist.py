"""The plan as a checklist, while there is one."""

import asyncio

from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from dialog.conversation import Conversation
from dialog.state.progress import Checklist, Standing
from dialog.tui.themes import inks
from nlg.recalling import about
from world.text import printable

POLL = 0.25  # seconds
SHARE = 0.33  # of the screen's height, at most
BORDERS = 2
MARKS = {
    Standing.DONE: "✓",
    Standing.CURRENT: "▶",
    Standing.PAUSED: "‖",
    Standing.TO_COME: "·",
    Standing.SKIPPED: "↷",
    Standing.FAILED: "✗",
}


class ChecklistPane(Widget):
    """It shows a plan of two steps or more, and keeps it in view until a line is entered after its end."""

    ALLOW_SELECT = False

    def __init__(self, conversation: Conversation) -> None:
        super().__init__()
        self._conversation, self.checklist, self.display = conversation, Checklist(), False
        self.is_stale = False  # something has been said since it was last read
        self._dismissed = Checklist()
        self._scrolled = 0  # rows from where it would be, by the wheel

    def on_mount(self) -> None:
        self.run_worker(self._watch())

    def dismiss_if_over(self) -> None:
        self._dismissed, self.is_stale = self.checklist if self.checklist.is_over else Checklist(), True

    async def _watch(self) -> None:
        while True:
            if self.is_stale or self._conversation.view.is_busy:
                self.is_stale, reading = False, asyncio.wrap_future(self._conversation.checklist())
                await asyncio.wait([reading])
                if not reading.exception():  # the conversation reports a failure itself
                    self._show(reading.result())
            await asyncio.sleep(POLL)

    def _show(self, checklist: Checklist) -> None:
        self._scrolled *= checklist.current == self.checklist.current
        self.checklist, items = checklist, checklist.items
        self.display = len(items) + checklist.earlier > 1 and checklist != self._dismissed
        self.styles.height = min(len(items) + BORDERS, max(round(SHARE * self.app.size.height), BORDERS + 3))
        behind = sum(one.standing.is_behind for one in items) + checklist.earlier
        count = f"{behind} of {len(items) + checklist.earlier}{'+' * checklist.goes_on}"
        self.border_title = Content(f"Plan · {count}")
        is_paused = any(one.standing is Standing.PAUSED for one in items)
        left = f"{about(checklist.seconds)} left" if checklist.seconds and not checklist.is_over else ""
        self.border_subtitle = Content('paused: "carry on"' if is_paused else left)
        self.refresh()

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-1)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(1)

    def _scroll(self, rows: int) -> None:
        top = self._top()
        self._scrolled += rows
        self._scrolled -= rows * (self._top() == top)
        self.refresh()

    def _top(self) -> int:
        """The step under way stays in view, with the one before it if there is room."""
        rows, count = self.size.height, len(self.checklist.items)
        return max(min(self.checklist.current - min(2, rows // 3) + self._scrolled, count - rows), 0)

    def render_line(self, y: int) -> Strip:
        ink, checklist, top, rows = inks(self.app), self.checklist, self._top(), self.size.height
        below, text = len(checklist.items) - top - rows + 1, Text()
        if y == rows - 1 and below > 1:
            text = Text.assemble((f"  … {below} more", ink.muted))
        elif y == 0 and top and rows > 5:
            text = Text.assemble((f"  … {top + checklist.earlier + 1} before", ink.muted))
        elif top + y < len(checklist.items):
            item, digits = checklist.items[top + y], len(str(len(checklist.items) + checklist.earlier))
            mark, words = {
                Standing.DONE: (ink.success, ink.muted),
                Standing.CURRENT: (ink.success, ink.strong),
                Standing.PAUSED: (ink.warning, ink.strong),
                Standing.SKIPPED: (ink.warning, ink.muted + Style(strike=True)),
                Standing.FAILED: (ink.error, ink.error),
            }.get(item.standing, (ink.muted, ink.plain))
            number = f" {checklist.earlier + top + y + 1:>{digits}} "
            text = Text.assemble((MARKS[item.standing], mark), (number, ink.muted), (printable(item.told), words))
        text.truncate(self.size.width, overflow="ellipsis")
        strip = Strip(text.render(self.app.console))
        return strip.adjust_cell_length(self.size.width, Style()).apply_style(self.rich_style)
