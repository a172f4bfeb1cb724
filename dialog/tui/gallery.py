"""The pictures of the unfamiliar things that a question offers, by the numbers of its options."""

from dataclasses import dataclass

from PIL import Image as Picture
from textual.containers import Horizontal
from textual.message import Message

from dialog.conversation import Conversation
from dialog.state.turn import Turn
from dialog.tui.easel import Easel
from dialog.tui.graphics import Painter
from world.perception.frame import Image


class Thumbnail(Easel):
    @dataclass
    class Chosen(Message):
        answer: str

    def __init__(self, painter: Painter | None, image: Image, number: int) -> None:
        super().__init__(painter)
        self._picture, self.border_title = Picture.fromarray(image), f" {number} "
        self._number = number

    def on_resize(self) -> None:
        if self.size.area:
            self.show(self.prepared(self._picture, (), self.size))

    def on_click(self) -> None:
        self.post_message(self.Chosen(str(self._number)))


class Gallery(Horizontal):
    def __init__(self, conversation: Conversation, painter: Painter | None) -> None:
        super().__init__()
        self._conversation, self._painter = conversation, painter
        self._asked: Turn | None = None

    def ask(self, turn: Turn | None) -> None:
        """Words are enough for things that have a name, unless it is a word's meaning that is in question."""
        if turn is self._asked:
            return
        self._asked, options = turn, turn.options if turn else ()
        is_needed = turn and (turn.not_understood or any(not thing.kind for one in options for thing in one.things))
        images = [self._conversation.portrait(one.things) for one in options] if is_needed else []
        portraits = [Thumbnail(self._painter, image, n) for n, image in enumerate(images, 1) if image is not None]
        self.remove_children()
        self.mount_all(portraits)
        self.display = bool(portraits)
