"""Saving and loading: versioned JSON for every model, and cdd's formats for credal sets."""

from imprecise.storage.files import load, save

__all__ = ["load", "save"]
