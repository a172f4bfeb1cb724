"""A whole conversation over rosbridge, with the real models and the recording in WAYWORD_TEST_RECORDING.

The recording must have depth, and begin at the origin, looking along x at a sofa 1.5 to 3 m off.
"""

import os
from pathlib import Path

import pytest

from tests.real.replay import replaying
from tests.worlds import talking
from world.geometry import distance
from world.perception.models import hub
from world.perception.real.pipeline import Networks, RealPerception
from world.perception.real.recording import Recording

FOLDER = os.environ.get("WAYWORD_TEST_RECORDING")
pytestmark = pytest.mark.skipif(not FOLDER, reason="WAYWORD_TEST_RECORDING names no recording")


@pytest.fixture(scope="module")
def sofa():
    """As the recording's first frame shows it."""
    recording = Recording(Path(FOLDER))
    next(iter(recording))
    things = RealPerception(recording, Networks.load(hub.gather(hub.MODELS, None, lambda _: True)[0])).study()
    return min((one for one in things if one.kind == "sofa"), key=lambda one: one.x)


@pytest.mark.parametrize("with_depth", [True, False])
def test_finds_the_sofa_untaught_and_keeps_a_lesson_about_it(sofa, with_depth, monkeypatch, tmp_path):
    def connected(it):
        return talking(None, robot=it.url, perception=("camera",), lexicon_path=tmp_path / "words.db")

    with replaying(Path(FOLDER), monkeypatch, with_depth=with_depth) as it:
        with connected(it) as say:
            assert "sofa" in say("what do you see?").reply
            assert "no wheelbarrow" in say("is there a wheelbarrow?").reply
            assert not it.goals
            turn = say("go to the nearest couch")
            assert (turn.failed, len(turn.visited)) == (False, 1)
            assert 0.2 < distance(it.simulator.status.pose, sofa) - sofa.radius < 1.2
            assert "what a wumble looks like" in say("no, that's a wumble").reply
            say("go back")
            say.lexicon.remember(say.surroundings.site, [])
            say.surroundings.sight.site = None  # so that the next conversation has only the snapshots to go by
        with connected(it) as say:
            wumbles = [one for one in say.surroundings.scene().things if one.kind == "wumble"]
            assert [distance(one, sofa) < 0.6 for one in wumbles] == [True]
