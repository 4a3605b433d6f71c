"""Spaces, events, gambles, pmfs, statements and verdicts, and the queries that every model answers."""
