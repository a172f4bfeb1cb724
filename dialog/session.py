"""Builds a conversation from the user's options, and takes it down safely."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from dialog.conversation import Conversation
from dialog.log import TurnLog
from dialog.paths import config_folder
from dialog.stopping import stopped_on_exit
from dialog.surroundings import Surroundings
from grounder.lexicon.store import Lexicon
from world.clock import Clock, InstantClock, RealClock
from world.errors import BadInput, WaywordError
from world.maps import FloorMap, load_map
from world.perception.rendering import SimulatedCamera
from world.robots import PROFILES, connect
from world.robots.simulator import Simulator
from world.scene import Scene
from world.worldfile import Perception, World, demo_world

SIMULATOR = "sim"
PAST_SENTENCES = 200


@dataclass(frozen=True)
class Settings:
    world: World | None = None
    lexicon_path: Path | None = None  # None keeps the lexicon in memory
    robot: str = SIMULATOR
    perception: tuple[Perception, ...] = ()
    may_ask: bool = True
    participant: str = ""  # a study participant, who learns into a private copy of the lexicon
    logging: bool = True
    speed: float | None = None  # of the simulator, beside life; None is as fast as it can


@contextmanager
def open_conversation(settings: Settings) -> Iterator[Conversation]:
    with ExitStack() as stack:
        lexicon = stack.enter_context(Lexicon(settings.lexicon_path, frozen=bool(settings.participant)))
        surroundings = _surroundings(settings)
        options = {"robot": settings.robot, "perception": settings.perception, "may_ask": settings.may_ask}
        log = TurnLog(
            surroundings.world, options, lexicon.entries(), participant=settings.participant, enabled=settings.logging
        )
        stack.callback(log.close)
        teacher = settings.participant or "chat"
        conversation = Conversation(surroundings, lexicon, log, may_ask=settings.may_ask, teacher=teacher)
        stack.enter_context(stopped_on_exit(conversation.executive))
        stack.callback(conversation.anticipation.close)
        conversation.anticipation.start(_past_sentences if settings.logging and not settings.participant else tuple)
        yield conversation


def _surroundings(settings: Settings) -> Surroundings:
    if settings.robot == SIMULATOR:
        world = settings.world or demo_world()
        clock: Clock = InstantClock() if settings.speed is None else RealClock(settings.speed)
        floor_map = _map_of(world)
        simulator = Simulator(world.scene.things, world.scene.robot, floor_map, clock)
        camera = SimulatedCamera(world.scene.things, lambda: simulator.status.pose, floor_map)
        return Surroundings(world, simulator, camera, clock, floor_map)
    from dialog.remote import RobotSurroundings  # slow to import

    if "ideal" in settings.perception:
        raise BadInput("--perception ideal works only in the built-in simulator")
    world, detect = settings.world or World(Scene()), "detections" in settings.perception or not settings.perception
    robot = connect(settings.robot, config_folder() / PROFILES, expected_map=_map_of(world), detect=detect)
    return RobotSurroundings(world, robot, settings.perception)


def _map_of(world: World) -> FloorMap | None:
    return load_map(world.map_file) if world.map_file else None


def _past_sentences() -> list[str]:
    from dialog.log_reader import LogReader

    with suppress(WaywordError), closing(LogReader()) as log:  # a log that can't be read only makes guesses poorer
        own = [one for one in log.conversations() if not one["participant"]]
        return [turn["text"] for turn in log.turns(own[-20:])][-PAST_SENTENCES:]
    return []
