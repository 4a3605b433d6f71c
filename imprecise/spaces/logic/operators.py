"""The operators of expressions: what each does to values, and how it is written."""

import operator
import re
from collections.abc import Callable
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple


class Binding(IntEnum):
    """How tightly a notation holds together. An operand that binds too loosely gets parentheses."""

    NONE = 0
    CONNECTIVE = 1
    NEGATION = 2
    COMPARISON = 3
    SUM = 4
    PRODUCT = 5
    POWER = 6
    ATOM = 7


def binding_of(name: str) -> Binding:
    """A name that looks like an expression itself always gets parentheses."""
    return Binding.NONE if re.search("[-+*/^<>=|∧\N{LOGICAL OR}⊕→↔≠∈] | mod |¬", name) else Binding.ATOM


class Operator(NamedTuple):
    """`needs` is the binding that each operand must have to stand without parentheses."""

    name: str
    apply: Callable[..., object]
    text: str
    latex: str
    binding: Binding
    needs: tuple[Binding, ...]
    is_associative: bool = False

    @property
    def gives_truth(self) -> bool:
        return self.binding <= Binding.COMPARISON


def _implies(premise: bool, conclusion: bool) -> bool:
    return conclusion or not premise


# An assignment that a logical constraint rules out may have a zero divisor. Its result is never used.


def _divide(top: Any, bottom: Any) -> object:
    return Fraction(1) * top / bottom if bottom != 0 else 0


def _floor_divide(top: Any, bottom: Any) -> object:
    return top // bottom if bottom != 0 else 0


def _remainder(top: Any, bottom: Any) -> object:
    return top % bottom if bottom != 0 else 0


def _power(base: Any, exponent: Fraction | int) -> object:
    power = base ** abs(int(exponent))
    return power if exponent >= 0 else _divide(1, power)


def _is_in(value: object, values: tuple[object, ...]) -> bool:
    return value in values


def _connective(name: str, apply: Callable[..., object], sign: str, command: str, is_associative: bool) -> Operator:
    # Readers disagree about which connective binds more tightly, so none does.
    needs = Binding.NEGATION, Binding.NEGATION
    return Operator(name, apply, f"%s {sign} %s", f"%s {command} %s", Binding.CONNECTIVE, needs, is_associative)


def _comparison(name: str, apply: Callable[..., object], sign: str, command: str) -> Operator:
    return Operator(name, apply, f"%s {sign} %s", f"%s {command} %s", Binding.COMPARISON, (Binding.SUM, Binding.SUM))


_SUMMANDS, _FACTORS = (Binding.SUM, Binding.PRODUCT), (Binding.PRODUCT, Binding.POWER)

OPERATORS = {
    each.name: each
    for each in (
        _connective("and", operator.and_, "∧", r"\wedge", True),
        _connective("or", operator.or_, "\N{LOGICAL OR}", r"\vee", True),
        _connective("xor", operator.xor, "⊕", r"\oplus", True),
        _connective("implies", _implies, "→", r"\rightarrow", False),
        _connective("iff", operator.eq, "↔", r"\leftrightarrow", False),
        Operator("not", operator.not_, "¬%s", r"\neg %s", Binding.NEGATION, (Binding.ATOM,)),
        _comparison("==", operator.eq, "=", "="),
        _comparison("!=", operator.ne, "≠", r"\ne"),
        _comparison("<", operator.lt, "<", "<"),
        _comparison("<=", operator.le, "<=", r"\le"),
        _comparison(">", operator.gt, ">", ">"),
        _comparison(">=", operator.ge, ">=", r"\ge"),
        _comparison("in", _is_in, "∈", r"\in"),
        Operator("+", operator.add, "%s + %s", "%s + %s", Binding.SUM, _SUMMANDS, True),
        Operator("-", operator.sub, "%s - %s", "%s - %s", Binding.SUM, _SUMMANDS),
        Operator("negative", operator.neg, "-%s", "-%s", Binding.SUM, (Binding.PRODUCT,)),
        Operator("*", operator.mul, "%s * %s", r"%s \cdot %s", Binding.PRODUCT, (Binding.PRODUCT, Binding.POWER), True),
        Operator("/", _divide, "%s / %s", "%s / %s", Binding.PRODUCT, _FACTORS),
        Operator("//", _floor_divide, "%s // %s", r"\lfloor %s / %s \rfloor", Binding.PRODUCT, _FACTORS),
        Operator("%", _remainder, "%s mod %s", r"%s \bmod %s", Binding.PRODUCT, _FACTORS),
        Operator("**", _power, "%s^%s", "{%s}^{%s}", Binding.POWER, (Binding.ATOM, Binding.ATOM)),
        Operator("abs", operator.abs, "abs(%s)", r"\left|%s\right|", Binding.ATOM, (Binding.NONE,)),
    )
}
