"""The top line: where we are, what the robot is doing, its link and its battery."""

from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from dialog.conversation import Conversation
from dialog.state.view import Activity
from dialog.tui.themes import inks
from world.robots.robot import Status
from world.text import printable

BAR = 10  # cells
LOW_BATTERY = 0.2


class StatusBar(Widget):
    ALLOW_SELECT = False

    def __init__(self, conversation: Conversation) -> None:
        super().__init__()
        self.resting = ""  # what to show while nothing is under way
        self._conversation = conversation
        self._line = Text()

    def on_mount(self) -> None:
        self.set_interval(0.2, self.redraw)

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self.is_attached or not self.screen.is_current:
            return
        ink, view = inks(self.app), self._conversation.view
        is_roomy = self.size.width >= 100 or not view.activity
        left, right = Text.assemble((" Wayword ", ink.primary + Style(bold=True))), self._robot(view.status, is_roomy)
        if is_roomy:
            left.append(f"{printable(view.world_name)[:24]} ", ink.muted)
        room = max(self.size.width - left.cell_len - right.cell_len, 0)
        middle = self._activity(view.activity, room - 2)
        middle.align("center", room)
        if (line := Text.assemble(left, middle, right)) != self._line:
            self._line = line
            self.refresh()

    def _activity(self, activity: Activity | None, room: int) -> Text:
        ink = inks(self.app)
        if not activity:
            return Text.assemble((self.resting, ink.muted))
        progress, done = Text(), activity.share
        if done is not None:
            filled = round(BAR * done)
            progress = Text.assemble(" ", ("━" * filled, ink.success), ("─" * (BAR - filled), ink.muted))
            progress.append(f" {activity.detail}", ink.muted)
        doing = Text.assemble(("▶ ", ink.success), printable(activity.doing))
        doing.truncate(max(room - progress.cell_len, 3), overflow="ellipsis")
        return doing + progress

    def _robot(self, status: Status, is_roomy: bool) -> Text:
        ink, lost = inks(self.app), status.link == "lost"
        text = Text.assemble((" LINK LOST ", ink.alarm)) if lost else Text.assemble(("● ", ink.success), status.link)
        if status.lost and not lost:
            text = Text.assemble((" NOT LOCALISED ", ink.alarm))
        if status.docked:
            text.append("  docked", ink.muted)
        if status.battery is not None:
            low = status.battery < LOW_BATTERY
            text.append("  battery" if is_roomy else " ", ink.muted)
            text.append(f" {status.battery:.0%}{' low' if low else ''}", ink.error if low else ink.plain)
        return text + " "

    def render_line(self, y: int) -> Strip:
        strip = Strip(self._line.render(self.app.console))
        return strip.adjust_cell_length(self.size.width, Style()).apply_style(self.rich_style)
