"""The chat as plain lines, for SSH and screen readers. It does all that needs no picture."""

import os
import shlex
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import click
from prompt_toolkit import PromptSession, completion, search
from prompt_toolkit.document import Document
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.patch_stdout import patch_stdout

from dialog.acting.brake import ENDINGS
from dialog.conversation import Conversation
from dialog.frontend.relay import News, Relay, Remark
from dialog.frontend.slash import SlashCommand, SlashCommands
from dialog.frontend.typing_history import TypingHistory
from dialog.previewing.completion import Completer
from world.text import printable

KEYS = "Esc or Ctrl+C stops the robot. Up recalls, Ctrl+R searches, Tab completes, Ctrl+D quits."
ESCAPE_DELAY = 0.05  # seconds to tell Esc from the start of another key's sequence


def run_plain(conversation: Conversation, participant: bool) -> None:
    _PlainChat(conversation, participant).run()


class _PlainChat:
    def __init__(self, conversation: Conversation, participant: bool) -> None:
        self._conversation, self._participant, self._open = conversation, participant, True
        self._ending: SystemExit | None = None
        self._relay = Relay(conversation, self._show)
        history = TypingHistory.of(conversation.log, participant)
        own = [
            SlashCommand(
                "/lexicon [COMMAND]", "Run a `wayword lexicon` command, or list the words", self._lexicon, False
            ),
            SlashCommand("/help", "List the keys and commands", self._help),
            SlashCommand("/quit", "Stop the robot and leave", self._quit),
        ]
        self._meta = SlashCommands(self._relay, history, own, participant)
        self._prompt: PromptSession[str] = PromptSession(
            "> ",
            history=_History(history),
            completer=None if participant else _Completer(conversation, self._meta),
            complete_while_typing=False,  # a screen reader would read out the menu on every key
            complete_in_thread=True,
            reserve_space_for_menu=4,
            key_bindings=self._keys(),
        )
        self._prompt.app.ttimeoutlen = ESCAPE_DELAY
        self._prompt.default_buffer.on_text_changed += lambda buffer: conversation.anticipation.refresh(buffer.text)

    def run(self) -> None:
        print("Wayword. Tell the robot what to do. Esc stops it, and /help lists the commands.")
        for number in ENDINGS:
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(self._on_signal, handler))
        try:
            with patch_stdout(raw=True):
                if not self._participant:
                    self._meta.commands["/try"].run("")
                while self._open:
                    self._take_a_line()
        finally:
            self._relay.close()
        if self._ending:
            raise self._ending

    def _on_signal(self, handler: Callable[..., object], *signalled: object) -> None:
        """An exit raised inside one of the prompt's tasks would print a traceback, so it waits for the task."""
        try:
            handler(*signalled)
        except SystemExit as ending:
            self._open, self._ending = False, ending
            if not (loop := self._prompt.app.loop):
                raise
            loop.call_soon_threadsafe(sys.exit, ending.code)

    def _take_a_line(self) -> None:
        try:
            for line in filter(None, [" ".join(self._prompt.prompt().split())]):
                self._meta.enter(line)
        except KeyboardInterrupt:
            self._relay.halt()
        except EOFError:
            self._quit()

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c")
        @keys.add("escape", eager=True)
        def halt(event: KeyPressEvent) -> None:
            self._relay.halt()
            event.current_buffer.cancel_completion()
            if event.app.layout.is_searching:
                search.stop_search()

        @keys.add("c-q")
        def leave(event: KeyPressEvent) -> None:
            event.app.exit(exception=EOFError)

        return keys

    def _show(self, news: News) -> None:
        if isinstance(news, Remark):
            lines = news.text.split("\n")
            style = {"alarm": "red", "warning": "yellow"}.get(news.tone)
        else:
            numbered = [f"  {number}. {option.text}" for number, option in enumerate(news.options, 1)]
            lines, style = [news.reply, *(numbered if len(numbered) > 1 else [])], "red" if news.failed else None
        text = "\n".join(map(printable, lines))
        with suppress(OSError):  # the terminal may be gone
            print(click.style(text, fg=style) if style and not os.environ.get("NO_COLOR") else text, flush=True)

    def _help(self, _: str = "") -> None:
        commands = [f"  {one.usage:<24}{one.summary}" for one in self._meta.commands.values()]
        print('Say "help" to hear what the robot can do.', KEYS, *commands, sep="\n")

    def _quit(self, _: str = "") -> None:
        self._open = False

    def _lexicon(self, rest: str) -> None:
        from dialog.cli import main

        path = self._conversation.lexicon.database.path
        try:
            main(["lexicon", f"--lexicon={path}", *(shlex.split(rest) or ["list"])], "wayword", standalone_mode=False)
        except (click.ClickException, ValueError) as error:
            print(printable(f"Error: {error}"), file=sys.stderr)
        self._relay.catch_up()


class _History(History):
    def __init__(self, typed: TypingHistory) -> None:
        super().__init__()
        self._typed = typed

    def load_history_strings(self) -> Iterable[str]:
        return self._typed.lines[::-1]

    def store_string(self, string: str) -> None:
        """Whatever is entered is saved on its way to the robot."""


class _Completer(completion.Completer):
    def __init__(self, conversation: Conversation, meta: SlashCommands) -> None:
        self._conversation, self._completer = conversation, Completer(conversation, meta.completions)

    def get_completions(self, document: Document, _: completion.CompleteEvent) -> Iterable[completion.Completion]:
        self._completer.follow(self._conversation.situation())
        typed = document.text_before_cursor
        for one in self._completer.complete(typed):
            yield completion.Completion(one.text, one.start - len(typed), display_meta=one.note)
