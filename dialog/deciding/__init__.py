"""From a reading and a snapshot to a decision. Nothing here touches a thread, the robot, its camera or a database."""
