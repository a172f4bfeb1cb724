"""`wayword models`, and asking before a model is downloaded."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from dialog.cli.options import json_option
from dialog.cli.output import echo, echo_json, echo_table
from dialog.paths import data_folder
from world.errors import BadInput
from world.perception.models import hub
from world.perception.models.hub import Pretrained
from world.privacy import make_folder

# Passes `vision_model: Path | None`.
vision_model_option = click.option(
    "--vision-model",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    envvar="WAYWORD_VISION_MODEL",
    show_envvar=True,
    help="A folder of the models that real images need (see `wayword models`). Default: download them once.",
)


@click.command()
@click.option("--download", is_flag=True, help="Download those that are missing, without asking.")
@json_option
@vision_model_option
def models(download: bool, as_json: bool, vision_model: Path | None) -> None:
    """List the models that photos and real cameras use, and where they are. The simulator needs none.

    For a machine that stays offline, put each model's files in a folder of its name, such as FOLDER/detr-resnet-50,
    and give --vision-model FOLDER.
    """
    if download and vision_model:
        raise BadInput("--download fills the Hugging Face cache, which is not used with --vision-model.")
    found, trouble = hub.gather(hub.MODELS, vision_model, _announce if download else hub.never)
    if trouble:
        raise hub.lack_of(next(one for one in hub.MODELS if one not in found), None, trouble)
    if as_json:
        paths = {model: str(path) for model, path in found.items()}
        echo_json({"model": one.name, "megabytes": one.megabytes, "path": paths.get(one)} for one in hub.MODELS)
    else:
        rows = [(one.name, one.megabytes, "yes" if one in found else "no", one.purpose) for one in hub.MODELS]
        echo_table(("model", "MB", "here", "used"), rows)


def needed(model: Pretrained, folder: Path | None) -> Path:
    """For a command that can do nothing without it."""
    found, trouble = hub.gather([model], folder, _ask if _has_a_terminal() else _announce)
    if not found:
        raise hub.lack_of(model, folder, trouble)
    return found[model]


def consent(*, is_asked_for: bool) -> hub.Consent:
    """For a camera, which can do without each. With nobody to ask, only a camera that was asked for downloads."""
    if _has_a_terminal():
        return _ask_once
    return lambda model: is_asked_for and not _refusal(model).exists() and _announce(model)


def _has_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _announce(model: Pretrained) -> bool:
    echo(f"Downloading {model.name} ({model.megabytes} MB), {model.purpose}.", err=True)
    return True


def _ask(model: Pretrained) -> bool:
    return click.confirm(f"Download {model.name} ({model.megabytes} MB), {model.purpose}?", default=True, err=True)


def _ask_once(model: Pretrained) -> bool:
    if _refusal(model).exists():
        return False
    if _ask(model):
        return True
    with suppress(OSError):  # it will only be asked again
        make_folder(data_folder())
        _refusal(model).touch()
        echo("I won't ask again. `wayword models --download` fetches it.", err=True)
    return False


def _refusal(model: Pretrained) -> Path:
    return data_folder() / f"declined-{model.folder_name}"
