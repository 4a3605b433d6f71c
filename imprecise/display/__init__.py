"""Text, LaTeX, HTML and small SVG pictures, made from plain labels and numbers."""

from imprecise.display import markup
from imprecise.display.diagram import Bar, Box, Diagram, Place
from imprecise.display.drawing import Drawing
from imprecise.display.markup import Inline, Notation
from imprecise.display.mathematics import Math
from imprecise.display.projection import CORNERS, Floats, around, thumbnail
from imprecise.display.report import (
    MOST_ROWS,
    Block,
    Picture,
    Report,
    Reported,
    Sentence,
    Table,
    blocks_of,
    html_of,
    notation_of,
    text_of,
)
from imprecise.display.tree_diagram import Branch, TreeDiagram

__all__ = [
    "CORNERS",
    "MOST_ROWS",
    "Bar",
    "Block",
    "Box",
    "Branch",
    "Diagram",
    "Drawing",
    "Floats",
    "Inline",
    "Math",
    "Notation",
    "Picture",
    "Place",
    "Report",
    "Reported",
    "Sentence",
    "Table",
    "TreeDiagram",
    "around",
    "blocks_of",
    "html_of",
    "markup",
    "notation_of",
    "text_of",
    "thumbnail",
]
