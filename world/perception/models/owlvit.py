"""OWL-ViT (Minderer et al. 2022), which finds whatever a phrase names."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from world.perception.frame import Floats, Image
from world.perception.models.hub import OWLVIT
from world.perception.models.layers import (
    Layers,
    attend,
    corners,
    fitted_positions,
    gelu,
    patches,
    reading,
    resized,
    sigmoid,
    standardised,
    unit,
)

CELLS = 300  # patches of an image. It was trained on 576, which take twice as long.
CLIP = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)  # each channel's mean and spread
WORD = re.compile(r"'s|[a-z]+|[0-9]|[!-/:-@]+")
VISION, TEXT = "owlvit.vision_model", "owlvit.text_model"


class Regions(NamedTuple):
    """What it makes of an image, whatever may be looked for in it later."""

    boxes: Floats  # left, top, right and bottom, as shares of the image's sides
    looks: Floats  # in the space of phrases, and scaled by how like an object the box is
    offsets: Floats

    def chances(self, phrases: Floats) -> Floats:
        """For each box, of each phrase that `OwlVit.read` has read."""
        return sigmoid(self.looks @ phrases.T + self.offsets)


class OwlVit:
    def __init__(self, folder: Path) -> None:
        with reading(OWLVIT, folder):
            self._net = net = Layers(folder)
            self._patch = net.weights[f"{VISION}.embeddings.patch_embedding.weight"].shape[-1]
            self._text_places = net.weights[f"{TEXT}.embeddings.position_embedding.weight"]
            self._speller = _Speller(folder)
            trained = net.weights[f"{VISION}.embeddings.position_embedding.weight"]
        self._places = cache(lambda rows, columns: fitted_positions(trained, rows, columns))

    def read(self, phrases: Sequence[str]) -> Floats:
        """A unit vector for each. A long phrase is cut short."""
        net, table = self._net, self._net.weights[f"{TEXT}.embeddings.token_embedding.weight"]
        start, end, room = len(table) - 2, len(table) - 1, len(self._text_places) - 2
        texts = [[start, *self._speller.tokens(phrase)[:room], end] for phrase in phrases]
        longest = max(map(len, texts))
        tokens = table[[text + [0] * (longest - len(text)) for text in texts]] + self._text_places[:longest]
        ends = self._encode(tokens, TEXT, "text_config")[np.arange(len(texts)), [len(text) - 1 for text in texts]]
        return unit(net.linear(net.norm(ends, f"{TEXT}.final_layer_norm"), "owlvit.text_projection"))

    def regions(self, image: Image) -> Regions:
        scale = math.sqrt(CELLS / image[..., 0].size)
        rows, columns = (max(1, round(side * scale)) * self._patch for side in image.shape[:2])
        return self.run(standardised(resized(image, rows, columns), *CLIP))

    def run(self, pixels: Floats) -> Regions:
        net, rows, columns = self._net, pixels.shape[0] // self._patch, pixels.shape[1] // self._patch
        tokens = net.linear(patches(pixels, self._patch), f"{VISION}.embeddings.patch_embedding")
        tokens = np.vstack([net.weights[f"{VISION}.embeddings.class_embedding"], tokens]) + self._places(rows, columns)
        tokens = self._encode(net.norm(tokens, f"{VISION}.pre_layernorm"), VISION, "vision_config")
        tokens = net.norm(tokens, f"{VISION}.post_layernorm")
        cells = net.norm(tokens[1:] * tokens[0], "layer_norm")
        hidden = gelu(net.linear(gelu(net.linear(cells, "box_head.dense0")), "box_head.dense1"))
        boxes = corners(sigmoid(net.linear(hidden, "box_head.dense2") + _cell_boxes(rows, columns)))
        scale = net.linear(cells, "class_head.logit_scale")
        scale = np.where(scale > 0, scale + 1, np.exp(np.minimum(scale, 0)))
        looks = unit(net.linear(cells, "class_head.dense0"))
        return Regions(boxes, looks * scale, net.linear(cells, "class_head.logit_shift") * scale)

    def _encode(self, tokens: Floats, tower: str, settings: str) -> Floats:
        net, config, shape = self._net, self._net.config[settings], tokens.shape
        tokens = tokens.reshape(-1, shape[-1])  # one large product is quicker than one for each phrase
        for layer in (f"{tower}.encoder.layers.{number}" for number in range(config["num_hidden_layers"])):
            normed = net.norm(tokens, f"{layer}.layer_norm1")
            query, key, value = (net.linear(normed, f"{layer}.self_attn.{one}_proj").reshape(shape) for one in "qkv")
            mixed = attend(query, key, value, config["num_attention_heads"], causal=tower == TEXT)
            tokens += net.linear(mixed.reshape(tokens.shape), f"{layer}.self_attn.out_proj")
            hidden = net.linear(net.norm(tokens, f"{layer}.layer_norm2"), f"{layer}.mlp.fc1")
            hidden *= sigmoid(1.702 * hidden)
            tokens += net.linear(hidden, f"{layer}.mlp.fc2")
        return tokens.reshape(shape)


def _cell_boxes(rows: int, columns: int) -> Floats:
    """Each patch's own box, as logits: the head says how an object's box differs from it."""
    centres = (np.indices((rows, columns)).reshape(2, -1).T[:, ::-1] + 1) / (columns, rows)
    boxes = np.hstack([centres, np.broadcast_to((1 / columns, 1 / rows), centres.shape)])
    return np.asarray(np.log(boxes + 1e-4) - np.log1p(1e-4 - boxes), np.float32)


class _Speller:
    """CLIP's byte-pair encoding, for text in Latin letters. Accents are dropped."""

    def __init__(self, folder: Path) -> None:
        self._numbers: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
        merges = (folder / "merges.txt").read_text("utf-8").splitlines()[1:]
        self._ranks = {tuple(merge.split()): rank for rank, merge in enumerate(merges)}

    def tokens(self, text: str) -> list[int]:
        plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
        return [self._numbers[piece] for word in WORD.findall(plain) for piece in self._pieces(word)]

    def _pieces(self, word: str) -> list[str]:
        pieces = [*word[:-1], f"{word[-1]}</w>"]
        while known := [(self._ranks[pair], at) for at, pair in enumerate(pairwise(pieces)) if pair in self._ranks]:
            _, at = min(known)
            pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
        return pieces
