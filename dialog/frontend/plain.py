"""The chat as plain lines, for SSH and screen readers. It does all that needs no picture."""

import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

import click
from prompt_toolkit import PromptSession, completion, search
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.history import History
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.patch_stdout import patch_stdout

from dialog.conversation import Conversation
from dialog.frontend.keyboard import ESCAPE_DELAY, ESCAPE_THEN_TAB, Watch, is_halt, read_ahead
from dialog.frontend.signals import SUSPENSIONS, endings_deferred, handling, stop_and_confirm, suspend
from dialog.frontend.slash import SlashCommand, SlashCommands
from dialog.frontend.typing_history import TypingHistory
from dialog.state.view import News, Remark, Tone
from nlg.replies import Say
from world.text import printable

KEYS = "Esc or Ctrl+C stops the robot. Up recalls, Ctrl+R searches, Tab completes, Ctrl+D quits."


class PlainChat:
    """`program` is the `wayword` command, which /lexicon runs."""

    def __init__(self, conversation: Conversation, participant: bool, program: click.Command) -> None:
        self._conversation, self._participant, self._program, self._open = conversation, participant, program, True
        self._is_suspending = False
        self._held: list[News] | None = None  # while a full screen has the terminal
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
        self._keyboard = self._prompt.input
        self._prompt.app.ttimeoutlen = ESCAPE_DELAY
        self._prompt.default_buffer.on_text_changed += self._look_ahead

    def run(self) -> None:
        print("Wayword. Tell the robot what to do. Esc stops it, and /help lists the commands.")
        self._conversation.listen(self._show)
        if not self._participant:
            self._slash.commands["/try"].run("")
        try:
            with handling(SUSPENSIONS, self._ask_to_suspend):
                while self._converse():
                    suspend(as_terminal=True)
        finally:
            self._quit()

    def leave(self) -> None:
        """From any thread."""
        self._open = False
        self._end_the_prompt()

    def _converse(self) -> bool:
        """Until the user quits, or asks to suspend and the robot is still. True if it is the latter."""
        with patch_stdout(raw=True), self._keyboard.raw_mode():  # between lines too, or keys would be echoed and lost
            while self._open:
                self._take_a_line()
                if self._is_suspending:
                    self._is_suspending = False
                    clear_typeahead(self._keyboard)
                    if stop_and_confirm(self._conversation):
                        return self._open
        return False

    def _ask_to_suspend(self, *_: object) -> None:
        self._conversation.interrupt()
        self._is_suspending = True
        self._end_the_prompt()

    def _end_the_prompt(self) -> None:
        if (app := self._prompt.app).loop:
            app.loop.call_soon_threadsafe(lambda: app.exit(result="") if app.is_running and not app.is_done else None)

    def _take_a_line(self) -> None:
        try:
            with endings_deferred(sys.exit):
                line = " ".join(self._prompt.prompt(pre_run=lambda: None if self._open else self.leave()).split())
            is_overtaken = any(map(is_halt, read_ahead(self._keyboard))) or self._is_suspending
            if line and is_overtaken:
                self._show(Remark(str(Say.DROPPED(line)), Tone.WARNING))
            elif line:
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
        @keys.add("c-]", "c-c")  # Ctrl+] looks for whichever character comes next
        @keys.add("c-]", "escape")
        def halt(event: KeyPressEvent) -> None:
            self._conversation.stop()
            event.current_buffer.cancel_completion()
            if event.app.layout.is_searching:
                search.stop_search()
            waiting = event.app.key_processor.input_queue
            while waiting and waiting[0].key in (Keys.Enter, Keys.ControlJ):  # it might set the robot off again
                waiting.popleft()

        @keys.add("s-tab")
        def go_back(event: KeyPressEvent) -> None:
            halt(event) if event.data == ESCAPE_THEN_TAB else event.current_buffer.complete_previous()

        keys.add("c-z")(self._ask_to_suspend)

        @keys.add("c-q")
        def leave(event: KeyPressEvent) -> None:
            event.app.exit(exception=EOFError)

        return keys

    def _show(self, news: News) -> None:
        if not self._open:
            return
        if (held := self._held) is not None:
            held.append(news)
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
            with closing(Watch(self._keyboard, self._conversation.stop)) as watch:
                self._program.main(arguments, "wayword", standalone_mode=False, obj=partial(self._lend, watch))
        except (click.ClickException, ValueError) as error:
            print(printable(f"Error: {error}"), file=sys.stderr)

    @contextmanager
    def _lend(self, watch: Watch) -> Iterator[Conversation]:
        """Give the terminal to a command's full screen, whose keys must then stop the robot."""
        watch.close()
        clear_typeahead(self._keyboard)
        held: list[News] = []
        self._held = held
        try:
            with self._keyboard.cooked_mode():
                yield self._conversation
        finally:
            self._held = None
            for news in held:
                self._show(news)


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
