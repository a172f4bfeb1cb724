import ast
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# From the top. Each may import those in the rows below it, and none beside it.
LAYERS = [
    ["dialog.cli", "wayword"],
    ["dialog.tui", "dialog.agents", "dialog.evaluation"],
    ["dialog.frontend", "dialog.session"],
    ["dialog.leaving"],
    ["dialog.conversation"],
    ["dialog.turn_taking"],
    ["dialog.acting", "dialog.previewing", "dialog.log"],
    ["dialog.deciding", "dialog.sensing"],
    ["dialog.state", "dialog.worker", "dialog.paths"],
    ["nlg", "corpora"],
    ["grounder"],
    ["world"],
]
DEPTH = {layer: depth for depth, row in enumerate(LAYERS) for layer in row}
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for package in ("wayword", "dialog", "nlg", "corpora", "grounder", "world")
    for path in (ROOT / package).rglob("*.py")
    if path != ROOT / "dialog/__init__.py"
}


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def layer_of(name):
    return next((layer for layer in DEPTH if within(name, layer)), None)


def imports_of(*packages):
    for module, tree in TREES.items():
        for node in ast.walk(tree) if within(module, *packages) else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((module, prefix + alias.name) for alias in node.names)


def test_every_module_is_in_a_layer():
    assert [module for module in TREES if not layer_of(module)] == []


@pytest.mark.parametrize("layer", DEPTH)
def test_imports_run_downward_only(layer):
    barred = [other for other in DEPTH if other != layer and DEPTH[other] <= DEPTH[layer]]
    assert [pair for pair in imports_of(layer) if within(pair[1], *barred)] == []


def test_only_front_ends_import_terminal_libraries():
    core = [layer for layer in DEPTH if layer not in ("dialog.cli", "dialog.tui", "dialog.frontend")]
    assert [pair for pair in imports_of(*core) if within(pair[1], "textual", "prompt_toolkit", "click")] == []


def test_front_ends_reach_into_nothing_behind_the_conversation():
    allowed = (
        "dialog.conversation",
        "dialog.state.turn",
        "dialog.state.view",
        "dialog.leaving.ENDINGS",
        "dialog.paths",
    )
    front_ends = ("dialog.tui", "dialog.agents", "dialog.frontend")
    ours = [pair for pair in imports_of(*front_ends) if within(pair[1], "dialog")]
    assert [pair for pair in ours if not within(pair[1], *front_ends, *allowed)] == []
    private = [
        (module, ast.unparse(node))
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr.startswith("_")
        if ast.unparse(node.value).endswith("conversation")
    ]
    assert private == []


def test_deciding_can_reach_no_thread_robot_camera_or_database():
    live = ("threading", "concurrent", "sqlite3", "time", "dialog.worker", "world.clock", "grounder.lexicon.store")
    live += ("world.robots.robot.Robot", "world.robots.simulator", "world.robots.rosbridge")
    live += ("world.perception.pipeline", "world.perception.frame", "grounder.lexicon.database")
    assert [pair for pair in imports_of("dialog.deciding", "dialog.state") if within(pair[1], *live)] == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
