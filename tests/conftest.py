import gc
import os

import pytest
from hypothesis import HealthCheck, settings

UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}  # a loaded machine is no failure
settings.register_profile("seeded", derandomize=True, database=None, max_examples=60, **UNTIMED)
settings.load_profile("seeded")

# The workers keep every core busy, so a library's own threads would only spin in each other's way.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
gc.set_threshold(20_000)  # the usual 700 has tests spend up to a third of their time looking for garbage


def pytest_collection_finish():
    gc.freeze()  # the modules and tests last to the end, so the collector need not walk through them


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own lexicon, log or profiles."""
    monkeypatch.setenv("WAYWORD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
