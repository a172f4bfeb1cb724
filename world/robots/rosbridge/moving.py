"""One motion, from the checks before it to a true account of how it ended."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event

import numpy as np

from world.geometry import Pose, distance, wrap
from world.maps import FloorMap
from world.planning.space import Space
from world.robots.robot import ARRIVED, Advance, Dock, Drive, Outcome, Result, Rotate
from world.robots.rosbridge.actions import Request
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.driver import LINK_DOWN, Driver
from world.robots.rosbridge.governor import Governor
from world.robots.rosbridge.link import Link, wait_until
from world.robots.rosbridge.motions import behaviour_for, chords_of, navigation_to, poses_for
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.scans import Scan
from world.robots.rosbridge.senses import FELL_SILENT, Senses
from world.robots.rosbridge.steering import FASTEST_TURN, Progress, steer

FAR_OFF = 0.45  # metres from a goal: more than any TurtleBot's arrival tolerance and its error of localisation
LONGEST_BLIND = 0.5  # metres steered in a direction that the lidar doesn't cover
MARGIN = 0.03  # metres left between the robot and what is in its way
DOCK_APPROACH = 0.6  # metres in front of the dock, from where a Create 3 finds it
NO_NAVIGATION = "the robot's navigation is not running; `wayword doctor` tells how to start it"
WRONG_MAP = "the robot's map is not the one that the known places and objects belong to"
NO_LIMIT = Outcome(Result.REJECTED, "the robot didn't take the speed limit")
NEW_SPEED = Outcome(Result.CANCELLED, "the speed was changed")


def steers(layout: Layout, profile: Profile) -> bool:
    return bool(layout.ros == 1 and profile.steer and layout.velocity)


@dataclass
class Mover:
    link: Link
    driver: Driver
    senses: Senses
    layout: Layout
    profile: Profile
    floor_map: FloorMap | None
    is_on_another_map: bool
    governor: Governor
    speed: Callable[[], float | None]  # that is asked for, which may change in mid-motion
    halt: Event
    on_progress: Callable[[float | None], None]  # with the metres that are left, where only we know

    def move(self, motion: Drive | Advance | Rotate | Dock) -> Outcome:
        if motion in (Advance(0), Rotate(0)) or (isinstance(motion, Dock) and self.senses.docked is motion.onto):
            return ARRIVED
        if isinstance(motion, Dock):
            return self._dock(motion)
        if self.senses.docked:
            return Outcome(Result.REJECTED, "the robot is on its dock; undock it first")
        return self._drive(motion.goal) if isinstance(motion, Drive) else self._move_by(motion)

    def _drive(self, goal: Pose) -> Outcome:
        if self.is_on_another_map:
            return Outcome(Result.REJECTED, WRONG_MAP)
        outcome = self._navigate([goal])
        if outcome.arrived and (metres := distance(self.senses.pose, goal)) > FAR_OFF:
            return Outcome(Result.ARRIVED, f"by its own estimate the robot is {metres:.2f} m from the goal")
        return outcome

    def _move_by(self, motion: Advance | Rotate) -> Outcome:
        if isinstance(motion, Advance) and (room := self._room_for(motion)) < abs(motion.metres):
            return Outcome(Result.BLOCKED, f"something is in the way after {room:.1f} m, so I haven't moved")
        if isinstance(motion, Advance) and motion.radians and not self._may_steer(motion):
            return next((outcome for outcome in map(self._move_by, chords_of(motion)) if not outcome.arrived), ARRIVED)
        progress, speed = Progress(self.senses), self._straight_speed()

        def watch() -> None:
            progress.turned()

        def watch_the_speed() -> Outcome | None:
            watch()
            return NEW_SPEED if isinstance(motion, Advance) and self._straight_speed() != speed else None

        if behaviour := behaviour_for(motion, self.layout.behaviours, speed):
            if (outcome := self._run([behaviour], watch_the_speed)) is NEW_SPEED:  # which is part of its goal
                left = progress.left_of(motion)
                return self._move_by(Advance(left)) if abs(left) > MARGIN else ARRIVED
        elif self._may_steer(motion):
            outcome = self._steer(motion, progress)
        else:
            outcome = self._navigate(poses_for(motion, self.senses.pose), watch)
        return _as_it_happened(motion, progress) if outcome.arrived else outcome

    def _straight_speed(self) -> float:
        return self.speed() or self.profile.speed

    def _fastest(self, motion: Advance | Rotate) -> float:
        if isinstance(motion, Rotate):
            top = self.governor.top or self.profile.speed
            return FASTEST_TURN * min((self.speed() or top) / top, 1)
        return min(
            self._straight_speed(), FASTEST_TURN * abs(motion.metres / motion.radians) if motion.radians else math.inf
        )

    def _dock(self, motion: Dock) -> Outcome:
        senses, request = self.senses, behaviour_for(motion, self.layout.behaviours, self.profile.speed)
        if not request:
            return Outcome(Result.REJECTED, "this robot has no docking action")
        dock = motion.onto and not senses.sees_dock and (senses.dock or motion.at)
        is_far = dock and not senses.lost and distance(senses.pose, dock) > DOCK_APPROACH / 2
        if dock and is_far and not (near := self._drive(dock.advanced(-DOCK_APPROACH))).arrived:
            return near
        outcome = self._run([request])
        if motion.onto and not dock and outcome.result is Result.BLOCKED:
            advice = 'take it near the dock, or say "call this spot dock" while it is docked'
            return Outcome(Result.BLOCKED, f"{outcome.reason}; {advice}")
        return outcome

    def _room_for(self, motion: Advance) -> float:
        """By the map, which knows of walls that are out of sight, and by the lidar, which knows of all else."""
        senses, room = self.senses, math.inf
        if self.floor_map and not senses.lost:
            space = Space((), self.floor_map, senses.pose, self.profile.radius, through_unknown=True)
            room = space.run_along(motion.track(senses.pose))
        scan = None if motion.radians else senses.scan  # an arc is watched as it goes
        return max(min(room, scan.free_run(motion.metres < 0, self.profile.radius) - MARGIN), 0) if scan else room

    def _can_see(self, motion: Advance) -> bool:
        return bool((scan := self.senses.scan) and scan.covers(math.pi * (motion.metres < 0)))

    def _may_steer(self, motion: Advance | Rotate) -> bool:
        is_watched = isinstance(motion, Rotate) or abs(motion.metres) <= LONGEST_BLIND or self._can_see(motion)
        return steers(self.layout, self.profile) and is_watched

    def _steer(self, motion: Advance | Rotate, progress: Progress) -> Outcome:
        senses, needs_sight = self.senses, isinstance(motion, Advance) and abs(motion.metres) > LONGEST_BLIND

        def watch(left: float) -> Outcome | None:
            progress.turned()
            self.on_progress(abs(left) if isinstance(motion, Advance) else None)
            if not (scan := senses.scan) or isinstance(motion, Rotate):
                return Outcome(Result.BLOCKED, "the robot's lidar fell silent") if needs_sight else None
            reach = min(
                abs(left), 2 * MARGIN + self._fastest(motion) * self.link.timing.lag
            )  # the scan is a little old
            if self._is_blocked(scan, motion, math.copysign(reach, left)):
                return Outcome(Result.BLOCKED, f"something came in the way after {abs(motion.metres - left):.1f} m")
            return None

        outcome = steer(
            motion,
            self.halt,
            watch,
            driver=self.driver,
            link=self.link,
            senses=senses,
            fastest=lambda: self._fastest(motion),
        )
        self._await_resting_pose()
        return outcome

    def _is_blocked(self, scan: Scan, motion: Advance, metres: float) -> bool:
        if not motion.radians:
            return scan.free_run(metres < 0, self.profile.radius) < abs(metres)
        ahead = [motion.end(Pose(), share)[:2] for share in np.linspace(0, metres / motion.metres, 5)[1:]]
        return scan.is_in_the_way(np.array(ahead), self.profile.radius)

    def _navigate(self, poses: list[Pose], watch: Callable[[], None] = lambda: None) -> Outcome:
        senses, action = self.senses, self.layout.navigation
        if action is None:
            return Outcome(Result.REJECTED, NO_NAVIGATION)
        if reason := senses.lost:
            return Outcome(Result.REJECTED, f"the robot doesn't know where it is, since {reason}")
        if not self.governor.limit(self.speed()):
            return NO_LIMIT

        def keep_track() -> Outcome | None:
            watch()
            if not self.governor.limit(self.speed()):
                return NO_LIMIT
            is_adrift = not senses.source and time.monotonic() - senses.odometry_at < self.link.timing.stale / 2
            return Outcome(Result.BLOCKED, f"I stopped the robot, since {FELL_SILENT}") if is_adrift else None

        return self._run([navigation_to(pose, senses.map_frame, action, self.layout.ros) for pose in poses], keep_track)

    def _run(self, requests: list[Request], watch: Callable[[], Outcome | None] = lambda: None) -> Outcome:
        def report() -> Outcome | None:
            self.on_progress(None)
            return watch()

        self.senses.path, losses, outcome = (), self.link.losses, ARRIVED
        for request in requests:
            outcome = self.driver.run(request, self.halt, report) if self.link.losses == losses else LINK_DOWN
            if not outcome.arrived:
                break
        if outcome.result in (Result.ARRIVED, Result.BLOCKED):
            self._await_resting_pose()
        return outcome

    def _await_resting_pose(self) -> None:
        """A result can overtake the last of the poses, which travel on another connection."""
        senses, ended, patience = self.senses, time.monotonic(), self.link.timing.silence / 2
        wait_until(lambda: senses.still_at > ended and not senses.is_moving, patience)
        rested = time.monotonic()
        wait_until(lambda: senses.placed_at > rested or senses.source != "tf", patience / 2)


def _as_it_happened(motion: Advance | Rotate, progress: Progress) -> Outcome:
    """A navigator reports success within its tolerance, which may be more than the whole of a small move."""
    if isinstance(motion, Advance):
        asked, missed, allowed = motion.metres, progress.left_of(motion), 0.03
        account = f"the robot moved {abs(asked - missed):.2f} m by its odometry"
    else:  # whole turns may have passed unseen between two reports
        asked, missed, allowed = motion.radians, wrap(progress.left_of(motion)), math.radians(3)
        account = f"the robot turned {math.degrees(abs(asked - missed)):.0f}° by its odometry"
    if abs(missed) > max(abs(asked) / 2, allowed / 3):
        return Outcome(Result.BLOCKED, account)
    return Outcome(Result.ARRIVED, account if abs(missed) > allowed + 0.03 * abs(asked) else "")
