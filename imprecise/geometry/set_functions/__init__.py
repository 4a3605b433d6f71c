"""Functions of subsets, as tables indexed by bit masks."""

from imprecise.geometry.set_functions import subsets

__all__ = ["subsets"]
