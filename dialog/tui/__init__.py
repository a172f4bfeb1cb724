"""The full-screen front end."""

from dialog.conversation import Conversation
from dialog.tui.app import ChatApp
from dialog.tui.terminal import run


def run_screen(conversation: Conversation, participant: bool) -> None:
    run(ChatApp(conversation, participant), conversation.interrupt)
