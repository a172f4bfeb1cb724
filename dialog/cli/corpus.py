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

from dialog.cli.options import json_option, weights_option, world_option
from dialog.cli.output import echo, write_out, write_rows
from grounder.weights import as_text, load
from world.errors import BadInput
from world.text import counted, printable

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
@weights_option
def ground(path: Path | None, world: "World | None", lexicon: Path | None, weights: Path | None) -> None:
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
    from dialog.evaluation.rows import json_rows, read_rows
    from dialog.state.turn import Stance, Turn

    turns, folder = FirstTurns(lexicon, load(weights), world), path.parent if path else Path()
    rows = read_rows(path, ("id", "text", "world")) if path else json_rows(_standard_input(), "input")
    for number, row in rows:
        echoed = {"id": row["id"]} if isinstance(row, dict) and "id" in row else {}
        try:
            if isinstance(row, BadInput):
                raise row
            record = turns.of(row, f"{path or 'input'}, line {number}", folder).record()
        except BadInput as error:
            record = Turn(Stance.REFUSE, str(error)).record() | {"error": str(error)}
        print(json.dumps(echoed | record), flush=True)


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
@weights_option
@json_option
def evaluate(
    paths: tuple[Path, ...],
    show: int,
    output: Path | None,
    force: bool,
    world: "World | None",
    lexicon: Path | None,
    weights: Path | None,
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

    _check_output(output, paths, force)
    turns, rows = FirstTurns(lexicon, load(weights), world), []
    for path in paths:
        verdicts = [judge(item, where, turns) for item, where in read_items(path, turns)]
        rows += [{"file": str(path)} | verdict.row() for verdict in verdicts]
        found = figures(verdicts)
        if as_json:
            click.echo(json.dumps({"file": str(path)} | found))
        else:
            click.echo("\n".join(map(printable, _report(path, found, show))))
    if output:
        _write_scored(("file", *ROW_COLUMNS), rows, output, force)


def _write_scored(columns: tuple[str, ...], rows: list[dict[str, Any]], output: Path, force: bool) -> None:
    """In a table, each of the author's notes is a column again, to slice the results by."""
    if output.suffix.lower() == ".csv":
        for row in (one for one in rows if isinstance(one["meta"], dict)):
            row |= {f"meta.{name}": note for name, note in row.pop("meta").items()}
        columns = (*columns, *dict.fromkeys(name for row in rows for name in row if name not in columns))
    write_rows(columns, rows, output, force)


def _check_output(output: Path | None, corpora: Iterable[Path], force: bool) -> None:
    """Before the work is done, and not after."""
    if output and not output.parent.is_dir():
        raise BadInput(f"Can't write {output}: there is no folder {output.parent}.")
    if output and output.is_file():
        if any(path.exists() and output.samefile(path) for path in corpora):
            raise BadInput(f"{output} is the corpus itself. Name another file.")
        if not force:
            raise BadInput(f"{output} exists. Add --force to replace it.")


def _shares(found: dict[str, Any]) -> str:
    return ", ".join(f"{name} {found[name]:.3f}" for name in _SHARES if name in found)


def _report(path: Path, found: dict[str, Any], show: int) -> list[str]:
    lines = [f"{path}: {counted(found['lines'], 'line')}, {_shares(found)}"]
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
@click.argument("paths", metavar="[CORPUS]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--log", "from_log", is_flag=True, help="Use the choices that users made when asked, from the log.")
@click.option("--participant", metavar="ID", help="With --log: only this participant's.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Default: weights.json, or with no data of yours, the weights that Wayword uses.",
)
@click.option("--force", is_flag=True, help="Replace that file if there is one.")
@world_option
@words_option
@json_option
def train(
    paths: tuple[Path, ...],
    from_log: bool,
    participant: str | None,
    output: Path | None,
    force: bool,
    world: "World | None",
    lexicon: Path | None,
    as_json: bool,
) -> None:
    """Fit weights to your own descriptions, for --weights, and score them on lines that are held out.

    With no corpus and no --log, it refits Wayword's own weights to corpora/. The same data gives the same weights.

    \b
    Examples:
      wayword train descriptions.csv -o ours.json
      wayword train --log --participant p07 -o p07.json
      wayword train --output trial.json
    """
    if participant is not None and not from_log:
        raise click.UsageError("--participant needs --log.")
    if not (paths or from_log):
        if world or lexicon or as_json:
            raise click.UsageError("Name a corpus, or add --log.")
        return _refit(output or Path(str(files("grounder") / "weights.json")))
    from dialog.cli.log import open_log
    from dialog.evaluation.first_turns import FirstTurns
    from dialog.evaluation.formats import read_items
    from dialog.evaluation.tuning import confirmed_choices, tune

    _check_output(output := output or Path("weights.json"), paths, force)
    turns = FirstTurns(lexicon, default=world)
    lines = [line for path in paths for line in read_items(path, turns)]
    if from_log:
        lines += confirmed_choices(log := open_log(), log.conversations(participant=participant))
    described = [(item, where) for item, where in lines if item.target is not None and not item.turns]
    tuned = tune(described, turns)
    write_out(as_text(tuned.weights), output, force)
    scores = {"before": tuned.before, "after": tuned.after}
    scores = {when: {name: found[name] for name in _SHARES if name in found} for when, found in scores.items()}
    if as_json:
        counts = {"descriptions": len(described), "by_scene": tuned.is_by_scene}
        counts |= {"mended": tuned.mended, "spoilt": tuned.spoilt}
        return click.echo(json.dumps({"file": str(output)} | counts | scores))
    apart = "in whole scenes" if tuned.is_by_scene else "at random"
    echo(f"{len(described):,} descriptions were held out, a quarter at a time, {apart}:")
    for name, found in zip(("shipped weights", "fitted to the rest"), scores.values(), strict=True):
        echo(f"  {name:<20}{_shares(found)}")
    echo(f"  {tuned.mended:,} became right, and {tuned.spoilt:,} became wrong.")
    if passed := len(lines) - len(described):
        echo(f"Passed over {counted(passed, 'line')} with no target.")
    return echo(f"Wrote {output}, fitted to all {len(described):,}. Use it with --weights.")


def _refit(path: Path) -> None:
    from corpora import corpus, rooms
    from grounder import training

    start = time.perf_counter()
    references, commands = corpus.references(), corpus.commands()
    in_rooms = [*map(corpus.in_room, rooms.written())]
    fitted = training.train(references, in_rooms, commands)
    total = len(references) + sum(map(len, in_rooms))
    path.write_text(as_text(fitted), "utf-8")
    click.echo(
        f"Fitted {len(fitted)} weights to {total} descriptions and {len(commands)} commands "
        f"in {time.perf_counter() - start:.0f} s, and wrote {path}."
    )
