"""DETR (Carion et al. 2020) on a ResNet-50, which finds the 80 kinds of the COCO data set."""

import math
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from world.perception.frame import Floats, Image
from world.perception.models.hub import DETR
from world.perception.models.layers import (
    IMAGENET,
    Layers,
    attend,
    corners,
    reading,
    relu,
    resized,
    sigmoid,
    standardised,
)

PIXELS = 480 * 640  # every image is scaled to about so many: the smallest that it was trained on
BACKBONE = "model.backbone.conv_encoder.model"
BAND = 1200  # pixels that are convolved together: few enough to stay in the cache
STAGES = (3, 4, 6, 3)  # bottleneck blocks in each


class Detr:
    def __init__(self, folder: Path) -> None:
        with reading(DETR, folder):
            self._net = net = Layers(folder)
            self.labels: list[str] = [net.config["id2label"][str(n)] for n in range(len(net.config["id2label"]))]
            self._heads, self._depth = int(net.config["encoder_attention_heads"]), int(net.config["encoder_layers"])
            self._queries = net.weights["model.query_position_embeddings.weight"]
            kernels = [name for name, one in net.weights.items() if name.startswith(BACKBONE) and one.ndim == 4]
            self._kernels = {name[len(BACKBONE) + 1 : -len(".weight")]: self._folded(name) for name in kernels}

    def detect(self, image: Image) -> tuple[Floats, Floats]:
        """100 boxes, as shares of the image's sides, and for each the chance of each of `labels`."""
        scale = math.sqrt(PIXELS / image[..., 0].size)
        rows, columns = (max(32, round(side * scale)) for side in image.shape[:2])
        return self.run(standardised(resized(image, rows, columns), *IMAGENET))

    def run(self, pixels: Floats) -> tuple[Floats, Floats]:
        net, features = self._net, self._backbone(pixels)
        image = net.linear(features.reshape(-1, features.shape[-1]), "model.input_projection")
        places = _sines(features.shape[0], features.shape[1], image.shape[-1])
        for layer in (f"model.encoder.layers.{number}" for number in range(self._depth)):
            image = self._feed(self._attend(image, places, image, places, f"{layer}.self_attn"), layer)
        slots = np.zeros_like(self._queries)
        for layer in (f"model.decoder.layers.{number}" for number in range(self._depth)):
            slots = self._attend(slots, self._queries, slots, self._queries, f"{layer}.self_attn")
            slots = self._feed(self._attend(slots, self._queries, image, places, f"{layer}.encoder_attn"), layer)
        slots = net.norm(slots, "model.decoder.layernorm")
        hidden = relu(net.linear(relu(net.linear(slots, "bbox_predictor.layers.0")), "bbox_predictor.layers.1"))
        logits = net.linear(slots, "class_labels_classifier")
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances = odds[:, :-1] / odds.sum(axis=1, keepdims=True)  # the last class is "no object"
        return corners(sigmoid(net.linear(hidden, "bbox_predictor.layers.2"))), chances

    def _attend(self, tokens: Floats, places: Floats, others: Floats, other_places: Floats, name: str) -> Floats:
        net = self._net
        query, key = net.linear(tokens + places, f"{name}.q_proj"), net.linear(others + other_places, f"{name}.k_proj")
        mixed = attend(query, key, net.linear(others, f"{name}.v_proj"), self._heads)
        return net.norm(tokens + net.linear(mixed, f"{name}.out_proj"), f"{name}_layer_norm")

    def _feed(self, tokens: Floats, layer: str) -> Floats:
        net = self._net
        fed = net.linear(relu(net.linear(tokens, f"{layer}.fc1")), f"{layer}.fc2")
        return net.norm(tokens + fed, f"{layer}.final_layer_norm")

    def _backbone(self, pixels: Floats) -> Floats:
        features = relu(self._convolve(pixels, "conv1", stride=2))
        features = np.asarray(cv2.dilate(features, np.ones((3, 3), np.uint8)), np.float32)[::2, ::2]  # max pooling
        for stage, blocks in enumerate(STAGES, 1):
            for number in range(blocks):
                block, stride = f"layer{stage}.{number}", 2 if stage > 1 and number == 0 else 1
                narrow = relu(self._convolve(features, f"{block}.conv1"))
                wide = self._convolve(relu(self._convolve(narrow, f"{block}.conv2", stride)), f"{block}.conv3")
                wide += features if number else self._convolve(features, f"{block}.downsample.0", stride)
                features = relu(wide)
        return features

    def _convolve(self, features: Floats, name: str, stride: int = 1) -> Floats:
        """As products of matrices, a band of rows at a time. Features are rows, columns and channels."""
        kernel, bias = self._kernels[name]
        margin, matrix = len(kernel) // 2, kernel.reshape(-1, len(bias))
        padded = np.pad(features, ((margin, margin), (margin, margin), (0, 0))) if margin else features
        windows = sliding_window_view(padded, kernel.shape[:3])[::stride, ::stride]
        result, rows = np.empty((*windows.shape[:2], len(bias)), np.float32), max(1, BAND // windows.shape[1])
        for top in range(0, len(windows), rows):
            band = result[top : top + rows].reshape(-1, len(bias))
            np.matmul(windows[top : top + rows].reshape(-1, len(matrix)), matrix, out=band)
            band += bias
        return result

    def _folded(self, name: str) -> tuple[Floats, Floats]:
        """A convolution's kernel and bias, with the batch norm that follows it worked in."""
        weights, (block, _, last) = self._net.weights, name.removesuffix(".weight").rpartition(".")
        norm = f"{block}.{'1' if last == '0' else last.replace('conv', 'bn')}"
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        kernel = np.ascontiguousarray(weights.pop(name).transpose(2, 3, 1, 0) * scale)
        return kernel, weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale


def _sines(rows: int, columns: int, width: int) -> Floats:
    """Each cell's position, as waves along the rows and then along the columns."""
    places = (np.indices((rows, columns)).reshape(2, -1).T + 1) / (rows, columns) * math.tau
    angles = places[..., None] / 10_000 ** (np.arange(width // 4) / (width // 4))
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(rows * columns, width).astype(np.float32)
