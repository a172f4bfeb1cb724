"""`wayword lexicon`, and those of its commands that show what it holds."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from dialog.cli import lexicon_edit, lexicon_exchange, lexicon_facts, lexicon_rooms, look
from dialog.cli.options import json_option, lexicon_option, world_option
from dialog.cli.output import echo, echo_json, echo_table
from grounder.lexicon import browsing
from grounder.lexicon.browsing import SenseRow
from grounder.lexicon.entry import Category
from grounder.lexicon.history import Change
from grounder.lexicon.store import Lexicon
from world.errors import BadInput
from world.text import local_time

if TYPE_CHECKING:
    from world.worldfile import World

LATEST_SHOWN = 10


@click.group(
    commands=[
        *lexicon_edit.COMMANDS,
        *lexicon_exchange.COMMANDS,
        *lexicon_facts.COMMANDS,
        lexicon_rooms.rooms,
        look.teach,
    ]
)
@lexicon_option
@click.pass_context
def lexicon(ctx: click.Context, lexicon_path: Path) -> None:
    """Inspect and edit what the robot has learned. A running chat sees an edit on its next turn.

    \b
    Examples:
      wayword lexicon list
      wayword lexicon add crate cube
      wayword lexicon show crate
      wayword lexicon undo
    """
    ctx.default_map = {name: {"lexicon_path": lexicon_path} for name in lexicon.commands}


@lexicon.command("list")
@click.option("--all", "built_in", is_flag=True, help="Include the built-in kinds and colours.")
@click.option("--category", type=click.Choice([*get_args(Category), "rule"], False), help="Only those of this sort.")
@lexicon_option
@json_option
def list_words(built_in: bool, category: str | None, lexicon_path: Path, as_json: bool) -> None:
    """List the words that were learned or confirmed, and the standing rules.

    \b
    Examples:
      wayword lexicon list
      wayword lexicon list --category place --json
    """
    with Lexicon(lexicon_path) as store:
        senses = browsing.senses(store, category=category, built_in=built_in)
        senses += browsing.standing_rules(store) if category in (None, "rule") else []
    _echo_senses(senses, as_json, "Nothing learned yet. Teach a word in the chat, or with `wayword lexicon add`.")


@lexicon.command()
@click.argument("text")
@lexicon_option
@json_option
def search(text: str, lexicon_path: Path, as_json: bool) -> None:
    """Find words, learned or built in, by part of a word or meaning.

    \b
    Example:
      wayword lexicon search cone
    """
    with Lexicon(lexicon_path) as store:
        _echo_senses(browsing.senses(store, text, built_in=True), as_json, f'No word or meaning holds "{text}".')


@lexicon.command()
@click.argument("word", nargs=-1, required=True, metavar="WORD")
@lexicon_option
@json_option
def show(word: tuple[str, ...], lexicon_path: Path, as_json: bool) -> None:
    """Show what a word means, who taught it, and the evidence.

    \b
    Example:
      wayword lexicon show trash can
    """
    with Lexicon(lexicon_path) as store:
        found = browsing.details(store, " ".join(word))
    if as_json:
        senses, changes = [sense.record() for sense in found.senses], [change._asdict() for change in found.changes]
        echo_json([found._asdict() | {"senses": senses, "changes": changes}])
        return
    for sense in found.senses:
        where = sense.site and f" at the site {sense.site}"
        echo(f"{sense.word}: {sense.category or 'means'} {sense.gloss}{where} ({_standing(sense)})")
        if sense.at:
            echo(f"  taught {browsing.origin(sense.at, sense.teacher, sense.utterance)}")
        echo(f"  confirmed {sense.confirmations:,}, denied {sense.denials:,}")
    if found.synonyms:
        echo(f"  same as: {', '.join(found.synonyms)}")
    if found.snapshots:
        echo()
        rows = [(s["id"], s["source"], local_time(s["at"]), s["teacher"], s["utterance"]) for s in found.snapshots]
        echo_table(("snapshot", "source", "when", "by", "sentence"), rows)
    if found.feedback:
        echo()
        latest = found.feedback[-LATEST_SHOWN:]
        rows = [(f["verdict"], f["meaning"], local_time(f["at"]), f["teacher"], f["utterance"]) for f in latest]
        echo_table(("verdict", "meaning", "when", "by", "sentence"), rows)
        if earlier := len(found.feedback) - len(latest):
            echo(f"...and {earlier:,} before these, which --json shows.")
    if found.changes:
        echo()
        _echo_changes(found.changes[:LATEST_SHOWN])


@lexicon.command()
@click.argument("word", nargs=-1, metavar="[WORD]")
@click.option("--limit", "-n", type=click.IntRange(1, 10**9), default=30, show_default=True, help="How many to show.")
@lexicon_option
@json_option
def history(word: tuple[str, ...], limit: int, lexicon_path: Path, as_json: bool) -> None:
    """List the changes, with the numbers that undo takes.

    \b
    Example:
      wayword lexicon history dax
    """
    with Lexicon(lexicon_path) as store:
        changes = store.history(" ".join(word) or None, limit=limit)
    if as_json:
        echo_json(change._asdict() for change in changes)
    else:
        _echo_changes(changes)


@lexicon.command()
@lexicon_option
def path(lexicon_path: Path) -> None:
    """Print where the lexicon's file is.

    \b
    Example:
      sqlite3 "$(wayword lexicon path)" .schema
    """
    click.echo(lexicon_path.absolute())


@lexicon.command()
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

    with Lexicon(lexicon_path) as store, lexicon_edit.at_site(store, world) as site:
        run(LexiconApp(store, site, world.scene.things if world else (), " ".join(search)))


def _standing(sense: SenseRow) -> str:
    return f"guess, {sense.weight:.2g}" if sense.status == "guess" else sense.status


def _echo_senses(senses: list[SenseRow], as_json: bool, if_none: str) -> None:
    if as_json:
        echo_json(sense.record() for sense in senses)
    else:
        rows = [(s.word, s.category, s.gloss, _standing(s), *s.counts, s.site) for s in senses]
        echo_table(("word", "category", "meaning", "status", "confirmed", "denied", "snapshots", "site"), rows, if_none)


def _echo_changes(changes: list[Change]) -> None:
    rows = [(c.id, local_time(c.at), c.teacher, c.summary + (" (undone)" if c.undone else "")) for c in changes]
    echo_table(("change", "when", "by", "what"), rows, "No changes.")
