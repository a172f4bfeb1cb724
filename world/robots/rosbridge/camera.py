"""The robot's camera. Images are fetched one at a time, so they are fresh and never pile up on a slow network."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from threading import Lock
from typing import Any

from world.geometry import Pose
from world.maps import out_of_frame
from world.perception.frame import Floats, Frame, Image, Intrinsics, camera_angles
from world.robots.rosbridge.channel import Channel, Inbox, Shot
from world.robots.rosbridge.discovery import SIMULATED, Layout
from world.robots.rosbridge.link import Link, wait_until
from world.robots.rosbridge.messages import Json, plain
from world.robots.rosbridge.senses import Senses
from world.robots.rosbridge.transforms import flatten

# A TurtleBot 3's Pi camera, which comes with no calibration, and often with a frame that tf doesn't know.
USUAL_ANGLE, USUAL_HEIGHT = math.radians(62), 0.12


class RosCamera:
    def __init__(self, link: Link, senses: Senses, layout: Callable[[], Layout]) -> None:
        self._link, self._senses, self._layout = link, senses, layout
        self._lock = Lock()
        self._calibrations: dict[str, Json] = {}
        self._awaited_in_vain: set[str] = set()  # calibrations
        self.topics: dict[str, str | None] = {}  # where "colour" and "depth" last came from; None if from nowhere
        self.problems: dict[str, str] = {}  # why the latest frame lacks "colour" or "depth"

    def capture(self) -> Frame | None:
        """Waits for a new image, a few seconds at most. The frame has depth only if that can be placed on the map."""
        from world.robots.rosbridge import images

        with self._lock:
            layout = self._layout()
            if not self._link.up or not layout.colour.topics:
                return None
            with closing(Inbox(self._link, layout.types)) as inbox:
                colour = Channel(layout.colour, images.read_colour, inbox, self._calibrations)
                depth = Channel(layout.depth, images.read_depth, inbox, self._calibrations)
                channels: dict[str, Channel[Any]] = {"colour": colour}
                if layout.depth.topics:
                    channels["depth"] = depth
                self._fetch_images(channels)
                self._fetch_calibrations(channels, inbox)
            shots = {role: channel.shot() for role, channel in channels.items()}
            self.topics = {role: shot.topic if shot else None for role, shot in shots.items()}
            self.problems = {role: channels[role].problem for role, shot in shots.items() if shot is None}
            if (photo := shots["colour"]) is None:
                return None
            lens = self._lens(colour, photo)
            if ranges := shots.get("depth"):
                aligned = self._align(ranges, self._lens(depth, ranges), photo, lens)
                return self._place(photo, aligned, lens, ranges.stamp, layout)
            return self._place(photo, None, lens, photo.stamp, layout)

    def _fetch_images(self, channels: dict[str, Channel[Any]]) -> None:
        """Ask the topic that worked last time, or else the likeliest. If that is slow, ask all the others too."""
        timing, began = self._link.timing, time.monotonic()
        proven = {role: topic for role in channels if (topic := self.topics.get(role)) in channels[role].stream.topics}
        for role, channel in channels.items():
            channel.ask(proven.get(role) or channel.stream.topics[0])
        for role, channel in channels.items():
            patience = timing.silence if role in proven else 1.5 * timing.heartbeat
            self._wait(channel.has_answered, began + patience - time.monotonic())
            if channel.shot() is None:
                channel.ask(*channel.stream.topics)
        hopeful = [channels[role] for role in channels if self.topics.get(role, True)] or list(channels.values())
        self._wait(lambda: all(channel.has_answered() for channel in hopeful), timing.connect)
        self._wait(lambda: all(channel.has_the_best() for channel in channels.values()), timing.heartbeat)

    def _fetch_calibrations(self, channels: dict[str, Channel[Any]], inbox: Inbox) -> None:
        timing = self._link.timing
        wanted = {topic for channel in channels.values() if (topic := channel.calibration)} - self._calibrations.keys()
        patience = timing.heartbeat if wanted <= self._awaited_in_vain else timing.connect
        self._wait(lambda: all(topic in inbox.heard for topic in wanted), patience)
        self._calibrations |= {topic: inbox.heard[topic] for topic in wanted if topic in inbox.heard}
        self._awaited_in_vain |= wanted - self._calibrations.keys()

    def _wait(self, condition: Callable[[], bool], seconds: float) -> None:
        wait_until(lambda: condition() or not self._link.up, seconds)

    def _lens(self, channel: Channel[Any], shot: Shot[Any]) -> Intrinsics | None:
        from world.robots.rosbridge import images

        calibration = self._calibrations.get(channel.stream.calibrations.get(shot.topic, ""))
        return images.read_lens(calibration, shot.pixels.shape)

    def _place(
        self, photo: Shot[Image], depth: Floats | None, lens: Intrinsics | None, stamp: float, layout: Layout
    ) -> Frame:
        simulated = SIMULATED in layout.types
        placed, base = (self._senses.into_map(name, stamp) for name in (photo.frame, self._senses.base_frame))
        scan, lens = self._senses.scan, lens or _usual_lens(photo.pixels)
        echoes = out_of_frame(scan.echoes, flatten(base)) if scan and base is not None else None
        if placed is None:
            self.problems.setdefault("depth", f"tf doesn't link {plain(photo.frame)} to the map")
            height = 0.0 if base is None else USUAL_HEIGHT
            return Frame(photo.pixels, None, lens, self._senses.pose, height, simulated=simulated, echoes=echoes)
        # An optical frame looks along z, with y pointing down. Some drivers name the body's frame, which looks along x.
        right, forward = (-placed[:3, 1], placed[:3, 0]) if placed[2, 2] > 0.7 else (placed[:3, 0], placed[:3, 2])
        (x, y, height), (yaw, pitch, roll) = placed[:3, 3].tolist(), camera_angles(right, forward)
        return Frame(photo.pixels, depth, lens, Pose(x, y, yaw), height, pitch, simulated, roll=roll, echoes=echoes)

    def _align(
        self, ranges: Shot[Floats], own_lens: Intrinsics | None, photo: Shot[Image], lens: Intrinsics | None
    ) -> Floats | None:
        from world.robots.rosbridge import images

        if lens is None:
            self.problems["depth"] = "the colour camera sends no calibration"
            return None
        depth, shape, in_one_frame = ranges.pixels, photo.pixels.shape, ranges.frame == photo.frame
        offset = self._senses.transforms.between(photo.frame, ranges.frame)
        if own_lens and offset is not None and (not in_one_frame or own_lens != lens):
            return images.register(depth, own_lens, offset, lens, shape)
        if in_one_frame and math.isclose(depth.shape[0] / depth.shape[1], shape[0] / shape[1], rel_tol=0.02):
            return images.stretch(depth, shape)
        self.problems["depth"] = "depth is not registered to colour, and has no calibration or tf to do so with"
        return None


def _usual_lens(image: Image) -> Intrinsics:
    rows, columns = image.shape[:2]
    focal = columns / 2 / math.tan(USUAL_ANGLE / 2)
    return Intrinsics(focal, focal, columns / 2, rows / 2)
