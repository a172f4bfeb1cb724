"""The robot's camera. Images are fetched one at a time, so they are fresh and never pile up on a slow network."""

import math
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import TypeVar

import numpy as np

from world.geometry import Pose
from world.perception.frame import Floats, Frame, Intrinsics
from world.robots.rosbridge.discovery import SIMULATED, Layout
from world.robots.rosbridge.link import Lane, Link, Subscription, wait_until
from world.robots.rosbridge.messages import MALFORMED, Json, frame_of, plain, stamp_of
from world.robots.rosbridge.senses import Senses
from world.robots.rosbridge.streams import Stream

Decoded = TypeVar("Decoded")


class RosCamera:
    def __init__(self, link: Link, senses: Senses, layout: Callable[[], Layout]) -> None:
        self._link, self._senses, self._layout = link, senses, layout
        self._lock = Lock()
        self._calibrations: dict[str | None, Json] = {}
        self._failed: dict[str, None] = {}  # topics, the latest to fail last
        self.problems: dict[str, str] = {}  # why the latest frame lacks "colour" or "depth"

    def capture(self) -> Frame | None:
        """Waits for a new image, a few seconds at most. The frame has depth only if that can be placed on the map."""
        with self._lock:
            layout = self._layout()
            if not self._link.up or not layout.colour.topics:
                return None
            frame = self._capture(layout)
            streams = {"colour": layout.colour, "depth": layout.depth}
            spares = [
                self._choose(streams[role]) for role in self.problems if self._failed.keys() & streams[role].topics
            ]
            return self._capture(layout) if any(topic not in self._failed for topic in spares) else frame

    def _choose(self, stream: Stream) -> str:
        """The lightest topic that hasn't failed, or else each in turn."""
        order = list(self._failed)
        return min(stream.topics, key=lambda topic: order.index(topic) if topic in order else -1)

    def _capture(self, layout: Layout) -> Frame | None:
        from world.robots.rosbridge import images

        self.problems = {}
        colour_topic = self._choose(layout.colour)
        depth_topic = self._choose(layout.depth) if layout.depth.topics else None
        calibrations = [s.calibration for s in (layout.colour, layout.depth) if s.calibration not in self._calibrations]
        heard = self._fetch(layout, [topic for topic in (colour_topic, depth_topic, *calibrations) if topic])
        self._calibrations |= {topic: heard[topic] for topic in calibrations if topic and topic in heard}
        colour = self._decode("colour", colour_topic, heard, images.read_colour)
        depth = self._decode("depth", depth_topic, heard, images.read_depth) if depth_topic else None
        if colour is None:
            return None
        lens = images.read_lens(self._calibrations.get(layout.colour.calibration), colour.shape)
        colour_frame, stamp = frame_of(heard[colour_topic]), stamp_of(heard[colour_topic])
        if depth is not None and depth_topic:
            depth = self._align(depth, frame_of(heard[depth_topic]), colour_frame, lens, colour.shape, layout)
            stamp = stamp_of(heard[depth_topic])
        simulated = SIMULATED in layout.types
        placed = self._senses.into_map(colour_frame, stamp)
        if placed is None:
            self.problems.setdefault("depth", f"tf doesn't link {plain(colour_frame)} to the map")
            return Frame(colour, None, lens, self._senses.pose, height=0.0, simulated=simulated)
        # An optical frame looks along z, with y pointing down. Some drivers name the body's frame, which looks along x.
        forward = placed[:3, 0] if placed[2, 2] > 0.7 else placed[:3, 2]
        x, y, height = placed[:3, 3].tolist()
        pose, pitch = Pose(x, y, math.atan2(forward[1], forward[0])), -math.asin(np.clip(forward[2], -1, 1))
        return Frame(colour, depth, lens, pose, height, pitch, simulated)

    def _fetch(self, layout: Layout, topics: list[str]) -> dict[str, Json]:
        heard: dict[str, Json] = {}
        for topic in topics:
            guess = "sensor_msgs/CompressedImage" if "/compressed" in topic else "sensor_msgs/Image"
            name = layout.types.get(topic, guess)
            self._link.subscribe(topic, Subscription(name, partial(heard.__setitem__, topic), Lane.BULK, throttle=1000))
        awaited = [topic for topic in topics if topic not in self._failed] or topics
        try:
            wait_until(lambda: all(topic in heard for topic in awaited) or not self._link.up, self._link.timing.connect)
            wait_until(lambda: len(heard) == len(topics), self._link.timing.heartbeat)
        finally:
            for topic in topics:
                self._link.unsubscribe(topic)
        for topic in topics:
            self._failed.pop(topic, None)
            if topic not in heard:
                self._failed[topic] = None
        return dict(heard)

    def _decode(self, role: str, topic: str, heard: dict[str, Json], read: Callable[[Json], Decoded]) -> Decoded | None:
        if topic not in heard:
            self.problems[role] = f"{topic} is silent"
            return None
        try:
            frame_of(heard[topic]), stamp_of(heard[topic])  # a bad header makes it unreadable too
            return read(heard[topic])
        except MALFORMED as error:
            self.problems[role], self._failed[topic] = f"{topic} can't be read: {plain(error)}", None
            return None

    def _align(
        self,
        depth: Floats,
        frame: str,
        colour_frame: str,
        lens: Intrinsics | None,
        shape: tuple[int, ...],
        layout: Layout,
    ) -> Floats | None:
        from world.robots.rosbridge import images

        if lens is None:
            self.problems["depth"] = "the colour camera sends no calibration"
            return None
        own_lens = images.read_lens(self._calibrations.get(layout.depth.calibration), depth.shape)
        offset = self._senses.transforms.between(colour_frame, frame)
        if own_lens and offset is not None and (frame != colour_frame or own_lens != lens):
            return images.register(depth, own_lens, offset, lens, shape)
        if frame == colour_frame and math.isclose(depth.shape[0] / depth.shape[1], shape[0] / shape[1], rel_tol=0.02):
            return images.stretch(depth, shape)
        self.problems["depth"] = "depth is not registered to colour, and has no calibration or tf to do so with"
        return None
