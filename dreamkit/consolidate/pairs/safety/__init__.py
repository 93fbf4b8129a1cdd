"""The rules of English by which the safe test reads two texts."""
