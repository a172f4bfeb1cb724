"""DINOv2 (Oquab et al. 2023), the vision transformer that describes how a thing looks."""

import hashlib
from pathlib import Path

import cv2
import numpy as np

from world.perception.frame import Floats, Image
from world.perception.models.hub import DINOV2
from world.perception.models.layers import (
    IMAGENET,
    Layers,
    attend,
    fitted_positions,
    gelu,
    patches,
    reading,
    standardised,
    unit,
)

SIDE = 224
_PARTS = ("query", "key", "value")


class Dinov2:
    def __init__(self, folder: Path) -> None:
        with reading(DINOV2, folder):
            self._net = net = Layers(folder, epsilon=1e-6)
            self._heads, self._depth = int(net.config["num_attention_heads"]), int(net.config["num_hidden_layers"])
            self._patch = net.weights["embeddings.patch_embeddings.projection.weight"].shape[-1]
            cells = SIDE // self._patch
            self._positions = fitted_positions(net.weights["embeddings.position_embeddings"][0], cells, cells)
            last = net.weights[f"encoder.layer.{self._depth - 1}.mlp.fc2.weight"]
        self.width = len(last)
        self.name = f"dinov2-{SIDE}-{hashlib.sha256(last.tobytes()).hexdigest()[:12]}"

    def embed(self, image: Image) -> Floats:
        """A unit vector for the middle of the image."""
        return self.run(standardised(_middle(image), *IMAGENET))

    def run(self, pixels: Floats) -> Floats:
        net = self._net
        tokens = net.linear(patches(pixels, self._patch), "embeddings.patch_embeddings.projection")
        tokens = np.vstack([net.weights["embeddings.cls_token"][0], tokens]) + self._positions
        for layer in (f"encoder.layer.{number}" for number in range(self._depth)):
            normed = net.norm(tokens, f"{layer}.norm1")
            query, key, value = (net.linear(normed, f"{layer}.attention.attention.{one}") for one in _PARTS)
            attended = net.linear(attend(query, key, value, self._heads), f"{layer}.attention.output.dense")
            tokens += attended * net.weights[f"{layer}.layer_scale1.lambda1"]
            hidden = gelu(net.linear(net.norm(tokens, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
            tokens += net.linear(hidden, f"{layer}.mlp.fc2") * net.weights[f"{layer}.layer_scale2.lambda1"]
        return unit(net.norm(tokens[0], "layernorm"))


def _middle(image: Image) -> Image:
    """Cropped as the model was trained, but never by so much that a long object is lost."""
    height, width = image.shape[:2]
    rows, columns = (min(side, 1.5 * min(height, width)) * 0.875 for side in (height, width))
    top, left = int((height - rows) / 2), int((width - columns) / 2)
    middle = cv2.resize(image[top : height - top, left : width - left], (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    return np.asarray(middle, np.uint8)
