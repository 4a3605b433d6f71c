"""sympy expressions and conditions as nested lists, for files. Reading one builds objects, and evaluates no text."""

from typing import Any

from imprecise.arithmetic import formatting, symbolic
from imprecise.arithmetic.rational import exact
from imprecise.errors import InputError

Tree = Any  # text for a number, a boolean, or a list of a head and its arguments

_HEADS = {"+": "Add", "*": "Mul", "^": "Pow", "max": "Max", "min": "Min", "abs": "Abs", "and": "And", "or": "Or"}
_RELATIONS = ("<", "<=", "==", "!=", ">=", ">")


def tree_of(item: Any) -> Tree:
    import sympy

    if isinstance(item, sympy.Symbol):
        assumptions = symbolic.stated_assumptions(item)
        return ["symbol", item.name, *([assumptions] if assumptions else [])]
    if isinstance(item, bool) or item is sympy.true or item is sympy.false:
        return bool(item)
    if item.is_Rational or item.is_Float:
        return formatting.text(exact(item))
    if isinstance(item, sympy.Rel):
        return [item.rel_op, *map(tree_of, item.args)]
    for head, name in _HEADS.items():
        if isinstance(item, getattr(sympy, name)) and (head != "^" or item.exp.is_Integer):
            return [head, *map(tree_of, item.args)]
    if isinstance(item, sympy.logic.boolalg.BooleanFunction) and item.to_nnf(simplify=False) != item:
        return tree_of(item.to_nnf(simplify=False))
    raise InputError(f"{item} is not a rational function of its symbols, so a file cannot hold it.")


def from_tree(tree: Tree) -> Any:
    import sympy

    match tree:
        case bool():
            return sympy.true if tree else sympy.false
        case str():
            return symbolic.number(exact(tree))
        case ["symbol", str(name), *rest] if len(rest) <= 1:
            assumptions = dict(*rest)
            if all(
                isinstance(value, bool) and hasattr(sympy.Symbol, f"is_{key}") for key, value in assumptions.items()
            ):
                return sympy.Symbol(name, **assumptions)
        case [str(head), left, right] if head in _RELATIONS:
            return sympy.Rel(from_tree(left), from_tree(right), head, evaluate=False)
        case ["^", base, str(exponent)]:
            # sympy would multiply out the power of a number or of a product, however long that takes.
            base, power = from_tree(base), from_tree(exponent)
            if power.is_Integer and base.free_symbols and not (base.is_Mul or base.is_Pow):
                return sympy.Pow(base, power)
        case [str(head), *arguments] if head in _HEADS and head != "^" and arguments:
            return getattr(sympy, _HEADS[head])(*map(from_tree, arguments))
    raise InputError(f"{tree!r:.80} is no number, symbol, operation or condition.")
