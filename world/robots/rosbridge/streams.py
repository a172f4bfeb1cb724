"""Choosing the topics that carry the camera's images."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Stream:
    """One camera image, and the topics that carry it, the lightest first."""

    topics: tuple[str, ...] = ()
    calibration: str | None = None


def likeliest_images(all_typed: Callable[[str], list[str]]) -> tuple[str | None, str | None]:
    """The raw topics of colour and of depth."""
    images = all_typed("sensor_msgs/Image") + [
        topic.rpartition("/")[0]
        for topic in all_typed("sensor_msgs/CompressedImage")
        if topic.endswith(("/compressed", "/compressedDepth"))
    ]
    depths = [topic for topic in images if re.search("depth|stereo", topic)]
    colours = [topic for topic in images if not re.search("depth|stereo|/ir/|infra|left|right|debug", topic)]
    return (
        min(colours, key=lambda t: (not re.search("rgb|color", t), "mono" in t, "preview" not in t), default=None),
        min(depths, key=lambda topic: not re.search("registered|aligned", topic), default=None),
    )


def stream(chosen: str | None, packing: str, types: dict[str, str]) -> Stream:
    if chosen is None:
        return Stream()
    raw = chosen.removesuffix(f"/{packing}")
    topics = tuple(topic for topic in (f"{raw}/{packing}", raw) if topic in types) or (chosen,)
    calibration = f"{raw.rpartition('/')[0]}/camera_info"
    return Stream(topics, calibration if calibration in types else None)
