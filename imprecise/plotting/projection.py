"""From barycentric coordinates to the page: a segment, a triangle, or a tetrahedron in parallel projection."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from imprecise.display import CORNERS, Floats

Point = Sequence[Fraction]  # a pmf; on two outcomes, a third coordinate is a height above the segment
View = tuple[float, float]  # elevation and azimuth, in degrees

VIEW: View = (20.0, -44.0)


def between(start: Point, end: Point, share: Fraction) -> tuple[Fraction, ...]:
    """The point at this share of the way from one to the other."""
    return tuple(a + share * (b - a) for a, b in zip(start, end, strict=True))


class PageProjection:
    """A linear map. Its `basis` has a row for each coordinate: rightwards, upwards and towards the viewer."""

    def __init__(self, size: int, view: View = VIEW) -> None:
        if size == 2:
            self.basis = np.column_stack([np.vstack([CORNERS[2], [0, 1]]), np.zeros(3)])
        elif size == 3:
            self.basis = np.column_stack([CORNERS[3], np.zeros(3)])
        else:
            self.basis = _tetrahedron(view)

    def solid(self, points: Sequence[Point]) -> Floats:
        """The points in space, of shape (points, 3): rightwards, upwards and towards the viewer."""
        coordinates = np.zeros((len(points), len(self.basis)))  # a height that is left out is zero
        for row, point in zip(coordinates, points, strict=True):
            row[: len(point)] = [float(x) for x in point]
        return coordinates @ self.basis

    def page(self, points: Sequence[Point]) -> Floats:
        """The points on the page, of shape (points, 2): rightwards and upwards."""
        return self.solid(points)[:, :2]


def _tetrahedron(view: View) -> Floats:
    """The corners of a regular tetrahedron with edges of length one: three on the floor, and then the apex."""
    elevation, azimuth = np.radians(view)
    angles = azimuth + np.radians([210, 330, 90])
    x = np.append(np.cos(angles), 0) / math.sqrt(3)
    y = np.append(np.sin(angles), 0) / math.sqrt(3)
    z = np.array([0, 0, 0, math.sqrt(2 / 3)])
    up = z * np.cos(elevation) + y * np.sin(elevation)
    near = z * np.sin(elevation) - y * np.cos(elevation)
    return np.column_stack([x, up, near])
