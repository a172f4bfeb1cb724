"""What a half-typed line may come to. Nothing here moves the robot, learns or is logged."""
