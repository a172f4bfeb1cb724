"""Straight moves, arcs and turns on ROS 1, by velocity under odometry.

move_base can't do them as asked: it plans a way round, turns whichever way it likes, and calls a small move done
without stirring. Velocities are safe here only because a ROS 1 base stops by itself soon after they cease.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event

from world.geometry import distance, wrap
from world.robots.robot import CANCELLED, Advance, Outcome, Result, Rotate
from world.robots.rosbridge.driver import LINK_LOST, UNCONFIRMED, Driver
from world.robots.rosbridge.link import Link
from world.robots.rosbridge.senses import Senses

PERIOD = 0.05  # seconds between velocities
GAIN = 2.0  # a second: the speed for each metre or radian that is left
TRACKING = 4.0  # a metre: how soon a robot that has drifted is back on its arc
STUCK = 3.0  # seconds without headway
FASTEST_TURN = 1.0  # radians a second
NO_ODOMETRY = Outcome(Result.BLOCKED, "the robot's odometry fell silent")
OVERRULED = Outcome(Result.CANCELLED, "another program gave the robot a goal")
NO_HEADWAY = Outcome(Result.BLOCKED, "the robot made no headway; it may be stuck, or its motors may be off")


@dataclass(frozen=True)
class Axis:
    """How to drive along one, in metres or in radians."""

    near_enough: float
    slowest: float  # below which wheels don't turn
    acceleration: float


STRAIGHT, ROUND = Axis(0.004, 0.02, 0.5), Axis(math.radians(0.4), 0.08, 3.0)


class Progress:
    """How far the robot has come by its odometry, counting whole turns."""

    def __init__(self, senses: Senses) -> None:
        self._senses, self._start, self.radians = senses, senses.dead_reckoned, 0.0

    def metres(self) -> float:
        now, start = self._senses.dead_reckoned, self._start
        return (now.x - start.x) * math.cos(start.yaw) + (now.y - start.y) * math.sin(start.yaw)

    def turned(self) -> float:
        self.radians += wrap(self._senses.dead_reckoned.yaw - self._start.yaw - self.radians)
        return self.radians

    def left_of(self, motion: Advance | Rotate) -> float:
        if isinstance(motion, Rotate):
            return motion.radians - self.turned()
        return motion.metres - (self._on_arc(motion)[0] if motion.radians else self.metres())

    def bend_for(self, motion: Advance) -> float:
        """Radians for each metre, that keep it to the arc."""
        _, adrift, askew = self._on_arc(motion)
        return motion.radians / motion.metres - TRACKING**2 * adrift - 2 * TRACKING * askew

    def _on_arc(self, arc: Advance) -> tuple[float, float, float]:
        """Metres along it, metres to the left of it, and radians to the left of its heading."""
        radius, now, turned = arc.metres / arc.radians, self._senses.dead_reckoned, self.turned()
        centre = self._start.turned(math.pi / 2).advanced(radius)
        askew = wrap(math.copysign(math.pi / 2, radius) - now.bearing(centre))
        return (turned - askew) * radius, radius - math.copysign(distance(now, centre), radius), askew


def steer(
    motion: Advance | Rotate,
    halt: Event,
    watch: Callable[[float], Outcome | None],
    *,
    driver: Driver,
    link: Link,
    senses: Senses,
    fastest: Callable[[], float],
) -> Outcome:
    """`watch` is told what is left at each tick, and may end the move."""
    brakes, losses = driver.brakes, link.losses
    if any(driver.actions.active.values()) and not driver.stop():  # as our goal would have replaced theirs
        return UNCONFIRMED
    if hindrance := driver.make_ready(halt):
        return hindrance
    is_straight, progress = isinstance(motion, Advance), Progress(senses)
    axis = STRAIGHT if is_straight else ROUND
    pace, best, best_at, outcome = 0.0, math.inf, time.monotonic(), None
    with brakes.gate:
        brakes.arm_guard(None)
        brakes.is_unsettled = True
    try:
        while not outcome:
            now, left = time.monotonic(), progress.left_of(motion)
            best, best_at = (abs(left), now) if abs(left) < best - axis.near_enough else (best, best_at)
            if abs(left) <= axis.near_enough:
                outcome = Outcome(Result.ARRIVED)
            elif link.losses != losses:
                outcome = LINK_LOST
            elif now - senses.odometry_at > link.timing.stale:
                outcome = NO_ODOMETRY
            elif any(list(driver.actions.active.values())):
                outcome = OVERRULED
            elif not (outcome := NO_HEADWAY if now - best_at > STUCK else watch(left)):
                pace = max(min(GAIN * abs(left), fastest(), pace + axis.acceleration * PERIOD), axis.slowest)
                pace *= now - senses.odometry_at < link.timing.lag  # it waits out a hiccup of the link
                signed, turning = math.copysign(pace, left), -GAIN * progress.turned() * bool(pace)
                if isinstance(motion, Advance) and motion.radians:
                    turning = signed * progress.bend_for(motion)
                with brakes.gate:
                    if not halt.is_set():
                        brakes.send_velocity(*((signed, turning) if is_straight else (0.0, signed)))
                outcome = CANCELLED if halt.wait(PERIOD) else None
    finally:
        brakes.send_velocity()
    if outcome is OVERRULED:  # the robot is theirs now
        brakes.is_unsettled = False
    elif not brakes.confirm(None, is_only_lost=link.losses != losses and not halt.is_set()):
        return LINK_LOST if link.losses != losses else UNCONFIRMED
    brakes.guard.disarm()
    return outcome
