"""Choosing the topics that carry the camera's images."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from world.robots.rosbridge.profiles import Profile

MOST_IMAGES = 4  # that are tried for colour, or for depth: a Kinect's driver offers a dozen
# `r200_depth/depth/image_raw` is depth, but `r200_depth/image_raw` is the colour of a camera with such a name.
DEPTH = re.compile(r"/(depth|depth_registered|aligned_depth\w*)/|/stereo/[^/]*$|depth[^/]*$")
PERHAPS_DEPTH = re.compile("depth|stereo")
OF_NO_USE = re.compile(r"[/_](ir|infra\w*|left|right|debug|disparity|confidence)\d*([/_]|$)")


@dataclass(frozen=True)
class Stream:
    """The topics that may carry colour, or depth: the likeliest image first, and its lightest form first."""

    topics: tuple[str, ...] = ()
    calibrations: dict[str, str] = field(default_factory=dict)  # by topic


def find_streams(
    profile: Profile, namespace: str, types: dict[str, str], all_typed: Callable[[str], list[str]]
) -> tuple[Stream, Stream]:
    """Colour and depth. A topic is listed even if it only has a subscriber, so there may be several to try."""

    def stream(override: str | None, found: list[str], packing: str) -> Stream:
        names = _varied(found)[:MOST_IMAGES] if override is None else [override] if override else []
        return _stream([name if name.startswith("/") else f"{namespace}/{name}" for name in names], packing, types)

    packed = (topic.rpartition("/") for topic in all_typed("sensor_msgs/CompressedImage"))
    images = all_typed("sensor_msgs/Image") + [raw for raw, _, form in packed if form.startswith("compressed")]
    colours, depths = _sort({topic: topic.removeprefix(f"{namespace}/") for topic in images})
    return stream(profile.colour, colours, "compressed"), stream(profile.depth, depths, "compressedDepth")


def _sort(names: dict[str, str]) -> tuple[list[str], list[str]]:
    """Into colour and depth, by each topic's name within the robot's namespace."""

    def says(topic: str, pattern: str | re.Pattern[str]) -> bool:
        return bool(re.search(pattern, f"/{names[topic]}"))

    depths = [topic for topic in names if says(topic, DEPTH) and not says(topic, "disparity|confidence")]
    colours = [topic for topic in names if topic not in depths and not says(topic, OF_NO_USE)]
    colours.sort(key=lambda t: (not says(t, "rgb|color"), says(t, PERHAPS_DEPTH), says(t, "mono"), "preview" not in t))
    depths = depths or [topic for topic in colours[1:] if says(topic, PERHAPS_DEPTH) and not says(topic, "rgb|color")]
    depths.sort(key=lambda topic: not says(topic, "registered|aligned"))
    return [topic for topic in colours if topic not in depths], depths


def _varied(images: list[str]) -> list[str]:
    """The first of each folder, then the second: those in one folder tend to fall silent together."""
    counts, turns = Counter[str](), {}
    for image in images:
        counts[_folder(image)] += 1
        turns[image] = counts[_folder(image)]
    return sorted(images, key=turns.__getitem__)


def _stream(images: list[str], packing: str, types: dict[str, str]) -> Stream:
    topics, calibrations = list[str](), dict[str, str]()
    for image in images:
        raw = image.removesuffix(f"/{packing}")
        forms = [topic for topic in (f"{raw}/{packing}", raw) if topic in types] or [image]
        topics += forms
        if (calibration := f"{_folder(raw)}/camera_info") in types:
            calibrations |= dict.fromkeys(forms, calibration)
    return Stream(tuple(topics), calibrations)


def _folder(topic: str) -> str:
    return topic.rpartition("/")[0]
