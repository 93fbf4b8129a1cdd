"""mem0 wherever it runs: on a vector store of the user's own, or on the hosted Platform."""

import os

# mem0 reads this once, when it is first imported.
os.environ.setdefault("MEM0_TELEMETRY", "False")
