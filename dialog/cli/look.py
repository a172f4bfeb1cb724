"""Teaching kinds from photos, and naming what photos show."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialog.cli.lexicon_edit import TEACHER
from dialog.cli.options import json_option, lexicon_option
from dialog.cli.output import echo, echo_json
from grounder.lexicon import builtin, rules
from grounder.lexicon.entry import Entry
from grounder.lexicon.snapshot import MOST_SNAPSHOTS
from grounder.lexicon.store import Lexicon
from world.errors import BadInput
from world.text import counted

if TYPE_CHECKING:
    from world.perception.appearance import AppearanceRecogniser
    from world.perception.snapshot import Snapshot

images_argument = click.argument("images", nargs=-1, required=True, metavar="IMAGE...", type=click.Path(readable=False))

# Passes `vision_model: Path | None`.
vision_model_option = click.option(
    "--vision-model",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    envvar="WAYWORD_VISION_MODEL",
    show_envvar=True,
    help="A folder with facebook/dinov2-small's config.json and model.safetensors. Default: download it once.",
)


@click.command(short_help="Teach a kind from photos of it.")
@click.argument("word")
@images_argument
@vision_model_option
@lexicon_option
def teach(word: str, images: Sequence[str], vision_model: Path | None, lexicon_path: Path) -> None:
    """Teach a kind from photos of it, each with one object in the middle.

    Several objects from several sides teach it best. A photo may have 150 megapixels and 200 MB.

    \b
    Example:
      wayword lexicon teach mug photos/mug-*.jpg
    """
    from grounder.lexicon.examples import to_store

    word = rules.tidy_word(word)
    if len(images) > MOST_SNAPSHOTS:
        raise BadInput(f"That is {len(images):,} photos, and a kind keeps at most {MOST_SNAPSHOTS}.")
    with Lexicon(lexicon_path) as lexicon:
        kind, entries = _kind_of(word, lexicon)
        views, recogniser = _read(images), _recogniser(vision_model)
        for view in views:
            recogniser.embedding(view)
        before = len(lexicon.snapshots())
        lexicon.learn(entries, teacher=TEACHER, snapshots={kind: to_store(views)})
        added = len(lexicon.snapshots()) - before
    echo(f'Learned "{word}" from {counted(added, "new photo")}.')
    if added < len(views):
        echo(f"Left out {len(views) - added}: known already, or past the {MOST_SNAPSHOTS} that a kind keeps.")


@click.command()
@images_argument
@json_option
@vision_model_option
@lexicon_option
def look(images: Sequence[str], as_json: bool, vision_model: Path | None, lexicon_path: Path) -> None:
    """Name the object in each photo, or say that its kind is unknown.

    It knows the kinds taught with `wayword lexicon teach` or through a real camera. A photo may have 150 megapixels
    and 200 MB.

    \b
    Example:
      wayword look desk/*.jpg --json
    """
    from grounder.lexicon.examples import examples
    from world.perception.recognition import verdict

    views = _read(images)
    with Lexicon(lexicon_path) as lexicon:
        known = examples(lexicon.snapshots(), simulated=False)
    recogniser = _recogniser(vision_model) if known else None
    if recogniser:
        recogniser.learn(known)
    else:
        click.echo("No kind has been taught from photos yet. Use `wayword lexicon teach WORD IMAGE...`.", err=True)
    for image, view in zip(images, views, strict=True):
        word, p = verdict(recogniser.scores(view) if recogniser else {})
        if as_json:
            echo_json([{"image": image, "word": word, "p": round(p, 3)}])
        else:
            echo(f"{image}: {word or 'an unknown kind'} ({p:.0%})")


def _kind_of(word: str, lexicon: Lexicon) -> tuple[str, list[Entry]]:
    """The kind that the word stands for, and the entry that it needs if it is new."""
    for entry in lexicon.entries():
        if entry.word == word and entry.confirmed and not entry.site:
            if entry.category != "kind":
                raise BadInput(f'"{word}" is {rules.describe(entry)}. Forget that first, or choose another word.')
            return entry.meaning, []
    if word in builtin.kinds().symbols:
        return builtin.kinds().symbol(word), []
    return word, [Entry(word, "kind", word)]


def _read(images: Sequence[str]) -> "list[Snapshot]":
    from world.perception.pictures import read_photo
    from world.perception.snapshot import Snapshot

    return [Snapshot(read_photo(Path(image))) for image in images]


def _recogniser(folder: Path | None) -> "AppearanceRecogniser":
    from world.perception.appearance import AppearanceRecogniser
    from world.perception.dinov2 import load_model

    return AppearanceRecogniser(load_model(folder))
