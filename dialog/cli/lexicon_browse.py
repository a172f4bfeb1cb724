"""`wayword lexicon browse`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialog.cli.options import lexicon_option, world_option
from grounder.lexicon.store import Lexicon
from world.errors import BadInput

if TYPE_CHECKING:
    from world.worldfile import World


@click.command()
@click.argument("search", nargs=-1, metavar="[SEARCH]")
@world_option
@lexicon_option
def browse(search: tuple[str, ...], world: "World | None", lexicon_path: Path) -> None:
    """Browse and edit the lexicon on a full screen.

    To add a place or a name, say which world it belongs to.

    \b
    Examples:
      wayword lexicon browse
      wayword lexicon browse cone --world lab.yaml
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("Browsing needs a terminal. `wayword lexicon list` and `show` print the same.")
    from dialog.tui.lexicon import LexiconApp  # slow to import
    from dialog.tui.terminal import run

    with Lexicon(lexicon_path) as lexicon:
        site, things = (world.site, world.scene.things) if world else ("", ())
        run(LexiconApp(lexicon, site, things, " ".join(search)))
