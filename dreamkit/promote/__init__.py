"""From recall signals to proposals for long-term memory, and the dream diary."""
