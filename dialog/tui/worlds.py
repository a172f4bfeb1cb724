"""The commands that start the simulator afresh, in another world or the same one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from textual.app import SystemCommand

from dialog.frontend.slash import SlashCommand
from dialog.state.view import Remark, Tone
from world.errors import WaywordError
from world.maps import load_map
from world.worldfile import World, demo_names, find_world

RESET = "Put the robot back, and start the chat afresh"


@dataclass(frozen=True)
class WorldCommands:
    current: World
    enter: Callable[[World], object]
    show: Callable[[Remark], object]

    def slash(self) -> list[SlashCommand]:
        return [
            SlashCommand("/world [NAME]", "Switch to a demo or a world file", self._switch, False),
            SlashCommand("/reset", RESET, lambda _: self.enter(self.current), False),
        ]

    def palette(self) -> Iterator[SystemCommand]:
        yield SystemCommand("World: reset", RESET, partial(self.enter, self.current))
        for name in demo_names():
            yield SystemCommand(f"World: {name}", "Switch to this demo", partial(self._switch, name))

    def _switch(self, file_or_demo: str) -> None:
        if not file_or_demo:
            self.show(Remark(f"Give a world file, or a demo: {', '.join(demo_names())}."))
            return
        try:
            world = find_world(file_or_demo)
            if world.map_file:
                load_map(world.map_file)  # so that a bad one is refused while this chat is still open
        except WaywordError as error:
            self.show(Remark(str(error), Tone.WARNING))
        else:
            self.enter(world)
