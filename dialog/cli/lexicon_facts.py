"""The commands of `wayword lexicon` that list and remove what the robot was told about buildings."""

from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from dialog.cli.lexicon_edit import TEACHER, at_site, report, site_option
from dialog.cli.options import json_option, lexicon_option, world_option
from dialog.cli.output import echo_json, echo_table
from grounder.lexicon import editing
from grounder.lexicon.facts import Subject, describe
from grounder.lexicon.store import Lexicon
from world.text import local_time

if TYPE_CHECKING:
    from world.worldfile import World

about_option = click.option("--about", type=click.Choice(get_args(Subject), False), help="Only facts of this sort.")


@click.command()
@about_option
@world_option
@site_option
@lexicon_option
@json_option
def facts(about: Subject | None, world: "World | None", site: str | None, lexicon_path: Path, as_json: bool) -> None:
    """List what the robot was told about rooms, objects and rules.

    \b
    Examples:
      wayword lexicon facts
      wayword lexicon facts --about rule --map office.yaml
    """
    with Lexicon(lexicon_path) as lexicon, at_site(lexicon, world, site) as site:
        told = [fact for fact in lexicon.facts() if about in (None, fact.subject) and site in ("", fact.site)]
    if as_json:
        echo_json(fact._asdict() | {"details": dict(fact.details)} for fact in told)
    else:
        rows = [(f.word, f.subject, describe(f), local_time(f.at), f.teacher, f.site) for f in told]
        echo_table(("fact", "about", "what", "when", "by", "site"), rows, "No facts.")


@click.command()
@click.argument("fact", nargs=-1, required=True, metavar="FACT")
@about_option
@world_option
@site_option
@lexicon_option
def retract(
    fact: tuple[str, ...], about: Subject | None, world: "World | None", site: str | None, lexicon_path: Path
) -> None:
    """Remove one of the facts that `facts` lists.

    \b
    Examples:
      wayword lexicon retract printer
      wayword lexicon retract workshop --about rule --map office.yaml
    """
    with Lexicon(lexicon_path) as lexicon, at_site(lexicon, world, site) as site:
        report(lexicon, editing.retract(lexicon, " ".join(fact), about, site, teacher=TEACHER))


COMMANDS = [facts, retract]
