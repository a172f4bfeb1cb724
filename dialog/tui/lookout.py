"""Grounds the line being typed, away from the thread that takes keys. Only the latest line is ever worked on."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from dialog.conversation import Conversation
from dialog.state.view import Preview

PATIENCE = 0.012  # seconds that the screen waits for a grounding, so as to draw it in the same frame as its cause


class Lookout:
    def __init__(self, conversation: Conversation, show: Callable[[Preview], None]) -> None:
        self._conversation, self._show, self._scene = conversation, show, conversation.view.scene
        self.is_closed = self._is_stale = False
        self._text, self._with_tree = "", False
        self._pending: Future[Preview] | None = None
        self._overdue_at = 0.0

    @property
    def is_working(self) -> bool:
        return self._pending is not None

    def typed(self, text: str, *, with_tree: bool) -> None:
        self._text, self._with_tree = text, with_tree
        self._look_at_once()

    def notice_changes(self) -> None:
        """What "the nearest" means changes as the robot drives, and so may what it has seen."""
        before, self._scene = self._scene, self._conversation.view.scene
        is_changed = self._scene.things is not before.things or self._scene.rooms is not before.rooms
        if is_changed or (self._text and self._scene.robot != before.robot):
            self._look_at_once()

    def look(self) -> None:
        self._is_stale = self.is_working
        if not (self.is_working or self.is_closed):
            self._pending = preview = self._conversation.preview(self._text, with_tree=self._with_tree)
            self._overdue_at = time.monotonic() + PATIENCE
            asyncio.wrap_future(preview).add_done_callback(partial(self._arrived, preview))

    def _arrived(self, preview: Future[Preview], wrapped: asyncio.Future[Preview]) -> None:
        wrapped.exception()  # or asyncio would log a failure that the conversation has reported
        self._deliver(preview)

    def _look_at_once(self) -> None:
        if self._finishes_in_time():
            self._pending = None  # it is out of date
        self.look()
        if self._pending and self._finishes_in_time():
            self._deliver(self._pending)

    def _finishes_in_time(self) -> bool:
        """A slow one is waited for only once, however many keys come meanwhile."""
        return bool(self._pending and wait([self._pending], self._overdue_at - time.monotonic()).done)

    def _deliver(self, preview: Future[Preview]) -> None:
        if preview is not self._pending:
            return
        self._pending = None
        if self._is_stale:
            self.look()
        if not (preview.exception() or self.is_closed):  # the conversation reports a failure itself
            self._show(preview.result())
