"""From a depth image to points in the map, levelled on the floor or table that the camera looks at."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from world.perception.frame import Floats, Frame, Image, Intrinsics, Mask, pixel_rays

MOST_COLUMNS = 424  # a finer image is thinned out
FLAT = 0.012  # metres that a point of a plane may be off it
FLOOR_SLACK = math.cos(math.radians(8)), 0.1  # how far the floor may tilt and lie from where the frame says
STEEPEST = math.cos(math.radians(45))  # any plane that tilts more is a wall


@dataclass(frozen=True, eq=False)
class Surface:
    colour: Image
    depth: Floats  # smoothed; 0 is unknown
    solid: Mask  # all but the pixels that float between two objects, as real cameras give, and must not join them
    points: Floats  # ahead of the camera, to its left, and above the plane (3, rows, columns)
    lift: float  # of the plane above the floor
    noise: float  # the depth's standard error is this times the depth squared
    lens: Intrinsics
    stride: int  # pixels of the frame to one of these


def survey(frame: Frame) -> Surface | None:
    if frame.depth is None or frame.intrinsics is None:
        return None
    stride, full = math.ceil(frame.depth.shape[1] / MOST_COLUMNS), frame.intrinsics
    lens = Intrinsics(full.fx / stride, full.fy / stride, full.cx / stride, full.cy / stride)
    raw = frame.depth[::stride, ::stride]
    depth, noise = _smooth(np.where((raw > 0) & (raw < 100), raw, 0).astype(np.float32))
    points = pixel_rays(lens, *depth.shape) * depth
    sample = points[:, ::9, ::9].reshape(3, -1).T
    up, height, lift = _support(sample[(sample[:, 2] > 0) & (sample[:, 2] < 4)], frame.axes[:, 2], frame.height)
    left = -np.array([1.0, 0, 0]) + up * up[0]
    left /= np.linalg.norm(left)
    levelled = np.einsum("ij,jkl->ikl", np.array([np.cross(left, up), left, up], np.float32), points)
    levelled[2] += height
    colour = frame.colour[::stride, ::stride]
    return Surface(colour, depth, _solid(depth, noise, lens), levelled, lift, noise, lens, stride)


def _smooth(depth: Floats) -> tuple[Floats, float]:
    """Fills pinholes and evens out noise, but leaves edges and thin parts as they are."""
    inverse = 1 / np.where(depth[::6] > 0, depth[::6], np.nan)  # linear along a row of any plane
    bends = np.abs(np.diff(inverse, 2, axis=1))
    bends = bends[np.isfinite(bends)]
    noise = float(np.median(bends)) / 1.65 if bends.size else 0.0
    median = cv2.medianBlur(depth, 3)
    agrees = (depth == 0) | (np.abs(median - depth) < 3.5 * noise * depth * depth)
    return np.where(agrees, median, depth), noise


def _solid(depth: Floats, noise: float, lens: Intrinsics) -> Mask:
    step = (5 / lens.fx) * depth + 3 * noise * depth * depth
    across = np.pad(np.abs(np.diff(depth, axis=1)) < step[:, 1:], ((0, 0), (1, 1)))
    down = np.pad(np.abs(np.diff(depth, axis=0)) < step[1:], ((1, 1), (0, 0)))
    return np.asarray((across[:, 1:] | across[:, :-1]) & (down[1:] | down[:-1]))


def _support(points: Floats, up: Floats, height: float) -> tuple[Floats, float, float]:
    """The plane's normal, the camera's height above it, and its own height. RANSAC, favouring the expected floor."""
    if len(points) < 50 or np.mean(np.abs(points @ up + height) < FLAT) > 0.5:
        return up, height, 0.0
    first, second, third = points[np.random.default_rng(0).integers(len(points), size=(3, 150))]
    normals = np.cross(second - first, third - first)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    normals = np.vstack([up, normals * np.sign(normals @ up)[:, None]])
    heights = np.append(np.float64(height), -(normals[1:] * first).sum(axis=1))
    on_plane = np.abs(np.einsum("ij,kj->ik", normals, points) + heights[:, None]) < FLAT
    shares = on_plane.mean(axis=1) * (normals @ up > STEEPEST) * (heights > 0)
    is_floor = (normals @ up > FLOOR_SLACK[0]) & (np.abs(heights - height) < FLOOR_SLACK[1]) & (shares > 0.03)
    shares[0] *= 1.2  # the frame's own word stands unless another plane is clearly better
    best = np.argmax(shares + is_floor)
    if best == 0 or not (is_floor[best] or shares[best] > 0.25):
        return up, height, 0.0
    centre = points[on_plane[best]].mean(axis=0)
    normal = np.linalg.eigh(np.cov(points[on_plane[best]].T)).eigenvectors[:, 0]
    normal *= np.sign(normal @ up)
    above = float(-normal @ centre)
    return normal.astype(np.float32), above, 0.0 if is_floor[best] else max(0.0, height - above)
