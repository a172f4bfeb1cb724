"""Runs the server for as long as its client is there."""

import os
from threading import Thread

from dialog.agents.tools import server_for
from dialog.conversation import Conversation
from dialog.frontend.signals import SUSPENSIONS, handling, stop_and_confirm, suspend

GLANCE = 0.05  # seconds between looks for the client


def serve(conversation: Conversation) -> None:
    """Until input ends, or the parent process does, since another of its children may hold the pipe open.

    The SDK can't be interrupted while it waits for input. So it gets a daemon thread, and signals get the main one.
    """
    parent, server = os.getppid(), server_for(conversation)
    errors: list[Exception] = []

    def run() -> None:
        try:
            server.run("stdio")
        except* BrokenPipeError:  # the client has gone
            pass
        except* Exception as error:
            errors.append(error)

    def on_suspension(*_: object) -> None:
        with handling(SUSPENSIONS, lambda *_: None):
            if stop_and_confirm(conversation):
                suspend(as_terminal=False)

    serving = Thread(target=run, name="mcp", daemon=True)
    serving.start()
    with handling(SUSPENSIONS, on_suspension):
        while serving.is_alive() and os.getppid() == parent:
            serving.join(GLANCE)
    if errors:
        raise errors[0]
