"""A real TurtleBot, reached through rosbridge. `world.robots.connect` is the way in."""
