"""Finding a point in a semi-algebraic set, or proving that there is none, with z3.

The question is whether some real t satisfies a Boolean combination of conditions p(t) < 0, p(t) = 0 and p(t) > 0 on
polynomials. Every proof about symbols comes down to it: a claim holds just if the set of its counterexamples is empty.
A few fixed points and all earlier answers are tried first. Only then is the set written in SMT-LIB for z3.

For polynomial conditions z3 runs nlsat: Jovanović and de Moura (2012), Solving non-linear arithmetic. That procedure is
complete, but may take long. An answer of "unknown" is never taken for either result. A set may hold irrational points
only, whose signs are still exact:

>>> from imprecise.geometry.parametric import Quotient, sign_of
>>> t, two, solver = Quotient.symbol("t", ("t",)), Quotient.constant(2), RegionSolver(["t"])
>>> solver.is_empty(sign_of(t**2 + two, NEGATIVE))
True
>>> root = solver.find(sign_of(t**2 - two, ZERO) & sign_of(t, POSITIVE))
>>> root.is_rational, root.sign((t - two).top)
(False, -1)
"""

import random
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import cast

from imprecise.arithmetic import formatting
from imprecise.formulas.solver_process import Root, solve
from imprecise.geometry.parametric import (
    NEGATIVE,
    NEVER,
    POSITIVE,
    ZERO,
    All,
    Point,
    Polynomial,
    Region,
    Sign,
    Some,
    all_of,
)

_RELATIONS = {NEGATIVE: "<", NEGATIVE | ZERO: "<=", ZERO: "=", ZERO | POSITIVE: ">=", POSITIVE: ">"}
_RELATIONS[NEGATIVE | POSITIVE] = "distinct"

# Values that make a counterexample easy to read, and values that are unlikely to lie on any boundary.
SIMPLE = [Fraction(x) for x in ("1/2", "1/4", "3/4", "1/2", "1/3", "2/3", "1/10", "9/10", "1/5", "2", "3")]
SCATTERED = [Fraction(k, 97) for k in range(1, 97)] + [Fraction(k, 7) for k in (-9, -3, 10, 17, 38, 75)]

GUESSED_VALUES = 24  # points that are tried before z3 is asked; they find most pieces, and most counterexamples


def _number(value: Fraction | int) -> str:
    """A number in SMT-LIB."""
    top, _, bottom = formatting.text(abs(Fraction(value))).partition("/")
    size = f"(/ {top} {bottom})" if bottom else top
    return size if value >= 0 else f"(- {size})"


def _assert_equal(name: str, value: Fraction | Root) -> str:
    """The assertion in SMT-LIB that a constant has a value."""
    if isinstance(value, Fraction):
        return f"(assert (= {name} {_number(value)}))"
    terms = " ".join(
        f"(* {_number(coefficient)} 1{f' {name}' * k})" for k, coefficient in enumerate(value.coefficients)
    )
    start, stop = map(_number, value.between)
    return f"(assert (and (= (+ {terms}) 0) (< {start} {name} {stop})))"


class AlgebraicPoint(Point):
    """A point with some irrational coordinates, which are its `roots`."""

    is_rational = False

    def __init__(self, solver: "RegionSolver", coordinates: Mapping[str, Fraction | Root]) -> None:
        self._solver, self._coordinates = solver, coordinates
        self.roots = {name: x for name, x in coordinates.items() if isinstance(x, Root)}
        super().__init__({name: x.between[1] if isinstance(x, Root) else x for name, x in coordinates.items()})

    def _find_sign(self, polynomial: Polynomial) -> int:
        if polynomial.symbols.isdisjoint(self.roots):
            return super()._find_sign(polynomial)
        return self._solver.sign_at(polynomial, self._coordinates)


class RegionSolver:
    """A solver for regions in some symbols, which tries the points that it knows before it asks z3."""

    def __init__(self, names: Sequence[str], candidates: Sequence[Fraction] = SCATTERED) -> None:
        self.names = {name: f"x{place}" for place, name in enumerate(names)}  # users' names never reach z3
        draw = random.Random(0).choice
        self._known = [Point({name: draw(candidates) for name in names}) for _ in range(GUESSED_VALUES)]
        self._texts: dict[Polynomial, str] = {}

    def _polynomial(self, polynomial: Polynomial) -> str:
        if polynomial not in self._texts:
            terms = []
            for coefficient, monomial in polynomial.terms:
                symbols = "".join(f" {self.names[name]}" * exponent for name, exponent in monomial)
                terms.append(f"(* {_number(coefficient)} 1{symbols})")
            self._texts[polynomial] = f"(+ 0 0 {' '.join(terms)})"
        return self._texts[polynomial]

    def _region(self, region: Region) -> str:
        if isinstance(region, Sign):
            return f"({_RELATIONS[region.signs]} {self._polynomial(region.polynomial)} 0)"
        assert isinstance(region, All | Some)
        return f"({'and true' if isinstance(region, All) else 'or false'} {' '.join(map(self._region, region.parts))})"

    def script(self, regions: Sequence[Region], integers: Collection[str] = ()) -> str:
        """The regions in the language SMT-LIB."""
        lines = [f"(declare-const {own} Real)" for own in self.names.values()]
        lines += [f"(assert (is_int {self.names[name]}))" for name in integers]
        return "\n".join([*lines, *(f"(assert {self._region(region)})" for region in regions)])

    def find(self, region: Region, integers: Collection[str] = ()) -> Point | None:
        """A point of the region at which some symbols are whole numbers; None if it is proved that there is none."""
        for point in self._known:
            is_whole = all(point.is_rational and point.values[name].denominator == 1 for name in integers)
            if is_whole and region.holds(point):
                return point
        if integers and self.find(region) is None:  # over the reals the question is decidable
            return None
        found = None if region == NEVER else self._ask(region, integers)
        if found is not None:
            self._known.append(found)
        return found

    def find_inside(self, region: Region, flat: Collection[Polynomial] = ()) -> Point | None:
        """A point of the region at which none of its irreducible polynomials is zero, except the `flat` ones."""
        off_boundaries = (Sign(factor, NEGATIVE | POSITIVE) for factor in region.factors() if factor not in flat)
        return self.find(all_of([region, *off_boundaries]))

    def is_empty(self, region: Region) -> bool:
        return self.find(region) is None

    def sign_at(self, polynomial: Polynomial, coordinates: Mapping[str, Fraction | Root]) -> int:
        """The sign of a polynomial at a point that may be irrational."""
        text = self._polynomial(polynomial)
        lines = [
            self.script([]),
            *(_assert_equal(self.names[name], coordinates[name]) for name in sorted(polynomial.symbols)),
            "(declare-const sign Real)",
            f"(assert (= sign (ite (> {text} 0) 1.0 (ite (< {text} 0) (- 1.0) 0.0))))",
        ]
        return int(cast(Mapping[str, Fraction], solve("\n".join(lines)))["sign"])

    def _ask(self, region: Region, integers: Collection[str]) -> Point | None:
        """A point of the region from z3; None if there is none."""
        is_linear = all(atom.polynomial.degree <= 1 for atom in region.atoms())
        found = solve(self.script([region], integers), is_general=is_linear or bool(integers))
        if found is None:
            return None
        coordinates = {name: found.get(own, Fraction(0)) for name, own in self.names.items()}
        rational = {name: x for name, x in coordinates.items() if isinstance(x, Fraction)}
        return Point(rational) if len(rational) == len(coordinates) else AlgebraicPoint(self, coordinates)
