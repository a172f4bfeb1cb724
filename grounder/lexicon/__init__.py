"""The words that the robot knows, built in and learned."""
