"""The two small panes: the camera's picture, and the parse tree."""

import asyncio
import math

from PIL import Image as Picture
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from dialog.conversation import Conversation
from dialog.state.view import Branch
from dialog.tui.pictures import half_blocks
from dialog.tui.themes import inks
from world.errors import WaywordError
from world.text import printable

USUAL_HALF_ANGLE = math.radians(35)  # until a frame tells the camera's own
FRAME_GAP = 0.4  # seconds; the camera is shared with perception


class CameraPane(Widget):
    BORDER_TITLE = "Camera"
    ALLOW_SELECT = False

    def __init__(self, conversation: Conversation) -> None:
        super().__init__()
        self._conversation = conversation
        self.half_angle = USUAL_HALF_ANGLE
        self._lines: list[list[Segment]] = []
        self._still: object = None  # what a simulated picture was of; it stays true until that changes

    def on_mount(self) -> None:
        self.run_worker(self._watch())

    def on_click(self) -> None:
        self.toggle_class("-large")

    async def _watch(self) -> None:
        while True:
            subject = (self._conversation.view.status.pose, self.size)
            if self.display and self.screen.is_current and self.size.area and subject != self._still:
                self._lines = await asyncio.to_thread(self._look, subject, self.size)
                self.refresh()
            await asyncio.sleep(FRAME_GAP if self._lines else FRAME_GAP / 8)

    def _look(self, subject: object, size: Size) -> list[list[Segment]]:
        if self._conversation.view.status.link == "lost":  # an old picture would pass for the present
            return [[Segment("No picture while the link is lost")]]
        try:
            frame = self._conversation.picture()
        except WaywordError as error:
            return [[Segment(printable(str(error)))]]
        if frame is None:
            return [[Segment("No picture yet" if self._conversation.view.has_camera else "This robot has no camera")]]
        if frame.intrinsics:
            self.half_angle = math.atan(frame.colour.shape[1] / 2 / frame.intrinsics.fx)
        self._still = subject if frame.simulated else None
        return half_blocks(Picture.fromarray(frame.colour), *size, coloured=not self.app.no_color)

    def render_line(self, y: int) -> Strip:
        y -= (self.size.height - len(self._lines)) // 2
        strip = Strip(self._lines[y] if 0 <= y < len(self._lines) else [])
        margin = Strip.blank(max(self.size.width - strip.cell_length, 0) // 2, Style())
        return (margin + strip).adjust_cell_length(self.size.width, Style()).apply_style(self.rich_style)


class ParsePane(ScrollView):
    BORDER_TITLE = "Parse"
    FOCUS_ON_CLICK = False
    ALLOW_SELECT = False
    branches: tuple[Branch, ...] = ()

    def show(self, branches: tuple[Branch, ...]) -> None:
        if branches != self.branches:
            self.branches, self.virtual_size = branches, Size(0, len(branches))
            self.refresh()

    def render_line(self, y: int) -> Strip:
        y, ink, width = y + self.scroll_offset.y, inks(self.app), self.scrollable_content_region.width
        text = Text.assemble(("Type, and each phrase shows here.", ink.muted)) if y == 0 else Text()
        if y < len(self.branches):
            guide, name, words, grounding = self.branches[y]
            meant = Text.assemble((grounding and f" → {printable(grounding)}", ink.primary))
            text = Text.assemble((guide, ink.guide), (name and f"{name} ", ink.muted), printable(words))
            text.truncate(max(width - meant.cell_len, len(guide) + len(name) + 6), overflow="ellipsis")
            text += meant
        text.truncate(width, overflow="ellipsis")
        return Strip(text.render(self.app.console)).adjust_cell_length(width, Style()).apply_style(self.rich_style)
