"""One module a command. Heavy imports belong inside `run`, so that `--help` stays quick."""
