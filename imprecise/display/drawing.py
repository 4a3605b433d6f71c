"""The shapes of which every diagram consists. They are written as SVG here, and drawn by `plotting.diagrams`.

Lengths are in points, and the origin is at the top left.
"""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from imprecise.display.report import svg_with_copy

Point = tuple[float, float]

FONT = 11
LETTER = 0.6 * FONT  # a generous width
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#888888"


def svg_points(points: Iterable[Iterable[float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


class Stroke(NamedTuple):
    """A line through some points."""

    points: list[Point]
    colour: str = GREY
    width: float = 0.9

    def svg(self) -> str:
        look = f'fill="none" stroke="{self.colour}" stroke-width="{self.width}"'
        return f'<polyline points="{svg_points(self.points)}" {look}/>'


class Arrowhead(NamedTuple):
    """A filled triangle."""

    points: list[Point]
    colour: str = GREY

    def svg(self) -> str:
        return f'<polygon points="{svg_points(self.points)}" fill="{self.colour}"/>'


class Rectangle(NamedTuple):
    """A filled rectangle, by its top left corner. A square with a `radius` of half its width is a disc."""

    x: float
    y: float
    width: float
    height: float
    colour: str
    opacity: float = 1  # of the fill
    radius: float = 0  # of the corners
    is_framed: bool = False

    def svg(self) -> str:
        size = f'x="{self.x:.1f}" y="{self.y:.1f}" width="{self.width:.1f}" height="{self.height:.1f}"'
        frame = f' stroke="{self.colour}"' if self.is_framed else ""
        return f'<rect {size} rx="{self.radius}" fill="{self.colour}" fill-opacity="{self.opacity}"{frame}/>'


class Caption(NamedTuple):
    """One line of text."""

    x: float  # of the left end, or of the middle if the text is centred
    y: float  # of the middle of the line
    text: str
    is_bold: bool = False
    is_centred: bool = False

    def svg(self) -> str:
        anchor = ' text-anchor="middle"' if self.is_centred else ""
        weight = ' font-weight="bold"' if self.is_bold else ""
        return f'<text x="{self.x:.1f}" y="{self.y + 0.35 * FONT:.1f}"{anchor}{weight}>{escape(self.text)}</text>'


class Drawing:
    """Shapes within a `width` and a `height`. Strokes lie at the back, and captions at the front."""

    width: float
    height: float

    def __init__(self) -> None:
        self.strokes: list[Stroke] = []
        self.arrowheads: list[Arrowhead] = []
        self.rectangles: list[Rectangle] = []
        self.captions: list[Caption] = []

    def svg(self) -> str:
        """The drawing as SVG that shrinks to fit, and writes in the colour of the page's text."""
        start = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width:.0f} {self.height:.0f}" '
            f'width="{1.1 * self.width:.0f}" style="max-width:100%;height:auto" font-family="sans-serif" '
            f'font-size="{FONT}" fill="currentColor">'
        )
        layers = self.strokes, self.arrowheads, self.rectangles, self.captions
        return svg_with_copy(start + "".join(shape.svg() for layer in layers for shape in layer))
