"""Algorithms for a polytope that is known only through an oracle for its linear minima.

The oracle `minimum` takes a cost with an entry for each outcome, and gives min cost.x with a member x that attains it.
To list the vertices, keep the hull of the members found so far, and minimise each of its facets. A negative minimum
gives a new member; if there is none, the hull is the polytope. The affine hull, the rows that are always zero, and the
optimum under further constraints are found by similar loops. Points and rows have shape (count, outcomes).

>>> program = Program(integers([[1, -1]]))
>>> sorted(generating_points(lambda cost: program.minimise(cost, [1, 1]), size=2).tolist())
[[1, 0], [1, 1]]
"""

import itertools
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from imprecise.arithmetic import power_of_two_above
from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Matrix, Optimum, Row, algebra, distinct_rays, integers, matrix, product
from imprecise.geometry.programs import Program
from imprecise.support import check_table, track

Minimum = Callable[[Row], Optimum | None]  # the least expectation of a cost; None if the polytope is empty


def _violators(minimum: Minimum, rows: Matrix, valid: set[tuple[int, ...]]) -> list[Row]:
    """A member that breaks each row, where there is one; the other rows join `valid`."""
    found = []
    for row in track(list(map(tuple, rows.tolist())), "Probing"):
        if row not in valid:
            optimum = minimum(row)
            if optimum and optimum.value < 0:
                found.append(optimum.point)
            else:
                valid.add(row)
    return found


def _grow(minimum: Minimum, points: Matrix, describe: Callable[[Matrix], Matrix]) -> Matrix:
    """Add members to `points` until the rows that describe them hold on the whole polytope."""
    valid: set[tuple[int, ...]] = set()
    for _ in track(itertools.count(), "Finding members"):
        found = _violators(minimum, describe(points), valid)
        if not found:
            break
        points = distinct_rays(np.vstack([points, integers(found)]))
    return points


def spanning_points(minimum: Minimum, size: int) -> Matrix:
    """Members that span the same space as the polytope."""

    def equations(points: Matrix) -> Matrix:
        normals = algebra.kernel(points)
        return np.vstack([normals, -normals])

    check_table(size, size)
    first = minimum([0] * size)
    if first is None:
        return matrix([], size)
    return _grow(minimum, matrix([first.point], size), equations)


def generating_points(minimum: Minimum, size: int) -> Matrix:
    """Members whose hull is the polytope, in time that depends on it and not on what it was derived from."""
    points = spanning_points(minimum, size)
    if not len(points):
        return points
    span = algebra.echelon(points)
    return _grow(minimum, points, lambda known: conversion.facets(known, span))


def always_zero(minimum: Minimum, rows: Matrix) -> tuple[Matrix, Row | None]:
    """Which of the rows, all non-negative on the polytope, are zero throughout.

    Also a member at which all the others are positive, or None if the polytope is empty.
    """
    zero = np.ones(len(rows), dtype=bool)
    member = None
    for _ in track(itertools.count(), "Probing"):
        # Maximise the sum of the rows in doubt. Either that is zero, or it shows one at least to be positive.
        remaining = rows[zero]
        optimum = minimum(product(-np.ones(len(remaining), dtype=np.int64), remaining).tolist())
        if optimum is None:
            break
        point = integers(optimum.point)
        member = point.astype(object) if member is None else member + point
        zero[zero] = product(remaining, point) == 0
        if not optimum.value or not zero.any():
            break
    return zero, None if member is None else member.tolist()


def generate_columns(minimum: Minimum, points: Matrix, rows: Matrix, cost: Row, weight: Row) -> Optimum | None:
    """The least cost.x / weight.x over the members that satisfy `rows`, by column generation from `points`.

    The master program finds the best mixture of the points so far. Its duals put a price on every member, and one with
    a negative price improves the mixture. Dantzig and Wolfe (1960), Decomposition principle for linear programs.
    """
    costs, weights, columns = integers(cost), integers(weight), product(rows, points.T)
    for _ in track(itertools.count(), "Mixing extreme points"):
        master = Program(columns)
        masses = product(points, weights).tolist()
        if any(masses):
            optimum = master.minimise(product(points, costs).tolist(), masses)
            if optimum is None:
                price = _farkas_price(master, masses, rows, weight)
            else:
                price = _reduced_cost(optimum, rows, cost, weight)
        else:
            optimum = None
            price = [-w for w in weight]  # first find a member with some weight
        cheapest = minimum(price)
        if cheapest is None or cheapest.value >= 0:
            break
        point = integers([cheapest.point])
        points, columns = np.vstack([points, point]), np.hstack([columns, product(rows, point.T)])
    if optimum is None:
        return None
    return Optimum(optimum.value, product(integers(optimum.point), points).tolist())


def _reduced_cost(optimum: Optimum, rows: Matrix, cost: Row, weight: Row) -> Row:
    """A positive multiple of cost - value * weight - multipliers @ rows, non-negative at the master's points."""
    top, bottom = optimum.value.as_integer_ratio()
    combined = product(integers(optimum.multipliers), rows).tolist()
    return [optimum.scale * (c * bottom - w * top) - y * bottom for c, w, y in zip(cost, weight, combined, strict=True)]


def _farkas_price(master: Program, masses: Row, rows: Matrix, weight: Row) -> Row:
    """The price for an infeasible master: a row that is negative at members that nearly escape its refutation.

    If there are none, the refutation holds for the whole polytope. It need not be the best one.
    """
    refutation = master.refute(masses)
    assert refutation is not None
    combined = product(integers(refutation), rows).tolist()
    losses = (-product(integers(refutation), master.rows)).tolist()
    least_loss = min(Fraction(loss, mass) for loss, mass in zip(losses, masses, strict=True) if mass)
    margin = power_of_two_above(least_loss) / 1024
    return [-y * margin.denominator - w * margin.numerator for y, w in zip(combined, weight, strict=True)]
