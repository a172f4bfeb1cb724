import math
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounder.lexicon.entry import Entry
from grounder.lexicon.store import Lexicon
from grounder.parsing.grammar import english
from tests.worlds import FLAT, talking, world
from world.geometry import Pose, distance
from world.worldfile import demo_world


def test_the_papers_conversation_with_a_new_word_that_survives_a_restart(tmp_path):
    lexicon, playground = tmp_path / "lexicon.db", demo_world()
    with talking(playground, lexicon_path=lexicon) as say:
        asked = say("navigate to the blue ball")
        assert asked.reply == "Do you mean the nearest blue ball or the farthest blue ball?"
        assert say("the far one").visited == ("blue-ball-2",)
        say("go back")
        assert say("go to the blue ball on the right").visited == ("blue-ball-2",)
        assert say("navigate to the farthest cone on the right in the row of cones").visited == ("cone-5",)
        assert say("go to the dax").decision == "ask"
        assert say("the yellow cone").visited == ("stray-cone",)
    with talking(playground, lexicon_path=lexicon) as say:
        assert say("go to the dax").visited == ("stray-cone",)
        assert say("go to the blue ball").decision == "ask"  # a choice never narrows what the words mean
    with Lexicon(lexicon) as store, store.database.reading() as connection:
        rows = connection.execute("select word, utterance, at from feedback where verdict = 'confirmed'").fetchall()
    assert [row[:2] for row in rows] == [("blue", "the far one"), ("ball", "the far one"), ("dax", "the yellow cone")]
    assert all(row[2] for row in rows)


@pytest.mark.parametrize(
    ("turns", "visited"),
    [
        ("go to the blue ball | 2", "far"),
        ("go to the blue ball | the first one", "near"),
        ("go to the blue ball | left", "near"),
        ("go to the blue ball | it's the bigger of the two", "far"),
        ("go to the blue ball | not the one behind the table", "near"),
        ("go to the blue ball | take the one behind the table", "far"),
        ("go to the blue ball | whichever", "near"),
        ("go to the blue ball | both", "near far"),
        ("go to the blue ball | actually, the red one", "red"),
        ("go to the blue ball | go to the door instead", "door"),
        ("go to the blue ball | hello | 7 | 1", "near"),
        ("go to the ball | blue | the small one", "near"),
        ("go to the sofa, the blue ball and then the door | the far one", "sofa far door"),
        ("go to the green ball | none | go to the door", "door"),
        ("go to the purple door | yes", "door"),
        ("go to the sofa slowly", "sofa"),
        ("pick up the red ball | ok", "red"),
        ("go to it | the sofa", "sofa"),
        ("go to the zib | the sofa | no, I meant the door | go to the kitchen | go to the zib", "door"),
        ("go to the blue ball, then the door | 1 | no, the other one", "far door"),
        ("go to the sofa | go to the door | go to the red ball | go to the first one", "sofa"),
        ("go to the sofa | go to the ball | not a blue one", "red"),
        ("go to the sofa | go to the red ball zorbly | yes but the small blue one", "near"),
        ("call the sofa Rudolf | go to Rudolph | yes", "sofa"),
        ("go to the sofa | now the door | back to the one that you visited earlier", "sofa"),
        ("go to the far blue ball | go back | go to the ball from before", "far"),
        ("go to the red ball | oops, I should have typed box", "box"),
        ("go to the zib | that's our word for the sofa, go there | go to the door | go to the zib", "sofa"),
        ("go to the blue ball | I didn't realise there were two. The big one", "far"),
        ("somebody put a ball behind the table, go to it", "far"),
        ("my supervisor wants to see you drive to the door", "door"),
        ("go to thered ball", "red"),
        ("go to the nearest blue ball | no, the other one", "far"),
        ("go to the nearest blue ball | wrong one", "far"),
        ("go to the red ball | oops, I meant the box", "box"),
        ("go to the small blue ball | now the red one", "red"),
        ("where is the sofa? | go there", "sofa"),
        ("how far is the table | go to the ball behind it", "far"),
        ("how many blue balls are there | visit all of them", "near far"),
        ("go to the sofa | go to the door | go back to the previous one", "sofa"),
        ("call the nearest ball Bob | go to the door | find Bob", "near"),
        ("go to the sofa | call that Bob | go to the door | Bob", "sofa"),
        ("name the sofa alpha | no, alpha is the door | go to alpha", "door"),
        ("a carton is a box | go to the carton", "box"),
        ("rojo means red | go to the rojo ball", "red"),
        ("go to the rouge ball | the red one | yes | go to the door | go to the rouge ball", "red"),
        ("go to the ball next to the zib | the trash can", "red"),
        ("go to the zib | it's a ball | the red one | go to the door | go to the smallest zib", "near"),
        ("patrol means go to the door, then the kitchen | do a patrol", "door kitchen"),
        ("turn left | this is the lab | go to the door | go to the lab", "lab"),
    ],
)
def test_conversations(turns, visited):
    with talking() as say:
        *_, last = map(say, turns.split(" | "))
    assert " ".join(last.visited) == visited, last.reply


