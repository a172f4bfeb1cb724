"""Where a detection is in its own frame, and how large. Detectors fill in vision_msgs/Detection3D in two ways."""

from typing import NamedTuple

from world.robots.rosbridge.messages import Json, numbers

Point = tuple[float, float, float]

OAK_HALF_VIEW = 0.37  # the tangent of half the angle across the square that an OAK-D Pro or Lite gives its network
OAK_SIDES = (250, 640)  # pixels: the least and the most that networks take that square at
EDGE = 0.04  # the share of the image within which a box is taken to reach its edge
OAK_THICKNESS = 0.01  # depthai-ros's stand-in for a box's third side


class Box(NamedTuple):
    centre: Point | None  # metres; None if the detector couldn't tell
    size: float | None = None  # the largest extent
    tracking_id: str = ""
    is_cut: bool = False  # by the edge of the image, so the thing may be larger, and its centre elsewhere


def read_box(detection: Json, result: Json) -> Box:
    """`result` is the likeliest of the detection's results."""
    centre = _point(detection["bbox"]["center"])
    width, height, thickness = (detection["bbox"]["size"][axis] or 0 for axis in "xyz")
    if centre[2] == 0 and thickness <= OAK_THICKNESS and min(width, height) >= 1 and not _is_at(result, centre):
        return _from_pixels(centre, width, height, _point(result["pose"]["pose"]))
    if not any(centre) and "pose" in result:
        centre = _point(result["pose"]["pose"])
    size, tracking_id = max(width, height, thickness), detection.get("tracking_id") or detection.get("id") or ""
    return Box(centre if any(centre) else None, size if size > 0 else None, str(tracking_id))


def _from_pixels(pixel: Point, width: float, height: float, metres: Point) -> Box:
    """depthai-ros puts pixels in the box, and metres in the result's pose. Its `id`, if any, is only the class."""
    right, up, ahead = metres  # it names an optical frame, whose y points down, but its own y points up
    if ahead <= 0:  # it had no depth there
        return Box(None)
    # The image's size is not told. It follows from the pixel, and how far across and down the view the point lies.
    shares = 1 + (right - up) / ahead / (2 * OAK_HALF_VIEW)
    side = min(max((pixel[0] + pixel[1]) / max(shares, 0.01), OAK_SIDES[0]), OAK_SIDES[1])
    margins = [min(middle, side - middle) - extent / 2 for middle, extent in ((pixel[0], width), (pixel[1], height))]
    size = max(width, height) / side * 2 * OAK_HALF_VIEW * ahead
    return Box((right, -up, ahead), size, is_cut=min(margins) < EDGE * side)


def _is_at(result: Json, point: Point) -> bool:
    return "pose" in result and _point(result["pose"]["pose"]) == point


def _point(pose: Json) -> Point:
    x, y, z = numbers(pose["position"], "xyz")
    return x, y, z
