"""One trial of a study, and how it has gone."""

from typing import NamedTuple

from world.scene import Thing


class Trial(NamedTuple):
    id: str
    target: Thing | str  # an object, or the name of a place or room
    prompt: str  # what the participant is told
    most_turns: int

    @property
    def target_id(self) -> str:
        return self.target if isinstance(self.target, str) else self.target.id


class Tally(NamedTuple):
    success: bool = False
    turns: int = 0  # the participant's lines
    questions: int = 0
    wrong_drives: int = 0
    seconds: float = 0.0  # of real time, from the prompt to the end of the latest turn
    robot_seconds: float = 0.0  # spent acting, by the robot's clock
