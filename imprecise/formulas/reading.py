"""sympy expressions and conditions, read as shapes and regions. Nothing is evaluated as text."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from imprecise.arithmetic import Expression, exact, symbolic
from imprecise.errors import InputError
from imprecise.formulas.assumptions import allowed_signs, without_roots
from imprecise.formulas.shapes import Cases, Shape, added, comparison, extreme_of, multiplied, plain, raised
from imprecise.formulas.solver import RegionSolver
from imprecise.geometry.parametric import (
    ALWAYS,
    NEGATIVE,
    NEVER,
    POSITIVE,
    ZERO,
    Quotient,
    Region,
    all_of,
    any_of,
    sign_of,
)

SIGNS = {
    "<": NEGATIVE,
    "<=": NEGATIVE | ZERO,
    "==": ZERO,
    ">=": ZERO | POSITIVE,
    ">": POSITIVE,
    "!=": NEGATIVE | POSITIVE,
}

Symbols = Mapping[str, Expression]  # by name, in order


def symbols_in(items: Iterable[object], known: Iterable[Expression] = ()) -> Symbols:
    """The symbols of any sympy objects among these, and some known ones."""
    symbols: dict[str, Expression] = {}
    for symbol in {*known, *(each for item in items for each in getattr(item, "free_symbols", ()))}:
        if not symbol.is_Symbol or symbol.is_real is False:
            raise InputError(f"{symbol} is not a real symbol; make one with sympy.symbols.")
        allowed_signs(symbol)  # which refuses the assumptions that cannot be honoured
        if symbols.setdefault(symbol.name, symbol) != symbol:
            raise InputError(
                f"Two symbols are called {symbol.name}, and differ in assumptions or kind; make it just once."
            )
    return dict(sorted(symbols.items()))


class Reader:
    """Reads expressions in some symbols. It gathers where all are `defined`, within the symbols' assumptions."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols, self.names = symbols, tuple(symbols)
        self._known: dict[object, Shape] = {}
        self._needs = [
            sign_of(Quotient.symbol(name, self.names), allowed_signs(symbol)) for name, symbol in symbols.items()
        ]

    @property
    def defined(self) -> Region:
        return all_of(dict.fromkeys(self._needs))

    def rational(self, item: object) -> Quotient:
        """A number, or a rational function of the symbols."""
        value = self.shape(item).single
        if value is None:
            raise InputError(f"{item} is not a rational function of its symbols; make a model for each of its cases.")
        return value

    def shape(self, item: Any) -> Shape:
        """A number, a rational function, or an expression that has `Max`, `Min`, `Abs` or `Piecewise` in it."""
        if not symbolic.has_free_symbols(item):
            return plain(Quotient.constant(Fraction(exact(item)), self.names))
        if item not in self._known:
            self._known[item] = self._compound(item)
        return self._known[item]

    def _compound(self, item: Any) -> Shape:
        import sympy

        if item.is_Symbol:
            return plain(Quotient.symbol(item.name, self.names))
        if item.is_Add or item.is_Mul:
            return reduce(added if item.is_Add else multiplied, map(self.shape, item.args))
        if item.is_Pow and item.exp.is_number and (item.exp - item.exp.round()).is_zero:
            power, defined = raised(self.shape(item.base), int(item.exp))
            self._needs.append(defined)
            return power
        if isinstance(item, sympy.Max | sympy.Min):
            return reduce(
                partial(extreme_of, sign=1 if isinstance(item, sympy.Max) else -1), map(self.shape, item.args)
            )
        if isinstance(item, sympy.Abs):
            return extreme_of(self.shape(item.args[0]), -self.shape(item.args[0]), 1)
        if isinstance(item, sympy.Piecewise):
            return self._piecewise(item)
        raise InputError(
            f"{item} is not a rational function of its symbols. Use +, -, *, / and whole powers; "
            "for sqrt(x) or exp(x), make that a symbol of its own."
        )

    def _piecewise(self, item: Any) -> Shape:
        cases, defined = [], []
        settled: Region = NEVER
        for value, condition in item.args:
            branch, test = Reader(self.symbols), self.region(condition)
            shape = branch.shape(value)
            defined.append(all_of([~settled, test, branch.defined]))
            cases += [(own, region & defined[-1]) for own, region in shape.cases]
            settled = settled | test
        self._needs.append(any_of(defined))
        return Cases(cases)

    def region(self, item: Any) -> Region:
        """A comparison, or a logical combination of them."""
        import sympy

        if item is sympy.true:
            return ALWAYS
        if item is sympy.false:
            return NEVER
        if isinstance(item, sympy.Rel):
            if (rewritten := without_roots(item)) is not item:
                return self.region(rewritten)
            return comparison(self.shape(item.lhs), SIGNS[item.rel_op], self.shape(item.rhs))
        if isinstance(item, sympy.And | sympy.Or):
            return (all_of if isinstance(item, sympy.And) else any_of)(map(self.region, item.args))
        if isinstance(item, sympy.logic.boolalg.BooleanFunction) and item.to_nnf(simplify=False) != item:
            return self.region(item.to_nnf(simplify=False))
        advice = "write one like x + y <= 1"
        if isinstance(item, bool):
            advice = "write sympy.Eq(x, y) for x == y, and sympy.Ne for !="
        raise InputError(f"{item!r:.80} is not a condition on symbols; {advice}.")


def check_rational(items: Sequence[Expression]) -> None:
    """Refuse expressions that a model could not read, before sympy compares or expands them."""
    reader = Reader(symbols_in(items))
    for item in items:
        reader.rational(item)


def implies(premises: Sequence[Expression], conclusion: Expression) -> bool:
    """Whether a sympy condition holds for all values that meet some others."""
    reader = Reader(symbols_in([*premises, conclusion]))
    counterexamples = all_of(map(reader.region, premises)) & ~reader.region(conclusion)
    integers = [name for name, symbol in reader.symbols.items() if symbol.is_integer]
    return RegionSolver(reader.names).find(reader.defined & counterexamples, integers) is None
