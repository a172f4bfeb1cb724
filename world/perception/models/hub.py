"""Where the models come from: a folder that the user names, or the Hugging Face hub and its cache."""

import os
from collections.abc import Callable, Container, Iterable
from pathlib import Path
from typing import NamedTuple

from world.errors import BadInput, NoConnection, WaywordError

WEIGHTS = ("config.json", "model.safetensors")
PATIENCE = 4.0  # seconds for the hub to answer, unless the client's own setting says otherwise


class Pretrained(NamedTuple):
    name: str
    megabytes: int
    purpose: str
    files: tuple[str, ...] = WEIGHTS

    @property
    def folder_name(self) -> str:
        return self.name.partition("/")[2]


DETR = Pretrained("facebook/detr-resnet-50", 167, "to recognise chairs, tables, people and other common things")
OWLVIT = Pretrained(
    "google/owlvit-base-patch32",
    613,
    "to recognise doors, boxes, printers and whatever else you name",
    (*WEIGHTS, "vocab.json", "merges.txt"),
)
DINOV2 = Pretrained("facebook/dinov2-small", 88, "to learn new kinds from pictures")
DETECTORS = (DETR, OWLVIT)
MODELS = (*DETECTORS, DINOV2)

Consent = Callable[[Pretrained], bool]


def locate(model: Pretrained, folder: Path | None = None) -> Path | None:
    """Where it lies on this machine, if it does. Given a folder, nowhere else is tried."""
    if folder:
        if (folder / model.folder_name).is_dir():
            return folder / model.folder_name
        return folder if model == DINOV2 and (folder / WEIGHTS[0]).exists() else None
    from huggingface_hub import try_to_load_from_cache  # slow to import

    paths = [try_to_load_from_cache(model.name, name) for name in model.files]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def never(_: Pretrained) -> bool:
    return False


def gather(models: Iterable[Pretrained], folder: Path | None, agrees: Consent) -> tuple[dict[Pretrained, Path], str]:
    """Those that are here, or that the user agrees to download. Then why a download failed, if one did."""
    found, trouble = {model: locate(model, folder) for model in models}, ""
    for model in [] if folder else [model for model, path in found.items() if not path]:
        try:
            found[model] = _download(model) if agrees(model) else None
        except Exception as error:  # the client's errors share no base class, and change with its HTTP library
            trouble = f"{model.name} can't be downloaded ({type(error).__name__})."
            if getattr(error, "response", None) is None:  # the hub is out of reach, for the others too
                break
    return {model: path for model, path in found.items() if path}, trouble


def lack_of(model: Pretrained, folder: Path | None, trouble: str) -> WaywordError:
    files = " and ".join(model.files)
    if folder:
        return BadInput(f"{folder / model.folder_name} must hold {files} of {model.name}.")
    remedy = (
        f"Real images need the model {model.name} ({model.megabytes} MB). Run `wayword models --download` when "
        f"online, or copy its {files} from https://huggingface.co/{model.name} to FOLDER/{model.folder_name}, "
        "and give --vision-model FOLDER."
    )
    return NoConnection(f"{trouble} {remedy}") if trouble else WaywordError(remedy)


def shortfall(models: Iterable[Pretrained], found: Container[Pretrained], trouble: str) -> list[str]:
    """A notice of those that are missing, if any is."""
    lacks = [f"{model.name}, {model.purpose}" for model in models if model not in found]
    return [f"{trouble} I lack {'; and '.join(lacks)}. See `wayword models`.".strip()] if lacks else []


def _download(model: Pretrained) -> Path:
    """The hub's client shows the progress, on standard error."""
    import huggingface_hub as hub

    patience = float(os.environ.get("HF_HUB_ETAG_TIMEOUT", PATIENCE))
    # A download would retry for half a minute before it gave up, and this asks only once.
    hub.get_hf_file_metadata(hub.hf_hub_url(model.name, model.files[0]), timeout=patience)
    return Path([hub.hf_hub_download(model.name, name) for name in model.files][-1]).parent
