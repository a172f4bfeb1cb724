"""Runs steps on a thread of its own, so that the user can keep typing, and stop them."""

from collections.abc import Callable
from concurrent.futures import Future

from dialog.acting.brake import Brake
from dialog.acting.pilot import Pilot
from dialog.state.view import Activity
from dialog.worker import Worker
from world.robots.robot import Outcome, Result

UNSETTLED = Outcome(Result.UNKNOWN, "the robot hasn't confirmed that its last motion stopped")


class Executive:
    """One pilot at a time: the next sets off only once the one before has come to rest."""

    def __init__(self, brake: Brake, on_error: Callable[[Exception], None]) -> None:
        self._brake, self.worker = brake, Worker("executive", on_error)
        self._pilot: Pilot | None = None

    @property
    def activity(self) -> Activity | None:
        return pilot.activity if (pilot := self._pilot) else None

    def start(self, pilot: Pilot) -> Future[Outcome]:
        return self.worker.submit(self._run, pilot)

    def _run(self, pilot: Pilot) -> Outcome:
        if self._brake.is_in_doubt and not pilot.halt.is_set() and not self._brake.confirm().result():
            return UNSETTLED
        self._pilot = pilot
        try:
            outcome = pilot.run()
        finally:
            self._pilot = None
        self._brake.is_in_doubt |= outcome.result is Result.UNKNOWN
        return outcome
