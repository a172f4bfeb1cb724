"""Grounds the line being typed, away from the thread that takes keys. Only the latest line is ever worked on."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import NamedTuple

from dialog.conversation import Conversation
from dialog.previewing.completion import Completer
from dialog.previewing.preview import Preview, afterview, preview
from dialog.state.turn import Turn
from dialog.tui.marks import Things

PATIENCE = 0.01  # seconds that a key waits for its grounding, so that both are drawn in the same frame
BURST = 0.03  # seconds between keys, below which none waits


class Glance(NamedTuple):
    things: Things  # with their learned names, and the places
    preview: Preview


class Lookout:
    def __init__(self, conversation: Conversation, completer: Completer, show: Callable[[Glance], None]) -> None:
        self._conversation, self._completer, self._show = conversation, completer, show
        self._thread = ThreadPoolExecutor(1, "lookout")
        self._working = self._stale = self._closed = False
        self._text, self._with_tree, self._last_key = "", False, 0.0
        self._things = Things()
        self._turn: Turn | None = None  # that is yet to be shown
        self._last = Preview()
        self._scene = conversation.surroundings.scene()

    @property
    def idle(self) -> bool:
        return not self._working

    def typed(self, text: str, *, with_tree: bool) -> None:
        self._text, self._with_tree = text, with_tree
        self._conversation.anticipation.refresh(text)
        self._look(PATIENCE if time.monotonic() - self._last_key > BURST else 0)
        self._last_key = time.monotonic()

    def heard(self, turn: Turn) -> None:
        self._turn = turn
        self._look()

    def notice_changes(self) -> None:
        """What "the nearest" means changes as the robot drives, and so may what it has seen."""
        before, self._scene = self._scene, self._conversation.surroundings.scene()
        if self._scene.things is not before.things or (self._text and self._scene.robot != before.robot):
            self._look()

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown(wait=False)

    def _look(self, patience: float = 0) -> None:
        self._stale = self._working
        if self._working or self._closed:
            return
        self._working, glance = True, self._thread.submit(self._glance, self._text)
        if patience and wait([glance], patience).done:
            self._deliver(glance)
        else:
            asyncio.wrap_future(glance).add_done_callback(lambda _: self._deliver(glance))

    def _deliver(self, glance: Future[Glance]) -> None:
        self._working = False
        if self._stale:
            self._look()
        if not self._closed:
            self._show(glance.result())

    def _glance(self, text: str) -> Glance:
        seen = Preview(text)
        with self._conversation.anticipation.paused():
            situation = self._conversation.situation()
            # A sentence that trips the grounder is reported if it is sent. Half of one must not end the chat.
            with suppress(Exception):
                if turn := self._turn:
                    self._turn, self._last = None, Preview()
                    self._last = afterview(turn, situation, self._conversation.dialogue.discourse)
                seen = preview(self._conversation, text, self._completer, with_tree=self._with_tree)
        if situation.graph.catalogue.things is not self._things.things:
            self._things = Things(situation.graph.catalogue.things)
        return Glance(self._things, seen if text else self._last)
