"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from dialog.paths import data_folder

if TYPE_CHECKING:
    from world.worldfile import World

_MAP_FILE = "wayword.map_file"
_Command = TypeVar("_Command", bound=Callable[..., Any])


def default_lexicon() -> Path:
    return data_folder() / "lexicon.db"


def _load_world(ctx: click.Context, _option: click.Parameter, file_or_demo: str | None) -> "World | None":
    map_file = ctx.meta.pop(_MAP_FILE, None)
    if ctx.resilient_parsing or (file_or_demo is None and map_file is None):
        return None
    from world.worldfile import find_world  # slow to import

    world = None if file_or_demo is None else find_world(file_or_demo)
    if map_file is None:
        return world
    from world.maps import load_map
    from world.planning.starting import on_map

    return on_map(world, map_file, load_map(map_file))


def _note_map(ctx: click.Context, _option: click.Parameter, map_file: Path | None) -> None:
    ctx.meta[_MAP_FILE] = map_file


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

# Passes `weights: Path | None`.
weights_option = click.option(
    "--weights",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Weights from `wayword train`. Default: Wayword's own.",
)

_world_option = click.option(
    "--world",
    metavar="FILE|DEMO",
    callback=_load_world,
    shell_complete=_complete_world,
    help="A world file, or a demo: playground, office, twins or workshop.",
)

_map_option = click.option(
    "--map",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    is_eager=True,  # so that it is noted before the world is loaded
    expose_value=False,
    callback=_note_map,
    help="A ROS map file, alone or in place of the world's.",
)


def world_option(command: _Command) -> _Command:
    """Passes `world: World | None`, made from --world and --map."""
    return _world_option(_map_option(command))


# Passes `as_json: bool`.
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON, one record a line.")
