"""The commands that work through corpora: `wayword ground`, `eval` and `train`."""

import io
import json
import sys
import time
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dialog.cli.options import json_option, world_option
from dialog.cli.output import write_rows
from world.errors import BadInput
from world.text import printable

if TYPE_CHECKING:  # slow to import
    from world.worldfile import World

_SHARES = ("right", "sure", "right_when_sure", "wrong_motion", "calibration_error")

words_option = click.option(
    "--lexicon", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Use its learned words too."
)


@click.command()
@click.argument("path", metavar="[FILE]", required=False, type=click.Path(path_type=Path))
@world_option
@words_option
def ground(path: Path | None, world: "World | None", lexicon: Path | None) -> None:
    """Read JSON Lines of {"text", "world"}, and write the turn that a fresh conversation would begin with.

    It reads standard input, or FILE, which may be CSV. It never moves, learns or logs. A line's "id" is echoed, and a
    line that can't be read gets a record with an "error". --world is for the lines that have none.

    \b
    Examples:
      echo '{"text": "turn left 30 degrees"}' | wayword ground
      wayword ground --lexicon study.db < sentences.jsonl
      wayword ground --world office sentences.csv
    """
    from dialog.evaluation.first_turns import FirstTurns
    from dialog.evaluation.rows import Worlds, json_rows, read_rows
    from dialog.state.turn import Stance, Turn

    turns, worlds = FirstTurns(lexicon), Worlds(world)
    rows = read_rows(path, ("id", "text", "world")) if path else json_rows(_standard_input(), "input")
    for number, row in rows:
        place, given = f"{path or 'input'}, line {number}", row if isinstance(row, dict) else {}
        try:
            if isinstance(row, BadInput):
                raise row
            if not isinstance(text := given.get("text"), str):
                raise BadInput(f'{place}: it should be an object with a "text", such as {{"text": "go to the cone"}}.')
            record = turns.of(text, worlds.of(given.get("world"), place, path.parent if path else Path())).record()
        except BadInput as error:
            record = Turn(Stance.REFUSE, str(error)).record() | {"error": str(error)}
        print(json.dumps(({"id": given["id"]} if "id" in given else {}) | record), flush=True)


def _standard_input() -> Iterable[str]:
    return io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace")


@click.command("eval")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--show", type=click.IntRange(0), default=20, help="How many failures to list for each file. Default: 20."
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a row for each item to this .csv or JSON Lines file.",
)
@click.option("--force", is_flag=True, help="Replace that file if there is one.")
@world_option
@words_option
@json_option
def evaluate(
    paths: tuple[Path, ...],
    show: int,
    output: Path | None,
    force: bool,
    world: "World | None",
    lexicon: Path | None,
    as_json: bool,
) -> None:
    """Score corpora of descriptions, commands or conversations, and show failures and calibration.

    A corpus is JSON Lines or CSV. --world is for the lines that have none.

    \b
    Examples:
      wayword eval descriptions.jsonl
      wayword eval --json --show 0 study/*.jsonl
      wayword eval --world lab.yaml sentences.csv -o scored.csv
    """
    from dialog.evaluation.first_turns import FirstTurns
    from dialog.evaluation.formats import read_items
    from dialog.evaluation.judging import ROW_COLUMNS, judge
    from dialog.evaluation.scores import figures

    _refuse_to_replace(output, paths, force)
    turns, rows = FirstTurns(lexicon), []
    for path in paths:
        verdicts = [judge(item, where, turns) for item, where in list(read_items(path, world))]
        rows += [{"file": str(path)} | verdict.row() for verdict in verdicts]
        found = figures(verdicts)
        if as_json:
            click.echo(json.dumps({"file": str(path)} | found))
        else:
            click.echo("\n".join(map(printable, _report(path, found, show))))
    if output:
        write_rows(("file", *ROW_COLUMNS), rows, output, force)


def _refuse_to_replace(output: Path | None, corpora: Iterable[Path], force: bool) -> None:
    """Before the work is done, and not after."""
    if output and output.is_file():
        if any(path.exists() and output.samefile(path) for path in corpora):
            raise BadInput(f"{output} is the corpus itself. Name another file.")
        if not force:
            raise BadInput(f"{output} exists. Add --force to replace it.")


def _report(path: Path, found: dict[str, Any], show: int) -> list[str]:
    shares = ", ".join(f"{name} {found[name]:.3f}" for name in _SHARES if name in found)
    lines = [f"{path}: {found['lines']} lines, {shares}"]
    lines += [f"  {kind:<20} {right:.2f}" for kind, right in found.get("kinds", {}).items()]
    if bands := found.get("calibration"):
        lines.append("  confidence    lines   mean  right")
        lines += [
            "  {from:.2f} to {to:.2f} {lines:>6}   {confidence:.2f}   {right:.2f}".format(**band) for band in bands
        ]
    failures = found["failures"]
    lines += [f"  {failure}" for failure in failures[:show]]
    return [*lines, f"  ...and {len(failures) - show} more failures"] if len(failures) > show else lines


@click.command()
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: the weights that Wayword uses."
)
def train(output: Path | None) -> None:
    """Fit the grounder's weights to the corpus in corpora/. The same corpus always gives the same weights.

    \b
    Examples:
      wayword train
      wayword train --output trial.json
    """
    from corpora import corpus, rooms
    from grounder import training, weights

    start = time.perf_counter()
    references, commands = corpus.references(), corpus.commands()
    in_rooms = [*map(corpus.in_room, rooms.written())]
    fitted = training.train(references, in_rooms, commands)
    total = len(references) + sum(map(len, in_rooms))
    path = output or Path(str(files("grounder") / "weights.json"))
    weights.save(fitted, path)
    click.echo(
        f"Fitted {len(fitted)} weights to {total} descriptions and {len(commands)} commands "
        f"in {time.perf_counter() - start:.0f} s, and wrote {path}."
    )
