"""Ends a recovery spin of move_base's, which heeds no cancel.

The spin gives up only if the robot's footprint would collide. So the footprint is padded for a moment, through the
local costmap's own settings, and then put back. While it is padded, move_base finds no way to move at all.
"""

from collections.abc import Callable

from world.robots.rosbridge.connection import Reply
from world.robots.rosbridge.link import Lane, Link, wait_until

SETTING = "footprint_padding"
TOO_WIDE = 20.0  # metres: wider than a local costmap


def end_recovery(link: Link, navigation: str, has_ended: Callable[[], bool]) -> None:
    def configure(*paddings: float) -> Reply:
        doubles = [{"name": SETTING, "value": value} for value in paddings]
        reply = link[Lane.BRAKE].call(f"{navigation}/local_costmap/set_parameters", {"config": {"doubles": doubles}})
        reply.came.wait(link.timing.silence)
        return reply

    settings = configure().values  # changes nothing, and tells all
    usual = [one["value"] for one in settings["config"]["doubles"] if one["name"] == SETTING] if settings else []
    if not usual or usual == [TOO_WIDE] or has_ended():
        return
    try:
        configure(TOO_WIDE)
        wait_until(has_ended, link.timing.silence)
    finally:
        while not configure(*usual).values and not link.closing.wait(link.timing.heartbeat):
            pass  # the link is down, and the robot can't navigate until this gets through
