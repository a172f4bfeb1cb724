"""One annotated phrase."""

from typing import NamedTuple

from world.scene import Scene


class Example(NamedTuple):
    text: str
    scene: Scene
    referent: str | None  # an id, a set's sorted ids joined by "+", or None if nothing in the scene is meant
