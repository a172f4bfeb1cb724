import json

import pytest
from click.testing import CliRunner

from corpora import corpus
from dialog.cli import main
from grounder import actions
from grounder.situation import Grounder
from grounder.weights import shipped
from tests.worlds import decided
from world.worldfile import World


def test_the_shipped_weights_are_those_that_the_corpus_gives(tmp_path):
    result = CliRunner().invoke(main, ["train", "--output", str(tmp_path / "weights.json")])
    assert result.exit_code == 0
    fresh = json.loads((tmp_path / "weights.json").read_text())
    # Processors round differently, which can move an optimum in its second decimal.
    stale = {name for name in {*fresh, *shipped()} if abs(fresh.get(name, 0) - shipped().get(name, 0)) > 0.06}
    assert stale == set(), "run `wayword train`"


@pytest.mark.parametrize("example", [*corpus.written()], ids=lambda example: example.text)
def test_the_written_examples_are_grounded_as_annotated(example):
    situation = Grounder().situation(example.scene)
    readings = situation.parser.read(example.text)
    if example.referent and "+" in example.referent:
        found = situation.graph.ground(readings[0].clauses[0].target)
        assert found.ranked()[0][0].id == example.referent
    else:
        belief = decided(example.text, World(example.scene)).belief
        assert (belief.top[0].id if belief.is_seen and belief.top[1] > 0.5 else None) == example.referent


def test_the_written_commands_get_their_actions():
    assert [
        (clause, action) for clause, action in corpus.commands() if actions.likeliest(clause, shipped())[0] != action
    ] == []
