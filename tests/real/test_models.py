"""Each model against transformers 5.27 on PyTorch 2.13, which gave these numbers for the same pixels."""

import numpy as np
import pytest

from tests.real.drawing import drawn
from world.perception.models import hub
from world.perception.models.detr import Detr
from world.perception.models.dinov2 import Dinov2
from world.perception.models.owlvit import OwlVit


def folder(model):
    found, trouble = hub.gather([model], None, lambda _: True)
    assert found, trouble
    return found[model]


def test_dinov2():
    embedding = Dinov2(folder(hub.DINOV2)).embed(drawn(256, 256))
    expected = [-0.0185, -0.0233, -0.0591, -0.0410, 0.0495, -0.0347, 0.0458, -0.0558]
    assert embedding[:8] == pytest.approx(expected, abs=1e-3)


def test_detr():
    """The reference had transformers' own ResNet-50 as its backbone, with the same weights."""
    model = Detr(folder(hub.DETR))
    boxes, chances = model.detect(drawn(480, 640))
    best = np.argsort(-chances.max(axis=1))[:2]
    assert best.tolist() == [61, 15]
    assert [model.labels[label] for label in chances[best].argmax(axis=1)] == ["sports ball", "person"]
    assert chances[best].max(axis=1) == pytest.approx([0.5978, 0.0019], abs=1e-3)
    assert boxes[best].ravel() == pytest.approx([0.1878, 0.5606, 0.4195, 0.8440, -0.0011, 0, 0.3316, 1], abs=1e-3)


def test_owlvit():
    model = OwlVit(folder(hub.OWLVIT))
    regions = model.regions(drawn(480, 640))
    chances = regions.chances(model.read(["a red ball", "A photo of a blue door", "the janitor's 2 wumbles"]))
    assert np.log(chances / (1 - chances)).max(axis=0) == pytest.approx([0.6579, -2.6528, -3.1467], abs=2e-3)
    expected = [0.1902, 0.5322, 0.4158, 0.8570, 0.6132, 0.0582, 0.8318, 0.7090]
    assert regions.boxes[chances.argmax(axis=0)[:2]].ravel() == pytest.approx(expected, abs=1e-3)
