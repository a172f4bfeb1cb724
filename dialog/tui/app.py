"""The chat app."""

from typing import Any

from textual import events
from textual.screen import Screen

from dialog.conversation import Conversation
from dialog.state.view import News, Remark, Tone
from dialog.tui.base import WaywordApp
from dialog.tui.chat import ChatScreen
from dialog.tui.graphics import Painter
from dialog.tui.worlds import WorldCommands
from world.worldfile import World

MAP_KEYS = " +-=[]"


class ChatApp(WaywordApp):
    conversation: Conversation

    def __init__(
        self,
        conversation: Conversation,
        participant: bool = False,
        simulated: World | None = None,
        painter: Painter | None = None,
    ) -> None:
        """Given the simulator's world, it lets the user leave for another: `next_world`, which the caller opens."""
        super().__init__()
        self.next_world: World | None = None
        worlds = WorldCommands(simulated, self._leave_for, self._tell) if simulated and not participant else None
        self.conversation, self.chat = conversation, ChatScreen(conversation, self._tell, participant, worlds, painter)

    def get_default_screen(self) -> Screen[Any]:
        return self.chat

    async def on_event(self, event: events.Event) -> None:
        typed = event.character if isinstance(event, events.Key) and not event.is_forwarded else None
        if typed and typed.isprintable() and self.screen is self.chat and typed not in MAP_KEYS:
            self.chat.set_focus(self.chat.prompt)  # typing goes to the prompt from any pane
        await super().on_event(event)

    def action_halt(self) -> None:
        self.chat.status.resting = "Stopping…"
        super().action_halt()

    async def action_quit(self) -> None:
        self.conversation.interrupt()
        self.exit()

    def _leave_for(self, world: World) -> None:
        self.next_world = world
        self.call_later(self.action_quit)

    def _tell(self, news: News) -> None:
        """From any thread."""
        self.call_later(self.show, news)

    def show(self, news: News) -> None:
        self.chat.show(news)
        if isinstance(news, Remark) and news.tone in (Tone.ALARM, Tone.WARNING) and self.screen is not self.chat:
            self.announce(news)
