"""What is assumed of symbols: by sympy's own assumptions on each, and by the conditions and sets that users give."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

from imprecise.arithmetic import Expression, exact, symbolic
from imprecise.core import Verdict
from imprecise.errors import InputError
from imprecise.geometry.parametric import sign_bit
from imprecise.inputs import read_list

Assumptions = Expression | Iterable[Expression]


@functools.cache
def _samples() -> list[Any]:
    """A real number of each kind that sympy's assumptions can tell apart."""
    import sympy

    sizes = [*map(sympy.Integer, (1, 2, 3, 4, 9)), sympy.Rational(1, 2), sympy.sqrt(2), sympy.pi]
    return [sympy.Integer(0), *sizes, *(-size for size in sizes)]


def _sign(number: Any) -> int:
    return sign_bit(int(number.is_positive) - int(number.is_negative))


@functools.lru_cache(maxsize=256)
def _signs_under(facts: frozenset[tuple[str, bool]]) -> int | None:
    """The signs of the samples that meet some assumptions; None unless signs and `integer` pick out just those."""
    allowed = [x for x in _samples() if all(getattr(x, f"is_{word}", None) is value for word, value in facts)]
    signs = sum(set(map(_sign, allowed)))
    described = [x for x in _samples() if _sign(x) & signs and (x.is_integer or ("integer", True) not in facts)]
    return signs if allowed and allowed == described else None


def allowed_signs(symbol: Expression) -> int:
    """The signs that a symbol's own assumptions allow. They are refused if they say more than that, and `integer`.

    For example, `extended_positive=True` allows the positive samples, and `negative=False` zero too. `prime=True`
    allows some positive integers and not others, so it is refused.
    """
    signs = _signs_under(frozenset(symbol.assumptions0.items()))
    if signs is None:
        stated = symbolic.stated_assumptions(symbol).items()
        words = " and ".join(word if value else f"not {word}" for word, value in stated)
        raise InputError(
            f"{symbol} is assumed {words}. A symbol stands for a real number, and of further assumptions only integer "
            "and those of a sign are taken; make it without the others."
        )
    return signs


def isolated(number: Expression) -> tuple[Expression, Expression, Expression]:
    """The minimal polynomial of an irrational algebraic number, and fractions between which it has just that root."""
    import sympy

    minimal = sympy.minimal_polynomial(number, polys=True)
    start, stop = next(ends for ends, _ in minimal.intervals() if ends[0] <= number <= ends[1])
    return minimal, start, stop


def _is_irrational_root(side: Any) -> bool:
    import sympy

    is_real_root = symbolic.is_expression(side) and side.is_number and side.is_real and side.is_algebraic
    return bool(is_real_root) and not side.is_Rational and sympy.minimal_polynomial(side, polys=True).degree() > 1


def without_roots(relation: Any) -> Expression:
    """A comparison with an irrational root, such as x < sqrt(2), as conditions with rational coefficients.

    That one becomes (x <= 1) | ((x < 2) & (x**2 - 2 < 0)). Any other comparison stays as it is.
    """
    import sympy

    turned = relation.reversed if _is_irrational_root(relation.lhs) else relation
    side, root = turned.args
    if not _is_irrational_root(root) or not side.free_symbols:
        return relation
    minimal, start, stop = isolated(root)
    # Between the two fractions, this has the sign of the side less the root.
    rising = minimal.as_expr(side) * sympy.sign(minimal.eval(stop))
    near = (side > start) & (side < stop) & sympy.Rel(rising, 0, turned.rel_op, evaluate=False)
    below, above = turned.rel_op in ("<", "<=", "!="), turned.rel_op in (">", ">=", "!=")
    return sympy.Or(sympy.And(below, side <= start), near, sympy.And(above, side >= stop))


def _membership(symbol: Any, values: Any) -> Expression:
    """The condition that a symbol lies in a sympy set."""
    import sympy

    if isinstance(values, sympy.Union | sympy.Intersection):
        join = sympy.Or if isinstance(values, sympy.Union) else sympy.And
        return join(*(_membership(symbol, part) for part in values.args))
    if isinstance(values, sympy.Complement):
        return sympy.And(_membership(symbol, values.args[0]), sympy.Not(_membership(symbol, values.args[1])))
    if values is sympy.S.EmptySet or isinstance(values, sympy.FiniteSet):
        return sympy.Or(*(sympy.Eq(symbol, value, evaluate=False) for value in values))
    is_run = values in (sympy.S.Integers, sympy.S.Naturals, sympy.S.Naturals0) or (
        isinstance(values, sympy.Range) and abs(values.step) == 1
    )
    if is_run and symbol.is_integer:
        return _membership(symbol, sympy.Interval(values.inf, values.sup))
    if not isinstance(values, sympy.Interval):
        raise InputError(
            f"{symbol} cannot be assumed to lie in {values}. Give intervals and single values; for whole numbers, "
            "make the symbol with integer=True."
        )
    ends = (values.start, ">" if values.left_open else ">="), (values.end, "<" if values.right_open else "<=")
    return sympy.And(*(sympy.Rel(symbol, end, way, evaluate=False) for end, way in ends if not end.is_infinite))


def listed(assuming: Assumptions) -> list[Any]:
    """One condition or set, or a list of them, as a list."""
    if isinstance(assuming, Verdict):
        raise InputError("A claim is no condition on symbols; for the values at which it holds, give its .region.")
    is_one = isinstance(assuming, bool) or symbolic.is_expression(assuming) or symbolic.is_condition(assuming)
    return [assuming] if is_one or symbolic.is_set(assuming) else read_list(assuming, "conditions")


def as_conditions(items: Iterable[Any], symbols: Sequence[Expression]) -> tuple[Expression, ...]:
    """Distinct conditions with rational numbers alone. A set stands for the values of the only symbol."""
    import sympy

    conditions = []
    for item in items:
        if symbolic.is_set(item):
            if len(symbols) != 1:
                raise InputError(
                    f"The set {item} does not say which symbol lies in it, and there are {len(symbols)}; "
                    "write a condition like (x >= 0) & (x < 1)."
                )
            item = _membership(symbols[0], item)
        if symbolic.is_condition(item):
            item = symbolic.without_floats(item, exact)
            rewritten = {relation: without_roots(relation) for relation in item.atoms(sympy.Rel)}
            item = item.xreplace({old: new for old, new in rewritten.items() if new is not old})
        conditions.append(item)
    return tuple(dict.fromkeys(conditions))
