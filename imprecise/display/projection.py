"""Where a pmf lies on the page, and a thumbnail of a set of them."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cmp_to_key

import numpy as np
from numpy.typing import NDArray

from imprecise.display import markup
from imprecise.display.drawing import svg_points
from imprecise.display.report import Picture, html_text, svg_with_copy

Floats = NDArray[np.float64]

MOST_DOTS = 12  # at the vertices in a thumbnail
LONGEST_NAME = 13  # characters, at its corners

# By the number of outcomes, the corners of a simplex with edges of length one.
CORNERS = {
    1: np.array([[0.5, 0.0]]),
    2: np.array([[0.0, 0.0], [1.0, 0.0]]),
    3: np.array([[0.0, 0.0], [1.0, 0.0], [0.5, math.sqrt(3) / 2]]),
}


def around(points: Sequence[Sequence[Fraction]]) -> list[Sequence[Fraction]]:
    """The vertices of a convex polygon, of any number of coordinates, in the order of its boundary."""
    if len(points) < 4:
        return list(points)
    first, *rest = sorted(points, key=tuple)
    spokes = [[x - o for x, o in zip(point, first, strict=True)] for point in rest]
    # Two coordinates in which the polygon is not flat; the order is exact, as slivers need.
    one, other = spokes[:2]
    i = next(k for k, x in enumerate(one) if x)
    j = next(k for k in range(len(one)) if one[i] * other[k] != one[k] * other[i])

    def turn(a: int, b: int) -> int:
        """A number with the sign of the cross product of two spokes. It orders them, as they lie within a half-turn."""
        cross = spokes[a][j] * spokes[b][i] - spokes[a][i] * spokes[b][j]
        return cross.numerator

    order = sorted(range(len(rest)), key=cmp_to_key(turn))
    return [first, *(rest[k] for k in order)]


def thumbnail(labels: Sequence[str], vertices: Sequence[Sequence[Fraction]]) -> Picture:
    """A small picture of a set on two or three outcomes, for a light or a dark page."""
    corners, side, margin = CORNERS[len(labels)], 130, 30
    width, height = side + 2 * margin, round(corners[:, 1].max() * side) + 10
    page = corners * [side, -side] + [margin, height - 5]
    places = np.array(around(vertices), dtype=float) @ page
    shapes = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<polygon points="{svg_points(page)}" fill="none" stroke="#888"/>'
        f'<polygon points="{svg_points(places)}" fill="#2b8cbe" fill-opacity="0.35" stroke="#2b8cbe" '
        f'stroke-width="{2 if len(places) > 2 else 4}" stroke-linejoin="round"/>'
    )
    if len(places) <= MOST_DOTS:
        shapes += "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="#2b8cbe"/>' for x, y in places)
    left, right, *top = map(html_text, markup.shortened(labels, LONGEST_NAME))
    return Picture(
        lambda: (
            f'<div style="width:{width}px;text-align:center;font-size:12px"><div>{"".join(top)}</div>'
            f"{svg_with_copy(shapes)}"
            f'<div><span style="float:left;min-width:{2 * margin}px">{left}</span>'
            f'<span style="float:right;min-width:{2 * margin}px">{right}</span></div></div>'
        )
    )
