"""`wayword study`."""

import io
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import click

from dialog.cli.chat import chat_options, in_lines, is_on_screen, open_chat
from dialog.cli.log import open_log, participant_option
from dialog.cli.options import json_option
from dialog.cli.output import echo, echo_json, echo_table, write_rows
from dialog.conversation import Conversation
from dialog.evaluation.studies import read_script, summary
from dialog.log.reader import TRIAL_COLUMNS
from dialog.log.writer import is_logging
from dialog.state.trial import Tally
from world.errors import BadInput, WaywordError
from world.worldfile import demo_world

LAST_LOOK = 1.5  # seconds for which the screen stays up after a trial


@click.group()
def study() -> None:
    """Run a script of trials with a participant, and sum up the results.

    \b
    Examples:
      wayword study run trials.csv --participant p07 --condition A
      wayword study summary
    """


@study.command()
@click.argument("script", type=click.Path(path_type=Path))
@click.option("--start", type=click.IntRange(1), default=1, metavar="N", help="Begin at the Nth trial, to resume.")
@chat_options
def run(script: Path, start: int, plain: bool, as_json: bool, speed: float, **options: Any) -> None:
    """Hold a fresh conversation for each trial, until the robot is at its target or the turns run out.

    \b
    Examples:
      wayword study run trials.csv --participant p07 --condition A --questions list
      wayword study run trials.csv --participant p07 --start 5
    """
    if not options["participant"]:
        raise click.UsageError("Say whose trials these are, with --participant ID.")
    if options["no_log"] or not is_logging():
        raise BadInput("Results are kept in the log, so it must be on. See `wayword log status`.")
    trials, on_screen = read_script(script, options["world"] or demo_world()), is_on_screen(plain, as_json)
    if start > len(trials):
        raise BadInput(f"--start {start} is past the last trial of {script}, which is number {len(trials)}.")
    lines = iter(()) if on_screen else io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace")
    for number, (trial, world, condition, strategy) in enumerate(trials[start - 1 :], start):
        own: dict[str, Any] = {"world": world, "condition": condition or options["condition"], "trial": trial}
        own |= {"questions": strategy, "no_questions": False} if strategy else {}
        with open_chat(speed=speed if on_screen else None, **options | own) as (conversation, _):
            over = conversation.trial_over
            if on_screen:
                _plainly(conversation) if plain else _on_the_screen(conversation)
            else:
                in_lines(conversation, _until(over, lines), as_json)
        if not over.done():
            raise WaywordError(f"The study was left in trial {number}. To go on from there, add --start {number}.")
    echo("That was the last trial. Thank you.", err=True)


def _until(over: Future[Tally], lines: Iterator[str]) -> Iterator[str]:
    """It reads no line that belongs to the next trial."""
    while not over.done() and (line := next(lines, None)) is not None:
        if line.strip():
            yield line


def _plainly(conversation: Conversation) -> None:
    from dialog.frontend.plain import PlainChat  # slow to import

    chat = PlainChat(conversation, True, click.get_current_context().find_root().command)
    conversation.trial_over.add_done_callback(lambda _: chat.leave())
    chat.run()


def _on_the_screen(conversation: Conversation) -> None:
    from dialog.tui import terminal  # slow to import
    from dialog.tui.app import ChatApp

    app = ChatApp(conversation, participant=True)
    conversation.trial_over.add_done_callback(lambda _: app.call_later(app.set_timer, LAST_LOOK, app.action_quit))
    terminal.run(app)


@study.command("summary")
@click.option(
    "--by",
    type=click.Choice(["participant", "condition", "strategy", "trial", "world"], case_sensitive=False),
    multiple=True,
    help="What to group by. Repeat it to cross them. Default: participant and condition.",
)
@click.option("--each", is_flag=True, help="A row for each trial, in place of means.")
@participant_option
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A .csv or JSON Lines file.")
@click.option("--force", is_flag=True, help="Replace the file if there is one.")
@json_option
def summarise(
    by: tuple[str, ...], each: bool, participant: str | None, output: Path | None, force: bool, as_json: bool
) -> None:
    """Show the success, turns and time of the logged trials.

    \b
    Examples:
      wayword study summary --by condition
      wayword study summary --each -o trials.csv
    """
    by, log = tuple(dict.fromkeys(by)) or ("participant", "condition"), open_log()
    trials = log.trials(log.conversations(participant=participant))
    rows = trials if each else summary(trials, by)
    columns = [*(TRIAL_COLUMNS if each else (*by, "trials")), *Tally._fields]
    if output:
        write_rows(columns, rows, output, force)
    elif as_json:
        echo_json(rows)
    else:
        echo_table(columns, [[str(row[column]) for column in columns] for row in rows], "No trials are in the log.")
