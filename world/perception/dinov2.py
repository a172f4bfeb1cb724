"""DINOv2 (Oquab et al. 2023), the vision transformer that describes real images, run in NumPy."""

import hashlib
import json
import math
from pathlib import Path

import cv2
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from world.errors import BadInput, NoConnection
from world.perception.frame import Floats, Image

MODEL = "facebook/dinov2-small"
FILES = ["config.json", "model.safetensors"]
SIDE = 224
MEAN, SPREAD = np.array([0.485, 0.456, 0.406], np.float32), np.array([0.229, 0.224, 0.225], np.float32)


class Dinov2:
    def __init__(self, folder: Path) -> None:
        try:
            config = json.loads((folder / FILES[0]).read_bytes())
            self._heads, self._layers = int(config["num_attention_heads"]), int(config["num_hidden_layers"])
            self._weights = {name: w.astype(np.float32, copy=False) for name, w in load_file(folder / FILES[1]).items()}
            self._patch = self._weights["embeddings.patch_embeddings.projection.weight"].shape[-1]
            self._positions = self._fit_positions(self._weights["embeddings.position_embeddings"][0])
            last = self._weights[f"encoder.layer.{self._layers - 1}.mlp.fc2.weight"]
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise BadInput(f"{folder} must hold {' and '.join(FILES)} of {MODEL}: {error}") from error
        self.width = len(last)
        self.name = f"dinov2-{SIDE}-{hashlib.sha256(last.tobytes()).hexdigest()[:12]}"

    def embed(self, image: Image) -> Floats:
        """A unit vector for the middle of the image."""
        cells = SIDE // self._patch
        patches = _prepare(image).reshape(cells, self._patch, cells, self._patch, 3).transpose(0, 2, 4, 1, 3)
        tokens = self._linear(patches.reshape(cells * cells, -1), "embeddings.patch_embeddings.projection")
        tokens = np.vstack([self._weights["embeddings.cls_token"][0], tokens]) + self._positions
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attend(self._norm(tokens, f"{layer}.norm1"), f"{layer}.attention")
            tokens += attended * self._weights[f"{layer}.layer_scale1.lambda1"]
            hidden = _gelu(self._linear(self._norm(tokens, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
            tokens += self._linear(hidden, f"{layer}.mlp.fc2") * self._weights[f"{layer}.layer_scale2.lambda1"]
        summary = self._norm(tokens[:1], "layernorm")[0]
        return np.asarray(summary / np.linalg.norm(summary), np.float32)

    def _attend(self, tokens: Floats, name: str) -> Floats:
        query, key, value = (
            self._linear(tokens, f"{name}.attention.{part}").reshape(len(tokens), self._heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = (query / math.sqrt(query.shape[-1])) @ key.swapaxes(1, 2)
        scores = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = scores @ value / scores.sum(axis=-1, keepdims=True)
        return self._linear(mixed.swapaxes(0, 1).reshape(tokens.shape), f"{name}.output.dense")

    def _linear(self, tokens: Floats, name: str) -> Floats:
        weight = self._weights[f"{name}.weight"]
        return np.asarray(tokens @ weight.reshape(len(weight), -1).T + self._weights[f"{name}.bias"])

    def _norm(self, tokens: Floats, name: str) -> Floats:
        standard = (tokens - tokens.mean(axis=1, keepdims=True)) / np.sqrt(tokens.var(axis=1, keepdims=True) + 1e-6)
        return np.asarray(standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"])

    def _fit_positions(self, trained: Floats) -> Floats:
        side, cells = math.isqrt(len(trained) - 1), SIDE // self._patch
        planes = trained[1:].T.reshape(-1, side, side)
        resized = np.array([cv2.resize(plane, (cells, cells), interpolation=cv2.INTER_CUBIC) for plane in planes])
        return np.vstack([trained[:1], resized.reshape(len(planes), -1).T])


def _prepare(image: Image) -> Floats:
    """Cropped to the middle as the model was trained, but never by so much that a long object is lost."""
    height, width = image.shape[:2]
    rows, columns = (min(side, 1.5 * min(height, width)) * 0.875 for side in (height, width))
    top, left = int((height - rows) / 2), int((width - columns) / 2)
    middle = cv2.resize(image[top : height - top, left : width - left], (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    return np.asarray((middle.astype(np.float32) / 255 - MEAN) / SPREAD, np.float32)


def _gelu(x: Floats) -> Floats:
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))), np.float32)


def load_model(folder: Path | None = None) -> Dinov2:
    """From the folder, or else from the Hugging Face cache, downloading it the first time with a progress bar."""
    return Dinov2(folder or _fetch())


def _fetch() -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = [try_to_load_from_cache(MODEL, name) for name in FILES]
    if not all(isinstance(path, str) for path in paths):
        try:
            paths = [hf_hub_download(MODEL, name) for name in FILES]
        except Exception as error:  # the client's errors share no base class, and change with its HTTP library
            raise NoConnection(
                f"Real images need the model {MODEL} (88 MB), and it can't be downloaded ({type(error).__name__}). "
                f"Go online once, or copy its {' and '.join(FILES)} from https://huggingface.co/{MODEL} to a folder, "
                "and name that with --vision-model or WAYWORD_VISION_MODEL."
            ) from error
    return Path(str(paths[-1])).parent
