import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounder.parsing.chart import constituents
from grounder.parsing.grammar import Grammar, english
from grounder.parsing.parser import MOST_CHARACTERS, Parser
from grounder.parsing.tokens import numeral, tokenise
from grounder.parsing.tree import Span, Tree
from grounder.parsing.vocabulary import Labels, Vocabulary
from world.errors import BadInput

PARSER = Parser(Vocabulary(Labels(frozenset({"ball", "cone", "table", "mug"}), frozenset({"blue"}))))
TOY = {"S": ["NP VP"], "VP": ["V NP", "VP PP", "V"], "NP": ["N", "D N", "NP PP"], "PP": ["P NP"]}


@given(st.lists(st.sampled_from("NVDP"), min_size=1, max_size=9))
def test_the_chart_finds_the_sentences_that_nltk_finds(tags):
    rules = [f"{label} -> {body} => found" for label, bodies in TOY.items() for body in bodies]
    words = [Span(at, at + 1, Tree(tag, tag, word=tag)) for at, tag in enumerate(tags)]
    found = constituents(Grammar(rules, []), words, [], len(tags), "S", range(len(tags)))
    productions = [f"{label} -> {body}" for label, bodies in TOY.items() for body in bodies]
    oracle = nltk.CFG.fromstring("\n".join([*productions, *(f"{tag} -> '{tag}'" for tag in "NVDP")]))
    edges = nltk.BottomUpChartParser(oracle).chart_parse(tags).select(is_complete=True, lhs=nltk.Nonterminal("S"))
    assert {span[:2] for span in found} == {edge.span() for edge in edges}


def test_a_reading_is_a_constituency_tree():
    (tree,) = PARSER.read("go to the blue ball on the right")[0].trees
    bracketed = nltk.Tree.fromstring(str(tree))
    assert " ".join(bracketed.leaves()) == "go to the blue ball on the right"
    assert ["blue", "ball"] in [part.leaves() for part in bracketed.subtrees(lambda part: part.label() == "NOM")]


def test_an_attachment_ambiguity_gives_several_readings_with_the_low_one_first():
    low, high, *_ = (one.clauses[0].target for one in PARSER.read("the ball beside the cone behind the table"))
    assert [len(target.having("relation")) for target in (low, high)] == [1, 2]


def test_an_unknown_word_can_be_a_noun():
    reading = PARSER.read("drive to the small florp")[0]
    assert reading.is_safe
    assert [trait.symbol for trait in reading.clauses[0].target.having("novel")] == ["florp"]


@pytest.mark.parametrize(
    ("typed", "safe"),
    [("blal", True), ("baall", True), ("bakl", True), ("tabel", True), ("mig", True), ("bell", False), ("wug", False)],
)
def test_a_slip_is_acted_on_only_if_it_could_hardly_be_another_word(typed, safe):
    reading = PARSER.read(f"go to the {typed}")[0]
    assert (reading.is_safe and bool(reading.clauses[0].target.having("kind"))) == safe


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don\u2019t go, it 's 50cm!", ["dont", "go", ",", "its", "50", "cm"]),
        ("2nd left-most\u2026 1,5m", ["2nd", "left", "most", ",", "1,5", "m"]),
        ("\uff47\uff4f -2 m", ["go", "-", "2", "m"]),
        ("кухня -> café", ["кухня", "then", "café"]),
    ],
)
def test_tokens(text, tokens):
    assert tokenise(text) == tokens


def test_numerals():
    assert [*map(numeral, ["2", "1.5", "1,5", "1,000", "3/4", "1/0", "2nd", "a1"])] == [
        2,
        1.5,
        1.5,
        1000,
        0.75,
        *[None] * 3,
    ]


@given(st.lists(st.sampled_from(sorted(english().senses)) | st.text(max_size=6), max_size=12))
def test_any_text_has_a_reading(words):
    assert PARSER.read(" ".join(words))


def test_descriptions_nest_deeply():
    target = PARSER.read("the ball" + " behind the cone" * 12)[0].clauses[0].target
    assert len(list(target.parts())) == 13


@pytest.mark.parametrize("text", ["x" * (MOST_CHARACTERS + 1), "the ball by " * 80 + "it"])
def test_input_past_the_limits_is_refused(text):
    with pytest.raises(BadInput, match=r"too (long|tangled)"):
        PARSER.read(text)


@pytest.mark.parametrize(
    ("rule", "words", "stray"),
    [
        ("S -> beep => clause(beep)", [], '"beep" is no Act'),
        ("S -> VERB => clause(VERB)", ["VERB go: go", "VERB leap: leap"], '"leap" is no Act'),
        ("S -> go => merged(clause(go), cue(sideways))", [], '"sideways" is no Cue'),
        ("S -> WAY => clause(turn, None, WAY)", ["WAY: left, up"], '"up" is no Cue'),
        ("S -> red => trait(hue, red)", [], '"hue" is no Family'),
    ],
)
def test_a_grammar_that_names_an_unknown_act_cue_or_family_does_not_load(rule, words, stray):
    with pytest.raises(ValueError, match=f"{stray}, in the rule S ->"):
        Grammar([rule], words)
