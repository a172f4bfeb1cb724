"""Builds a conversation from the user's options, and takes it down safely."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

from dialog.conversation import Conversation
from dialog.leaving import stopped_on_exit
from dialog.log.reader import LogReader, world_then
from dialog.log.writer import TurnLog
from dialog.paths import profiles_file
from dialog.sensing.observer import Observer
from dialog.sensing.sight import Sight
from dialog.sensing.surroundings import Surroundings
from dialog.state.moment import Moment
from dialog.state.trial import Trial
from grounder.lexicon import sites
from grounder.lexicon.store import Lexicon
from grounder.weights import Weights, shipped
from nlg.strategies import Strategy
from world.clock import Clock, InstantClock, RealClock
from world.errors import BadInput, WaywordError
from world.maps import OCCUPIED, FloorMap, load_map
from world.perception.frame import Camera, Frame
from world.perception.models import hub
from world.perception.rendering import SimulatedCamera
from world.robots.robot import MapChanged
from world.robots.simulator import Simulator
from world.scene import Scene, Thing
from world.worldfile import Perception, World, demo_world

if TYPE_CHECKING:
    from world.perception.recognition import Recogniser

SIMULATOR = "sim"
SMALLEST_FRAME = 48  # pixels a side
FIRST_FRAME = 2.5  # seconds that a camera which nobody asked for may hold up the start
PAST_SENTENCES = 200
LIMIT_WHEN_INSTANT = 3600.0  # seconds, since nobody could say "stop" to a simulator that runs as fast as it can


@dataclass(frozen=True)
class Settings:
    world: World | None = None
    lexicon_path: Path | None = None  # None keeps the lexicon in memory
    robot: str = SIMULATOR
    perception: tuple[Perception, ...] = ()
    may_ask: bool = True
    strategy: Strategy = Strategy.WAYWORD  # of asking, if it may
    may_lift_rules: bool = True
    participant: str = ""  # a study participant, who learns into a private copy of the lexicon
    condition: str = ""  # a study's label for this conversation
    trial: Trial | None = None
    weights: Weights | None = None  # None is the shipped ones
    logging: bool = True
    speed: float | None = None  # of the simulator, beside life; None is as fast as it can
    time_limit: float | None = None  # seconds for a mission. None is `LIMIT_WHEN_INSTANT`, or else no limit.
    vision_model: Path | None = None
    may_download: hub.Consent = hub.never
    recogniser: "Recogniser | None" = None  # another for the simulator's camera, to compare with


class Session(NamedTuple):
    conversation: Conversation
    surroundings: Surroundings  # for whoever plays the world's part, as a replay does. Front ends never get it.


@contextmanager
def open_session(
    settings: Settings, leaving: Callable[[Conversation], AbstractContextManager[None]] = stopped_on_exit
) -> Iterator[Session]:
    strategy = settings.strategy if settings.may_ask else Strategy.NONE
    with ExitStack() as stack:
        lexicon = stack.enter_context(Lexicon(settings.lexicon_path, frozen=bool(settings.participant)))
        is_simulated = settings.robot == SIMULATOR
        surroundings = _simulated(settings, lexicon) if is_simulated else _remote(settings, lexicon, stack)
        _settle(lexicon, surroundings)
        stack.callback(_settle, lexicon, surroundings)  # for what the lexicon screen, the camera and SLAM have added
        if surroundings.sight:
            surroundings.sight.on_seeing = surroundings.diary.saw
            stack.callback(surroundings.sight.close)
        options = {"robot": settings.robot, "perception": settings.perception, "may_ask": strategy is not Strategy.NONE}
        own = {name: weight for name, weight in (settings.weights or {}).items() if weight != shipped().get(name)}
        options |= {"strategy": strategy, "weights": own}
        if settings.lexicon_path and not settings.participant:  # where `log delete` will find these sentences too
            options["lexicon"] = str(settings.lexicon_path.resolve())
        log = TurnLog(
            surroundings.world,
            options,
            lexicon.entries(),
            participant=settings.participant,
            condition=settings.condition,
            enabled=settings.logging,
        )
        stack.callback(log.close)
        past = _past_sentences() if settings.logging and not settings.participant else ()
        teacher = settings.participant or "chat"
        limit = settings.time_limit or (
            LIMIT_WHEN_INSTANT if isinstance(surroundings.clock, InstantClock) else math.inf
        )
        conversation = Conversation(
            surroundings,
            lexicon,
            log,
            strategy=strategy,
            may_lift_rules=settings.may_lift_rules,
            teacher=teacher,
            past=past,
            time_limit=limit,
            weights=settings.weights,
            trial=settings.trial,
        )
        stack.enter_context(leaving(conversation))
        if surroundings.sight:
            surroundings.sight.start(conversation.fail, watch=isinstance(surroundings.clock, RealClock))
        yield Session(conversation, surroundings)


def opening_moment(world: World, lexicon: Lexicon, weights: Weights | None = None) -> Moment:
    """What a fresh conversation that knew every object would begin with."""
    return Observer(_simulated(Settings(world, perception=("map",)), lexicon), lexicon, weights=weights).moment()


def _settle(lexicon: Lexicon, surroundings: Surroundings) -> None:
    sites.settle(lexicon, surroundings.world, surroundings.site, world_then)
    sites.keep_map(lexicon, surroundings.site, surroundings.site_map())


def _simulated(settings: Settings, lexicon: Lexicon) -> Surroundings:
    world = settings.world or demo_world()
    floor_map = _map_of(world)
    world = sites.recognised(lexicon, world, floor_map)
    sources = settings.perception or world.perception or ("map",)
    if "detections" in sources:
        raise BadInput("--perception detections needs a robot with a detector; the built-in simulator has none.")
    clock: Clock = InstantClock() if settings.speed is None else RealClock(settings.speed)
    truth = world.scene.things
    simulator = Simulator(truth, world.scene.robot, floor_map, clock)
    camera = SimulatedCamera(truth, lambda: simulator.status.pose, floor_map, labelled="ideal" in sources)
    surroundings = Surroundings(world, simulator, camera, clock, truth if "map" in sources else (), floor_map)
    if "camera" in sources or "ideal" in sources:
        from world.perception.recognition import IdealRecogniser, ShapeRecogniser  # slow to import

        recogniser = settings.recogniser or (IdealRecogniser() if "ideal" in sources else ShapeRecogniser())
        _give_sight(surroundings, camera, recogniser, lexicon, world.site)
    else:  # with no camera to say otherwise, what is said to have gone no longer blocks the way
        surroundings.hearsay.on_change = simulator.keep_only
    return surroundings


def _remote(settings: Settings, lexicon: Lexicon, stack: ExitStack) -> Surroundings:
    from dialog.sensing.remote import RobotSurroundings  # slow to import
    from world.robots.rosbridge.discovery import SIMULATED
    from world.robots.rosbridge.profiles import find_profile
    from world.robots.rosbridge.robot import RosbridgeRobot

    sources, world = settings.perception, settings.world or World(Scene())
    if "ideal" in sources:
        raise BadInput("--perception ideal works only in the built-in simulator.")
    detect = "detections" in sources or not sources
    robot = RosbridgeRobot(find_profile(settings.robot, profiles_file()), expected_map=_map_of(world), detect=detect)
    stack.callback(robot.close)
    if "detections" in sources and robot.detections is None:
        raise WaywordError(f"{robot.profile.url} publishes no vision_msgs/Detection3DArray; see `wayword doctor`.")
    listed = world.scene.things if "map" in sources or not sources else ()
    surroundings = RobotSurroundings(world, robot, listed, lexicon)
    if "camera" in sources:
        _use_camera(surroundings, lexicon, settings, None)
    elif not sources and robot.camera and (robot.layout.depth.topics or SIMULATED not in robot.layout.types):
        try:
            _use_camera(surroundings, lexicon, settings, FIRST_FRAME)
        except WaywordError as error:
            surroundings.notices.append(f"I am not looking for objects. {error}")
    if sight := surroundings.sight:  # what is seen on another map must not be remembered as this one's
        robot.watch(lambda notice: setattr(sight, "site", None) if isinstance(notice, MapChanged) else None)
    return surroundings


def _use_camera(surroundings: Surroundings, lexicon: Lexicon, settings: Settings, patience: float | None) -> None:
    from dialog.sensing.remote import SteadyCamera  # slow to import

    frames: list[Frame | None] = []
    fetching = Thread(target=lambda: frames.append(surroundings.picture()), daemon=True)
    fetching.start()
    fetching.join(patience)
    if fetching.is_alive():
        raise WaywordError(f"The camera sent no picture in {patience:g} s; --perception camera waits longer.")
    frame = next(iter(frames), None)
    if not (surroundings.camera and frame and min(frame.colour.shape[:2]) >= SMALLEST_FRAME):
        raise WaywordError("Camera perception needs pictures from the robot; see `wayword doctor`.")
    camera = SteadyCamera(surroundings.camera, surroundings.robot)
    floor_map = surroundings.floor_map()  # with no walls on it, one place can't be told from another
    site = surroundings.site if floor_map and (floor_map.cells == OCCUPIED).any() else None
    if not frame.simulated:
        _give_real_sight(surroundings, camera, lexicon, site, settings, has_depth=frame.depth is not None)
    elif frame.depth is not None:
        from world.perception.recognition import ShapeRecogniser

        _give_sight(surroundings, camera, ShapeRecogniser(), lexicon, site)
    else:
        raise WaywordError("The simulator's camera is of use only with colour and depth images; see `wayword doctor`.")


def _give_sight(
    surroundings: Surroundings, camera: Camera, recogniser: "Recogniser", lexicon: Lexicon, site: str | None
) -> None:
    from world.perception.pipeline import Perception as Pipeline  # slow to import

    pipeline = Pipeline(camera, recogniser, surroundings.floor_map, *_known(surroundings, lexicon, site))
    surroundings.sight = Sight(pipeline, lexicon, site, simulated=True)


def _give_real_sight(
    surroundings: Surroundings,
    camera: Camera,
    lexicon: Lexicon,
    site: str | None,
    settings: Settings,
    *,
    has_depth: bool,
) -> None:
    from dialog.sensing.real_sight import RealSight  # slow to import
    from world.perception.real.pipeline import Networks, RealPerception

    folders, trouble = hub.gather(hub.MODELS, settings.vision_model, settings.may_download)
    if not folders or not (has_depth or folders.keys() & hub.DETECTORS):
        raise hub.lack_of(hub.DETR, settings.vision_model, trouble)
    surroundings.notices += hub.shortfall(hub.MODELS, folders, trouble)
    known = _known(surroundings, lexicon, site)
    pipeline = RealPerception(camera, Networks.load(folders), surroundings.floor_map, *known)
    surroundings.sight = RealSight(pipeline, lexicon, site)


def _known(surroundings: Surroundings, lexicon: Lexicon, site: str | None) -> tuple[Sequence[Thing], list[str]]:
    """The things that were seen here before, and the ids that no new thing may have."""
    named = (entry.meaning for entry in lexicon.entries() if entry.category == "name")
    return lexicon.remembered(site) if site else (), [*named, *(thing.id for thing in surroundings.listed)]


def _map_of(world: World) -> FloorMap | None:
    return load_map(world.map_file) if world.map_file else None


def _past_sentences() -> Iterator[str]:
    """Read only once the conversation is idle."""
    said = []
    with suppress(WaywordError), closing(LogReader()) as log:  # a log that can't be read is reported by its writer
        own = [one for one in log.conversations() if not one["participant"]]
        said = [turn["text"] for turn in log.turns(own[-20:])]
    yield from said[-PAST_SENTENCES:]
