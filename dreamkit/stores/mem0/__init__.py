"""Self-hosted mem0: a vector store, with its history database and embedder."""

import os

# mem0 reads this once, when it is first imported.
os.environ.setdefault("MEM0_TELEMETRY", "False")
