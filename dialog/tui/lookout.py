"""Grounds the line being typed, away from the thread that takes keys. Only the latest line is ever worked on."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, wait

from dialog.conversation import Conversation
from dialog.state.view import Preview

PATIENCE = 0.01  # seconds that a key waits for its grounding, so that both are drawn in the same frame
BURST = 0.03  # seconds between keys, below which none waits


class Lookout:
    def __init__(self, conversation: Conversation, show: Callable[[Preview], None]) -> None:
        self._conversation, self._show, self._scene = conversation, show, conversation.view.scene
        self.is_working = self.is_closed = self._is_stale = False
        self._text, self._with_tree, self._last_key = "", False, 0.0

    def typed(self, text: str, *, with_tree: bool) -> None:
        self._text, self._with_tree = text, with_tree
        self.look(PATIENCE if time.monotonic() - self._last_key > BURST else 0)
        self._last_key = time.monotonic()

    def notice_changes(self) -> None:
        """What "the nearest" means changes as the robot drives, and so may what it has seen."""
        before, self._scene = self._scene, self._conversation.view.scene
        is_changed = self._scene.things is not before.things or self._scene.rooms is not before.rooms
        if is_changed or (self._text and self._scene.robot != before.robot):
            self.look()

    def look(self, patience: float = 0) -> None:
        self._is_stale = self.is_working
        if self.is_working or self.is_closed:
            return
        self.is_working, preview = True, self._conversation.preview(self._text, with_tree=self._with_tree)
        if patience and wait([preview], patience).done:
            self._deliver(preview)
        else:
            asyncio.wrap_future(preview).add_done_callback(self._deliver)

    def _deliver(self, preview: Future[Preview] | asyncio.Future[Preview]) -> None:
        self.is_working = False
        if self._is_stale:
            self.look()
        if not (preview.exception() or self.is_closed):  # the conversation reports a failure itself
            self._show(preview.result())
