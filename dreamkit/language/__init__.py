"""Words, literals, secrets, the local models and the optional LLM."""
