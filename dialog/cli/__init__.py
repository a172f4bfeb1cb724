"""The `wayword` command: finds the subcommand, and turns failures into one line and an exit code."""

import io
import sys
from typing import Any

import click

from dialog.cli.lazy import Lazy, LazyGroup
from world.errors import WaywordError
from world.text import printable

INTERRUPTED = 130
COMMANDS = {
    "chat": Lazy("dialog.cli.chat:chat", "Talk with the robot. This is the default."),
    "say": Lazy("dialog.cli.chat:say", "Say one thing, then exit."),
    "ground": Lazy("dialog.cli.ground:ground", "Ground JSON Lines of sentences and worlds, without moving."),
    "lexicon": Lazy("dialog.cli.lexicon:lexicon", "Inspect and edit what the robot has learned."),
    "look": Lazy("dialog.cli.look:look", "Name the object in each photo."),
    "log": Lazy("dialog.cli.log:log", "List, export and replay conversations."),
    "doctor": Lazy("dialog.cli.doctor:doctor", "Check the link to a robot."),
    "sim": Lazy("dialog.cli.sim:sim", "Offer the simulator as a rosbridge server."),
    "train": Lazy("dialog.cli.train:train", "Fit the grounder to the annotated corpus."),
    "eval": Lazy("dialog.cli.evaluate:evaluate", "Score the grounder on a corpus."),
}


class Wayword(LazyGroup):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for_chat = args[0].startswith("-") if args else not ctx.resilient_parsing
        if for_chat and not {"--version", *ctx.help_option_names} & set(args[:1]):
            args = ["chat", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that lack a user's script
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()  # click silences a closed pipe, if it shows before Python exits
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise
        except (WaywordError, OSError) as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(error.exit_code if isinstance(error, WaywordError) else 1)


@click.group("wayword", cls=Wayword, lazy=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wayword", message="wayword %(version)s")
def main() -> None:
    """Chat with a TurtleBot: it works out what you mean, asks when unsure, learns your words and drives there.

    \b
    Examples:
      wayword                               chat with the simulator
      wayword --world workshop              ...in another demo world, or a file
      wayword --robot ws://turtlebot:9090   chat with a real robot
      wayword say "go to the red ball"
      wayword lexicon list

    \b
    Shell completion (for zsh, write zsh_source):
      eval "$(_WAYWORD_COMPLETE=bash_source wayword)"
      _WAYWORD_COMPLETE=fish_source wayword | source
    """
