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
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.patch_stdout import patch_stdout

from dialog.conversation import Conversation
from dialog.frontend.slash import SlashCommand, SlashCommands
from dialog.frontend.typing_history import TypingHistory
from dialog.leaving import ENDINGS
from dialog.state.view import News, Remark, Tone
from world.text import printable

KEYS = "Esc or Ctrl+C stops the robot. Up recalls, Ctrl+R searches, Tab completes, Ctrl+D quits."
ESCAPE_DELAY = 0.05  # seconds to tell Esc from the start of another key's sequence


class PlainChat:
    """`program` is the `wayword` command, which /lexicon runs."""

    def __init__(self, conversation: Conversation, participant: bool, program: click.Command) -> None:
        self._conversation, self._participant, self._program, self._open = conversation, participant, program, True
        self._ending: SystemExit | None = None
        history = TypingHistory.of(conversation.view.is_logged, participant)
        own = [
            SlashCommand(
                "/lexicon [COMMAND]", "Run a `wayword lexicon` command, or list the words", self._lexicon, False
            ),
            SlashCommand("/help", "List the keys and commands", self._help),
            SlashCommand("/quit", "Stop the robot and leave", self._quit),
        ]
        self._slash = SlashCommands(conversation, history, self._show, own, participant)
        self._prompt: PromptSession[str] = PromptSession(
            "> ",
            history=_History(history),
            completer=None if participant else _Completer(self._slash),
            complete_while_typing=False,  # a screen reader would read out the menu on every key
            complete_in_thread=True,
            reserve_space_for_menu=4,
            key_bindings=self._keys(),
        )
        self._prompt.app.ttimeoutlen = ESCAPE_DELAY
        self._prompt.default_buffer.on_text_changed += self._look_ahead

    def run(self) -> None:
        print("Wayword. Tell the robot what to do. Esc stops it, and /help lists the commands.")
        for number in ENDINGS:
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(self._on_signal, handler))
        with patch_stdout(raw=True):
            self._conversation.listen(self._show)
            if not self._participant:
                self._slash.commands["/try"].run("")
            while self._open:
                self._take_a_line()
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
                self._slash.enter(line)
        except KeyboardInterrupt:
            self._conversation.stop()
        except EOFError:
            self._quit()

    def _look_ahead(self, buffer: Buffer) -> None:
        """Nothing is shown, but the line is grounded by the time that it is sent."""
        self._conversation.preview(buffer.text)

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c")
        @keys.add("escape", eager=True)
        def halt(event: KeyPressEvent) -> None:
            self._conversation.stop()
            event.current_buffer.cancel_completion()
            if event.app.layout.is_searching:
                search.stop_search()

        @keys.add("c-q")
        def leave(event: KeyPressEvent) -> None:
            event.app.exit(exception=EOFError)

        return keys

    def _show(self, news: News) -> None:
        if not self._open:
            return
        if isinstance(news, Remark):
            lines, style = news.text.split("\n"), {Tone.ALARM: "red", Tone.WARNING: "yellow"}.get(news.tone)
        else:
            lines, style = news.lines(), "red" if news.failed else None
        text = "\n".join(map(printable, lines))
        with suppress(OSError):  # the terminal may be gone
            print(click.style(text, fg=style) if style and not os.environ.get("NO_COLOR") else text, flush=True)

    def _help(self, _: str = "") -> None:
        commands = [f"  {one.usage:<24}{one.summary}" for one in self._slash.commands.values()]
        print('Say "help" to hear what the robot can do.', KEYS, *commands, sep="\n")

    def _quit(self, _: str = "") -> None:
        self._open = False

    def _lexicon(self, rest: str) -> None:
        path = self._conversation.lexicon.database.path
        try:
            arguments = ["lexicon", f"--lexicon={path}", *(shlex.split(rest) or ["list"])]
            self._program.main(arguments, "wayword", standalone_mode=False)
        except (click.ClickException, ValueError) as error:
            print(printable(f"Error: {error}"), file=sys.stderr)


class _History(History):
    def __init__(self, typed: TypingHistory) -> None:
        super().__init__()
        self._typed = typed

    def load_history_strings(self) -> Iterable[str]:
        return self._typed.lines[::-1]

    def store_string(self, string: str) -> None:
        """Whatever is entered is saved on its way to the robot."""


class _Completer(completion.Completer):
    def __init__(self, slash: SlashCommands) -> None:
        self._slash = slash

    def get_completions(self, document: Document, _: completion.CompleteEvent) -> Iterable[completion.Completion]:
        typed = document.text_before_cursor
        for one in self._slash.complete(typed):
            yield completion.Completion(one.text, one.start - len(typed), display_meta=one.note)
