"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem

from dialog.paths import data_folder

if TYPE_CHECKING:
    from world.worldfile import World


def default_lexicon() -> Path:
    return data_folder() / "lexicon.db"


def _load_world(ctx: click.Context, _option: click.Parameter, file_or_demo: str | None) -> "World | None":
    if file_or_demo is None or ctx.resilient_parsing:
        return None
    from world.worldfile import find_world  # slow to import

    return find_world(file_or_demo)


def _complete_world(_ctx: click.Context, _option: click.Parameter, start: str) -> list[CompletionItem]:
    from world.worldfile import demo_names

    demos = [CompletionItem(name) for name in demo_names() if start and name.startswith(start)]
    return demos or [CompletionItem(start, type="file")]


# Passes `lexicon_path: Path`.
lexicon_option = click.option(
    "--lexicon",
    "lexicon_path",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    default=default_lexicon,
    help="The SQLite file of learned words, made if missing. Default: lexicon.db in your data folder.",
)

# Passes `world: World | None`.
world_option = click.option(
    "--world",
    metavar="FILE|DEMO",
    callback=_load_world,
    shell_complete=_complete_world,
    help="A world file, or a demo: playground, office, twins or workshop.",
)

# Passes `as_json: bool`.
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON, one record a line.")
