import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "dialog": {"nlg", "corpora", "grounder", "world"},
    "nlg": {"grounder", "world"},
    "corpora": {"grounder", "world"},
    "grounder": {"world"},
    "world": set(),
}
FRONT_ENDS = ("dialog/tui", "dialog/frontend", "dialog/cli")


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.split(".")[0]


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_downward_only(layer):
    barred = set(MAY_IMPORT) - MAY_IMPORT[layer] - {layer}
    assert [(path, name) for path in (ROOT / layer).rglob("*.py") for name in imported_by(path) if name in barred] == []


def test_only_front_ends_import_terminal_libraries():
    sources = [path for layer in MAY_IMPORT for path in (ROOT / layer).rglob("*.py")]
    core = [path for path in sources if not path.relative_to(ROOT).as_posix().startswith(FRONT_ENDS)]
    assert [path for path in core if {"textual", "prompt_toolkit", "click"} & set(imported_by(path))] == []
