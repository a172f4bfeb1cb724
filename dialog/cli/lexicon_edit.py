"""The commands of `wayword lexicon` that change words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from dialog.cli.options import lexicon_option, world_option
from dialog.cli.output import echo, require_consent
from grounder.lexicon import builtin, editing, erasing, rules
from grounder.lexicon.anchors import Anchors
from grounder.lexicon.entry import Category, Sites
from grounder.lexicon.store import Lexicon
from world.errors import BadInput
from world.text import counted

if TYPE_CHECKING:
    from world.worldfile import World

TEACHER = "command line"

site_option = click.option("--site", help="Instead of --world: a site, as `list` shows it.")


@click.command()
@click.argument("word")
@click.argument("meaning", required=False)
@click.option("--as", "category", type=click.Choice(get_args(Category), False), help="Default: kind or colour.")
@click.option("--at", metavar="X,Y[,YAW]", help="Where a place is, in metres and radians.")
@world_option
@site_option
@lexicon_option
def add(
    word: str,
    meaning: str | None,
    category: Category | None,
    at: str | None,
    world: "World | None",
    site: str | None,
    lexicon_path: Path,
) -> None:
    """Give a word a meaning, or re-point it to another.

    A place, or the name of one object, belongs to a world.

    \b
    Examples:
      wayword lexicon add crate cube
      wayword lexicon add rojo red
      wayword lexicon add "my desk" --at 4,-2 --world lab.yaml
      wayword lexicon add bertha red-ball --world playground
      wayword lexicon add patrol "go to the kitchen, then the office" --as route
      wayword lexicon add izquierda left --as phrase
    """
    if (at is None) == (meaning is None) or (category and (category == "place") != (at is not None)):
        raise BadInput("Give either a meaning, or --at X,Y for a place.")
    meant = meaning if at is None else editing.read_pose(at)
    if meant is None:
        raise BadInput(f'--at takes X,Y or X,Y,YAW, in metres and radians, not "{at}".')
    things = world.scene.things if world else ()
    if not category and any(thing.id == meaning for thing in things):
        category = "name"  # though the id may also be a kind, as "table" is
    with Lexicon(lexicon_path) as lexicon, at_site(lexicon, world, site) as site:
        try:
            entry = editing.entry_for(lexicon, word, meant, category, site, things)
        except editing.UnknownMeaning as error:
            raise BadInput(f"{error} To use it anyway, add --as kind, colour, route or phrase.") from error
        rivals = [old for old in lexicon.entries() if (old.word, old.site) == (entry.word, entry.site)]
        before = [
            old for old in map(Anchors(things).resolved, rivals) if old._replace(confirmed=True, weight=1.0) != entry
        ]
        report(lexicon, lexicon.learn([entry], teacher=TEACHER))
        for old in before:
            echo(f"It is no longer {rules.describe(old)}.")
        shipped = builtin.kinds().symbols | builtin.colours().symbols
        if not before and shipped.get(entry.word, entry.meaning) != entry.meaning:
            echo("That overrides its built-in meaning, until you forget or undo it.")


@click.command()
@click.argument("old")
@click.argument("new")
@world_option
@site_option
@lexicon_option
def rename(old: str, new: str, world: "World | None", site: str | None, lexicon_path: Path) -> None:
    """Change a word and keep its meaning.

    It changes at every site, unless you name one.

    \b
    Example:
      wayword lexicon rename dax "watering can"
    """
    with Lexicon(lexicon_path) as lexicon:
        report(lexicon, editing.rename(lexicon, old, new, sites=_reach(lexicon, world, site), teacher=TEACHER))


@click.command()
@click.argument("word")
@click.argument("into")
@world_option
@site_option
@lexicon_option
def merge(word: str, into: str, world: "World | None", site: str | None, lexicon_path: Path) -> None:
    """Make WORD another word for INTO, which gains its snapshots.

    \b
    Example:
      wayword lexicon merge dax mailbox
    """
    with Lexicon(lexicon_path) as lexicon:
        report(lexicon, editing.merge(lexicon, word, into, sites=_reach(lexicon, world, site), teacher=TEACHER))


@click.command()
@click.argument("snapshots", metavar="SNAPSHOT...", type=int, nargs=-1, required=True)
@click.option("--to", metavar="WORD", help="Give them to this kind, which may be new. Default: drop them.")
@lexicon_option
def split(snapshots: tuple[int, ...], to: str | None, lexicon_path: Path) -> None:
    """Split wrong snapshots off their kind. `show` gives their numbers.

    \b
    Examples:
      wayword lexicon split 17
      wayword lexicon split 17 18 --to drill
    """
    with Lexicon(lexicon_path) as lexicon:
        report(lexicon, editing.split(lexicon, snapshots, to, teacher=TEACHER))


@click.command()
@click.argument("word")
@click.option("--meaning", help="Only this one of its rival meanings.")
@world_option
@site_option
@lexicon_option
def forget(word: str, meaning: str | None, world: "World | None", site: str | None, lexicon_path: Path) -> None:
    """Forget a word, with its snapshots and confirmations.

    It goes from every site, unless you name one. It stays in the history, for `undo`, until you run `purge`.

    \b
    Examples:
      wayword lexicon forget dax
      wayword lexicon forget "my desk" --world lab.yaml
    """
    with Lexicon(lexicon_path) as lexicon:
        report(lexicon, lexicon.forget(word, meaning=meaning, sites=_reach(lexicon, world, site), teacher=TEACHER))


@click.command()
@click.argument("change", type=int, required=False)
@lexicon_option
def undo(change: int | None, lexicon_path: Path) -> None:
    """Undo the latest change, or any that `history` lists.

    To redo, undo the undo, by its number.

    \b
    Examples:
      wayword lexicon undo
      wayword lexicon undo 12
    """
    with Lexicon(lexicon_path) as lexicon:
        undone = lexicon.undo(change, teacher=TEACHER)
    echo(f"Undid change {undone.id}: {undone.summary}.")


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Don't ask first.")
@lexicon_option
def purge(yes: bool, lexicon_path: Path) -> None:
    """Erase forgotten words and pictures for good.

    The history goes with them, so no earlier change can be undone. All that the robot still knows stays.

    \b
    Example:
      wayword lexicon forget dax && wayword lexicon purge
    """
    if not lexicon_path.exists():  # a mistyped path must not pass for a purged file
        raise BadInput(f"There is no lexicon {lexicon_path} to purge.")
    with Lexicon(lexicon_path) as lexicon:
        changes, pictures = erasing.purgeable(lexicon)
        what = f"{counted(pictures, 'forgotten picture')} and the history of {counted(changes, 'change')}"
        if (changes or pictures) and not yes:
            require_consent(f"Erase {what}, for good?")
        erasing.purge(lexicon)
    echo(f"Erased {what}.")


@contextmanager
def at_site(lexicon: Lexicon, world: "World | None", site: str | None = None) -> Iterator[str]:
    """The site that --world or --site means, if any. Names that are added there are anchored afterwards."""
    if world is None:
        yield site or ""
        return
    from dialog.log.reader import world_then  # slow to import
    from grounder.lexicon import sites
    from world.maps import load_map

    floor_map = load_map(world.map_file) if world.map_file else None
    world = sites.recognised(lexicon, world, floor_map)
    yield site or world.site
    sites.keep_map(lexicon, world.site, floor_map)
    sites.settle(lexicon, world, site or world.site, world_then)


def report(lexicon: Lexicon, number: int) -> None:
    change, lost = editing.effect(lexicon, number)
    echo(f"Change {change.id}: {change.summary}.")
    if len(sites := editing.sites_touched(lexicon, number)) > 1:
        echo(f"That was at {len(sites)} sites: {', '.join(sites)}. `wayword lexicon undo {change.id}` takes this back.")
    if lost:
        echo(f"{counted(lost, 'snapshot')} went with it. `wayword lexicon undo {change.id}` takes this back.")


def _reach(lexicon: Lexicon, world: "World | None", site: str | None) -> Sites:
    with at_site(lexicon, world, site) as site:
        return ("", site) if site else None


COMMANDS = [add, rename, merge, split, forget, undo, purge]
