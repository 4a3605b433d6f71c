"""Facets and equations as statements that a reader would write.

A row is fixed only up to the polytope's equations, so one form is chosen by a rule that depends on the set alone.
"""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from imprecise.arithmetic import Rational, read_row
from imprecise.core import Space
from imprecise.geometry.linear import Matrix, Row, algebra, dot, primitive, totals
from imprecise.geometry.polytopes import Polytope
from imprecise.spaces import Statement, Term, event_bound


def description(space: Space, polytope: Polytope) -> tuple[Statement, ...]:
    return equalities(space, polytope) + facets(space, polytope)


def equalities(space: Space, polytope: Polytope) -> tuple[Statement, ...]:
    span = polytope.span
    if not len(span):
        return ()
    # The functions that are constant on the set, in echelon form. They add up to the total probability,
    # so any one follows from the others, and the longest is left out.
    constant = algebra.echelon(np.vstack([algebra.kernel(span), np.ones((1, len(space)), dtype=np.int64)]))
    member = next(row for row in span.tolist() if sum(row))
    rows = primitive(constant).tolist()
    rows.remove(max(reversed(rows), key=lambda row: sum(map(bool, row))))
    values = [Rational(dot(row, member), sum(member)) for row in rows]
    return tuple(_statement(space, row, value, value) for row, value in zip(rows, values, strict=True))


def facets(space: Space, polytope: Polytope) -> tuple[Statement, ...]:
    span = polytope.span
    if not len(span):
        return (event_bound(space.event(space), None, Rational(0)),)
    rows = polytope.facets.tolist()
    if len(span) < len(space):
        leading = algebra.pivots(span).tolist()
        rows = [_on_one_outcome([row[j] for j in leading], span) or row for row in rows]
    forms = sorted(map(_shortest, rows), key=_reading_order)
    return tuple(_statement(space, *form) for form in forms)


def readable_statement(space: Space, row: Row, is_equation: bool) -> Statement:
    """The statement that row.p is at least zero, or is zero, where that fails for some pmf."""
    # A constant row that is worth stating holds for no pmf.
    terms, lower, upper = _shortest(row) if len(set(row)) > 1 else ([1] * len(row), None, Rational(0))
    if is_equation:
        lower = upper = lower if upper is None else upper
    return _statement(space, terms, lower, upper)


def _on_one_outcome(reduced: Row, span: Matrix) -> Row | None:
    """The facet as a bound on a single outcome, if the equations allow that."""
    ones = totals(span).tolist()
    anchor = next(k for k, x in enumerate(ones) if x)

    def beyond_constant(vector: Row) -> list[int]:
        return [x * ones[anchor] - one * vector[anchor] for x, one in zip(vector, ones, strict=True)]

    target = beyond_constant(reduced)
    lead = next(k for k, x in enumerate(target) if x)
    for place, column in enumerate(span.T.tolist()):
        own = beyond_constant(column)
        if own[lead] and all(x * own[lead] == y * target[lead] for x, y in zip(target, own, strict=True)):
            factor = Fraction(target[lead], own[lead])
            shift = (reduced[anchor] - factor * column[anchor]) / ones[anchor]
            return read_row([shift + factor * (j == place) for j in range(span.shape[1])])[0]
    return None


Form = tuple[list[int], Rational | None, Rational | None]


def _shortest(row: Row) -> Form:
    """Write row.p >= 0 with as few terms as the total of one allows."""
    counts = Counter(row)
    shift = min(counts, key=lambda value: (-counts[value], value != 0, value != row[-1], value))
    terms = [x - shift for x in row]
    divisor = math.gcd(*terms)
    if (shift and next(filter(None, terms)) < 0) or max(terms) <= 0:
        return [-x // divisor for x in terms], None, Rational(shift, divisor)
    return [x // divisor for x in terms], Rational(-shift, divisor), None


def _reading_order(form: Form) -> tuple[object, ...]:
    terms, lower, upper = form
    places = [place for place, x in enumerate(terms) if x]
    return len(places), places, lower is None, terms, upper if lower is None else lower


def _statement(space: Space, row: Row, lower: Rational | None, upper: Rational | None) -> Statement:
    used = [(outcome, x) for outcome, x in zip(space, row, strict=True) if x]
    if all(x == 1 for _, x in used):
        return event_bound(space.event({outcome for outcome, _ in used}), lower, upper)
    terms = tuple(Term(Rational(x), space.event({outcome}), None) for outcome, x in used)
    return Statement(terms, lower, upper, space)
