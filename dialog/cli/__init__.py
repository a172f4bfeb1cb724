"""The `wayword` command: finds the subcommand, and turns failures into one line and an exit code."""

import io
import os
import sys
from pkgutil import resolve_name
from typing import Any

import click

from dialog.paths import keep_data_private
from world.errors import WaywordError
from world.text import printable

INTERRUPTED = 130


class Lazy(click.Command):
    """Stands in for a command in help and suggestions, so that its module is imported only to run it."""

    def __init__(self, name: str, location: str, summary: str) -> None:
        super().__init__(name, short_help=summary)
        self.location = location  # "module:name"


COMMANDS = [
    Lazy("chat", "dialog.cli.chat:chat", "Talk with the robot. This is the default."),
    Lazy("say", "dialog.cli.chat:say", "Say one thing, then exit."),
    Lazy("mcp", "dialog.cli.chat:mcp", "Let an LLM agent drive, by the Model Context Protocol."),
    Lazy("ground", "dialog.cli.corpus:ground", "Ground JSON Lines of sentences and worlds, without moving."),
    Lazy("lexicon", "dialog.cli.lexicon:lexicon", "Inspect and edit what the robot has learned."),
    Lazy("look", "dialog.cli.look:look", "Name what photos or a recording show."),
    Lazy("models", "dialog.cli.models:models", "List or download the models for real images."),
    Lazy("rooms", "dialog.cli.rooms:rooms", "Find the rooms of a map."),
    Lazy("log", "dialog.cli.log:log", "List, export and replay conversations."),
    Lazy("study", "dialog.cli.study:study", "Run a script of trials, and sum up the results."),
    Lazy("doctor", "dialog.cli.doctor:doctor", "Check the link to a robot."),
    Lazy("sim", "dialog.cli.sim:sim", "Offer the simulator as a rosbridge server."),
    Lazy("train", "dialog.cli.corpus:train", "Fit the grounder to your own descriptions, or to its own."),
    Lazy("eval", "dialog.cli.corpus:evaluate", "Score the grounder on a corpus."),
]


class Wayword(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        """A closed stream becomes an empty one, which also keeps its number from going to a database or a socket."""
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:
                setattr(sys, name, open(os.devnull, mode, errors="backslashreplace"))  # noqa: SIM115
        return super().main(*args, **options)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        return name, resolve_name(command.location) if isinstance(command, Lazy) else command, rest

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


@click.group("wayword", cls=Wayword, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wayword", message="wayword %(version)s")
def main() -> None:
    """Chat with a TurtleBot: it works out what you mean, asks when unsure, learns your words and drives there.

    \b
    Examples:
      wayword                               chat with the simulator
      wayword --world workshop              ...in another demo world, or a file
      wayword --map office.yaml             ...on a ROS map
      wayword --robot ws://turtlebot:9090   chat with a real robot
      wayword say "go to the red ball"
      wayword lexicon list

    \b
    Shell completion (for zsh, write zsh_source):
      eval "$(_WAYWORD_COMPLETE=bash_source wayword)"
      _WAYWORD_COMPLETE=fish_source wayword | source
    """
    keep_data_private()
