"""The two small panes: the camera's picture, and the parse tree."""

import asyncio
import math
import time

from PIL import Image as Picture
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import getters
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from dialog.conversation import Conversation
from dialog.state.view import Branch
from dialog.tui.base import WaywordApp
from dialog.tui.easel import NAMED_INK, UNKNOWN_INK, Easel, Label, Lines
from dialog.tui.graphics import Painter
from dialog.tui.themes import inks
from world.errors import WaywordError
from world.perception.frame import Frame
from world.perception.novelty import is_new
from world.text import printable

USUAL_HALF_ANGLE = math.radians(35)  # until a frame tells the camera's own
TYPING = 1.0  # seconds after a key in which no graphics are encoded, as the next key would wait for that
FRAME_GAP = 0.4  # seconds; the camera is shared with perception


class CameraPane(Easel):
    app = getters.app(WaywordApp)

    BORDER_TITLE = "Camera"

    def __init__(self, conversation: Conversation, painter: Painter | None) -> None:
        super().__init__(painter)
        self._conversation = conversation
        self.half_angle = USUAL_HALF_ANGLE
        self._still: object = None  # what a simulated picture was of; it stays true until that changes
        self._drawn: tuple[Frame, object] | None = None  # the frame on show, and what else went into its picture

    def on_mount(self) -> None:
        self.run_worker(self._watch())

    def on_click(self) -> None:
        self.toggle_class("-large")

    async def _watch(self) -> None:
        while True:
            view = self._conversation.view
            subject = (view.status.pose, view.scene.things, self.size)
            is_due = self.display and self.screen.is_current and self.size.area and subject != self._still
            is_typing = self._painter and time.monotonic() - self.app.typed_at < TYPING
            if is_due and not is_typing and (prepared := await asyncio.to_thread(self._look, subject, self.size)):
                self.show(prepared)
            await asyncio.sleep(FRAME_GAP if self._shown else FRAME_GAP / 8)

    def _look(self, subject: object, size: Size) -> Lines | Picture.Image | None:
        """None if the picture on show is still true."""
        drawn, self._drawn = self._drawn, None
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
        outlines = sorted(self._conversation.outlines(frame), key=lambda pair: (not pair[0].kind, -pair[1].area))
        labels = [Label(box, thing.kind or "?", NAMED_INK if thing.kind else UNKNOWN_INK) for thing, box in outlines]
        rest = [label.text for label in labels], size
        if self._painter and drawn and drawn[1] == rest and not is_new(frame, drawn[0]):  # graphics are slow to send
            self._drawn = drawn
            return None
        self._drawn = frame, rest
        return self.prepared(Picture.fromarray(frame.colour), labels, size)


class ParsePane(ScrollView, can_focus=False):
    BORDER_TITLE = "Parse"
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
