"""What one utterance came to. Front ends show these, and nothing else of the dialogue."""

from dataclasses import dataclass, field
from typing import Any, Literal

from dialog.log.writer import TurnLog
from dialog.state.errand import Errand, Question
from dialog.state.lessons import Lesson
from dialog.state.steps import Docking, Face, GoTo, Head, LookFor, Move, Photo, Relocalise, Spin, Step, Wait
from grounder.belief import Belief
from grounder.parsing.parser import Reading
from nlg.questions import Option
from world.geometry import Pose
from world.scene import Place, Thing

MOST_REFERENTS = 10


@dataclass(frozen=True)
class Turn:
    decision: Literal["act", "ask", "reply", "refuse"]
    reply: str
    steps: tuple[Step, ...] = ()
    halt: bool = False  # stop whatever is under way
    question: Question | None = None  # what the next utterance may answer
    sequel: Errand | Question | None = None  # left to decide after a search, or to ask after a drive
    lessons: tuple[Lesson, ...] = ()
    belief: Belief | None = None  # about the thing that the utterance is mainly about
    text: str = ""
    readings: tuple[Reading, ...] = ()
    pose: Pose = field(default_factory=Pose)
    visited: tuple[str, ...] = ()
    failed: bool = False  # known only once the robot has come to rest

    @property
    def options(self) -> tuple[Option, ...]:
        return self.question.options if self.question and self.decision == "ask" else ()

    @property
    def referents(self) -> tuple[tuple[Thing, float], ...]:
        return self.belief.ranked[:MOST_REFERENTS] if self.belief else ()

    @property
    def not_understood(self) -> list[str]:
        unknown = [self.question.word] if self.question and self.question.word else []
        return [*self.readings[0].unread, *unknown] if self.readings else []

    def record(self) -> dict[str, Any]:
        """The turn record of `--json`."""
        stops = [{"action": "stop"}] if self.halt and self.decision == "act" and not self.steps else []
        return {
            "decision": self.decision,
            "reply": self.reply,
            "referents": [{"id": thing.id, "p": round(p, 4)} for thing, p in self.referents],
            "actions": stops or [action(step) for step in self.steps],
            "options": [{"text": one.text, "at": [[t.x, t.y] for t in one.things]} for one in self.options],
            "visited": list(self.visited),
            "pose": {name: round(value, 4) for name, value in self.pose._asdict().items()},
        }


def action(step: Step) -> dict[str, Any]:
    match step:
        case GoTo(target):
            return {"action": "go_to", **_aim(target)}
        case Face(target):
            return {"action": "face", **_aim(target)}
        case Head(compass):
            return {"action": "face", "compass": compass}
        case Move(metres):
            return {"action": "move", "metres": round(metres, 4)}
        case Spin(degrees):
            return {"action": "turn", "degrees": round(degrees, 2)}
        case Wait(seconds):
            return {"action": "wait", "seconds": seconds}
        case Docking(onto):
            return {"action": "dock" if onto else "undock"}
        case Relocalise(pose):
            return {"action": "set_pose", **pose._asdict()}
        case LookFor():
            return {"action": "search"}
        case Photo():
            return {"action": "photo"}


def _aim(target: Thing | Place) -> dict[str, Any]:
    name = target.id if isinstance(target, Thing) else target.name
    return {"target": name} if name else {"x": round(target.x, 3), "y": round(target.y, 3)}


def log_turn(log: TurnLog, turn: Turn, milliseconds: float) -> int:
    record = turn.record()
    return log.turn(
        turn.text,
        decision=turn.decision,
        reply=turn.reply,
        readings=[_Spelled(reading) for reading in turn.readings],
        candidates=record["referents"],
        actions=record["actions"],
        pose=turn.pose,
        timings={"decide": round(milliseconds, 3)},
        not_understood=turn.not_understood,
    )


@dataclass(frozen=True)
class _Spelled:
    """A reading that is put into brackets only when the log's own thread comes to write it."""

    reading: Reading

    def __str__(self) -> str:
        return f"{self.reading.cost:.1f} {' '.join(map(str, self.reading.trees))}"