@pytest.mark.parametrize(
    ("turns", "pose"),
    [
        ("go forward | half a metre", Pose(0.5, 0, 0)),
        ("go forward | 1 | yes", Pose(1, 0, 0)),
        ("turn 30 degrees | right", Pose(0, 0, -math.pi / 6)),
        ("turn left 45 degrees | again", Pose(0, 0, math.pi / 2)),
        ("turn right 20 degrees | another 10 degrees", Pose(0, 0, -math.pi / 6)),
        ("turn left | no, right", Pose(0, 0, -math.pi / 2)),
        ("forward 50 cm | sorry, 80 cm", Pose(0.8, 0, 0)),
        ("forward 50 cm | back up the same distance", Pose()),
        ("go to the sofa | go back", Pose()),
        ("go to the sofa | go to the door | return to the start", Pose()),
        ("back up 12 m | yes", Pose(-12, 0, 0)),
        ("izquierda means left | turn izquierda", Pose(0, 0, math.pi / 2)),
        ("go to the blue ball | never mind | 1", Pose()),
        ("go to the sofa tomorrow | no", Pose()),
        ("go to the kitchen", Pose(-2, 2, 1.57)),
    ],
)
def test_where_the_robot_ends_up(turns, pose):
    with talking() as say:
        *_, last = map(say, turns.split(" | "))
    assert last.pose == pytest.approx(pose, abs=0.02), last.reply


def test_regions_and_the_speaker():
    with talking() as say:
        behind = say("go behind the sofa").pose
        assert behind.x > 4.6 and 2.5 < behind.y < 4
        assert distance(say("stand between the table and the sofa").pose, Pose(4, 1.25)) < 0.3
        here = say("come here").pose
        assert distance(here, FLAT.scene.speaker) < 1 and abs(here.bearing(FLAT.scene.speaker)) < 0.1


@pytest.mark.parametrize(
    ("turns", "words"),
    [
        ("what do you see", "2 blue balls"),
        ("where is the bin", "4.1 m away, ahead on my right"),
        ("where is the blue ball", "2 blue balls"),
        ("how many red things are there", "2"),
        ("how many lamps", "0"),
        ("how far is the sofa from the table", "2.5 m"),
        ("what colour is the door | and the sofa?", "grey"),
        ("what is next to the bin", "red ball"),
        ("which is nearer, the door or the sofa", "sofa"),
        ("is the red ball on the left", "No"),
        ("is the sofa grey", "Yes"),
        ("is there a lamp", "No"),
        ("turn left | where are you", "facing north"),
        ("what can you do", "no arm"),
        ("go to the ball nearest the table | why that one?", '"closest to the table"'),
        ("go to the nearest blue ball | why not the other one?", '"nearest"'),
        ("go to the red ball | why not the box", '"ball"'),
        ("go to the far blue ball | no, the other one | why?", "Nothing else"),
        ("go to the blue ball | the far one | why that one?", "your answer"),
        ("this is a wumble", "Which one"),
        ("go to the blue ball | I don't know", '"whichever"'),
        ("go to the blue ball | pardon?", "big blue ball"),
        ("go to the sofa | go to the other sofa", "any other sofa"),
        ("call the sofa Bob | call the door Bob | yes", "replaces"),
        ("call the sofa kitchen", "is a place"),
        ("tour means go to the sofa | what is tour?", "go to the sofa"),
        ("hang on", "wait"),
        ("go to the sofa, then the door | how many of them are there", "I count 2"),
        ("go to the zib | the sofa | that isn't a zib | what have you learned", "haven't been taught"),
        ("go to the nearest cone | no, the farthest one", "any cone"),
        ("blue balls? how many", "I count 2"),
        ("which object is closest to you right now", "blue ball"),
        ("go to the sofa if the door is open", "condition"),
        ("a zib is a ball | what does zib mean", "ball"),
        ("call the sofa Bob | forget Bob | go to Bob", "don't know the word"),
        ("call the sofa Bob | undo | go to Bob", "don't know the word"),
        ("call the sofa stop", "already means something"),
        ("the sofa is broken", "a remark"),
        ("tick means turn left | tock means tick twice | tick means tock twice | yes | tick", "never end"),
    ],
)
def test_replies(turns, words):
    with talking() as say:
        *_, last = map(say, turns.split(" | "))
    assert words in last.reply
    assert last.steps == ()


