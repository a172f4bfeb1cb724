"""`wayword ground`."""

import io
import json
import sys
from pathlib import Path

import click


@click.command()
@click.option(
    "--lexicon", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Use its learned words too."
)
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
    from world.errors import BadInput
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
