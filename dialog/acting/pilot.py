"""Carrying out the steps of one sequence, each as motions of the robot."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from dialog.acting.photos import save_photo
from dialog.state.steps import Docking, Face, GoTo, Head, Move, Photo, Relocalise, Spin, Step, Wait
from world.clock import Clock
from world.geometry import distance, wrap
from world.maps import FloorMap
from world.perception.frame import Camera
from world.planning.parking import REACH, parking_pose
from world.robots.robot import (
    ARRIVED,
    CANCELLED,
    Advance,
    Dock,
    Drive,
    Localise,
    Motion,
    Outcome,
    Result,
    Robot,
    Rotate,
    Status,
)
from world.scene import Place, Scene, Thing

SQUARELY = math.radians(15)  # a robot that arrives facing its target less well than this turns to it
NEGLIGIBLE = math.radians(0.5)


@dataclass
class Pilot:
    """Everything that it does ends once `halt` is set. Extra step handlers are given one to move with."""

    robot: Robot
    scene: Callable[[], Scene]
    floor_map: Callable[[], FloorMap | None]
    camera: Camera | None
    clock: Clock
    on_progress: Callable[[Status], None]
    halt: Event = field(default_factory=Event)
    visited: list[str] = field(default_factory=list)
    photos: list[Path] = field(default_factory=list)

    def perform(self, motion: Motion) -> Outcome:
        return self.robot.perform(motion, self.halt, self.on_progress)

    def take(self, step: Step) -> Outcome:
        match step:
            case GoTo(target):
                return self._go_to(target)
            case Face(target):
                pose = self.robot.status.pose
                return self._turn(pose.bearing(target) if distance(pose, target) > 0.01 else 0)
            case Head(_, yaw):
                return self._turn(wrap(yaw - self.robot.status.pose.yaw))
            case Move(metres):
                return self.perform(Advance(metres))
            case Spin(degrees):
                return self._turn(math.radians(degrees))
            case Photo():
                return self._photograph()
            case Wait(seconds):
                return ARRIVED if self.clock.sleep(seconds, self.halt) else CANCELLED
            case Docking(onto):
                return self.perform(Dock(onto))
            case Relocalise(pose):
                return self.perform(Localise(pose))
            case _:
                return Outcome(Result.REJECTED, "that needs a camera")

    def _turn(self, radians: float) -> Outcome:
        return self.perform(Rotate(radians)) if abs(radians) > NEGLIGIBLE else ARRIVED

    def _go_to(self, target: Thing | Place) -> Outcome:
        things = self.scene().things
        if isinstance(target, Thing):  # perception may have placed it better since the command
            target = next((thing for thing in things if thing.id == target.id), target)
        goal = parking_pose(target, self.robot.status.pose, things, self.floor_map())
        if goal is None:
            return Outcome(Result.BLOCKED, "there is no free way to it")
        outcome = self.perform(Drive(goal))
        pose = self.robot.status.pose
        at_thing = isinstance(target, Thing) and distance(pose, target) - target.radius <= REACH
        if outcome == ARRIVED and at_thing and abs(pose.bearing(target)) > SQUARELY:
            outcome = self._turn(pose.bearing(target))
        if outcome.arrived and (name := target.id if isinstance(target, Thing) else target.name):
            self.visited.append(name)
        return outcome

    def _photograph(self) -> Outcome:
        if self.camera is None:
            return Outcome(Result.REJECTED, "the robot has no camera")
        frame = self.camera.capture()
        if frame is None:
            return Outcome(Result.REJECTED, "the camera sends no pictures")
        try:
            self.photos.append(save_photo(frame))
        except OSError as error:
            return Outcome(Result.REJECTED, f"the photo can't be saved in {error.filename}: {error.strerror}")
        return ARRIVED
