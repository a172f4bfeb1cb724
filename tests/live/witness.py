"""A second client of the bridge, which shares no code with Wayword's and only reads odometry."""

import json
import math
import time
from contextlib import contextmanager, suppress
from threading import Thread

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


class Witness:
    def __init__(self):
        self.x = self.y = self.yaw = None  # the yaw counts whole turns
        self.fastest = 0.0  # metres a second

    @property
    def pose(self):
        return self.x, self.y, self.yaw

    def hear(self, socket):
        with suppress(ConnectionClosed):
            for text in socket:
                pose = (message := json.loads(text)["msg"])["pose"]["pose"]
                self.fastest = max(self.fastest, abs(message["twist"]["twist"]["linear"]["x"]))
                yaw = 2 * math.atan2(pose["orientation"]["z"], pose["orientation"]["w"])
                self.yaw = yaw if self.yaw is None else self.yaw + math.remainder(yaw - self.yaw, math.tau)
                self.x, self.y = pose["position"]["x"], pose["position"]["y"]

    def since(self, before):
        """Metres forward, metres to the left, and degrees to the left."""
        x, y, yaw = before
        east, north, cos, sin = self.x - x, self.y - y, math.cos(yaw), math.sin(yaw)
        return east * cos + north * sin, north * cos - east * sin, math.degrees(self.yaw - yaw)

    def fastest_in(self, call):
        self.fastest = 0.0
        call()
        return self.fastest

    def stays_still(self, seconds):
        before = self.pose
        time.sleep(seconds)
        ahead, aside, turned = self.since(before)
        return math.hypot(ahead, aside) < 0.01 and abs(turned) < 1


@contextmanager
def witnessing(url, topic):
    with connect(url, proxy=None) as socket:
        socket.send(json.dumps({"op": "subscribe", "topic": topic, "throttle_rate": 20}))
        Thread(target=(witness := Witness()).hear, args=(socket,), daemon=True).start()
        deadline = time.monotonic() + 10
        while witness.y is None:
            assert time.monotonic() < deadline, f"{topic} is silent"
            time.sleep(0.05)
        yield witness
