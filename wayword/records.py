"""What callers get back: plain values that lead nowhere into the robot or the conversation."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from world.geometry import Pose

if TYPE_CHECKING:  # slow to import
    from dialog.state.turn import Turn


class Referent(NamedTuple):
    """An object that an utterance may be about, and the belief that it is."""

    id: str
    p: float


class Offer(NamedTuple):
    """An answer to the robot's question, and the ids of the objects that it would leave."""

    text: str
    ids: tuple[str, ...]


@dataclass(frozen=True)
class TurnRecord:
    """How a turn ended. The fields are those of `wayword chat --json`, and `failed`."""

    decision: Literal["act", "ask", "reply", "refuse"]
    reply: str
    referents: tuple[Referent, ...]  # likeliest first
    actions: tuple[dict[str, Any], ...]
    options: tuple[Offer, ...]
    visited: tuple[str, ...]
    trail: tuple[tuple[float, float], ...] = field(repr=False)
    seconds: float
    pose: Pose
    failed: bool  # the robot was stopped, or could not finish
    json: dict[str, Any] = field(repr=False)  # the record just as the command writes it

    @classmethod
    def _of(cls, turn: "Turn") -> Self:
        record = turn.record()
        record["decision"] = turn.decision.value
        return cls(
            decision=record["decision"],
            reply=turn.reply,
            referents=tuple(Referent(thing.id, float(p)) for thing, p in turn.referents),
            actions=tuple(record["actions"]),
            options=tuple(Offer(one.text, tuple(thing.id for thing in one.things)) for one in turn.options),
            visited=turn.visited,
            trail=turn.trail,
            seconds=turn.seconds,
            pose=turn.pose,
            failed=turn.failed,
            json=record,
        )


class ChatEvent(NamedTuple):
    """Something that the robot says, as it says it."""

    kind: Literal["reply", "progress", "stop", "system"]
    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class RobotStatus:
    """The robot at one moment. None is "there is none", or "not known"."""

    pose: Pose
    room: str | None
    busy: bool
    doing: str | None
    question: str | None  # that waits for an answer
    rules: tuple[str, ...]  # the areas that it keeps out of
    link: Literal["simulator", "connected", "lost"]
    battery: float | None  # from 0 to 1
    docked: bool | None
    lost: str | None  # why the pose is not the robot's place on the map
