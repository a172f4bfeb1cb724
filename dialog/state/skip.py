"""What the user has asked to leave out of a mission."""

from typing import NamedTuple

from dialog.state.steps import GoTo, Step


class Skip(NamedTuple):
    keys: frozenset[str] = frozenset()  # of the steps to leave out, wherever they come
    step: Step | None = None  # the one under way, to give up this once

    def is_about(self, begun: Step) -> bool:
        """What is left of a move or a wait is less each time that it is asked."""
        return begun == self.step or (type(begun) is type(self.step) and not isinstance(begun, GoTo))
