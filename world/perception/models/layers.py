"""A network's published weights, and the layers that all the transformers here share."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from world.errors import BadInput
from world.perception.frame import Floats, Image
from world.perception.models.hub import Pretrained

Channels = tuple[float, float, float]
IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # the mean and spread of each channel


@contextmanager
def reading(model: Pretrained, folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, SafetensorError, LookupError, TypeError, ValueError) as error:
        raise BadInput(f"{folder} must hold {' and '.join(model.files)} of {model.name}: {error}") from error


class Layers:
    """Each is called by its name in the weights file. Tokens are rows."""

    def __init__(self, folder: Path, epsilon: float = 1e-5) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        stored = load_file(folder / "model.safetensors")
        self.weights: dict[str, Floats] = {name: one.astype(np.float32, copy=False) for name, one in stored.items()}
        self._epsilon = epsilon

    def linear(self, tokens: Floats, name: str) -> Floats:
        weight = self.weights[f"{name}.weight"]
        result = tokens @ weight.reshape(len(weight), -1).T
        result += self.weights.get(f"{name}.bias", 0)
        return result

    def norm(self, tokens: Floats, name: str) -> Floats:
        result: Floats = tokens - tokens.mean(axis=-1, keepdims=True)
        result /= np.sqrt(np.square(result).mean(axis=-1, keepdims=True) + self._epsilon)
        result *= self.weights[f"{name}.weight"]
        result += self.weights[f"{name}.bias"]
        return result


def attend(query: Floats, key: Floats, value: Floats, heads: int, *, causal: bool = False) -> Floats:
    """Any axes before the last two are a batch. If `causal`, no token sees a later one."""
    shape = query.shape
    query, key, value = (part.reshape(*part.shape[:-1], heads, -1).swapaxes(-2, -3) for part in (query, key, value))
    scores = (query / math.sqrt(query.shape[-1])) @ key.swapaxes(-1, -2)
    if causal:
        scores += np.triu(np.full(scores.shape[-2:], -np.inf, np.float32), 1)
    scores -= scores.max(axis=-1, keepdims=True)
    np.exp(scores, out=scores)
    return np.asarray((scores @ value / scores.sum(axis=-1, keepdims=True)).swapaxes(-2, -3).reshape(shape))


def gelu(x: Floats) -> Floats:
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))), np.float32)


def relu(x: Floats) -> Floats:
    """In place."""
    return np.maximum(x, 0, out=x)


def sigmoid(x: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * x), np.float32)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def standardised(image: Image, mean: Channels, spread: Channels) -> Floats:
    return np.asarray(
        (image.astype(np.float32) / 255 - np.array(mean, np.float32)) / np.array(spread, np.float32), np.float32
    )


def resized(image: Image, rows: int, columns: int) -> Image:
    method = cv2.INTER_AREA if rows * columns < image[..., 0].size else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, (columns, rows), interpolation=method), np.uint8)


def patches(pixels: Floats, side: int) -> Floats:
    """Row by row, each flattened as a convolution's weights are."""
    rows, columns = pixels.shape[0] // side, pixels.shape[1] // side
    return pixels.reshape(rows, side, columns, side, 3).transpose(0, 2, 4, 1, 3).reshape(rows * columns, -1)


def fitted_positions(trained: Floats, rows: int, columns: int) -> Floats:
    """Position embeddings for another grid than the square one of training. The class token's comes first."""
    side = math.isqrt(len(trained) - 1)
    planes = trained[1:].T.reshape(-1, side, side)
    fitted = np.array([cv2.resize(plane, (columns, rows), interpolation=cv2.INTER_CUBIC) for plane in planes])
    return np.vstack([trained[:1], fitted.reshape(len(planes), -1).T])


def corners(boxes: Floats) -> Floats:
    """From centres and sizes to left, top, right and bottom."""
    return np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2])
