"""The commands of `wayword lexicon` that write and read other files."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialog.cli.lexicon_edit import TEACHER, at_site, report, site_option
from dialog.cli.options import json_option, lexicon_option, world_option
from dialog.cli.output import echo, echo_json, echo_table, write_out
from grounder.lexicon import browsing, exporting, facts, importing, rules
from grounder.lexicon.entry import Entry
from grounder.lexicon.snapshot import PNG
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.privacy import make_file, make_folder
from world.text import counted

if TYPE_CHECKING:
    from world.worldfile import World


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--force", is_flag=True, help="Replace the file if there is one.")
@lexicon_option
def export(file: Path | None, force: bool, lexicon_path: Path) -> None:
    """Write the lexicon as text that diffs well.

    \b
    Examples:
      wayword lexicon export words.jsonl
      wayword lexicon export | diff words.jsonl -
    """
    if not lexicon_path.exists():  # a mistyped path must not replace a backup with an empty one
        raise BadInput(f"There is no lexicon {lexicon_path} to export.")
    with Lexicon(lexicon_path) as lexicon:
        write_out(exporting.export(lexicon), file, force)


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--on-conflict", type=click.Choice(["keep", "replace"], False), help="What becomes of your own meaning.")
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@world_option
@site_option
@lexicon_option
@json_option
def import_(
    file: Path,
    on_conflict: importing.Choice | None,
    dry_run: bool,
    world: "World | None",
    site: str | None,
    lexicon_path: Path,
    as_json: bool,
) -> None:
    """Add an export, or a file of places, to the lexicon: all of it, or nothing.

    Places may be in CSV, YAML or JSON, as in RViz's waypoint files, and belong to a world. Where a word means
    something else here, the conflicts are shown, and nothing changes until you choose.

    \b
    Examples:
      wayword lexicon import words.jsonl --dry-run
      wayword lexicon import words.jsonl --on-conflict keep
      wayword lexicon import waypoints.yaml --world lab.yaml
    """
    from grounder.lexicon.exportfile import read_export  # slow to import
    from grounder.lexicon.placefile import holds_places, read_places

    incoming = None if holds_places(file) else read_export(file)
    if incoming and (world or site):
        raise BadInput("An export says which site each place is at, so it takes no --world or --site.")
    if not (incoming or world or site):
        raise BadInput("Places belong to a world. Say which with --world or --site.")
    with Lexicon(lexicon_path, frozen=dry_run) as lexicon, at_site(lexicon, world, site) as site:
        incoming = incoming or read_places(file, site)
        plan = importing.preview(lexicon, incoming, on_conflict)
        _echo_plan(plan, as_json)
        if dry_run:
            return
        if plan.contested and not on_conflict:
            raise WaywordError("Nothing was imported. Choose --on-conflict keep or --on-conflict replace.")
        change = importing.apply(lexicon, incoming, on_conflict, teacher=TEACHER)
        if as_json:
            return
        if change is None:
            echo("There was nothing to add.")
        else:
            report(lexicon, change)


@click.command()
@click.argument("word")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@lexicon_option
def snapshots(word: str, folder: Path, lexicon_path: Path) -> None:
    """Save a kind's snapshots as pictures, named by their numbers.

    \b
    Example:
      wayword lexicon snapshots dax pictures/
    """
    with Lexicon(lexicon_path) as lexicon:
        numbers = {row["id"] for row in browsing.details(lexicon, word).snapshots}
        images = {
            folder / f"snapshot-{snapshot.id}.{'png' if snapshot.image.startswith(PNG) else 'jpg'}": snapshot.image
            for snapshot in lexicon.snapshots()
            if snapshot.id in numbers
        }
    if not images:
        raise WaywordError(f'"{word}" has no snapshots.')
    for path, image in images.items():
        if path.exists() and path.read_bytes() != image:
            raise BadInput(f"{path} exists, and is another picture. Name another folder.")
    make_folder(folder)
    for path, image in images.items():
        make_file(path)
        path.write_bytes(image)
        echo(str(path))


def _echo_plan(plan: importing.Plan, as_json: bool) -> None:
    conflicts = [(c.word, _told(c.ours), _told(c.theirs), c.site) for c in plan.conflicts]
    conflicts += [(ours.word, facts.describe(ours), facts.describe(new), ours.site) for ours, new in plan.disputes]
    counts = {name: len(getattr(plan, name)) for name in ("words", "feedback", "snapshots", "sites")}
    counts |= {"facts": len(plan.facts)} if plan.facts else {}
    if as_json:
        keys = ("word", "ours", "theirs", "site")
        echo_json([counts | {"conflicts": [dict(zip(keys, conflict, strict=True)) for conflict in conflicts]}])
        return
    nouns = ("word", "verdict", "snapshot", "remembered site", "fact")
    echo(f"New: {', '.join(map(counted, counts.values(), nouns))}. {counted(len(conflicts), 'conflict')}.")
    if conflicts:
        echo_table(("word", "here", "in the file", "site"), conflicts)


def _told(entries: list[Entry]) -> str:
    return " or ".join(
        rules.describe(entry)
        + (f" facing {entry.pose.yaw:g}" if entry.pose else "")
        + ("" if entry.confirmed else f" (guess, {entry.weight:.2g})")
        for entry in entries
    )


COMMANDS = [export, import_, snapshots]
