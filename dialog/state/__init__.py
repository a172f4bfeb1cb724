"""The records that the stages of a turn share."""
