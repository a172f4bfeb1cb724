"""A TurtleBot that turns on the spot and drives in straight lines, never touching a thing or a wall."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from threading import Event, Lock

import numpy as np

from world.areas import Area
from world.clock import Clock, InstantClock
from world.geometry import Pose, distance, wrap
from world.maps import FloorMap
from world.planning.routes import find_route
from world.planning.space import Space
from world.robots.robot import (
    ARRIVED,
    CANCELLED,
    Advance,
    Dock,
    Drive,
    Localise,
    Motion,
    Notice,
    Outcome,
    Result,
    Rotate,
    Speeds,
    Status,
)
from world.scene import Thing

RADIUS = 0.17  # metres
SPEED = Speeds().top  # metres a second
TURN_RATE = 1.5  # radians a second
TICK = 0.1  # seconds
MOST_TICKS = 5000  # in one leg, so that even an absurdly long one ends promptly on an instant clock
STOP_SHORT = 0.05  # metres left between the robot and what blocks a relative move
RANGE = 5000.0  # metres on a full battery

Ticks = Iterator[tuple[float, Status]]  # seconds that pass, and the status after them


class Simulator:
    """Its dock is where it starts, unless it is told of another."""

    longest_unconfirmed_move = 10.0
    heeds_areas = True
    speeds = Speeds()
    speed: float | None = None

    def __init__(
        self, things: Sequence[Thing], pose: Pose, floor_map: FloorMap | None = None, clock: Clock | None = None
    ) -> None:
        self.things = self._furnished = things
        self.floor_map = floor_map
        self._clock = clock or InstantClock()
        self._dock = pose
        self._status = Status(pose, battery=1.0, docked=False)
        self.ahead = 0.0  # metres a second, as its wheels would tell
        self._moving = Lock()
        self._halt = Event()

    @property
    def status(self) -> Status:
        return self._status

    def keep_only(self, things: Sequence[Thing]) -> None:
        """Of those that it began with."""
        kept = set(things)
        self.things = tuple(thing for thing in self._furnished if thing in kept)

    def perform(self, motion: Motion, halt: Event, on_progress: Callable[[Status], None]) -> Outcome:
        with self._moving:
            self._halt = halt
            if halt.is_set():
                return CANCELLED
            ticks, outcome = self._plan(motion)
            try:
                for seconds, status in ticks:
                    if not self._clock.sleep(seconds, halt):
                        return CANCELLED
                    self._status = status
                    on_progress(status)
            finally:
                self._status = replace(self._status, path=(), remaining=None)
                self._halt, self.ahead = Event(), 0.0
            if isinstance(motion, Dock) and outcome.arrived:
                self._status = replace(self._status, docked=motion.onto)
            return outcome

    def stop(self) -> bool:
        self._halt.set()
        return True

    def watch(self, on_notice: Callable[[Notice], None]) -> None:
        """A simulator has no link to lose, and keeps its map."""

    def close(self) -> bool:
        return self.stop()

    def _plan(self, motion: Motion) -> tuple[Ticks, Outcome]:
        pose = self._status.pose
        match motion:
            case Drive(goal, avoiding):
                return self._plan_drive(goal, avoiding)
            case Dock(onto, at, avoiding):
                return self._plan_drive(at or self._dock, avoiding) if onto else (iter(()), ARRIVED)
            case Rotate(radians):
                return self._turn(radians, lambda: TURN_RATE * self._pace() / SPEED), ARRIVED
            case Localise(told):
                return iter([(0.0, replace(self._status, pose=told))]), ARRIVED
            case Advance(metres):
                if math.isinf(run := self._space().run_along(motion.track(pose))):
                    return self._roll(motion), ARRIVED
                run = max(run - STOP_SHORT, 0)
                blocked = Outcome(Result.BLOCKED, f"something is in the way after {run:.1f} m")
                return self._roll(Advance(math.copysign(run, metres), motion.radians * run / abs(metres))), blocked

    def _pace(self) -> float:
        return min(self.speed or SPEED, SPEED)

    def _space(self, areas: Sequence[Area] = ()) -> Space:
        return Space(self.things, self.floor_map, self._status.pose, RADIUS, areas=areas)

    def _plan_drive(self, goal: Pose, avoiding: Sequence[Area]) -> tuple[Ticks, Outcome]:
        ends = np.array([goal[:2]], np.float64)
        if (route := find_route(self._space(avoiding), ends)) is None:
            why = " that keeps to my rules" if avoiding and find_route(self._space(), ends) else ""
            return iter(()), Outcome(Result.BLOCKED, f"there is no way through{why}")
        return self._follow([(x, y) for x, y in route.corners[1:].tolist()], goal.yaw), ARRIVED

    def _follow(self, corners: list[tuple[float, float]], final_yaw: float) -> Ticks:
        for n, (x, y) in enumerate(corners):
            pose = self._status.pose
            if distance(pose, Pose(x, y)) > 1e-6:
                path = tuple(corners[n:])
                beyond = sum(math.dist(a, b) for a, b in pairwise(path))
                self._status = replace(self._status, path=path, remaining=beyond + distance(pose, Pose(x, y)))
                yield from self._turn(pose.bearing(Pose(x, y)))
                yield from self._roll(Advance(distance(pose, Pose(x, y))), beyond, (x, y))
        yield from self._turn(wrap(final_yaw - self._status.pose.yaw))

    def _turn(self, radians: float, rate: Callable[[], float] = lambda: TURN_RATE) -> Ticks:
        before, self.ahead = self._status, 0.0
        for seconds, done in _ticks(abs(radians), rate):
            yield seconds, replace(before, pose=before.pose.turned(radians * done), docked=False)

    def _roll(self, way: Advance, beyond: float = 0.0, corner: tuple[float, float] | None = None) -> Ticks:
        """It ends exactly on the `corner`, so that rounding errors don't add up."""
        before, metres = self._status, abs(way.metres)
        for seconds, done in _ticks(metres, self._pace):
            pose, self.ahead = way.end(before.pose, done), math.copysign(self._pace(), way.metres)
            pose = Pose(*corner, pose.yaw) if corner and done == 1 else pose
            battery = max((before.battery or 0) - metres * done / RANGE, 0)
            remaining = beyond + metres * (1 - done)
            yield seconds, replace(before, pose=pose, battery=battery, remaining=remaining, docked=False)


def _ticks(amount: float, rate: Callable[[], float]) -> Iterator[tuple[float, float]]:
    """Each tick's length, and the share of the whole that is done after it. The rate may change meanwhile."""
    left = amount
    while left > 1e-9:
        stride = max((now := rate()) * TICK, amount / MOST_TICKS)
        stride = left if left < stride + 1e-9 else stride
        left -= stride
        yield stride / now, 1 - left / amount
