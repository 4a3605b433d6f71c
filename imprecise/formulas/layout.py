"""How a formula is written: with irredundant pieces, and as a `Max` or `Min` where that is proved.

A derivation leaves more cases than a reader wants, with long conditions. They are tidied in three steps, each proved by
the solver. No value of the formula depends on this.

1. A rational function is dropped if, wherever it is the value, one of the others is too.
2. If the formula is the maximum or minimum of the remaining ones, except perhaps on some boundaries, it is written so.
3. Otherwise each piece gets a short region: an interval for one symbol (`line`), or a condition (`simplification`).

For example, the cases t for t > 0, -t for t < 0, and 0 for t = 0 need just two pieces:

>>> import sympy
>>> from imprecise.formulas.shapes import Cases
>>> t = Quotient.symbol("t", ("t",))
>>> shape = Cases([(t, sign_of(t, POSITIVE)), (-t, sign_of(t, NEGATIVE)), (t - t, sign_of(t, ZERO))])
>>> Presentation(shape, Domain({"t": sympy.Symbol("t")}, ALWAYS), is_short=False).expression
Max(-t, t)
"""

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
    """The region where a rational function's denominator is not zero."""
    return sign_region(value.bottom, NEGATIVE | POSITIVE)


class Presentation:
    """The written forms of a shape on its domain. `is_short` says that it is an `Extremum` that needs every term."""

    def __init__(self, shape: Shape, domain: Domain, is_short: bool) -> None:
        self.shape, self.domain, self.is_short = shape, domain, is_short or bool(shape.single)
        self.solver, self.within = domain.search(), domain.region

    def inside(self, region: Region) -> Point | None:
        """A point of the domain and a region, off every boundary that does not hold the whole domain."""
        region = self.within & region
        flat = [p for p in region.factors() if self.solver.is_empty(self.within & Sign(p, NEGATIVE | POSITIVE))]
        return self.solver.find_inside(region, flat)

    def _agreement(self, value: Quotient) -> Region:
        """The region where a rational function is defined, and equals the formula."""
        return _defined(value) & any_of(region & sign_of(value - own, ZERO) for own, region in self.shape.cases)

    @lazy
    def values(self) -> list[Quotient]:
        """Rational functions of which none can be spared, since somewhere no other one is the value."""
        shape = self.shape
        if isinstance(shape, Extremum) and self.is_short:
            return shape.terms
        kept = shape.terms if isinstance(shape, Extremum) else [value for value, _ in shape.cases]
        for value in track(kept[::-1] if len(kept) > 1 else [], "Merging pieces"):  # special cases were found last
            others = [other for other in kept if other is not value]
            if isinstance(shape, Extremum):
                alone = shape.reaching(value, others, strictly=True)
            else:
                alone = self._agreement(value) & ~any_of(_defined(x) & sign_of(x - value, ZERO) for x in others)
            if others and self.solver.is_empty(self.within & alone):
                kept = others
        return kept

    @lazy
    def _samples(self) -> dict[Quotient, Point]:
        """An interior point of each piece that has one. The signs there decide how its factors are written."""
        if isinstance(self.shape, Extremum) and all(x.top.degree <= 1 and x.bottom.is_constant for x in self.values):
            return {}  # affine terms have no factors whose signs need choosing
        regions = dict(self.shape.cases)
        points = {value: self.inside(regions[value]) for value in self.values}
        return {value: point for value, point in points.items() if point is not None}

    def written(self, value: Quotient) -> Expression:
        return writing.expression(value, self.domain.symbols, self._samples.get(value))

    @lazy
    def _extremum(self) -> tuple[Extremum, Region] | None:
        """A maximum or minimum that equals the formula except on some boundaries, with those exceptions; or None."""
        if isinstance(self.shape, Extremum) or len(self.values) == 1:
            return Extremum(self.values, getattr(self.shape, "sign", 1)), NEVER
        main = list(self._samples)
        for sign in (1, -1) if main else ():
            extremum = Extremum(main, sign)
            undefined = ~all_of(map(_defined, main))
            exceptions = undefined | comparison(self.shape, NEGATIVE | POSITIVE, extremum)
            if self.inside(exceptions) is None:
                return extremum, NEVER if self.solver.is_empty(self.within & exceptions) else exceptions
        return None

    def _covering(self, needed: Region, allowed: Region) -> list[Case]:
        """Pieces with short regions, which together cover the needed region and stay in the allowed one."""
        cases: list[Case] = []
        for value in self.values:
            agreement = allowed & self._agreement(value)
            rest = all_of([needed, agreement, *(~region for _, region in cases)])
            if (region := simplified(self.solver, rest, agreement, self.within)) != NEVER:
                cases.append((value, region))
        return cases

    @lazy
    def cases(self) -> list[Case]:
        """Each piece with a short region. Those that hold on boundaries alone come first."""
        own = dict(self.shape.cases)
        regions = {
            x: simplified(self.solver, own[x], self._agreement(x), self.within) for x in self._samples or self.values
        }
        special = self._covering(~any_of(regions.values()), ALWAYS)
        cases = [(value, region) for value, region in special if value not in regions]
        return cases + [(value, region | dict(special).get(value, NEVER)) for value, region in regions.items()]

    @lazy
    def spans(self) -> list[line.Span[Quotient]]:
        """The intervals of a formula in one symbol, in order, each labelled with its piece."""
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
        """Cases as pairs of a sympy value and condition. A symbol that a condition fixes is left out of the value."""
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
    conjuncts = region.parts if isinstance(region, All) else [region]
    for part in (each for each in conjuncts if isinstance(each, Sign)):
        is_linear_in_one = part.polynomial.degree == len(part.polynomial.symbols) == 1
        if part.signs == ZERO and is_linear_in_one:
            (name,) = part.polynomial.symbols
            fixed[name] = Fraction(-part.polynomial.value({name: 0}), part.polynomial.leading)
    return fixed
