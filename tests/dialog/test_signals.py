import asyncio
import signal

import pytest

from dialog.frontend.signals import endings_deferred, handling, stop_and_confirm
from tests.dialog.tui.desk import YARD
from tests.worlds import talking
from world.robots.simulator import Simulator
from world.worldfile import parse_world


def test_an_ending_lets_an_event_loop_wind_up_first():
    asked_to_leave, steps = asyncio.Event(), []

    async def app():
        signal.raise_signal(signal.SIGTERM)
        await asyncio.wait_for(asked_to_leave.wait(), 30)
        steps.append("wound up")

    with (
        handling([signal.SIGTERM], signal.SIG_DFL),
        pytest.raises(SystemExit) as ending,
        endings_deferred(asked_to_leave.set),
    ):
        asyncio.run(app())
    assert (steps, ending.value.code) == (["wound up"], 128 + signal.SIGTERM)


@pytest.mark.parametrize("is_still", [True, False])
def test_only_a_confirmed_stop_allows_a_suspension(monkeypatch, is_still):
    monkeypatch.setattr(Simulator, "stop", lambda self: is_still)
    with talking(parse_world(YARD)) as say:
        assert stop_and_confirm(say.conversation) is is_still
