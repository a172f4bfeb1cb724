"""A real camera's pipeline with no downloads: the simulator draws, and stand-ins for the networks go by paint.

Red is a chair and purple a person to DETR. Blue is a stapler to OWL-ViT. Neither has a word for any other colour.
"""

import json
from dataclasses import replace

import cv2
import numpy as np

from dialog import session
from world.perception.appearance import AppearanceRecogniser
from world.perception.colours import PAINTS, colour_numbers
from world.perception.models import hub
from world.perception.models.owlvit import Regions
from world.perception.real.detecting import CommonDetector, OpenDetector
from world.perception.real.pipeline import Networks
from world.perception.rendering import SimulatedCamera


def blobs(image, colour):
    small = image[::4, ::4]
    is_painted = colour_numbers(small.reshape(-1, 3)).reshape(small.shape[:2]) == list(PAINTS).index(colour)
    stats = cv2.connectedComponentsWithStats(is_painted.astype(np.uint8))[2][1:]
    return [np.divide((x, y, x + w, y + h), small.shape[1::-1] * 2) for x, y, w, h, area in stats if area > 12]


class PaintDetr:
    labels = ("chair", "person")

    def __init__(self):
        self.calls = 0

    def detect(self, image):
        self.calls += 1
        found = [(box, n) for n, colour in enumerate(("red", "purple")) for box in blobs(image, colour)]
        return np.reshape([box for box, _ in found], (-1, 4)), 0.99 * np.eye(2)[[n for _, n in found]]


class PaintOwl:
    def read(self, phrases):
        return np.array([[phrase.endswith(" stapler")] for phrase in phrases], np.float32)

    def regions(self, image):
        boxes = np.reshape(blobs(image, "blue"), (-1, 4))
        return Regions(boxes, np.full((len(boxes), 1), 9.0), np.full((len(boxes), 1), -9.0))


class PaintDino:
    name, width = "paint", len(PAINTS)

    def embed(self, image):
        counts = np.bincount(colour_numbers(image[::4, ::4].reshape(-1, 3)), minlength=self.width) + 0.01
        counts[-3:] = 0  # black, grey and white are the floor
        return (counts / np.linalg.norm(counts)).astype(np.float32)


def networks(detr=None):
    return Networks(CommonDetector(detr or PaintDetr()), OpenDetector(PaintOwl()), AppearanceRecogniser(PaintDino()))


class AsReal:
    def __init__(self, camera, with_depth=True):
        self.camera, self._with_depth = camera, with_depth

    def capture(self):
        frame = self.camera.capture()
        return replace(frame, simulated=False, depth=frame.depth if self._with_depth else None)


def stand_in(monkeypatch, *, with_depth=True):
    """From now on the models are here, and the simulator's camera passes for a real one."""

    def give_sight(surroundings, camera, _, lexicon, site):
        real = AsReal(camera, with_depth)
        session._give_real_sight(surroundings, real, lexicon, site, session.Settings(), has_depth=with_depth)

    monkeypatch.setattr(hub, "locate", lambda model, folder: model.folder_name)
    monkeypatch.setattr(Networks, "load", lambda folders: networks())
    monkeypatch.setattr(session, "_give_sight", give_sight)


def record(folder, things, poses):
    folder.mkdir()
    shots = []
    for number, pose in enumerate(poses):
        frame, placed = SimulatedCamera(things, lambda pose=pose: pose).capture(), np.eye(4)
        placed[:3] = np.column_stack([frame.axes.T, frame.origin])
        cv2.imwrite(str(folder / f"{number}.png"), frame.colour[..., ::-1])
        cv2.imwrite(str(folder / f"{number}.depth.png"), np.nan_to_num(frame.depth * 1000).astype(np.uint16))
        shots.append({"colour": f"{number}.png", "depth": f"{number}.depth.png", "camera_to_world": placed.tolist()})
    (folder / "sequence.json").write_text(json.dumps({"intrinsics": vars(frame.intrinsics), "frames": shots}))
    return folder
