"""Finds what to merge, settle, prune and reword in a store. Nothing here writes to one."""
