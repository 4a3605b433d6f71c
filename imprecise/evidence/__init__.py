"""Dempster-Shafer theory, and conditional belief functions."""
