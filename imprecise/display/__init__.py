"""Text, LaTeX, HTML and small SVG pictures, made from plain labels and numbers."""

from imprecise.display import markup
from imprecise.display.diagram import Bar, Box, Diagram, Place
from imprecise.display.markup import Inline, Notation
from imprecise.display.projection import CORNERS, Floats, around, thumbnail
from imprecise.display.report import Block, Picture, Report, Reported, Sentence, Table, blocks_of, html_of, text_of

__all__ = [
    "CORNERS",
    "Bar",
    "Block",
    "Box",
    "Diagram",
    "Floats",
    "Inline",
    "Notation",
    "Picture",
    "Place",
    "Report",
    "Reported",
    "Sentence",
    "Table",
    "around",
    "blocks_of",
    "html_of",
    "markup",
    "text_of",
    "thumbnail",
]
