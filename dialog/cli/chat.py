"""`wayword chat`, `say` and `mcp`."""

import gc
import io
import json
import math
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import reduce
from typing import TYPE_CHECKING, Any

import click

from dialog.cli.models import consent, vision_model_option
from dialog.cli.options import lexicon_option, weights_option, world_option
from world.text import printable

if TYPE_CHECKING:  # slow to import
    from dialog.conversation import Conversation
    from dialog.session import Session
    from world.worldfile import World


def _a_number(_ctx: click.Context, _option: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("nan is not a number of seconds.")
    return seconds


_OPTIONS: list[Callable[[Any], Any]] = [
    world_option,
    lexicon_option,
    weights_option,
    click.option(
        "--robot", default="sim", metavar="sim|URL|NAME", help="sim (the default), ws://HOST:PORT, or a profile."
    ),
    click.option(
        "--perception",
        type=click.Choice(["map", "camera", "ideal", "detections"], case_sensitive=False),
        multiple=True,
        help="Where knowledge of objects comes from. Repeat it to combine sources.",
    ),
    click.option(
        "--time-limit",
        type=click.FloatRange(0, min_open=True),
        callback=_a_number,
        metavar="SECONDS",
        help="End a mission after so long on the robot's clock. Default: 3600 for the simulator in a pipe, else none.",
    ),
    click.option("--no-questions", is_flag=True, help="Never ask: act on the best guess, and learn from it."),
    click.option(
        "--questions",
        type=click.Choice(["wayword", "list", "yes-no", "none"], case_sensitive=False),
        help="How to ask which thing is meant: in Wayword's way (the default), by a list, one at a time, or never.",
    ),
    click.option("--condition", default="", type=str.strip, metavar="LABEL", help="A study's condition, for the log."),
    click.option(
        "--participant",
        default="",
        type=str.strip,
        metavar="ID",
        help="Run a study participant, from a frozen lexicon.",
    ),
    click.option("--no-log", is_flag=True, help="Keep this conversation out of the log."),
    vision_model_option,
]


def _conversation_options(command: Callable[..., None]) -> Callable[..., None]:
    return reduce(lambda wrapped, option: option(wrapped), reversed(_OPTIONS), command)


def chat_options(command: Callable[..., None]) -> Callable[..., None]:
    """Those of any conversation, and those that choose a front end."""
    for option in (
        click.option(
            "--speed", type=click.FloatRange(0.1, 1000), default=2.0, help="Of the simulator on screen. Default: 2."
        ),
        click.option(
            "--json", "as_json", is_flag=True, help="Read an utterance a line, and write a turn record a line."
        ),
        click.option("--plain", is_flag=True, help="Line by line, for SSH and screen readers."),
    ):
        command = option(command)
    return _conversation_options(command)


def is_on_screen(plain: bool, as_json: bool) -> bool:
    if plain and as_json:
        raise click.UsageError("--plain and --json can't be used together.")
    return sys.stdin.isatty() and sys.stdout.isatty() and not as_json


def open_chat(
    no_questions: bool, questions: str | None, no_log: bool, **options: Any
) -> "AbstractContextManager[Session]":
    from dialog.session import Settings, open_session  # slow to import
    from grounder.weights import load
    from nlg.strategies import Strategy

    if no_questions and questions not in (None, Strategy.NONE):
        raise click.UsageError(f"--no-questions and --questions {questions} can't be used together.")
    options["weights"] = options["weights"] and load(options["weights"])
    options["strategy"] = Strategy(questions or Strategy.WAYWORD)
    may_download = consent(is_asked_for="camera" in options["perception"])
    return open_session(Settings(may_ask=not no_questions, logging=not no_log, may_download=may_download, **options))


@click.command()
@chat_options
def chat(plain: bool, as_json: bool, speed: float, **options: Any) -> None:
    """Talk with the robot. With no options it is the simulator, in a demo world.

    \b
    Examples:
      wayword chat --world twins
      wayword chat --map office.yaml
      wayword chat --plain --robot ws://turtlebot:9090
      echo "go to the red ball" | wayword chat --json
    """
    on_screen = is_on_screen(plain, as_json)
    if on_screen and not plain:
        _on_the_screen(speed=speed, **options)
        return
    with open_chat(speed=speed if on_screen else None, **options) as (conversation, _):
        gc.freeze()  # or an early turn waits for the collector to walk through every imported module
        if not on_screen:
            in_lines(conversation, io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace"), as_json)
        else:
            from dialog.frontend.plain import PlainChat

            PlainChat(conversation, bool(options["participant"]), click.get_current_context().find_root().command).run()


def _on_the_screen(world: "World | None", **options: Any) -> None:
    """One conversation after another, for as long as the user switches worlds."""
    from dialog.session import SIMULATOR  # slow to import
    from dialog.tui.app import ChatApp
    from dialog.tui.graphics import find_painter
    from dialog.tui.terminal import run

    while True:
        with open_chat(world=world, **options) as (conversation, surroundings):
            simulated = surroundings.world if options["robot"] == SIMULATOR else None
            painter = find_painter() if surroundings.sight else None
            run(app := ChatApp(conversation, bool(options["participant"]), simulated, painter))
        if (world := app.next_world) is None:
            return


@click.command()
@click.argument("text", nargs=-1, required=True)
@_conversation_options
@click.option("--json", "as_json", is_flag=True, help="Write the turn record.")
def say(text: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Say one thing, wait for the robot to come to rest, and exit: 0 if it was done, and 1 if not.

    \b
    Examples:
      wayword say "go to the red ball"
      wayword say --json --robot ws://turtlebot:9090 "turn left"
    """
    with open_chat(**options) as (conversation, _):
        is_done = in_lines(conversation, [" ".join(text)], as_json)
    sys.exit(int(not is_done))


@click.command()
@_conversation_options
@click.option("--may-lift-rules", is_flag=True, help="Let the agent lift standing rules. By default they are locked.")
@click.option("--speed", type=click.FloatRange(0.1, 1000), help="Of the simulator. Default: as fast as it can.")
def mcp(**options: Any) -> None:
    """Serve the Model Context Protocol on standard input and output. An agent's program starts this itself.

    \b
    Examples:
      wayword mcp --world office
      wayword mcp --robot ws://turtlebot:9090 --time-limit 600
    """
    from dialog.agents.serving import serve  # slow to import

    with open_chat(**options) as (conversation, _):
        serve(conversation)


def in_lines(conversation: "Conversation", texts: Iterable[str], as_json: bool) -> bool:
    """Print each turn once the robot has come to rest, and say whether the last was done."""
    from dialog.frontend.signals import SUSPENSIONS, handling, stop_and_confirm, suspend
    from dialog.state.turn import Stance
    from dialog.state.view import News, Remark, Subject
    from dialog.worker import result_of

    is_done, was_halted = True, False

    def warn(news: News) -> None:
        """What belongs to no turn goes to standard error."""
        if isinstance(news, Remark) and news.subject is not Subject.TURN:
            click.echo(printable(news.text), err=True)

    def on_suspension(*_: object) -> None:
        nonlocal was_halted
        was_halted = True
        with handling(SUSPENSIONS, lambda *_: None):  # pressed twice, it still takes one `fg`
            if stop_and_confirm(conversation):
                suspend(as_terminal=False)

    conversation.listen(warn)
    with handling(SUSPENSIONS, on_suspension):
        for text in texts:
            if was_halted and not sys.stdin.isatty():  # nobody has typed this line since the stop
                click.echo("The robot was stopped, so the rest of the input is dropped.", err=True)
                raise click.Abort
            turn = result_of(conversation.say(text.strip()))
            print(json.dumps(turn.record()) if as_json else "\n".join(map(printable, turn.lines())), flush=True)
            is_done = not turn.failed and turn.decision in (Stance.ACT, Stance.REPLY)
    return is_done
