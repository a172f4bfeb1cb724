"""The top line: where we are, what the robot is doing, its link and its battery."""

from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from dialog.frontend.relay import Relay
from dialog.tui.themes import inks
from world.text import printable

BAR = 10  # cells
LOW_BATTERY = 0.2


class StatusBar(Widget):
    ALLOW_SELECT = False

    def __init__(self, relay: Relay) -> None:
        super().__init__()
        self.resting = ""  # what to show while nothing is under way
        self._relay = relay
        self._line = Text()

    def on_mount(self) -> None:
        self.set_interval(0.2, self.redraw)

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self.is_attached or not self.screen.is_current:
            return
        ink, name = inks(self.app), self._relay.conversation.surroundings.world.name or ""
        left, right = Text.assemble((" Wayword ", ink.primary + Style(bold=True))), self._robot()
        if self.size.width >= 100 or not self._relay.doing:
            left.append(f"{printable(name)[:24]} ", ink.muted)
        room = max(self.size.width - left.cell_len - right.cell_len, 0)
        middle = self._activity(room - 2)
        middle.align("center", room)
        if (line := Text.assemble(left, middle, right)) != self._line:
            self._line = line
            self.refresh()

    def _activity(self, room: int) -> Text:
        ink, relay = inks(self.app), self._relay
        if not relay.doing:
            return Text.assemble((self.resting, ink.muted))
        progress, done = Text(), relay.done
        if done is not None:
            filled = round(BAR * done)
            progress = Text.assemble(" ", ("━" * filled, ink.success), ("─" * (BAR - filled), ink.muted))
            progress.append(f" {relay.detail}", ink.muted)
        doing = Text.assemble(("▶ ", ink.success), printable(relay.doing))
        doing.truncate(max(room - progress.cell_len, 3), overflow="ellipsis")
        return doing + progress

    def _robot(self) -> Text:
        ink, status = inks(self.app), self._relay.conversation.robot.status
        lost = status.link == "lost"
        text = Text.assemble((" LINK LOST ", ink.alarm)) if lost else Text.assemble(("● ", ink.success), status.link)
        if status.docked:
            text.append("  docked", ink.muted)
        if status.battery is not None:
            low = status.battery < LOW_BATTERY
            text.append("  battery" if self.size.width >= 100 or not self._relay.doing else " ", ink.muted)
            text.append(f" {status.battery:.0%}{' low' if low else ''}", ink.error if low else ink.plain)
        return text + " "

    def render_line(self, y: int) -> Strip:
        strip = Strip(self._line.render(self.app.console))
        return strip.adjust_cell_length(self.size.width, Style()).apply_style(self.rich_style)
