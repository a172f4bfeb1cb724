"""These need the real models, and run only with WAYWORD_TEST_MODELS=1. See docs/perception.md."""

import os

collect_ignore_glob = [] if os.environ.get("WAYWORD_TEST_MODELS") else ["test_*.py"]
