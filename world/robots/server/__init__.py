"""The simulator, offered over the rosbridge protocol as any of four TurtleBots, with the faults of real bridges."""
