"""What a long patrol costs: processor time for one simulated hour, and memory over many.

python benchmarks/missions.py [HOURS]
"""

import math
import sys
import time
from dataclasses import replace

from benchmarks.endurance import resident_megabytes
from dialog.session import Settings, open_session
from world.worldfile import demo_world

ORDERS = (
    "patrol the building",
    "go back and forth between the kitchen and the lab",
    "patrol all the chairs",
    "patrol the building until your battery is below 5%",
    "every minute, if your battery is over 5%, turn around",
)
BLOCKS = 5


def one_hour(order):
    with open_session(Settings(demo_world("office"), logging=False)) as (conversation, _):
        began = time.process_time()
        turn = conversation.say(order).result()
        print(f"{time.process_time() - began:6.2f} {turn.seconds:9.0f} {len(turn.steps):6}  {order}")


def endless(hours):
    """The battery is topped up, or the robot would go and dock."""
    with open_session(Settings(demo_world("office"), logging=False, time_limit=math.inf)) as (conversation, around):
        robot, perform = around.robot, around.robot.perform

        def recharged(*motion):
            robot._status = replace(robot.status, battery=1.0)
            return perform(*motion)

        robot.perform = recharged
        over = conversation.say(ORDERS[0])
        for block in range(1, BLOCKS + 1):
            while around.clock.now() < 3600 * hours * block / BLOCKS and not over.done():
                time.sleep(0.05)
            print(f"{around.clock.now() / 3600:6.1f} {resident_megabytes():12.1f}")
        conversation.say("stop").result()


def main():
    print(" CPU s  robot's s  steps")
    for order in ORDERS:
        one_hour(order)
    print(" hours  resident MB")
    endless(float(sys.argv[1]) if sys.argv[1:] else 25)


if __name__ == "__main__":
    main()
