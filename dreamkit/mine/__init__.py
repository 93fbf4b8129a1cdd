"""Dream: durable knowledge from transcripts, as proposals for a memory file."""
