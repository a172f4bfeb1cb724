"""These tests MOVE the robot at WAYWORD_TEST_ROBOT, and are left out unless that is set. See docs/robots.md."""

import os

collect_ignore_glob = [] if os.environ.get("WAYWORD_TEST_ROBOT") else ["test_*.py"]
