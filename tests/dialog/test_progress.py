"""Asking after a mission, skipping parts of it and pausing it, while the robot drives."""

from contextlib import contextmanager
from threading import Event

import pytest

from dialog.state.view import Standing
from tests.worlds import talking, world

YARD = world("box red box 3 0", "cone orange cone 3 3", "ball blue ball 0 3", "sofa grey sofa -3 0")


@contextmanager
def under_way(order, seconds=1.0, *, slow_to_halt=False):
    """The robot is held so many seconds into the mission, until `say.release`, which returns its turn."""
    with talking(YARD) as say:
        clock, reached, released = say.surroundings.clock, Event(), Event()
        sleep = clock.sleep

        def held(length, halt):
            if not released.is_set() and clock.now() + length > seconds:
                length -= (first := max(seconds - clock.now(), 0))
                sleep(first, halt)
                reached.set()
                while not (released.wait(0.002) or (halt.is_set() and not slow_to_halt)):
                    pass
            return sleep(length, halt)

        def release():
            released.set()
            return over.result(30)

        clock.sleep, say.release, over = held, release, say.conversation.say(order)
        assert reached.wait(30)
        yield say


def test_questions_leave_it_driving():
    with under_way("go to the box, wait 30 seconds, then go to the cone") as say:
        assert say("what's left?").reply == (
            "Still to do: go to the red box, then wait 30 s, then go to the orange cone."
        )
        assert say("what's the next stop?").reply.endswith("Next I'll wait 30 s, then go to the orange cone.")
        assert say("how much longer?").reply == "About 40 seconds more."
        turn = say.release()
        assert turn.visited == ("box", "cone") and turn.seconds == pytest.approx(41, abs=3)
        assert say("what's left?").reply == "I have nothing left to do."


@pytest.mark.parametrize(
    "order",
    [
        "go to the box, then the cone, and do that 3 times",
        "patrol the box, the cone and the ball 4 times",
        "patrol the box and the cone every 2 minutes for 7 minutes",
        "go to the box, and if there is a cone go to the sofa, otherwise turn left",
    ],
)
def test_the_time_that_is_left_is_near_the_truth(order):
    with under_way(order) as say:
        foreseen = say.conversation.checklist().result().seconds
        assert foreseen == pytest.approx(say.release().seconds - 1, rel=0.2)


def test_a_patrol_with_no_end_says_so():
    with under_way("patrol the box and the cone") as say:
        assert say("how long will it take").reply.startswith("I can't say, since I go on until you say stop.")
        assert "repeat until you say stop (go to the red box" in say("what remains").reply


@pytest.mark.parametrize(
    ("order", "line", "visited"),
    [
        ("go to the box, then the cone, then the ball", "skip the cone", "box ball"),
        ("go to the box, then the cone, then the ball", "skip this one", "cone ball"),
        ("go to the box, then the cone, then the ball", "skip the box and the ball", "cone"),
        ("go to the box, then the cone, then the ball", "skip step 3", "box cone"),
        ("go to the box, then the cone", "skip the sofa", "box cone"),
        ("patrol the box, the cone and the ball twice", "leave out the box", "cone ball cone ball"),
        ("patrol the box, the cone and the ball twice", "skip it", "cone ball box cone ball"),
        ("patrol the box, the cone and the ball twice", "skip the cone this time", "box cone ball box cone ball"),
        ("go to the box, then the cone, and if nobody is there go to the sofa", "skip the cone", "box"),
        ("patrol the box and the cone", "skip the box and the cone", ""),
    ],
)
def test_skipping(order, line, visited):
    with under_way(order) as say:
        assert "skip" in say(line).reply
        assert say.release().visited == tuple(visited.split())


def test_what_was_to_be_done_at_a_stop_is_skipped_with_it():
    with under_way("go to the box, back up 1 m, count the cones, then go to the ball") as say:
        say("skip the box")
        turn = say.release()
        assert [step.told() for step in turn.steps] == ["go to the blue ball"] and "count" not in turn.reply
        standings = [item.standing for item in say.conversation.checklist().result().items]
        assert standings == [Standing.SKIPPED, Standing.SKIPPED, Standing.DONE]


@pytest.mark.parametrize("slow_to_halt", [False, True])
def test_a_stop_after_a_skip_stops_and_the_skip_outlasts_it(slow_to_halt):
    with under_way("go to the box, then the cone, then the ball, then the sofa", slow_to_halt=slow_to_halt) as say:
        say("skip this one")
        say("skip the ball")
        assert say("stop").reply == "Stopped." and say.release().visited == ()
        assert say("carry on").visited == ("cone", "sofa")


@pytest.mark.parametrize("second", ["skip the cone", "skip this one"])
def test_two_skips_both_hold_while_the_robot_is_still_halting_for_the_first(second):
    with under_way("go to the box, then the cone, then the ball", slow_to_halt=True) as say:
        say("skip this one")
        assert say(second).reply.startswith("I'll skip the orange cone.")
        assert say.release().visited == ("ball",)


def test_a_skip_sets_no_paused_robot_off():
    with under_way("go to the box, then the cone") as say:
        say("pause the mission")
        say.release()
        assert not say("skip this one").trail and say.conversation.checklist().result().is_paused
        assert say("pick up where you left off").visited == ("cone",)


def test_only_the_rest_of_a_wait_is_waited_after_a_pause():
    with under_way("wait 60 seconds, then turn left", seconds=45) as say:
        assert say("how much longer").reply == "About 15 seconds more."
        say("pause")
        say.release()
        assert say("carry on").reply.startswith("I'll wait 15 s, then turn left")
