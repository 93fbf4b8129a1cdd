"""Deciding when a command is due. Nothing here imports anything slow."""
