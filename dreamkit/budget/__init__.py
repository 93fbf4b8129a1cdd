"""How much of a memory file its agent reads, and proposals that make room."""
