"""Credal sets, and what is done to them: updating, pooling, products."""
