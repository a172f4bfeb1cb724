"""A TurtleBot 2, 3 or 4 behind the Robot interface, with its map, camera and detector."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Event, Lock, Thread

from world.errors import NoConnection
from world.geometry import Pose, distance, wrap
from world.maps import OCCUPIED, FloorMap
from world.robots.robot import (
    ARRIVED,
    CANCELLED,
    Advance,
    Dock,
    Drive,
    LinkChanged,
    Localise,
    MapChanged,
    Motion,
    Notice,
    Outcome,
    Result,
    Rotate,
    Speeds,
    Status,
)
from world.robots.rosbridge.camera import RosCamera
from world.robots.rosbridge.detections import Detector
from world.robots.rosbridge.discovery import Layout, discover
from world.robots.rosbridge.driver import LINK_DOWN, Driver
from world.robots.rosbridge.governor import Governor
from world.robots.rosbridge.link import Lane, Link, Subscription, Timing, wait_until
from world.robots.rosbridge.mapping import MapWatch, read_grid
from world.robots.rosbridge.messages import Json, frame_of, unstamped, write_pose
from world.robots.rosbridge.moving import FAR_OFF, WRONG_MAP, Mover, steers
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.senses import Senses
from world.scene import Thing

SLOWEST = 0.05  # metres a second, below which a navigator takes the robot to be stuck


class RosbridgeRobot:
    """A `passive` one only listens: it advertises nothing and refuses every motion."""

    heeds_areas = False
    speed: float | None = None

    def __init__(
        self,
        profile: Profile,
        timing: Timing | None = None,
        *,
        expected_map: FloorMap | None = None,
        detect: bool = True,
        passive: bool = False,
    ) -> None:
        """`expected_map` is the one that the caller's coordinates belong to. On any other, it won't drive to them."""
        self.profile, self._detect, self._passive = profile, detect, passive
        self.longest_unconfirmed_move = profile.longest_unconfirmed_move
        self.mask: FloorMap | None = None  # of Nav2's keepout filter
        self._listeners: list[Callable[[Notice], None]] = []
        self._halt, self._performing, self._reviewing = Event(), Lock(), Lock()
        self.link = Link(profile.url, timing or Timing())
        try:
            self.layout = discover(self.link[Lane.WATCH], profile, self.link.timing.connect)
            self.link.rosapi = self.layout.rosapi
            self.senses = Senses(profile, self.link.timing, lambda: self.floor_map if self.layout.amcl else None)
            self.maps = MapWatch(expected_map, lambda: self.layout.amcl is None, self._on_new_map)
            self.detector = Detector(self.senses, profile.labels)
            self._camera = RosCamera(self.link, self.senses, lambda: self.layout)
            self._driver = Driver(self.link, self.senses, self.layout, self._notify)
            self.governor = Governor(
                self.link, profile.top_speed, lambda frames: self._driver.brakes.owe(frames, self._driver.goal)
            )
            self.link.on_change = self._on_link
            self._wire(self.layout)
            self._await_first_news()
        except BaseException:
            self.link.close()
            raise
        Thread(target=self._keep_reviewing, daemon=True).start()

    @property
    def status(self) -> Status:
        goal, senses = self._driver.goal if self._driver.has_goal else None, self.senses
        path = senses.path if goal and goal.request.action == self.layout.navigation else ()
        link = "connected" if self.link.up else "lost"
        remaining, lost = goal.remaining if goal else None, senses.lost if self.link.up else "the link to it is down"
        return Status(senses.pose, link, senses.battery, path, remaining, senses.docked, lost, senses.velocity)

    @property
    def speeds(self) -> Speeds:
        governor, behaviours, by_velocity = self.governor, self.layout.behaviours, steers(self.layout, self.profile)
        return Speeds(
            governor.top or self.profile.speed,
            self.profile.speed,
            SLOWEST,
            limits_drives=governor.can_limit,
            limits_moves=by_velocity or governor.can_limit or {"drive_on_heading", "backup"} <= behaviours.keys(),
            limits_turns=by_velocity,
        )

    @property
    def floor_map(self) -> FloorMap | None:
        return self.maps.current

    @property
    def site(self) -> str:
        """Names the map that places and remembered objects belong to."""
        return self.maps.first.digest if self.maps.first else self.profile.url

    @property
    def camera(self) -> RosCamera | None:
        return self._camera if self.layout.colour.topics else None

    @property
    def detections(self) -> tuple[Thing, ...] | None:
        """None if the robot has no detector. It stays the very same tuple until something changes."""
        return self.detector.things if self._detect and self.layout.detections else None

    def watch(self, on_notice: Callable[[Notice], None]) -> None:
        self._listeners.append(on_notice)
        if self.maps.changed:
            on_notice(MapChanged(f"{WRONG_MAP.capitalize()}, so I won't drive to them."))

    def perform(self, motion: Motion, halt: Event, on_progress: Callable[[Status], None]) -> Outcome:
        with self._performing:
            self._halt = halt
            try:
                if halt.is_set():
                    return CANCELLED
                if self._passive or not self.link.up:
                    return LINK_DOWN
                if isinstance(motion, Localise):
                    return self._localise(motion.pose, halt)
                return self._move(motion, halt, on_progress)
            finally:
                self._halt = Event()
                self._restore_speed()

    def stop(self) -> bool:
        self._halt.set()
        return self._driver.stop()

    def close(self) -> bool:
        """Leaves alone a robot that somebody else is driving. If the stop fails, the guard process keeps trying."""
        self._halt.set()
        try:
            return self._driver.stop_own_motion()
        finally:
            self._restore_speed()
            self.link.close()
            self._driver.close()

    def _restore_speed(self) -> None:
        """Not while the robot may still be driving, since it would speed up."""
        if not self._driver.has_goal:
            self.governor.restore()

    def _move(self, motion: Drive | Advance | Rotate | Dock, halt: Event, tell: Callable[[Status], None]) -> Outcome:
        def on_progress(remaining: float | None) -> None:
            tell(self.status if remaining is None else replace(self.status, remaining=remaining))

        if self.layout.navigation is None:
            self._review()  # it may have been launched since
        known = self.layout, self.profile, self.floor_map, self.maps.changed
        pacing = self.governor, lambda: self.speed
        return Mover(self.link, self._driver, self.senses, *known, *pacing, halt, on_progress).move(motion)

    def _localise(self, pose: Pose, halt: Event) -> Outcome:
        self._review()
        topic, senses = self.layout.initial_pose, self.senses
        if topic is None:
            return Outcome(Result.REJECTED, "this robot takes no initial pose, since it is not running AMCL")
        pose = scan.fitted(pose, self.floor_map) if self.floor_map and (scan := senses.scan) else pose
        if objection := senses.against(pose):
            return Outcome(Result.REJECTED, objection)
        self.link.advertise(Lane.WATCH, topic, "geometry_msgs/PoseWithCovarianceStamped")
        if halt.wait(self.link.advertised_at + self.link.timing.advertising - time.monotonic()):
            return CANCELLED
        covariance = [{0: 0.25, 7: 0.25, 35: 0.0685}.get(n, 0.0) for n in range(36)]  # half a metre and 15°, as RViz
        estimate = {"pose": write_pose(pose), "covariance": covariance}
        self.link[Lane.WATCH].publish(topic, {"header": unstamped(senses.map_frame), "pose": estimate})

        def taken() -> bool:
            now = senses.pose
            return not senses.lost and distance(now, pose) < FAR_OFF and abs(wrap(now.yaw - pose.yaw)) < 0.4

        if wait_until(lambda: taken() or halt.is_set(), self.link.timing.acceptance):
            return ARRIVED if taken() else CANCELLED
        return Outcome(Result.REJECTED, "the robot didn't take up the new pose")

    def _wire(self, layout: Layout) -> None:
        self.layout, self.link.ros = layout, layout.ros
        self.senses.listen(self.link, layout)
        self._driver.prepare(layout, sending=not self._passive)
        self.governor.survey(layout, sending=not self._passive)
        self.link.subscribe(layout.map, Subscription("nav_msgs/OccupancyGrid", self._hear_map, Lane.BULK, latched=True))
        mask = Subscription("nav_msgs/OccupancyGrid", self._hear_mask, Lane.BULK, latched=True)
        self.link.subscribe(layout.keep_out, mask)
        if self._detect:
            self.detector.listen(self.link, layout)

    def _await_first_news(self) -> None:
        layout, link, timing = self.layout, self.link, self.link.timing
        wait_until(lambda: not layout.map or link.has_heard(layout.map), 2 * timing.connect)
        wait_until(lambda: not layout.keep_out or link.has_heard(layout.keep_out), timing.silence)
        awaited = [layout.odometry, layout.tf_static, layout.dock_status, layout.detections if self._detect else None]
        wait_until(lambda: self.senses.source and all(map(link.has_heard, filter(None, awaited))), timing.silence)

        wait_until(lambda: not layout.scan or self.senses.scan, timing.heartbeat)
        wait_until(lambda: not self.detector.names.are_awaited, timing.silence)

    def _keep_reviewing(self) -> None:
        while not self.link.closing.wait(self.link.timing.review):
            if self.link.up:
                self._review()
                self.link.revive_silent_topics()
                if self._performing.acquire(blocking=False):
                    try:
                        self._restore_speed()  # if a lost link has left that owed
                    finally:
                        self._performing.release()

    def _review(self) -> None:
        """Take up whatever has been launched on the robot since we last looked."""
        with self._reviewing, suppress(NoConnection):
            if self.link[Lane.BULK].closed.is_set() or self.link[Lane.BULK].overdue(self.link.timing.review):
                self.link.renew(Lane.BULK)
            if not self._driver.has_goal:
                # Once there is a robot, it is the one we keep to, whoever else appears.
                ours = {"namespace": self.layout.namespace} if self.layout.odometry or self.layout.navigation else {}
                profile = self.profile.model_copy(update=ours)
                self._wire(discover(self.link[Lane.BULK], profile, self.link.timing.silence, self.layout))

    def _hear_map(self, message: Json) -> None:
        self.senses.map_frame = self.profile.map_frame or frame_of(message) or "map"
        self.maps.hear(message)

    def _hear_mask(self, message: Json) -> None:
        """Lesser values only make a cell costly, and another frame's cells would be put in the wrong place."""
        mask = read_grid(message | {"data": [OCCUPIED * (cell == OCCUPIED) for cell in message["data"]]})
        is_on_the_map = frame_of(message) in ("", self.senses.map_frame)
        if not (self.mask and self.mask.digest == mask.digest):  # a new one halts the robot
            self.mask = mask if is_on_the_map and mask.cells.any() else None

    def _on_new_map(self) -> None:
        self._halt.set()
        self.detector.forget()
        self._notify(MapChanged("The robot's map has changed, so I won't drive to old places. Restart me to use it."))

    def _on_link(self, up: bool) -> None:
        driving = self._driver.has_goal
        if up:
            message = (
                "The link is back. I am cancelling the goal that was under way." if driving else "The link is back."
            )
        elif driving:
            message = "The link to the robot is lost, and it MAY STILL BE DRIVING. I will stop it once I get through."
        else:
            message = "The link to the robot is lost. I will keep trying, and send nothing that you say meanwhile."
        self._notify(LinkChanged(up, message))

    def _notify(self, notice: Notice) -> None:
        for listener in self._listeners:
            listener(notice)
