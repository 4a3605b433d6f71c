"""Marks for what is no rational polytope: a pmf with radicals, and the curves into which Jeffrey's rule bends a set."""

from fractions import Fraction
from itertools import combinations, islice

from imprecise.core import pmf_from_point
from imprecise.learning import JeffreyImage, RadicalPmf, cells_of, jeffrey_point
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import Point
from imprecise.spaces import Gamble, row_of

CURVE_STEPS = 32
MOST_VERTICES = 12  # whose chords are drawn
MOST_TRIANGLES = 10  # that are shaded
SHADING_STEPS = 12  # across a triangle

Chord = tuple[Gamble, Gamble]


def approximate_marks(item: JeffreyImage | RadicalPmf, series: int) -> list[Mark]:
    if isinstance(item, JeffreyImage):
        return _image_marks(item, series)
    rounded = [Fraction(float(mass)).limit_denominator(10**4) for mass in item]
    return [Mark("dots", [rounded], series, width=5.5)]


def _image_marks(image: JeffreyImage, series: int) -> list[Mark]:
    """The chords between the prior's vertices outline the image, and those across each triangle of them shade it."""
    vertices: list[Gamble] = list(image.prior.vertices)
    outline: list[Chord] = list(combinations(vertices[:MOST_VERTICES], 2))
    if len(vertices) == 1:
        outline = [(vertices[0], vertices[0])]
    shading: list[Chord] = []
    for a, b, c in islice(combinations(vertices, 3), MOST_TRIANGLES):
        for step in range(1, SHADING_STEPS):
            shading.append((a + (b - a) * Fraction(step, SHADING_STEPS), c))

    marks = []
    for chords, width, faint in ((outline, 1.4, False), (shading, 0.4, True)):
        for chord in chords:
            curve = _updated(image, chord)
            if len(set(curve)) > 1:
                marks.append(Mark("line", curve, series, width, faint=faint))
            elif curve:  # the whole chord has one update
                marks.append(Mark("dots", curve, series, width=5.5, faint=faint))
    return marks


def _updated(image: JeffreyImage, chord: Chord) -> list[Point]:
    """The updates of evenly spaced pmfs on a chord, without those that have none."""
    start, end = chord
    curve: list[Point] = []
    for step in range(CURVE_STEPS + 1):
        mixture = start + (end - start) * Fraction(step, CURVE_STEPS)
        point = jeffrey_point(row_of(mixture), cells_of(image))
        if point is not None:
            curve.append(pmf_from_point(image.space, point).values())
    return curve
