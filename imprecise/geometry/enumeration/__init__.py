"""Vertices, facets and extreme points, from rows, from points, or from linear minima alone."""

from imprecise.geometry.enumeration import adjacency, conversion, probing
from imprecise.geometry.enumeration.adjacency import pack
from imprecise.geometry.enumeration.double_description import cut, incidence
from imprecise.geometry.enumeration.envelope import Envelope
from imprecise.geometry.enumeration.extreme import Separator, extreme_points, extreme_rays
from imprecise.geometry.enumeration.interior import outer_rays
from imprecise.geometry.enumeration.probing import always_zero
from imprecise.geometry.enumeration.redundancy import irredundant

__all__ = [
    "Envelope",
    "Separator",
    "adjacency",
    "always_zero",
    "conversion",
    "cut",
    "extreme_points",
    "extreme_rays",
    "incidence",
    "irredundant",
    "outer_rays",
    "pack",
    "probing",
]
