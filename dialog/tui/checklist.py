"""The plan as a checklist, while there is one."""

import asyncio
from itertools import count

from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from dialog.conversation import Conversation
from dialog.state.view import Bullet, Checklist, Standing
from dialog.tui.themes import Inks, inks
from nlg.recalling import about
from world.text import printable

TICK, TICKS_A_READING = 0.1, 10  # seconds
BORDERS = 2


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
        self._dismissed, self.is_stale = Checklist() if self.checklist.ahead else self.checklist, True

    async def _watch(self) -> None:
        """It reads the checklist whenever the step changes, and now and then in between for the time that is left."""
        doing = None
        for tick in count():
            view = self._conversation.view
            was, doing = doing, view.activity.doing if view.activity else view.is_busy
            if self.is_stale or doing != was or (view.is_busy and tick % TICKS_A_READING == 0):
                self.is_stale, reading = False, asyncio.wrap_future(self._conversation.checklist())
                await asyncio.wait([reading])
                if not reading.exception():  # the conversation reports a failure itself
                    self._show(reading.result())
            await asyncio.sleep(TICK)

    def _show(self, checklist: Checklist) -> None:
        self._scrolled *= checklist.behind == self.checklist.behind
        self.checklist, items = checklist, checklist.items
        self.display = len(items) > 1 and checklist != self._dismissed
        self.styles.height = len(items) + BORDERS  # the stylesheet caps it
        now = next((item.number for item in checklist.to_do if item.number), 0)
        is_counted = all(item.standing is not Standing.HEADING for item in items)
        total = f" of {items[-1].number}" if items and is_counted else ""
        self.border_title = Content(f"Plan · step {now}{total}" if now else "Plan · over")
        left = f"{about(checklist.seconds)} left" if checklist.seconds else ""
        self.border_subtitle = Content('say "carry on"' if checklist.is_paused else left)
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
        rows, length = self.size.height, len(self.checklist.items)
        return max(min(len(self.checklist.behind) - min(3, rows // 3) + self._scrolled, length - rows), 0)

    def render_line(self, y: int) -> Strip:
        ink, items, top, rows = inks(self.app), self.checklist.items, self._top(), self.size.height
        below, text = len(items) - top - y, Text()
        if y == rows - 1 and below > 1:
            text = Text.assemble((f"  … {below} more", ink.muted))
        elif below > 0:
            text = _line(items[top + y], len(str(max(item.number for item in items))), ink)
        text.truncate(self.size.width, overflow="ellipsis")
        strip = Strip(text.render(self.app.console))
        return strip.adjust_cell_length(self.size.width, Style()).apply_style(self.rich_style)


def _line(item: Bullet, digits: int, ink: Inks) -> Text:
    glyph, mark, words = {
        Standing.DONE: ("✓", ink.success, ink.muted),
        Standing.SKIPPED: ("↷", ink.warning, ink.muted + Style(strike=True)),
        Standing.FAILED: ("✗", ink.error, ink.error),
        Standing.CURRENT: ("▶", ink.success, ink.strong),
        Standing.PAUSED: ("‖", ink.warning, ink.strong),
        Standing.TO_COME: ("·", ink.muted, ink.plain),
        Standing.HEADING: (" ", ink.muted, ink.secondary),
    }[item.standing]
    number = f" {item.number or '':>{digits}} {'  ' * item.depth}"
    return Text.assemble((glyph, mark), (number, ink.muted), (printable(item.told), words))
