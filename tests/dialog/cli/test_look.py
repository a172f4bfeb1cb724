import json
import math
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from safetensors.numpy import save_file

from dialog.cli import main
from grounder.lexicon.examples import examples, to_store
from grounder.lexicon.store import Lexicon
from tests.painted import record, stand_in
from world.geometry import Pose
from world.perception import pictures
from world.perception.pipeline import Perception
from world.perception.recognition import ShapeRecogniser
from world.perception.rendering import SimulatedCamera
from world.scene import Thing

WIDTH = 48


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    """A random transformer of one layer, which tells little but colours apart."""
    rng, layer, folder = np.random.default_rng(0), "encoder.layer.0", tmp_path / "model"
    weights = {
        "embeddings.cls_token": np.zeros((1, 1, WIDTH)),
        "embeddings.position_embeddings": rng.normal(0, 0.01, (1, 10, WIDTH)),
        "embeddings.patch_embeddings.projection.weight": rng.normal(0, 0.05, (WIDTH, 3, 14, 14)),
    }
    for name in ("attention.attention.query", "attention.attention.key", "attention.attention.value"):
        weights[f"{layer}.{name}.weight"] = rng.normal(0, 0.15, (WIDTH, WIDTH))
    for name in ("attention.output.dense", "mlp.fc1", "mlp.fc2"):
        weights[f"{layer}.{name}.weight"] = rng.normal(0, 0.15, (WIDTH, WIDTH))
    weights |= {f"{name}.weight": np.ones(WIDTH) for name in (f"{layer}.norm1", f"{layer}.norm2", "layernorm")}
    weights |= {name.replace("weight", "bias"): np.zeros(WIDTH) for name in weights if name.endswith("weight")}
    weights |= {f"{layer}.layer_scale{number}.lambda1": np.ones(WIDTH) for number in (1, 2)}
    folder.mkdir()
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps({"num_attention_heads": 2, "num_hidden_layers": 1}))
    monkeypatch.setenv("WAYWORD_VISION_MODEL", str(folder))
    monkeypatch.chdir(tmp_path)
    for name, colour in {"red": "red", "reddish": (235, 20, 10), "green": "lime", "blue": "blue"}.items():
        Image.new("RGB", (80, 60), colour).save(f"{name}.jpg")
    return folder


def run(*args):
    return CliRunner().invoke(main, [*args, "--lexicon", "words.db"])


def words(*images):
    result = run("look", *images, "--json")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [record["image"] for record in records] == list(images), result.output
    assert all(0 < record["p"] <= 1 for record in records)
    return [record["word"] for record in records]


def test_names_what_was_taught_and_nothing_else_until_it_is_undone():
    assert words("red.jpg") == [None]
    assert run("lexicon", "teach", "Koba", "red.jpg").output == 'Learned "koba" from 1 new photo.\n'
    run("lexicon", "teach", "ball", "green.jpg")
    assert words("./reddish.jpg", "blue.jpg", "green.jpg") == ["koba", None, "sphere"]
    run("lexicon", "undo")
    assert words("reddish.jpg", "green.jpg") == ["koba", None]


def test_photos_survive_export_and_import(tmp_path):
    run("lexicon", "teach", "koba", "red.jpg")
    exported = run("lexicon", "export").stdout
    run("lexicon", "forget", "koba")
    (tmp_path / "words.jsonl").write_text(exported)
    assert run("lexicon", "import", "words.jsonl").exit_code == 0
    assert words("reddish.jpg") == ["koba"]


@pytest.mark.parametrize("content", [None, b"", b"not a picture", "half"])
def test_one_bad_photo_teaches_nothing(tmp_path, content):
    if content is not None:
        (tmp_path / "bad.jpg").write_bytes((tmp_path / "red.jpg").read_bytes()[:400] if content == "half" else content)
    result = run("lexicon", "teach", "koba", "red.jpg", "bad.jpg")
    assert (result.exit_code, result.stderr.count("\n"), "bad.jpg" in result.stderr) == (2, 1, True)
    assert words("red.jpg") == [None]


def test_teaching_does_not_overwrite_another_sort_of_meaning():
    run("lexicon", "add", "rojo", "red")
    assert run("lexicon", "teach", "rojo", "red.jpg").exit_code == 2


