import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dialog.session import Settings, open_session
from tests.dialog.tui.desk import YARD
from tests.worlds import until
from world.worldfile import parse_world

WORDS = (
    "go to the a blue ball balls cone gate it other one not near behind between left of row second from and then dax"
    " 2 m me you all that is call means why how many , . ? İ ß '"
)


@pytest.fixture
def conversation():
    with open_session(Settings(parse_world(YARD))) as (conversation, _):
        yield conversation


def seen(conversation, text):
    return conversation.preview(text, with_tree=True).result()


def lit(conversation, text):
    return {thing.id for thing, _ in seen(conversation, text).lit}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("go to the", set()),
        ("go to the blue", {"near", "far"}),
        ("go to the blue bal", {"near", "far"}),
        ("go to the co", {"cone"}),
        ("go to the blue b", {"near", "far"}),
        ("go to the ball on the right", {"far"}),
        ("go to the cone and then the red box", {"box"}),
        ("turn around, then go to the ball on the left", {"far"}),
        ("go to the farthest ball and face it", {"far"}),
        ("where are the balls", {"near", "far"}),
        ("go to the fendle", set()),
        ("go to the purple chair", set()),
    ],
)
def test_the_words_so_far_are_grounded(conversation, text, expected):
    assert lit(conversation, text) == expected


def test_a_single_goal_stays_lit_but_not_the_first_of_several(conversation):
    conversation.say("go to the cone").result()
    assert lit(conversation, "") == {"cone"}
    conversation.say("go to the box, then go to the gate").result()
    assert not lit(conversation, "")


def test_landmarks_pronouns_and_answers_are_followed(conversation):
    assert [thing.id for thing in seen(conversation, "the ball nearest to the cone").landmarks] == ["cone"]
    conversation.say("where is the box?")
    assert lit(conversation, "go to it") == {"box"}
    turn = conversation.say("go to the blue ball").result()
    assert lit(conversation, "the far one") == {"far"}
    assert lit(conversation, "2") == {thing.id for thing in turn.options[1].things}
    assert conversation.view.asked.options == turn.options


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("Go to the Fendle ", ["Fendle"]),
        ("go to the fendle", []),
        ("go to the ornage cone ", ["ornage"]),
        ("go to the ball next to the ", []),
    ],
)
def test_only_finished_words_are_doubted(conversation, text, doubted):
    assert [text[start:end] for start, end in seen(conversation, text).doubts] == doubted


def test_completions_come_from_grounded_phrases_and_learned_words(conversation):
    conversation.say("call the cone Zebedee")
    until(lambda: "the red box" in [one.text for one in conversation.complete("go to ")])
    for typed, expected in [("Go to the re", "Go to the red box"), ("face zeb", "face zebedee"), ("wh", "where is")]:
        assert expected in [one.applied_to(typed) for one in conversation.complete(typed)]


@settings(max_examples=150, suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9), st.integers(0, 3))
def test_a_preview_of_anything_changes_nothing(conversation, words, unfinished):
    text = " ".join(words)[: -unfinished or None]
    assert all(0 <= start < end <= len(text) for start, end in seen(conversation, text).doubts)
    assert not (conversation.view.is_busy or conversation.lexicon.entries() or lit(conversation, "go to it"))


def test_the_tree_shows_a_later_step_from_where_it_will_be_taken(conversation):
    def last_thing(preview):
        return [branch.grounding for branch in preview.branches if branch.words == "the ball on the left"][-1]

    line = "turn around, then face the ball on the left"
    unturned, turned = last_thing(seen(conversation, "face the ball on the left")), last_thing(seen(conversation, line))
    assert turned != unturned
    conversation.say(line).result()
    assert last_thing(seen(conversation, "")) == turned
