"""Grounds the line being typed, away from the thread that takes keys. Only the latest line is ever worked on."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from dialog.completion import Completer
from dialog.conversation import Conversation
from dialog.preview import Preview, afterview, preview
from dialog.tui.marks import Things
from dialog.turn import Turn
from nlg.suggestions import suggestions


class Glance(NamedTuple):
    things: Things  # with their learned names, and the places
    preview: Preview


class Lookout:
    def __init__(self, conversation: Conversation, completer: Completer, show: Callable[[Glance], None]) -> None:
        self._conversation, self._completer, self._show = conversation, completer, show
        self._stale = asyncio.Event()
        self._stale.set()
        self._working = False
        self._text, self._with_tree = "", False
        self._things = Things()
        self._turn: Turn | None = None  # that is yet to be shown
        self._last = Preview()
        self._scene = conversation.surroundings.scene()

    @property
    def idle(self) -> bool:
        return not (self._stale.is_set() or self._working)

    def suggestions(self) -> list[str]:
        with self._conversation.anticipation.paused():
            return suggestions(self._conversation.situation())

    def typed(self, text: str, *, with_tree: bool) -> None:
        self._text, self._with_tree = text, with_tree
        self._conversation.anticipation.refresh(text)
        self._stale.set()

    def heard(self, turn: Turn) -> None:
        self._turn = turn
        self._stale.set()

    def notice_changes(self) -> None:
        """What "the nearest" means changes as the robot drives, and so may what it has seen."""
        before, self._scene = self._scene, self._conversation.surroundings.scene()
        if self._scene.things is not before.things or (self._text and self._scene.robot != before.robot):
            self._stale.set()

    async def run(self) -> None:
        while await self._stale.wait():
            self._stale.clear()
            self._working = True
            self._show(await asyncio.to_thread(self._glance, self._text))
            self._working = False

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
