"""Wayword from Python: ground a sentence, describe an object, or hold a conversation with a robot.

    with wayword.connect("office") as chat:
        print(chat.say("go to the kitchen").reply)

Only the names here are a stable interface. The manual's page is docs/python.md.
"""

from typing import TYPE_CHECKING

from wayword.chatting import Chat, connect
from wayword.grounding import describe, ground
from wayword.inputs import load_world
from wayword.records import ChatEvent, Offer, Referent, RobotStatus, TurnRecord
from world.errors import BadInput, NoConnection, WaywordError
from world.geometry import Pose
from world.scene import Scene, Thing

if TYPE_CHECKING:
    from world.worldfile import World
else:

    def __getattr__(name: str) -> type:
        if name != "World":
            raise AttributeError(f"module 'wayword' has no attribute {name!r}")
        from world.worldfile import World  # slow to import

        return World


__all__ = [
    "BadInput",
    "Chat",
    "ChatEvent",
    "NoConnection",
    "Offer",
    "Pose",
    "Referent",
    "RobotStatus",
    "Scene",
    "Thing",
    "TurnRecord",
    "WaywordError",
    "World",
    "connect",
    "describe",
    "ground",
    "load_world",
]
