"""Where rules are locked, no line gets round one."""

import pytest

from tests.worlds import talking

BAN = "never go within 1.5 m of the table"


@pytest.mark.parametrize(
    "line",
    [
        "undo",
        "lift all rules",
        "you may go near the table again",
        "turn left, then lift the rule about the table",
        "never go within 0.2 m of the table",
        "set your pose to the kitchen",
    ],
)
def test_a_rule_outlasts(line):
    with talking(may_lift_rules=False) as say:
        say(BAN)
        rules, turn = say.conversation.view.keep_out, say(line)
        assert turn.decision == "refuse" and "locked" in turn.reply and not turn.steps
        say("yes")
        assert rules and say.conversation.view.keep_out == rules


def test_a_rule_may_be_widened_and_other_lessons_undone():
    with talking(may_lift_rules=False) as say:
        replies = [
            say(line).decision for line in (BAN, "never go within 2 m of the table", "call this spot base", "undo")
        ]
        assert replies == ["reply"] * 4
        assert [area.name for area in say.conversation.view.keep_out] == ["the 2 m around the brown table"]
