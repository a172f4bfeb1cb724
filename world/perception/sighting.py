"""What one frame says about each object in it: where it is, how big, what colour, and how well it was seen."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from world.geometry import Pose
from world.maps import FloorMap, into_frame, out_of_frame
from world.perception.colours import name_colour
from world.perception.frame import Bounds, Floats, Frame
from world.perception.pictures import shrink
from world.perception.profile import profile
from world.perception.segmentation import Segment, segment
from world.perception.snapshot import Snapshot

MOST_POINTS = 3000
SHARP = 110  # an object this many times the size of its blur gains nothing from a closer look
STEEP_ENOUGH = 0.09  # the least slope of a line of sight that shows a flat top to its far edge
CONTEXT = 0.65  # half a snapshot's side, as a share of the object's


@dataclass(frozen=True, eq=False)
class Sighting:
    x: float
    y: float
    base: float
    top: float
    size: float
    colour: str
    snapshot: Snapshot
    probes: Floats  # a few of its points in the map, to tell later whether it is still there
    eye: Pose  # where the camera was, turned to face the object
    evidence: float  # the share of it in plain view
    box: Bounds  # in its frame

    @property
    def whole(self) -> bool:
        return self.evidence > 0.85

    @property
    def quality(self) -> float:
        """From 0 to 1."""
        return (0.02 + 0.98 * self.evidence**2) * min(1.0, self.size / self.snapshot.blur / SHARP)

    @property
    def range(self) -> float:
        return math.hypot(self.x - self.eye.x, self.y - self.eye.y)


def sight(frame: Frame, floor_map: FloorMap | None = None) -> list[Sighting]:
    return [measure(found, frame) for found in segment(frame, floor_map)]


def measure(found: Segment, frame: Frame) -> Sighting:
    kept = np.arange(len(found.points))
    if len(kept) > MOST_POINTS:  # at random, as a stride would fall in step with the rows
        kept = np.append(kept[found.cut], np.random.default_rng(0).integers(len(kept), size=MOST_POINTS))
    points = found.points[kept]
    towards = Pose(yaw=math.atan2(points[:, 1].mean(), points[:, 0].mean()))
    plan = into_frame(points[:, :2], towards).astype(np.float32)
    (near, right), (far, left) = plan.min(axis=0).tolist(), plan.max(axis=0).tolist()
    far = max(far, near + min(left - right, 2 * (far - near)))  # a round thing shows only its near half
    centre = (near + far) / 2, (left + right) / 2
    top = float(points[:, 2].max())

    pixels = found.rows[kept], found.columns[kept]
    snapshot = Snapshot(
        image=shrink(frame.colour[_square_around(found)]),
        points=np.column_stack([plan - centre, points[:, 2] - found.base]).astype(np.float32),
        cut=found.cut[kept],
        blur=found.blur,
        from_above=frame.height - top > STEEP_ENOUGH * far,
        simulated=frame.simulated,
        identity=0 if frame.identities is None else int(np.sort(frame.identities[pixels])[len(kept) // 2]),
    )
    eye = frame.pose.turned(towards.yaw)
    x, y = out_of_frame(centre, eye).tolist()
    few = points[:: len(points) // 40 + 1]
    probes = np.column_stack([out_of_frame(few[:, :2], frame.pose), few[:, 2]]).astype(np.float32)
    size = max(top - found.base, *cv2.minAreaRect(plan)[1])
    colour = name_colour(frame.colour[pixels])
    edges = found.columns.min(), found.rows.min(), found.columns.max() + 1, found.rows.max() + 1
    box = Bounds(*np.divide(edges, frame.colour.shape[1::-1] * 2).tolist())
    return Sighting(x, y, found.base, top, size, colour, snapshot, probes, eye, profile(snapshot).evidence, box)


def _square_around(found: Segment) -> tuple[slice, slice]:
    half = CONTEXT * max(np.ptp(found.rows), np.ptp(found.columns))
    row, column = ((pixels.min() + pixels.max()) / 2 for pixels in (found.rows, found.columns))
    return np.s_[max(0, int(row - half)) : int(row + half) + 1, max(0, int(column - half)) : int(column + half) + 1]
