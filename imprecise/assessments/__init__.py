"""Models made of an agent's own judgements, which may or may not be coherent."""
