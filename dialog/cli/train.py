"""`wayword train`."""

import time
from importlib.resources import files
from pathlib import Path

import click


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
    from corpora import corpus
    from grounder import training, weights

    start = time.perf_counter()
    references, commands = corpus.references(), corpus.commands()
    fitted = training.train(references, commands)
    path = output or Path(str(files("grounder") / "weights.json"))
    weights.save(fitted, path)
    click.echo(
        f"Fitted {len(fitted)} weights to {len(references)} descriptions and {len(commands)} commands "
        f"in {time.perf_counter() - start:.0f} s, and wrote {path}."
    )