def test_reads_photos_as_people_save_them(tmp_path, monkeypatch):
    sideways, exif = Image.new("RGB", (40, 20), "blue"), Image.Exif()
    sideways.paste("red", (0, 0, 20, 20))
    exif[0x0112] = 6
    sideways.save("turned.jpg", exif=exif)
    Image.new("RGBA", (9, 9), (0, 0, 0, 0)).save("clear.png")
    Image.fromarray(np.full((9, 9), 0x8000, np.uint16)).save("deep.png")
    Image.new("L", (4000, 3000), 128).save("large.jpg")
    turned, clear, deep, large = (
        pictures.read_photo(tmp_path / name) for name in ("turned.jpg", "clear.png", "deep.png", "large.jpg")
    )
    assert (turned.shape, turned[0, 0].argmax(), turned[-1, 0].argmax()) == ((40, 20, 3), 0, 2)
    assert (clear.min(), deep.mean(), large.mean(), large.shape) == (255, 128, 128, (192, 256, 3))
    monkeypatch.setattr(pictures, "MOST_PIXELS", 10**7)
    assert "limit of 10 megapixels" in run("look", "large.jpg").stderr


@pytest.fixture
def hub(model, monkeypatch):
    """An empty cache, and a hub that has the small model. Gives the files that were fetched."""
    fetched = []
    monkeypatch.delenv("WAYWORD_VISION_MODEL")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda _, name: fetched.append(name) or model / name)
    return fetched


def test_says_what_to_do_without_the_model(hub, monkeypatch):
    result = run("lexicon", "teach", "koba", "red.jpg", "--vision-model", "nowhere")
    assert (result.exit_code, "must hold config.json" in result.stderr) == (2, True)

    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", offline)
    result = run("lexicon", "teach", "koba", "red.jpg")
    assert (result.exit_code, "--vision-model" in result.stderr, hub) == (3, True, [])


@pytest.mark.parametrize(("answer", "exit_code", "files"), [("y", 0, 2), ("n", 1, 0)])
def test_says_the_size_and_asks_before_a_download(hub, monkeypatch, answer, exit_code, files):
    monkeypatch.setattr("dialog.cli.models._has_a_terminal", lambda: True)
    result = CliRunner().invoke(main, ["lexicon", "teach", "koba", "red.jpg"], input=answer)
    assert ("(88 MB)" in result.stderr, result.exit_code, len(hub)) == (True, exit_code, files)


def test_a_camera_asks_for_each_model_only_once(hub, monkeypatch):
    monkeypatch.setattr("dialog.cli.models._has_a_terminal", lambda: True)
    folder = record(Path("room"), [Thing("a", "chair", 2, 0, "red", 0.88)], [Pose()])
    first, second = (CliRunner().invoke(main, ["look", str(folder)], input="n\nn\n") for _ in range(2))
    assert (first.stderr.count("Download "), second.stderr.count("Download "), hub) == (2, 0, [])
    assert (second.exit_code, "wayword models --download" in second.stderr) == (1, True)


def test_lists_the_models_of_a_folder(model):
    records = map(json.loads, CliRunner().invoke(main, ["models", "--json"]).stdout.splitlines())
    assert [one["path"] for one in records] == [None, None, str(model)]


@pytest.mark.parametrize(("options", "slack"), [([], 0.3), (["--no-depth"], 0.5)])
def test_lists_each_thing_of_a_recording_once(monkeypatch, options, slack):
    stand_in(monkeypatch)
    folder = record(Path("room"), [Thing("a", "chair", 2.5, 0.3, "red", 0.88)], [Pose(), Pose(0.3, 0.9, -0.3)])
    (chair,) = json.loads(run("look", str(folder), "--json", *options).stdout)["objects"]
    assert (chair["type"], chair["color"]) == ("chair", "red")
    assert math.dist((chair["x"], chair["y"]), (2.5, 0.3)) < slack


@pytest.mark.parametrize(
    ("name", "content"),
    [("sequence.json", None), ("sequence.json", b'{"frames": 3}'), ("0.png", b"junk"), ("0.depth.png", None)],
)
def test_a_damaged_recording_gets_one_line(monkeypatch, name, content):
    stand_in(monkeypatch)
    path = record(Path("room"), [], [Pose()]) / name
    path.write_bytes(content) if content else path.unlink()
    result = run("look", "room")
    assert (result.exit_code, result.stderr.count("\n"), name in result.stderr) == (2, 1, True)


def test_simulated_snapshots_serve_the_simulator_only():
    camera = SimulatedCamera([Thing("a", "cone", 1.5, 0, "red")], Pose)
    before, after = Perception(camera, ShapeRecogniser()), Perception(camera, ShapeRecogniser())
    run("lexicon", "teach", "modi", "red.jpg")
    with Lexicon("words.db") as lexicon:
        [cone] = before.look()
        lexicon.learn([], snapshots={"koba": to_store(before.percepts.snapshots(cone.id))})
        after.learn(examples(lexicon.snapshots(), simulated=True))
        assert list(examples(lexicon.snapshots(), simulated=False)) == ["modi"]
    assert after.look()[0].kind == "koba"
    assert "modi" not in after.recognised
