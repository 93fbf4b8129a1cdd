"""Everything that writes: apply, undo, the journal, and when to run unattended."""
