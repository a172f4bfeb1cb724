"""Decoding sensor_msgs images, raw and compressed, and aligning depth with colour."""

import base64
import struct

import cv2
import numpy as np
from numpy.typing import NDArray

from world.perception.frame import Floats, Image, Intrinsics, pixel_rays, project
from world.robots.rosbridge.messages import Json
from world.robots.rosbridge.transforms import Matrix

TO_RGB = {  # bytes a pixel, and OpenCV's conversion, whose Bayer names are ROS's read from the opposite corner
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "8UC3": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
    "bayer_rggb8": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr8": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg8": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg8": (1, cv2.COLOR_BayerGB2RGB),
}
DEPTH_TYPES = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}


def read_colour(message: Json) -> Image:
    if "format" in message:
        if message["format"].startswith(tuple(DEPTH_TYPES)):
            raise ValueError("it is depth, not colour")
        image = _decompress(_data(message), cv2.IMREAD_COLOR)
        return image if "compressed rgb" in message["format"] else np.ascontiguousarray(image[..., ::-1])
    if message["encoding"] not in TO_RGB:
        raise ValueError(f"the encoding {message['encoding']} is not supported")
    channels, conversion = TO_RGB[message["encoding"]]
    pixels = _pixels(message, channels)
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)


def read_depth(message: Json) -> Floats:
    """Metres, with NaN for unknown."""
    if "format" in message:
        if "rvl" in message["format"]:
            raise ValueError("RVL compression is not supported")
        data = _data(message)
        values = _decompress(data[12:], cv2.IMREAD_UNCHANGED).astype(np.float32)
        values[values == 0] = np.nan
        scale, offset = struct.unpack_from("<ff", data, 4)
        metres = scale / (values - offset) if message["format"].startswith("32FC1") else values / 1000
    elif kind := DEPTH_TYPES.get(message["encoding"]):
        number = np.dtype((">" if message["is_bigendian"] else "<") + kind)
        metres = _pixels(message, number.itemsize).view(number)[..., 0] / (1000 if kind == "u2" else 1)
    else:
        raise ValueError(f"the encoding {message['encoding']} is not supported")
    return np.asarray(np.where(np.isfinite(metres) & (metres > 0), metres, np.nan), np.float32)


def read_lens(calibration: Json | None, shape: tuple[int, ...]) -> Intrinsics | None:
    """For an image of `shape`, which a driver may have scaled. None for an uncalibrated camera."""
    k = calibration and (calibration.get("k") or calibration.get("K"))
    if not calibration or not k or not all(isinstance(n, int | float) for n in k) or k[0] <= 0 or k[4] <= 0:
        return None
    across, down = shape[1] / (calibration["width"] or shape[1]), shape[0] / (calibration["height"] or shape[0])
    return Intrinsics(k[0] * across, k[4] * down, k[2] * across, k[5] * down)


def stretch(depth: Floats, shape: tuple[int, ...]) -> Floats:
    return np.asarray(cv2.resize(depth, (shape[1], shape[0]), interpolation=cv2.INTER_NEAREST), np.float32)


def register(
    depth: Floats, lens: Intrinsics, offset: Matrix, colour_lens: Intrinsics, shape: tuple[int, ...]
) -> Floats:
    """Depth as the colour camera would see it. `offset` takes points from the depth camera's frame into that one's."""
    known = np.isfinite(depth)
    points = (pixel_rays(lens, *depth.shape)[:, known] * depth[known]).T @ offset[:3, :3].T + offset[:3, 3]
    coarse = min(1.0, lens.fx / colour_lens.fx)  # drawn no finer than it was measured, or it would be full of holes
    height, width = max(1, round(shape[0] * coarse)), max(1, round(shape[1] * coarse))
    down, right = project(colour_lens, points.astype(np.float32))
    rows, columns = np.floor((down + 0.5) * coarse).astype(int), np.floor((right + 0.5) * coarse).astype(int)
    seen = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width) & (points[:, 2] > 0)
    nearest = np.full((height, width), np.nan, np.float32)
    np.fmin.at(nearest, (rows[seen], columns[seen]), points[seen, 2].astype(np.float32))
    return stretch(nearest, shape)


def _data(message: Json) -> bytes:
    data = message["data"]
    return base64.b64decode(data) if isinstance(data, str) else bytes(data)


def _pixels(message: Json, size: int) -> Image:
    """Rows, columns and bytes. Each row may be padded."""
    height, width = message["height"], message["width"]
    rows = np.frombuffer(_data(message), np.uint8).reshape(height, -1)
    return rows[:, : width * size].reshape(height, width, size).copy()


def _decompress(data: bytes, flags: int) -> NDArray[np.uint8]:
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags) if data else None
    if image is None:
        raise ValueError("the image is not a JPEG or PNG")
    return np.asarray(image)
