"""A real TurtleBot, reached through rosbridge. `RosbridgeRobot` is the way in."""