def test_names_and_places_belong_to_their_world(tmp_path):
    with talking(lexicon_path=tmp_path / "words.db") as say:
        say("this is the pantry")
    with talking(world("a red cube 2 2"), lexicon_path=tmp_path / "words.db") as say:
        turn = say("go to the pantry")
    assert "another map" in turn.reply and not turn.steps


def test_an_edit_from_another_terminal_counts_on_the_next_turn(tmp_path):
    with talking(lexicon_path=tmp_path / "words.db") as say, Lexicon(tmp_path / "words.db") as other:
        say("hello")
        other.learn([Entry("zib", "kind", "door")])
        assert say("go to the zib").visited == ("door",)


def test_with_no_questions_it_takes_the_best_guess_but_never_half_a_sentence():
    with talking(may_ask=False) as say:
        assert say("go to the blue ball").visited in (("near",), ("far",))
        assert say("go to the sofa tomorrow").steps == ()


def test_a_blocked_move_is_reported_as_such():
    with talking() as say:
        turn = say("forward 5 m, then go to the door")
    assert turn.failed and turn.visited == () and "couldn't" in turn.reply


def test_a_name_that_is_nearly_right_or_anothers_gets_a_question():
    desk = {"id": "d", "type": "desk", "x": 2, "y": 0, "names": ["Anna's desk"]}
    labs = [{"name": "lab A", "x": 0, "y": 2}, {"name": "lab B", "x": 0, "y": -2}]
    with talking(world(objects=[desk], places=labs)) as say:
        assert len(say("go to the lab").options) == 2
        assert say("go to Bob's desk").decision == "ask"


@settings(max_examples=40)
@given(st.integers(0, 1_000_000))
def test_no_jumble_of_known_words_breaks_a_conversation(seed):
    rng, phrases = Random(seed), sorted(english().senses)
    common = [
        "go to",
        "the",
        "blue",
        "ball",
        "sofa",
        "it",
        "1",
        "yes",
        "no",
        "zib",
        "is",
        "left",
        "row",
        "of",
        ",",
        "zibbing",
    ]
    with talking() as say:
        for _ in range(12):
            turn = say(" ".join(rng.choice(rng.choice([phrases, common, common])) for _ in range(rng.randint(1, 7))))
            assert turn.reply and turn.record()


def test_a_choice_is_explained_from_where_it_was_made():
    with talking(world("a blue ball 2 1", "b blue ball 6 1")) as say:
        say("go to the farthest ball")
        assert "sure of the farthest blue ball" in say("why that one?").reply


def test_a_repaired_direction_names_no_object():
    with talking() as say:
        assert say("turn to the left, no sorry, to the right").record()["actions"] == [
            {"action": "turn", "degrees": -90}
        ]


@pytest.mark.parametrize(
    ("text", "spot"),
    [
        ("go behind me", (8.8, 0)),
        ("stand in front of me", (7.2, 0)),
        ("go to the left of me", (8, -0.8)),
        ("stand between me and the door", (7.5, -1.5)),
    ],
)
def test_the_speaker_is_a_landmark_with_sides_of_their_own(text, spot):
    with talking() as say:
        assert distance(say(text).pose, Pose(*spot)) < 0.25


def test_from_beside_one_twin_the_second_is_the_other():
    with talking() as say:
        say("go to the farthest blue ball")
        assert "the other blue ball" in say("no, the small one").reply
