"""Stops at random moments, over real websockets, among the faults of real robots. Usage: stopping.py [RUNS]"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles
from threading import Timer
from typing import NamedTuple
from unittest.mock import patch

from dialog.conversation import Conversation
from dialog.log.writer import TurnLog
from dialog.sensing.surroundings import Surroundings
from grounder.lexicon.store import Lexicon
from world.clock import RealClock
from world.geometry import Pose
from world.robots.rosbridge.connection import Connection
from world.robots.rosbridge.link import Timing, wait_until
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.robot import RosbridgeRobot
from world.robots.server.bridge import Bridge
from world.robots.server.models import MODELS, Faults
from world.robots.server.navigator import Job, new_id
from world.robots.simulator import Simulator
from world.scene import Place, Scene
from world.worldfile import World

SITE = World(Scene(places=(Place("depot", 900, 0), Place("yard", -900, 0))))
SHORT_STEPS = ["move forward 30 cm", "move back 30 cm", "turn left 60 degrees", "turn right 250 degrees"]
ON_EITHER = ["freeze", "disconnect", "death", "unnoticed death", "hung rosapi", "silent tf"]
BREAKDOWNS = {1: [*ON_EITHER, "recovery spin"], 2: [*ON_EITHER, "waypoints"]}  # by the version of ROS
EXCUSES = ("freeze", "disconnect", "hung rosapi")  # for a stop that isn't confirmed at once: the link is lost
sent = []  # when, to which URL, what


class Trial(NamedTuple):
    violations: list[str]
    confirmed: bool
    fault: str | None
    milliseconds: float  # from the call of stop until the first cancel is written to the socket


def recording_what_is_sent():
    send = Connection.send_message

    def record(connection, payload):
        send(connection, payload)
        sent.append((time.monotonic(), connection.url, json.loads(payload)))

    return patch.object(Connection, "send_message", record)


def is_goal(frame):
    return frame["op"] == "send_action_goal" or (frame["op"] == "publish" and frame["topic"].endswith("/goal"))


def is_a_push(frame):
    twist = frame.get("msg", {}).get("twist", frame.get("msg", {}))
    return any(twist.get("linear", {}).values()) or any(twist.get("angular", {}).values())


def is_cancel(frame):
    return frame["op"] != "advertise" and "cancel" in frame["op"] + frame.get("topic", "") + frame.get("service", "")


def trial(seed, timing):
    rng = random.Random(seed)
    model = MODELS[rng.choice(list(MODELS))]
    faults = Faults(
        acceptance_delay=rng.choice([0, 0, 0.05, 0.3]),
        lost_cancels=rng.choice([0, 0, 1, 5]),
        blocking=rng.random() < 0.4,
        rejecting=rng.random() < 0.08,
        fragment_size=rng.choice([10**7, 500]),
        nulls=rng.random() < 0.3,
    )
    command = ", then ".join([*rng.sample(SHORT_STEPS, rng.randrange(3)), "go to the depot", "go to the yard"])
    fault, stop_after = rng.choice([None, None, *BREAKDOWNS[model.ros]]), rng.uniform(0, 0.8)
    faults.recovery_spin = 6.0 * (fault == "recovery spin")
    with Bridge(Simulator([], Pose(), clock=RealClock(10)), model, faults) as bridge:
        robot, navigator = RosbridgeRobot(Profile(url=bridge.url), timing), bridge.node.navigator
        conversation = Conversation(Surroundings(SITE, robot, None, RealClock()), Lexicon(), TurnLog(enabled=False))
        time.sleep(timing.advertising)
        fault_at = rng.uniform(0, stop_after + 0.1)
        timers = [Timer(fault_at, break_down, (fault, bridge))]
        timers += [Timer(fault_at + rng.uniform(0.1, 2) * timing.silence, bridge.thaw)] * (fault == "freeze")
        for timer in timers:
            timer.start()
        drive = conversation.say(command)
        time.sleep(stop_after)
        if fault == "waypoints":  # a stop can't be about a goal that comes after it
            timers[0].join()
            time.sleep(faults.acceptance_delay + 0.1)
        if fault == "unnoticed death":  # then only Wayword can stop a base that keeps its last velocity
            timers[0].join()
            drive.result()
            violations = ["the base ran on after its navigation died"] if navigator.is_moving else []
        else:
            violations = []
        stopped_at = time.monotonic()
        confirmed = not conversation.say("stop").result().failed

        def is_running():
            return navigator.is_moving or any(job.outcome is None for job in navigator.jobs)

        violations += ["confirmed a stop while the robot was under way"] if confirmed and is_running() else []
        if not confirmed and fault not in EXCUSES:
            violations.append(f"couldn't confirm a stop on a good link, with {fault}")
        for timer in timers:
            timer.join()
        drive.result()
        time.sleep(faults.acceptance_delay + 0.2)
        if not wait_until(lambda: robot.link.up and not is_running(), timing.connect + timing.confirmation):
            violations.append(f"the robot ran on after the stop, with {fault}")
        conversation.close()
    since = [(when, frame) for when, url, frame in list(sent) if url == bridge.url and when >= stopped_at]
    cancelled_at = min(when for when, frame in since if is_cancel(frame))
    if any((is_goal(frame) or is_a_push(frame)) and when > cancelled_at for when, frame in since):
        violations.append("a goal or a velocity was sent after the stop")
    return Trial(violations, confirmed, fault, 1000 * (cancelled_at - stopped_at))


def break_down(fault, bridge):
    faults = bridge.faults
    match fault:
        case "freeze":
            bridge.freeze()
        case "disconnect":
            bridge.disconnect()
        case "death" | "unnoticed death":
            faults.dead, faults.hung = True, ("/cancel_goal",) * faults.blocking
        case "hung rosapi":
            faults.hung = ("/topics", "/topic_type")
        case "silent tf":
            faults.silent = frozenset({"tf"})
        case "waypoints":
            bridge.node.navigator.submit(Job("follow_waypoints", new_id(), [Pose(900, y) for y in range(100)]))


def seconds_to_notice_a_freeze(delay):
    with Bridge(Simulator([], Pose()), MODELS["tb4"]) as bridge:
        robot = RosbridgeRobot(Profile(url=bridge.url))
        time.sleep(delay)
        bridge.freeze()
        frozen_at = time.monotonic()
        wait_until(lambda: not robot.link.up, 10)
        noticed_at = time.monotonic()
        robot.close()
    return noticed_at - frozen_at


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
    with recording_what_is_sent(), ThreadPoolExecutor(4) as pool:
        trials = list(pool.map(lambda seed: trial(seed, Timing()), seeds))
        noticed = max(pool.map(seconds_to_notice_a_freeze, [n / 10 for n in range(8)]))
    violations = [f"seed {seed}: {what}" for seed in seeds for what in trials[seed].violations]
    print(f"{len(trials)} runs, {len(violations)} violations", *violations, sep="\n")
    for fault in dict.fromkeys([None, *BREAKDOWNS[1], *BREAKDOWNS[2]]):
        group = [each for each in trials if each.fault == fault]
        print(f"{fault or 'all well':16}  {sum(each.confirmed for each in group)} of {len(group)} confirmed at once")
    times = [each.milliseconds for each in trials]
    cuts = quantiles(times, n=20, method="inclusive")
    print(f"first cancel leaves after: median {cuts[9]:.1f} ms, 95% {cuts[18]:.1f} ms, worst {max(times):.1f} ms")
    print(f"a frozen bridge is noticed after at most {noticed:.1f} s")
    sys.exit(bool(violations))
