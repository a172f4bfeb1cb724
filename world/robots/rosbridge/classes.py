"""The names of a detector's classes, which many detectors give only as numbers."""

import json
from collections.abc import Callable, Mapping, Sequence

from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.link import Lane, Link, Subscription
from world.robots.rosbridge.messages import Json, plain

Labels = Sequence[str] | Mapping[str, str]

RESPELT = {"diningtable": "dining table", "pottedplant": "potted plant", "tvmonitor": "tv"}  # of PASCAL VOC


class ClassNames:
    """The profile's names are believed before the robot's."""

    def __init__(self, given: Labels, on_change: Callable[[], None]) -> None:
        self._given, self._announced, self._on_change = _by_number(given), dict[str, str](), on_change
        self._are_offered = self._has_answered = False
        self._asked_after: int | None = None  # this many losses of the link

    @property
    def are_awaited(self) -> bool:
        return self._are_offered and not self._has_answered

    def kind(self, label: str) -> str | None:
        name = self._given.get(label) or self._announced.get(label) or ("" if label.isdigit() else label)
        kind = plain(name.replace("_", " ").lower())
        return RESPELT.get(kind, kind) or None

    def listen(self, link: Link, layout: Layout) -> None:
        def hear(message: Json) -> None:
            if "class_map" in message:
                self._learn({str(entry["class_id"]): entry["class_name"] for entry in message["class_map"]})
            else:  # VisionInfo names a parameter that holds them
                self._ask(link, message["database_location"])

        if layout.labels:
            self._are_offered, name = True, layout.types[layout.labels]
            link.subscribe(layout.labels, Subscription(name, hear, Lane.BULK, throttle=10_000, latched=True))

    def ask_depthai(self, link: Link, layout: Layout) -> None:
        """Call it only when the detector has just spoken: a question to a node that is gone holds up rosapi."""
        if (parameter := _depthai_parameter(layout)) and self._asked_after != link.losses:
            self._are_offered, self._asked_after = True, link.losses
            self._ask(link, parameter)

    def _ask(self, link: Link, parameter: str) -> None:
        def hear(values: Json) -> None:
            labels = json.loads(values["value"] or "null")
            self._learn(_by_number(labels) if isinstance(labels, list | dict) else {})

        if not self._announced and link.rosapi:
            link[Lane.BULK].call(f"{link.rosapi}/get_param", {"name": parameter}, hear)

    def _learn(self, labels: dict[str, str]) -> None:
        self._announced = labels
        self._on_change()
        self._has_answered = True


def _depthai_parameter(layout: Layout) -> str | None:
    """depthai-ros announces no names, but keeps those of its network in a parameter."""
    folder, _, topic = (layout.detections or "").rpartition("/")
    node, _, network = folder.rpartition("/")
    if topic != "spatial_detections" or not node:
        return None
    return f"{node}/{network}_i_label_map" if layout.ros == 1 else f"{node}:{network}.i_label_map"


def _by_number(labels: Labels) -> dict[str, str]:
    pairs = labels.items() if isinstance(labels, Mapping) else enumerate(labels)
    return {str(number): str(name) for number, name in pairs}
