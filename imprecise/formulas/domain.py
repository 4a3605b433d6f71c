"""The values that some symbols may have."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, cast

from imprecise.arithmetic import EXACT, Expression, Precision, Rational, read_number, symbolic
from imprecise.display import Notation, markup
from imprecise.errors import InputError
from imprecise.formulas import line, writing
from imprecise.formulas.assumptions import isolated
from imprecise.formulas.reading import Symbols, symbols_in
from imprecise.formulas.simplification import simplified
from imprecise.formulas.solver import SIMPLE, AlgebraicPoint, RegionSolver
from imprecise.geometry.parametric import (
    ALWAYS,
    NEGATIVE,
    POSITIVE,
    ZERO,
    All,
    Point,
    Polynomial,
    Quotient,
    Region,
    all_of,
    any_of,
    sign_of,
    sign_region,
)
from imprecise.inputs import named, read_pairs
from imprecise.support import Cached, lazy

Values = Mapping[Any, Any] | Iterable[tuple[Any, Any]]


class Domain(Cached):
    """A `region` of some `symbols`. One that `is_short` has no condition that follows from the others."""

    def __init__(self, symbols: Symbols, region: Region, is_short: bool = False) -> None:
        self.symbols, self.region, self.is_short = symbols, region, is_short
        self.names = tuple(symbols)
        self.integers = [name for name, symbol in symbols.items() if symbol.is_integer]

    def meeting(self, other: "Domain") -> "Domain":
        """The values that both allow."""
        if other.region in (ALWAYS, self.region) and other.symbols.items() <= self.symbols.items():
            return self
        symbols = symbols_in([], [*self.symbols.values(), *other.symbols.values()])
        return Domain(symbols, self.region & other.region)

    def shared_with(self, other: "Domain") -> "Domain":
        """The values that both domains allow; an error if there are none."""
        both = self.meeting(other)
        if both is not self and both.example() is None:
            raise InputError("The domains of the two sides do not meet, so there are no values to speak of.")
        return both

    def search(self) -> RegionSolver:
        return RegionSolver(self.names)

    def example(self, region: Region = ALWAYS) -> Point | None:
        """A point of the domain in a region, if any: a simple one, or else a rational one, if that can be had."""
        search, region = RegionSolver(self.names, SIMPLE), self.region & region
        point = search.find(region, self.integers)
        if point is None or point.is_rational or self.integers:
            return point
        return search.find_inside(region) or point

    # To sympy.

    @lazy
    def as_condition(self) -> Expression:
        if self.is_short and len(self.names) != 1:
            return writing.condition(self.region, self.symbols)
        return self._condition(self.region)

    def _condition(self, region: Region) -> Expression:
        import sympy

        if len(self.names) != 1:
            return writing.condition(simplified(self.search(), region), self.symbols)
        ((name, symbol),) = self.symbols.items()
        return sympy.Or(*(span.as_condition(symbol) for span in line.intervals(name, region)))

    def part(self, region: Region) -> Expression:
        """The values of the domain in a region: a sympy set for one symbol, and a condition for several."""
        import sympy

        if len(self.names) != 1:
            return self._condition(self.region & region)
        reals = sympy.Union(*(span.as_set() for span in line.intervals(self.names[0], self.region & region)))
        return reals.intersect(sympy.S.Integers) if self.integers else reals

    def values_at(self, point: Point) -> dict[Expression, Rational | Expression]:
        roots = point.roots if isinstance(point, AlgebraicPoint) else {}
        return {
            symbol: line.real_root(root.coefficients, root.place)
            if (root := roots.get(name))
            else Rational(point.values[name])
            for name, symbol in self.symbols.items()
        }

    def evaluated(self, value: Quotient, point: Point) -> Rational | Expression:
        if point.is_rational:
            return Rational(value.value(point.values))
        number = writing.expression(value, self.symbols).subs(self.values_at(point)).radsimp().expand()
        return Rational(number) if number.is_Rational else number

    def shown(self, point: Point) -> Notation:
        pairs = [markup.join("%s = %s", *map(markup.number, pair)) for pair in self.values_at(point).items()]
        return markup.join(", ".join(["%s"] * len(pairs)), *pairs)

    # From users.

    def by_name(self, values: Values) -> dict[str, Any]:
        """Values for some symbols, each of which is given as such or by its name."""
        given: dict[str, Any] = {}
        for key, value in read_pairs(values, "(symbol, value)"):
            name = key.name if symbolic.is_expression(key) and key.is_Symbol else key
            if name not in self.names:
                raise InputError(f"{key!r:.60} is not one of the symbols, which are {', '.join(self.names) or 'none'}.")
            if name in given:
                raise InputError(f"{name} is given twice; keep one value.")
            given[name] = value
        return given

    def read_point(self, values: Values) -> tuple[Point, Precision]:
        """A value for each symbol, and how well they are known."""
        given = self.by_name(values)
        if missing := [name for name in self.names if name not in given]:
            advice = "give one for each symbol, or keep these as symbols with model.fixing(...)"
            raise InputError(f"No value is given for {', '.join(missing)}; {advice}.")
        irrational = {name: x for name, x in given.items() if symbolic.is_expression(x) and x.is_rational is False}
        read = {
            name: named(f"The value of {name}", read_number, x) for name, x in given.items() if name not in irrational
        }
        point = Point({name: Fraction(number) for name, (number, _) in read.items()})
        precision = max((own for _, own in read.values()), default=EXACT)
        for name in self.integers:
            if name in irrational or point.values[name].denominator != 1:
                raise InputError(f"{name} = {given[name]} is outside the domain, since {name} is a whole number.")
        if irrational:
            pins = [self._pinned(name, x) for name, x in irrational.items()]
            pins += [self._between(name, x, x) for name, x in point.values.items()]
            point = cast(Point, self.search().find(all_of(pins)))
        elif precision.is_computed and not self.region.holds(point):  # by rounding alone, perhaps
            point = self._nearest(point, {name: own.error for name, (_, own) in read.items()}) or point
        if not self.region.holds(point):
            raise self.outside(point)
        return point, precision

    def _nearest(self, point: Point, errors: Mapping[str, Fraction]) -> Point | None:
        """A point of the domain within the relative errors of a point outside it.

        The least move takes one symbol to the boundary. The symbol with the most room is tried first.
        """
        values, search = point.values, self.search()
        boundary = any_of(sign_region(atom.polynomial, ZERO) for atom in self.region.atoms() if not atom.holds(point))
        movable = sorted((name for name in values if errors[name]), key=lambda name: -errors[name] * abs(values[name]))
        for moved in [*([name] for name in movable), movable]:
            box = all_of(self._near(name, x, errors[name] * (name in moved)) for name, x in values.items())
            if (found := search.find(self.region & boundary & box)) and found.is_rational:
                return found
        return search.find(self.region & box)

    def outside(self, point: Point) -> InputError:
        """The error for a point that is not in it, with a condition that the point breaks."""
        parts = self.region.parts if isinstance(self.region, All) else [self.region]
        broken = min((part for part in parts if not part.holds(point)), key=lambda part: len(list(part.atoms())))
        needs = writing.condition(broken, self.symbols) if len(list(broken.atoms())) <= 2 else self.as_condition
        return InputError(f"{self.shown(point).text} is outside the domain, which needs {needs!s:.300}.")

    def _near(self, name: str, value: Fraction, error: Fraction) -> Region:
        return self._between(name, value - error * abs(value), value + error * abs(value))

    def _between(self, name: str, least: Fraction, greatest: Fraction) -> Region:
        symbol = Quotient.symbol(name, self.names)
        start, stop = (symbol - Quotient.constant(Fraction(end)) for end in (least, greatest))
        return sign_of(start, ZERO | POSITIVE) & sign_of(stop, NEGATIVE | ZERO)

    def _pinned(self, name: str, number: Expression) -> Region:
        """The condition that a symbol is this algebraic number."""
        if not (number.is_number and number.is_real and number.is_algebraic):
            raise InputError(f"The value of {name} is {number}; give a fraction, or a real root of a polynomial.")
        minimal, start, stop = isolated(number)
        terms = [(int(coefficient), ((name, k),)) for (k,), coefficient in minimal.terms()]
        is_root = sign_of(Quotient.of(Polynomial.of(terms, self.names)), ZERO)
        return is_root & self._between(name, symbolic.close_fraction(start), symbolic.close_fraction(stop))


def values_from(values: Values | Expression | None, value: object, by_name: Mapping[str, object]) -> Values:
    """The ways to call `subs`: with a dict or pairs, with one symbol and its value, or with keywords."""
    if symbolic.is_expression(values) or isinstance(values, str):
        return [(values, value), *by_name.items()]
    return [*([] if values is None else read_pairs(values, "(symbol, value)")), *by_name.items()]
