"""How two texts relate: the same fact, one covering the other, overlapping, conflicting or distinct."""
