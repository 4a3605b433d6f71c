"""How a formula is written: its fewest pieces, and a `Max` or `Min` where that is proved. No value depends on this."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from imprecise.arithmetic import Expression
from imprecise.formulas import line, writing
from imprecise.formulas.domain import Domain
from imprecise.formulas.shapes import Case, Extremum, Shape, comparison
from imprecise.formulas.simplification import simplified
from imprecise.geometry.parametric import (
    ALWAYS,
    NEGATIVE,
    NEVER,
    POSITIVE,
    ZERO,
    All,
    Point,
    Quotient,
    Region,
    Sign,
    all_of,
    any_of,
    sign_of,
    sign_region,
)
from imprecise.support import lazy, track

COMPARED_TERMS = 6  # of a Max; with more, a piece's region is written as where it reaches that Max


class Piece(NamedTuple):
    """A sympy expression, and where in the domain it is the value: a set for one symbol, a condition for several."""

    value: Expression
    region: Expression


def _defined(value: Quotient) -> Region:
    return sign_region(value.bottom, NEGATIVE | POSITIVE)


class Layout:
    """A shape on its domain. If it `is_short`, it is an `Extremum` that needs each of its terms."""

    def __init__(self, shape: Shape, domain: Domain, is_short: bool) -> None:
        self.shape, self.domain, self.is_short = shape, domain, is_short or bool(shape.single)
        self.search, self.within = domain.search(), domain.region

    def inside(self, region: Region) -> Point | None:
        """A point of the domain and a region, off every boundary that does not hold the whole domain."""
        region = self.within & region
        flat = [
            each for each in region.factors() if self.search.is_empty(self.within & Sign(each, NEGATIVE | POSITIVE))
        ]
        return self.search.find_inside(region, flat)

    def _agreement(self, value: Quotient) -> Region:
        """Where a rational function is defined, and is the value."""
        return _defined(value) & any_of(region & sign_of(value - own, ZERO) for own, region in self.shape.cases)

    @lazy
    def values(self) -> list[Quotient]:
        """Rational functions of which none can be spared, since somewhere no other one is the value."""
        shape = self.shape
        if isinstance(shape, Extremum) and self.is_short:
            return shape.terms
        regions = {} if isinstance(shape, Extremum) else dict(shape.cases)
        kept = list(shape.terms if isinstance(shape, Extremum) else regions)
        for value in track(kept[::-1] if len(kept) > 1 else [], "Merging pieces"):  # special cases were found last
            others = [other for other in kept if other is not value]
            if isinstance(shape, Extremum):
                alone = shape.reaching(value, others, strictly=True)
            else:
                alone = self._agreement(value) & ~any_of(_defined(x) & sign_of(x - value, ZERO) for x in others)
            if others and self.search.is_empty(self.within & alone):
                kept = others
        return kept

    @lazy
    def _samples(self) -> dict[Quotient, Point]:
        """For each value that holds on more than a boundary, a point there."""
        if isinstance(self.shape, Extremum) and all(x.top.degree <= 1 and x.bottom.is_constant for x in self.values):
            return {}  # no factor will have to be turned
        regions = dict(self.shape.cases)
        points = {value: self.inside(regions[value]) for value in self.values}
        return {value: point for value, point in points.items() if point is not None}

    def written(self, value: Quotient) -> Expression:
        return writing.expression(value, self.domain.symbols, self._samples.get(value))

    @lazy
    def _extremum(self) -> tuple[Extremum, Region] | None:
        """One that is the value on all the domain but some boundaries, with those exceptions."""
        if isinstance(self.shape, Extremum) or len(self.values) == 1:
            return Extremum(self.values, getattr(self.shape, "sign", 1)), NEVER
        main = list(self._samples)
        for sign in (1, -1) if main else ():
            extremum = Extremum(main, sign)
            undefined = ~all_of(map(_defined, main))
            exceptions = undefined | comparison(self.shape, NEGATIVE | POSITIVE, extremum)
            if self.inside(exceptions) is None:
                return extremum, NEVER if self.search.is_empty(self.within & exceptions) else exceptions
        return None

    def _covering(self, needed: Region, allowed: Region) -> list[Case]:
        """Values with short regions, which cover the needed one and stay in the allowed one."""
        cases: list[Case] = []
        for value in self.values:
            agreement = allowed & self._agreement(value)
            rest = all_of([needed, agreement, *(~region for _, region in cases)])
            if (region := simplified(self.search, rest, agreement, self.within)) != NEVER:
                cases.append((value, region))
        return cases

    @lazy
    def cases(self) -> list[Case]:
        """Each value with a short region: first the special ones."""
        own = dict(self.shape.cases)
        regions = {
            x: simplified(self.search, own[x], self._agreement(x), self.within) for x in self._samples or self.values
        }
        special = self._covering(~any_of(regions.values()), ALWAYS)
        cases = [(value, region) for value, region in special if value not in regions]
        return cases + [(value, region | dict(special).get(value, NEVER)) for value, region in regions.items()]

    @lazy
    def spans(self) -> list[line.Span[Quotient]]:
        """For one symbol, the intervals in order."""
        agreements = {value: self.within & self._agreement(value) for value in self.values}
        factors = all_of(agreements.values()).factors()
        return line.spans(
            self.domain.names[0], factors, lambda point: [x for x in agreements if agreements[x].holds(point)]
        )

    def _written_on(self, span: line.Span[Quotient]) -> Expression:
        (symbol,) = self.domain.symbols.values()
        value = writing.expression(span.label, self.domain.symbols, span.point)
        return value.subs(symbol, span.left).radsimp().expand() if span.left == span.right else value

    def special(self, cases: Sequence[Case]) -> list[tuple[Expression, Expression]]:
        """Cases in sympy. Where one fixes a symbol, its value is written without it."""
        regions: dict[Quotient, list[Region]] = {}
        for value, region in cases:
            regions.setdefault(value.given(_fixed_by(region)), []).append(region)
        return [(self.written(x), writing.condition(any_of(own), self.domain.symbols)) for x, own in regions.items()]

    @lazy
    def pieces(self) -> tuple[Piece, ...]:
        import sympy

        if len(self.domain.names) == 1:
            return tuple(Piece(self._written_on(span), span.as_set()) for span in self.spans)
        if isinstance(self.shape, Extremum) and len(self.values) > COMPARED_TERMS:
            relation = ">=" if self.shape.sign > 0 else "<="
            return tuple(
                Piece(x, sympy.Rel(x, self.expression, relation, evaluate=False)) for x in self.expression.args
            )
        return tuple(Piece(*pair) for pair in self.special(self.cases))

    @lazy
    def expression(self) -> Expression:
        import sympy

        extremum, exceptions = self._extremum or (None, ALWAYS)
        if extremum is not None:
            main = writing.extremum(map(self.written, extremum.terms), extremum.sign)
            if exceptions == NEVER:
                return main
        if len(self.domain.names) == 1:
            (symbol,) = self.domain.symbols.values()
            ends = [
                span.as_condition(symbol) if span.left == span.right else span.up_to_its_end(symbol)
                for span in self.spans
            ]
            pairs = list(zip(map(self._written_on, self.spans), ends, strict=True))
        elif extremum is None:
            pairs = list(self.pieces)
        else:
            pairs = [*self.special(self._covering(exceptions, exceptions)), (main, sympy.true)]
        return sympy.Piecewise(*pairs[:-1], (pairs[-1][0], True), evaluate=False) if len(pairs) > 1 else pairs[0][0]


def _fixed_by(region: Region) -> dict[str, Fraction]:
    """The symbols that a conjunction sets equal to numbers."""
    fixed = {}
    for part in region.parts if isinstance(region, All) else [region]:
        if (
            isinstance(part, Sign)
            and part.signs == ZERO
            and part.polynomial.degree == len(part.polynomial.symbols) == 1
        ):
            (name,) = part.polynomial.symbols
            fixed[name] = Fraction(-part.polynomial.value({name: 0}), part.polynomial.leading)
    return fixed
