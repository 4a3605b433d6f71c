"""Facets and equations as statements that a reader would write.

A row is fixed only up to the polytope's equations, so one form is chosen by a rule that depends on the set alone.
"""

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import Rational, read_row
from imprecise.core.space import Space
from imprecise.geometry.linear import Matrix, Row, algebra, dot, primitive, totals
from imprecise.geometry.polytopes import Polytope
from imprecise.geometry.polytopes import span as span_of
from imprecise.spaces.statements import Statement, Term, event_bound


class LinearBounds(NamedTuple):
    """Bounds on the sum of coefficient times probability, over the outcomes."""

    coefficients: list[int]
    lower: Rational | None
    upper: Rational | None


def irredundant_statements(space: Space, polytope: Polytope) -> tuple[Statement, ...]:
    """Statements that describe a polytope, none of them redundant."""
    return equalities(space, polytope) + facets(space, polytope)


def equalities(space: Space, polytope: Polytope) -> tuple[Statement, ...]:
    """The equations of its affine hull, beyond the total of one."""
    span = span_of(polytope)
    if not len(span):
        return ()
    # The functions that are constant on the set, in echelon form. They add up to the total probability,
    # so any one follows from the others, and the longest is left out.
    constant = algebra.echelon(np.vstack([algebra.kernel(span), np.ones((1, len(space)), dtype=np.int64)]))
    member = next(row for row in span.tolist() if sum(row))
    rows = primitive(constant).tolist()
    longest = max(reversed(rows), key=lambda row: len(_support(row)))
    rows.remove(longest)
    statements = []
    for row in rows:
        value = Rational(dot(row, member), sum(member))
        statements.append(_statement(space, LinearBounds(row, value, value)))
    return tuple(statements)


def facets(space: Space, polytope: Polytope) -> tuple[Statement, ...]:
    """One inequality for each facet; for the empty set, one that no pmf meets."""
    span = span_of(polytope)
    if not len(span):
        return (event_bound(space.event(space), None, Rational(0)),)
    rows = polytope.facets.tolist()
    if len(span) < len(space):
        pivots = algebra.pivots(span).tolist()
        rows = [_on_one_outcome([row[j] for j in pivots], span) or row for row in rows]
    forms = sorted(map(_shortest, rows), key=_reading_order)
    return tuple(_statement(space, form) for form in forms)


def readable_statement(space: Space, row: Row, is_equation: bool) -> Statement:
    """The statement that row.p is at least zero, or is zero, where that fails for some pmf."""
    is_constant = len(set(row)) == 1  # such a row, if worth stating, holds for no pmf
    form = LinearBounds([1] * len(row), None, Rational(0)) if is_constant else _shortest(row)
    if is_equation:
        value = form.lower if form.upper is None else form.upper
        form = LinearBounds(form.coefficients, value, value)
    return _statement(space, form)


def _support(row: Row) -> list[int]:
    return [place for place, x in enumerate(row) if x]


def _on_one_outcome(facet: Row, span: Matrix) -> Row | None:
    """The facet as a bound on a single outcome, if the equations allow that.

    In the coordinates of the span, an outcome's probability is its column, and the total is their sum.
    So the task is to write the facet as `factor * column + shift * total`.
    """
    total = totals(span).tolist()
    anchor = _support(total)[0]

    def modulo_total(vector: Row) -> list[int]:
        return [x * total[anchor] - t * vector[anchor] for x, t in zip(vector, total, strict=True)]

    target = modulo_total(facet)
    lead = _support(target)[0]
    for place, column in enumerate(span.T.tolist()):
        candidate = modulo_total(column)
        if not candidate[lead]:
            continue
        if all(x * candidate[lead] == y * target[lead] for x, y in zip(target, candidate, strict=True)):
            factor = Fraction(target[lead], candidate[lead])
            shift = (facet[anchor] - factor * column[anchor]) / total[anchor]
            row = [shift] * span.shape[1]
            row[place] += factor
            return read_row(row)[0]
    return None


def _shortest(row: Row) -> LinearBounds:
    """Write row.p >= 0 with as few terms as the total of one allows: (row - shift).p >= -shift."""
    counts = Counter(row)
    # The commonest entry cancels most terms. In a tie zero is preferred, and then the last outcome's entry.
    shift = min(counts, key=lambda value: (-counts[value], value != 0, value != row[-1], value))
    terms = [x - shift for x in row]
    divisor = math.gcd(*terms)
    # P(a) <= 1/2 reads better than -P(a) >= -1/2.
    starts_negative = shift != 0 and terms[_support(terms)[0]] < 0
    if starts_negative or max(terms) <= 0:
        return LinearBounds([-x // divisor for x in terms], None, Rational(shift, divisor))
    return LinearBounds([x // divisor for x in terms], Rational(-shift, divisor), None)


def _reading_order(form: LinearBounds) -> tuple[object, ...]:
    """Short statements first, then by their outcomes, and a lower bound before an upper one."""
    places = _support(form.coefficients)
    is_upper = form.lower is None
    bound = form.upper if is_upper else form.lower
    return len(places), places, is_upper, form.coefficients, bound


def _statement(space: Space, form: LinearBounds) -> Statement:
    used = [(outcome, x) for outcome, x in zip(space, form.coefficients, strict=True) if x]
    if all(x == 1 for _, x in used):
        return event_bound(space.event({outcome for outcome, _ in used}), form.lower, form.upper)
    terms = tuple(Term(Rational(x), space.event({outcome}), None) for outcome, x in used)
    return Statement(terms, form.lower, form.upper, space)
