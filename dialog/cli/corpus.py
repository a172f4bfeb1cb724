"""The commands that work through corpora: `wayword ground`, `eval` and `train`."""

import io
import json
import sys
import time
from importlib.resources import files
from pathlib import Path
from typing import Any

import click

from dialog.cli.options import json_option
from world.errors import BadInput
from world.text import printable

_SHARES = ("right", "sure", "right_when_sure", "wrong_motion", "calibration_error")

words_option = click.option(
    "--lexicon", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Use its learned words too."
)


@click.command()
@words_option
def ground(lexicon: Path | None) -> None:
    """Read JSON Lines of {"text", "world"}, and write the turn that a fresh conversation would begin with.

    It never moves, learns or logs. A line that can't be read gets a record with an "error".

    \b
    Examples:
      echo '{"text": "turn left 30 degrees"}' | wayword ground
      wayword ground --lexicon study.db < sentences.jsonl
    """
    from dialog.evaluation.first_turns import FirstTurns
    from dialog.state.turn import Stance, Turn
    from world.files import parse_json

    turns = FirstTurns(lexicon)
    for number, line in enumerate(io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace"), 1):
        if not line.strip():
            continue
        try:
            record = turns.of(parse_json(line, "input", number), f"input, line {number}").record()
        except BadInput as error:
            record = Turn(Stance.REFUSE, str(error)).record() | {"error": str(error)}
        print(json.dumps(record), flush=True)


@click.command("eval")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--show", type=click.IntRange(0), default=20, help="How many failures to list for each file. Default: 20."
)
@words_option
@json_option
def evaluate(paths: tuple[Path, ...], show: int, lexicon: Path | None, as_json: bool) -> None:
    """Score JSON Lines corpora of descriptions, commands or conversations, and show failures and calibration.

    \b
    Examples:
      wayword eval descriptions.jsonl
      wayword eval --json --show 0 study/*.jsonl
    """
    from dialog.evaluation.first_turns import FirstTurns
    from dialog.evaluation.formats import read_items
    from dialog.evaluation.judging import judge
    from dialog.evaluation.scores import figures

    turns = FirstTurns(lexicon)
    for path in paths:
        if not (items := list(read_items(path))):
            raise BadInput(f"{path} is empty.")
        found = figures([judge(item, place, path.parent, turns, lexicon) for place, item in items])
        if as_json:
            click.echo(json.dumps({"file": str(path)} | found))
        else:
            click.echo("\n".join(map(printable, _report(path, found, show))))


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
