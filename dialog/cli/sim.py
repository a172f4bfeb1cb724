"""`wayword sim`: the simulator, for other programs to connect to."""

import signal
from pathlib import Path
from threading import Event
from typing import Any

import click

from world.errors import BadInput
from world.robots.server.models import MODELS, NAMED_FAULTS, Faults


@click.group()
def sim() -> None:
    """Offer the simulator as a rosbridge server."""


@sim.command()
@click.option("--world", metavar="FILE", help="A world file, or a demo world's name.")
@click.option("--map", "map_file", metavar="FILE", type=click.Path(), help="A ROS map file, instead of the world's.")
@click.option("--port", type=click.IntRange(0, 65535), default=9090, show_default=True, help="0 picks a free one.")
@click.option("--speed", metavar="FACTOR", type=float, default=1.0, help="Drive this many times faster than life.")
@click.option("--as", "model", type=click.Choice(list(MODELS)), default="tb4", show_default=True, help="Which robot.")
@click.option("--fault", "faults", type=click.Choice(list(NAMED_FAULTS)), multiple=True, help="Misbehave. Repeatable.")
@click.option("--detector/--no-detector", default=True, help="Whether to publish the objects as detections.")
def serve(
    world: str | None,
    map_file: str | None,
    port: int,
    speed: float,
    model: str,
    faults: tuple[str, ...],
    detector: bool,
) -> None:
    """Serve a simulated TurtleBot on this computer, until Ctrl+C.

    \b
    Then, in another terminal:
      wayword doctor --robot ws://127.0.0.1:9090
      wayword --robot ws://127.0.0.1:9090
    """
    from world.clock import RealClock
    from world.maps import load_map
    from world.planning.starting import on_map
    from world.robots.server.bridge import Bridge
    from world.robots.simulator import Simulator
    from world.worldfile import demo_world, find_world

    if not 0.01 <= speed <= 1e6:
        raise BadInput(f"--speed must be between 0.01 and 1,000,000, not {speed:g}")
    loaded = find_world(world) if world else demo_world()
    map_path = Path(map_file) if map_file else loaded.map_file
    floor_map = load_map(map_path).as_navigated() if map_path else None
    if map_file and floor_map:
        loaded = on_map(loaded if world else None, Path(map_file), floor_map)
    robot = Simulator(loaded.scene.things, loaded.scene.robot, floor_map, RealClock(speed))
    settings: dict[str, Any] = {key: value for name in faults for key, value in NAMED_FAULTS[name].items()}
    trouble = Faults(**settings)
    if not detector:
        trouble.missing |= {"detections", "vision_info"}
    ended = Event()
    signal.signal(signal.SIGTERM, lambda *_: ended.set())
    with Bridge(robot, MODELS[model], trouble, port) as bridge:
        click.echo(f"Serving a simulated {model} at {bridge.url} (Ctrl+C ends it)")
        ended.wait()
