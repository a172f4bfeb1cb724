import re
from pathlib import Path

MANUAL = Path(__file__).parents[3] / "docs/perception.md"


def test_the_manuals_code_runs():
    [code] = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    exec(code, {})
