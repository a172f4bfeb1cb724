"""With a WordNet of five senses, in the real one's format."""

import shutil

import pytest

from tests.dialog.discovery import scene, talking

SENSES = [("cube wumble", None), ("sphere", None), ("fazzle", 1), ("cylinder", None), ("plinket", None)]
WIDTH = 80
WORLD = scene("red cube 2 -0.8", "red sphere 2 0", "red cylinder 2 0.8")


@pytest.fixture(params=["folder", "zip"])
def wordnet(request, tmp_path, monkeypatch):
    folder, index, data = tmp_path / "corpora" / "wordnet", [], ["  1 licence"]
    for number, (words, parent) in enumerate(SENSES, 1):
        pointers = "000" if parent is None else f"001 @ {(parent + 1) * WIDTH:08} n 0000"
        lemmas = " ".join(f"{word} 0" for word in words.split())
        data.append(f"{number * WIDTH:08} 06 n {len(words.split()):02} {lemmas} {pointers} | a gloss")
        index += [f"{word} n 1 1 @ 1 0 {number * WIDTH:08}" for word in words.split()]
    folder.mkdir(parents=True)
    for name, lines in {"index.noun": [data[0], *sorted(index)], "data.noun": data}.items():
        (folder / name).write_bytes("".join(f"{line:{WIDTH - 1}}\n" for line in lines).encode())
    if request.param == "zip":
        shutil.make_archive(folder, "zip", folder.parent, "wordnet")
        shutil.rmtree(folder)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))


@pytest.mark.parametrize("word, kind", [("wumble", "cube"), ("fazzle", "sphere")])
def test_a_synonym_or_a_sort_of_a_known_kind_is_proposed_and_learned_once_confirmed(wordnet, word, kind):
    with talking(WORLD) as user:
        (option,) = user.say(f"go to the {word}").options
        assert ([thing.kind for thing in option.things], user.meanings(word)) == ([kind], [])
        user.say("yes")
        assert user.meanings(word) == [(kind, True)]


def test_an_unrelated_word_favours_nothing(wordnet):
    with talking(WORLD, perception=("map",)) as user:
        assert len(user.say("go to the plinket").options) == 3


def test_a_plural_is_looked_up_by_its_singular(wordnet):
    with talking(WORLD, perception=("map",)) as user:
        (option,) = user.say("go to the wumbles").options
        assert [thing.kind for thing in option.things] == ["cube"]
