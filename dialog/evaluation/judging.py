"""Whether one corpus line was got right."""

import math
import re
from typing import Any, NamedTuple

from dialog.evaluation.first_turns import FirstTurns
from dialog.evaluation.formats import Action, Expectation, Item
from dialog.session import Settings, open_session
from dialog.state.turn import Stance, Turn
from dialog.worker import result_of
from world.geometry import Pose, distance, wrap
from world.worldfile import World

ROW_COLUMNS = (
    "id",
    "kind",
    "text",
    "target",
    "right",
    "wrong_motion",
    "chosen",
    "p",
    "decision",
    "reply",
    "actions",
    "meta",
)


class Judgement(NamedTuple):
    item: Item
    turn: Turn  # of a conversation, the last that was held
    failure: str  # empty if it was right
    confidence: float | None = None  # in the likeliest referent, for a line with a target
    moved_wrongly: bool = False

    def row(self) -> dict[str, Any]:
        """With `ROW_COLUMNS`."""
        item, turn = self.item, self.turn.record()
        row: dict[str, Any] = {"id": item.id, "kind": item.kind, "text": self.turn.text, "target": item.target}
        row |= {"right": not self.failure, "wrong_motion": self.moved_wrongly}
        likeliest: dict[str, Any] = next(iter(turn["referents"]), {})
        row |= {"chosen": likeliest.get("id"), "p": likeliest.get("p")}
        return row | {column: turn[column] for column in ("decision", "reply", "actions")} | {"meta": item.meta}


def judge(item: Item, world: World, turns: FirstTurns) -> Judgement:
    if item.turns:
        return _conversation(item, world, turns)
    turn = turns.heard(item.text or "", world)
    if item.target is not None:
        return of_a_description(item, turn)
    right = turn.decision is Stance.REFUSE if isinstance(item.expect, str) else _obeyed(item.expect or [], turn)
    failure = f'"{item.text}" got {turn.decision}: {turn.reply}'
    return Judgement(item, turn, "" if right else failure, moved_wrongly=not right and turn.decision is Stance.ACT)


def of_a_description(item: Item, turn: Turn) -> Judgement:
    chosen, confidence = (turn.referents[0][0].id, turn.referents[0][1]) if turn.referents else ("nothing", 0.0)
    failure = f'"{item.text}" meant {item.target}, not {chosen} ({confidence:.2f})'
    return Judgement(item, turn, "" if chosen == item.target else failure, confidence)


def _obeyed(expected: list[Action], turn: Turn) -> bool:
    wanted = [action for action in expected if action.action != "stop"]
    done = [action for action in turn.record()["actions"] if action["action"] != "stop"]
    settled = turn.decision is Stance.ACT or (turn.decision is Stance.REPLY and not wanted)
    return settled and len(wanted) == len(done) and all(map(_is_the_action, wanted, done))


def _is_the_action(wanted: Action, done: dict[str, Any]) -> bool:
    if wanted.action != done["action"]:
        return False
    if wanted.metres is not None:
        return math.isclose(done["metres"], wanted.metres, rel_tol=0.05)
    if wanted.degrees is not None:
        senses = (1, -1) if wanted.either_way else (1,)
        return any(abs(wrap(math.radians(sense * done["degrees"] - wanted.degrees))) < 0.02 for sense in senses)
    return wanted.target in (None, done.get("target")) and wanted.compass in (None, done.get("compass"))


def _conversation(item: Item, world: World, turns: FirstTurns) -> Judgement:
    settings = Settings(
        world, turns.lexicon_path, perception=("map",), weights=turns.weights, participant="eval", logging=False
    )
    poses = [world.scene.robot]
    with open_session(settings) as (conversation, _):
        for exchange in item.turns or ():
            turn = result_of(conversation.say(exchange.say))
            if not _meets(exchange.expect, turn, poses):
                failure = f'"{exchange.say}" got {turn.decision}: {turn.reply}'
                return Judgement(item, turn, failure, moved_wrongly=not _is_at(turn.pose, poses[-1], 0.02, 2))
            poses.append(turn.pose)
    return Judgement(item, turn, "")


def _meets(expect: Expectation, turn: Turn, poses: list[Pose]) -> bool:
    if expect.goals:
        return list(turn.visited) == expect.goals
    if expect.back_at is not None:
        return expect.back_at < len(poses) and _is_at(turn.pose, poses[expect.back_at], 0.3, 180)
    if move := expect.moved:
        end = poses[-1].advanced(move.forward).turned(math.pi / 2).advanced(move.left)
        return _is_at(turn.pose, end.turned(math.radians(move.turn - 90)), 0.08, 5)
    said = all(re.search(pattern, turn.reply, re.IGNORECASE) for pattern in expect.mentions)
    return _is_at(turn.pose, poses[-1], 0.02, 2) and said and (turn.decision is Stance.ASK or not expect.asks)


def _is_at(pose: Pose, wanted: Pose, metres: float, degrees: float) -> bool:
    return distance(pose, wanted) <= metres and abs(wrap(pose.yaw - wanted.yaw)) <= math.radians(degrees)
