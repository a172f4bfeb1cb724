"""The simulator's RGB-D camera: a ray caster over the floor, the map's walls and the world's objects."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from world.geometry import Pose
from world.maps import FloorMap
from world.perception import raycast
from world.perception.colours import paint
from world.perception.frame import Floats, Frame, Image, Intrinsics, camera_axes, pixel_rays, project
from world.perception.shapes import Solid, identity, shape, top
from world.scene import Thing

ROWS, COLUMNS = 300, 400
LENS = Intrinsics(250, 250, 199.5, 149.5)  # 77 by 62 degrees
HEIGHT, PITCH = 0.6, 0.3
DEPTH_RANGE = 8.0  # metres
MOST_DRAWN = 40  # the nearest things in view
WALL_HEIGHT = 2.5
FLOOR, WALL, SKY = (188, 182, 170), (215, 215, 205), (205, 222, 238)
LIGHT = np.array([-0.48, 0.32, 0.82], np.float32)
FACINGS = {"east": 0, "back": 0, "north": 90, "left": 90, "west": 180, "front": 180, "south": 270, "right": 270}
CORNERS = np.array(list(product((-1, 1), repeat=3)), np.float32)


@dataclass(eq=False)
class SimulatedCamera:
    """`things` may be assigned at any time.

    A `noise` of 1 is like a Kinect: a depth error of 1.5 mm times the distance squared, 0.5% of depths missing, and
    3 levels of grain. `labelled` frames also carry each pixel's true kind, which ideal perception needs.
    """

    things: Sequence[Thing]
    pose_source: Callable[[], Pose]
    floor_map: FloorMap | None = None
    noise: float = 0.5
    seed: int = 0
    labelled: bool = False

    def __post_init__(self) -> None:
        self._rng = np.random.default_rng(self.seed)
        self._grain: Floats | None = None

    def capture(self) -> Frame:
        canvas = _Canvas(self.pose_source())
        with np.errstate(all="ignore"):  # a ray that misses gives NaN
            if self.floor_map is not None:
                canvas.draw_walls(self.floor_map)
            for thing in _in_view(self.things, canvas.pose):
                canvas.draw(thing)
        depth = np.where(canvas.depth <= DEPTH_RANGE, canvas.depth, np.float32(np.nan))
        colour, depth = self._spoil(canvas.colour, depth) if self.noise else (canvas.colour, depth)
        identities = canvas.identities if self.labelled else None
        return Frame(colour, depth, LENS, canvas.pose, HEIGHT, PITCH, simulated=True, identities=identities)

    def _spoil(self, colour: Image, depth: Floats) -> tuple[Image, Floats]:
        # Windows on one pool of normal deviates cost a tenth of what fresh ones do.
        if self._grain is None:
            self._grain = self._rng.standard_normal(4 * depth.size, np.float32)
        starts, sizes = self._rng.integers(depth.size, size=3), (depth.size, depth.size, colour.size)
        error, holes, grain = (self._grain[start : start + size] for start, size in zip(starts, sizes, strict=True))
        depth += error.reshape(depth.shape) * (0.0015 * self.noise) * depth * depth
        depth[np.abs(holes.reshape(depth.shape)) < 0.00627 * self.noise] = np.nan
        grainy = colour + grain.reshape(colour.shape) * (3 * self.noise)
        return grainy.clip(0, 255).astype(np.uint8), depth


def _in_view(things: Sequence[Thing], pose: Pose) -> list[Thing]:
    x, y, radius = np.array([(t.x - pose.x, t.y - pose.y, t.radius) for t in things]).reshape(-1, 3).T
    ahead, left = x * math.cos(pose.yaw) + y * math.sin(pose.yaw), y * math.cos(pose.yaw) - x * math.sin(pose.yaw)
    (seen,) = np.nonzero((np.abs(left) < ahead + 2 * radius) & (ahead - radius < 2 * DEPTH_RANGE))
    return [things[index] for index in seen[np.argsort((ahead - radius)[seen])][:MOST_DRAWN]]


class _Canvas:
    def __init__(self, pose: Pose) -> None:
        self.pose = pose
        self.origin = np.array([pose.x, pose.y, HEIGHT])
        self.axes = camera_axes(pose.yaw, PITCH)
        self.rays = pixel_rays(LENS, ROWS, COLUMNS)
        self.rise = np.einsum("i,ij->j", self.axes[:, 2], self.rays[:, :, 0])[:, None]  # of each row's rays
        floor = np.where(self.rise < 0, -HEIGHT / self.rise, np.inf).astype(np.float32)
        self.depth = floor.repeat(COLUMNS, axis=1)
        self.colour = np.where(self.rise[..., None] < 0, FLOOR, SKY).astype(np.uint8).repeat(COLUMNS, axis=1)
        self.identities = np.zeros((ROWS, COLUMNS), np.uint32)

    def draw_walls(self, floor_map: FloorMap) -> None:
        ahead, left, _ = np.einsum("ij,ikl->jkl", camera_axes(0, PITCH), self.rays)
        bearings, step = np.linspace(-1, 1, 401, retstep=True)
        reach = floor_map.wall_distances(self.pose, self.pose.yaw + bearings, 1.5 * DEPTH_RANGE)
        nearest_bearing = ((np.arctan2(left, ahead) + 1) / step + 0.5).astype(np.intp)
        depth = reach.astype(np.float32)[nearest_bearing] / np.sqrt(ahead * ahead + left * left)
        hit = (depth < self.depth) & (HEIGHT + depth * self.rise < WALL_HEIGHT)
        np.copyto(self.depth, depth, where=hit)
        shaded = (np.outer(1 - 0.03 * np.minimum(reach, 12), WALL)).astype(np.uint8)
        np.copyto(self.colour, shaded.take(nearest_bearing, axis=0), where=hit[..., None])

    def draw(self, thing: Thing) -> None:
        label, size = thing.kind or "", 2 * thing.radius
        solids = shape(label)
        base = 0.0  # up to its radius it rests on the floor, though our shape for it may be lower than it is wide
        if thing.z is not None and thing.z > thing.radius:
            base = max(0.0, thing.z - size * top(solids) / 2)
        yaw = math.radians(FACINGS.get(dict(thing.attributes).get("facing", ""), 0))
        turn = np.array([[math.cos(yaw), math.sin(yaw), 0], [-math.sin(yaw), math.cos(yaw), 0], [0, 0, 1]])
        for solid in solids:
            centre = np.array([thing.x, thing.y, base]) + size * np.array(solid.centre) @ turn - self.origin
            order = np.roll([0, 1, 2], 2 - solid.axis)
            self._draw_solid(solid, centre, turn[order], size / 2 * np.array(solid.extent)[order], thing)

    def _draw_solid(self, solid: Solid, centre: Floats, axes: Floats, half: Floats, thing: Thing) -> None:
        corners = (centre + CORNERS * half * max(1, solid.taper) @ axes) @ self.axes.T
        rows, columns = project(LENS, corners.astype(np.float32))
        window = np.s_[
            max(0, int(rows.min())) : max(0, int(rows.max()) + 1),
            max(0, int(columns.min())) : max(0, int(columns.max()) + 1),
        ]
        if corners[:, 2].max() <= 0 or not self.depth[window].size:
            return
        to_unit = axes / half[:, None]
        origin = (to_unit @ -centre).astype(np.float32)
        rays = np.einsum("ij,jkl->ikl", (to_unit @ self.axes.T).astype(np.float32), self.rays[:, *window])
        if solid.form == "rod":
            depth, normals = raycast.rod(origin, rays, solid.taper)
        else:
            depth, normals = (raycast.box if solid.form == "box" else raycast.ball)(origin, rays)
        hit = (depth > 0) & (depth < self.depth[window])
        normals = normals / half.astype(np.float32)[:, None, None]
        lit = np.einsum("i,ijk->jk", (axes @ LIGHT).astype(np.float32), normals) / np.linalg.norm(normals, axis=0)
        shaded = (0.86 + 0.14 * lit)[..., None] * np.array(paint(thing.colour), np.float32)
        np.copyto(self.colour[window], shaded, casting="unsafe", where=hit[..., None])
        np.copyto(self.depth[window], depth, casting="unsafe", where=hit)
        np.copyto(self.identities[window], identity(thing.kind or ""), where=hit)
