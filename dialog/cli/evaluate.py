"""`wayword eval`."""

import json
from pathlib import Path
from typing import Any

import click

from dialog.cli.options import json_option
from world.errors import BadInput
from world.text import printable

_SHARES = ("right", "sure", "right_when_sure", "wrong_motion", "calibration_error")


@click.command("eval")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--show", type=click.IntRange(0), default=20, help="How many failures to list for each file. Default: 20."
)
@click.option("--lexicon", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Use its words too.")
@json_option
def evaluate(files: tuple[Path, ...], show: int, lexicon: Path | None, as_json: bool) -> None:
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
    for path in files:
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
