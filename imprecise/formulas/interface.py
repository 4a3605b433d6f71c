"""What figures and files see of a formula."""

import bisect
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import Expression
from imprecise.display import Floats
from imprecise.errors import InputError
from imprecise.formulas import writing
from imprecise.formulas.domain import Domain
from imprecise.formulas.formula import Formula
from imprecise.formulas.layout import Piece
from imprecise.formulas.reading import Reader, symbols_in
from imprecise.formulas.shapes import Cases, Extremum, Shape
from imprecise.geometry.linear import Matrix
from imprecise.geometry.parametric import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    All,
    Quotient,
    Region,
    Sign,
    Some,
    any_of,
    sign_of,
    sign_region,
)

ZOOMS = 4  # each may narrow the range of a symbol tenfold

# For figures. Floats serve here, since nothing exact depends on them.


class Curve(NamedTuple):
    """A piece of a formula in one symbol."""

    left: Expression
    right: Expression
    has_left: bool
    has_right: bool
    heights: Callable[[Floats], Floats]
    poles: Sequence[Expression]  # the ends at which it has no bound


def _heights(value: Quotient, name: str, places: Floats) -> Floats:
    # In fractions, since long coefficients would cancel in floats.
    points = [{name: Fraction(place)} for place in places]
    return np.array([float(value.value(point)) if value.bottom.value(point) else np.nan for point in points])


def curves_of(formula: Formula) -> list[Curve]:
    ((name, symbol),), curves = formula._domain.symbols.items(), []
    for span in formula._presentation.spans:
        bottom = writing.expression(Quotient.of(span.label.bottom), formula._domain.symbols)
        poles = [end for end in (span.left, span.right) if end.is_finite and bottom.subs(symbol, end).equals(0)]
        curves.append(
            Curve(span.left, span.right, span.has_left, span.has_right, partial(_heights, span.label, name), poles)
        )
    return curves


def _flags(region: Region, grid: Mapping[str, Floats]) -> Matrix:
    shape = next(iter(grid.values())).shape
    if isinstance(region, Sign):
        signs = np.sign(region.polynomial.value(grid)).astype(int)
        return np.array([NEGATIVE, ZERO, POSITIVE])[signs + 1] & region.signs > 0
    assert isinstance(region, All | Some)
    parts = np.array([_flags(part, grid) for part in region.parts], dtype=bool).reshape(-1, *shape)
    return np.asarray(parts.all(axis=0) if isinstance(region, All) else parts.any(axis=0))


def areas_of(formula: Formula, grids: Sequence[Floats]) -> tuple[list[tuple[Expression, Matrix]], list[Piece]]:
    """Each main piece with the cells of a grid that it holds, and the pieces that hold on boundaries alone."""
    presentation, domain = formula._presentation, formula._domain
    grid = dict(zip(domain.names, grids, strict=True))
    main = [(value, region) for value, region in presentation.cases if presentation.inside(region) is not None]
    areas = [(presentation.written(value), _flags(domain.region & region, grid)) for value, region in main]
    on_boundaries = [case for case in presentation.cases if case not in main]
    return areas, [Piece(*pair) for pair in presentation.special(on_boundaries)]


def reach_of(formula: Formula, symbol: Expression) -> tuple[float, float]:
    """Round numbers between which a symbol lies throughout the domain; an infinity where none is near."""
    domain = formula._domain
    search, own = domain.search(), Quotient.symbol(symbol.name, domain.names)
    sizes = [Fraction(step) * Fraction(10) ** power for power in range(-3, 7) for step in (1, 2, 5)]

    def end(side: int, marks: Sequence[Fraction]) -> Fraction | None:
        """The nearest of some marks that it does not pass, upwards or downwards."""
        ordered = sorted(marks, reverse=side < 0)

        def is_clear(mark: Fraction) -> bool:
            beyond = sign_of(own - Quotient.constant(mark), POSITIVE if side > 0 else NEGATIVE)
            return search.is_empty(domain.region & beyond)

        place = bisect.bisect_left(ordered, True, key=is_clear)
        return ordered[place] if place < len(ordered) else None

    start, stop = (end(side, [*(-size for size in sizes), Fraction(0), *sizes]) for side in (-1, 1))
    for _ in range(ZOOMS):
        if start is None or stop is None:
            break
        marks = [start + (stop - start) * tenth / 10 for tenth in range(11)]
        start, stop = end(-1, marks), end(1, marks)
    return -np.inf if start is None else float(start), np.inf if stop is None else float(stop)


# For files.


class Parts(NamedTuple):
    """A formula as sympy objects. Its `form` is "max", "min", or "cases" with a region for each value."""

    symbols: Sequence[Expression]
    domain: Expression
    form: str
    values: Sequence[Expression]
    regions: Sequence[Expression]
    is_short: bool


def parts_of_formula(formula: Formula) -> Parts:
    shape, symbols = formula._shape, formula._domain.symbols
    if isinstance(shape, Extremum):
        form, values, regions = "max" if shape.sign > 0 else "min", shape.terms, []
    else:
        form, values, regions = "cases", [value for value, _ in shape.cases], [region for _, region in shape.cases]
    return Parts(
        formula.symbols,
        writing.condition(formula._domain.region, symbols),
        form,
        [writing.expression(value, symbols) for value in values],
        [writing.condition(region, symbols) for region in regions],
        formula._is_short and formula._domain.is_short,
    )


def formula_from(parts: Parts) -> Formula:
    """The formula, once it is proved to have a value throughout a domain that is not empty."""
    reader = Reader(symbols_in([*parts.symbols, parts.domain, *parts.values, *parts.regions]))
    region, values = reader.region(parts.domain), list(map(reader.rational, parts.values))
    domain = Domain(reader.symbols, region, parts.is_short)
    shape: Shape
    if parts.form == "cases":
        shape = Cases(zip(values, map(reader.region, parts.regions), strict=True))
        gaps = [~any_of(own for _, own in shape.cases), *(own & sign_region(x.bottom, ZERO) for x, own in shape.cases)]
    else:
        shape = Extremum(values, {"max": 1, "min": -1}[parts.form])
        gaps = [sign_region(value.bottom, ZERO) for value in values]
    if not values or domain.example() is None or not domain.search().is_empty(region & any_of(gaps)):
        raise InputError("The formula's domain is empty, or has values that its pieces leave undefined.")
    return Formula(shape, domain, parts.is_short)
