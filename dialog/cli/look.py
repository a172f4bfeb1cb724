"""Teaching kinds from photos, and naming what photos and recordings show."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialog.cli.lexicon_edit import TEACHER
from dialog.cli.models import consent, needed, vision_model_option
from dialog.cli.options import json_option, lexicon_option
from dialog.cli.output import echo, echo_json, echo_table
from grounder.lexicon import builtin, rules
from grounder.lexicon.entry import Entry
from grounder.lexicon.snapshot import MOST_SNAPSHOTS
from grounder.lexicon.store import Lexicon
from world.errors import BadInput
from world.perception.models import hub
from world.text import counted

if TYPE_CHECKING:
    from world.perception.appearance import AppearanceRecogniser
    from world.perception.snapshot import Snapshot
    from world.scene import Thing


@click.command(short_help="Teach a kind from photos of it.")
@click.argument("word")
@click.argument("images", nargs=-1, required=True, metavar="IMAGE...", type=click.Path(readable=False))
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
@click.argument("images", nargs=-1, required=True, metavar="IMAGE... | FOLDER", type=click.Path(readable=False))
@click.option("--no-depth", is_flag=True, help="Use only a recording's colour images.")
@json_option
@vision_model_option
@lexicon_option
def look(images: Sequence[str], no_depth: bool, as_json: bool, vision_model: Path | None, lexicon_path: Path) -> None:
    """Name the object in each photo, or list the things in a camera's recording.

    In a photo it knows the kinds taught with `wayword lexicon teach` or through a real camera. A photo may have 150
    megapixels and 200 MB. In a recording, which is a folder with a sequence.json, it also knows everyday kinds.

    \b
    Examples:
      wayword look desk/*.jpg --json
      wayword look recordings/lounge
    """
    if len(images) == 1 and Path(images[0]).is_dir():
        _show_things(_things_in(Path(images[0]), not no_depth, vision_model, lexicon_path), as_json)
    elif no_depth:
        raise click.UsageError("--no-depth is for a recording, which is one folder.")
    else:
        _name_photos(images, as_json, vision_model, lexicon_path)


def _things_in(folder: Path, with_depth: bool, vision_model: Path | None, lexicon_path: Path) -> "Sequence[Thing]":
    from grounder.lexicon.examples import examples
    from world.perception.real.pipeline import Networks, RealPerception
    from world.perception.real.recording import Recording

    recording = Recording(folder, with_depth=with_depth)
    with Lexicon(lexicon_path) as lexicon:
        known = examples(lexicon.snapshots(), simulated=False)
    models = hub.MODELS if known else hub.DETECTORS
    folders, trouble = hub.gather(models, vision_model, consent(is_asked_for=True))
    if not folders.keys() & hub.DETECTORS:
        raise hub.lack_of(hub.DETR, vision_model, trouble)
    for notice in hub.shortfall(models, folders, trouble):
        echo(notice, err=True)
    perception = RealPerception(recording, Networks.load(folders), now=lambda: 1.0)  # a recording has no clock
    perception.learn(known)
    with click.progressbar(recording, len(recording), file=sys.stderr, hidden=not sys.stderr.isatty()) as frames:
        for _ in frames:
            perception.study()
    return perception.things


def _show_things(things: "Sequence[Thing]", as_json: bool) -> None:
    from world.worldfile import thing_data

    if as_json:
        echo_json([{"objects": [thing_data(thing) for thing in things]}])
        return
    rows = [
        (one.id, one.kind or "unknown", one.colour or "", *(f"{n:.2f}" for n in (one.x, one.y, one.size, one.spread)))
        for one in things
    ]
    echo_table(("id", "kind", "colour", "x", "y", "width", "give or take"), rows, if_none="It shows no objects.")


def _name_photos(images: Sequence[str], as_json: bool, vision_model: Path | None, lexicon_path: Path) -> None:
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
    from world.perception.models.dinov2 import Dinov2

    return AppearanceRecogniser(Dinov2(needed(hub.DINOV2, folder)))
