"""What can be learnt about a polytope from its linear minima alone."""

import itertools
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from imprecise.geometry.enumeration import conversion
from imprecise.geometry.linear import Matrix, Optimum, Row, algebra, distinct_rays, integers, matrix, product
from imprecise.geometry.programs import Program
from imprecise.support import check_table, track

Minimum = Callable[[Row], Optimum | None]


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
    valid: set[tuple[int, ...]] = set()
    while found := _violators(minimum, describe(points), valid):
        points = distinct_rays(np.vstack([points, integers(found)]))
    return points


def spanning_points(minimum: Minimum, size: int) -> Matrix:
    """Members that span the same space as the polytope."""

    def equations(points: Matrix) -> Matrix:
        normals = algebra.kernel(points)
        return np.vstack([normals, -normals])

    check_table(size, size)
    first = minimum([0] * size)
    return _grow(minimum, matrix([first.point], size), equations) if first else matrix([], size)


def generating_points(minimum: Minimum, size: int) -> Matrix:
    """Members whose hull is the polytope, in time that depends on it and not on what it was derived from."""
    points = spanning_points(minimum, size)
    span = algebra.echelon(points)
    return _grow(minimum, points, lambda known: conversion.facets(known, span)) if len(points) else points


def always_zero(minimum: Minimum, rows: Matrix) -> tuple[Matrix, Row | None]:
    """Which of the rows, all non-negative on the polytope, are zero throughout.

    Also a member at which all the others are positive, or None if the polytope is empty.
    """
    zero = np.ones(len(rows), dtype=bool)
    member = None
    for _ in track(itertools.count(), "Probing"):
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
    """The least cost.x / weight.x over the members that satisfy `rows`, by column generation from `points`."""
    costs, weights = integers(cost), integers(weight)
    for _ in track(itertools.count(), "Mixing extreme points"):
        mixtures, masses = Program(product(rows, points.T)), product(points, weights).tolist()
        optimum = mixtures.minimise(product(points, costs).tolist(), masses) if any(masses) else None
        # The duals price every member; one with a negative price improves the mixture.
        if optimum:
            top, bottom = optimum.value.as_integer_ratio()
            used = product(integers(optimum.multipliers), rows).tolist()
            price = [
                optimum.scale * (c * bottom - w * top) - u * bottom for c, w, u in zip(cost, weight, used, strict=True)
            ]
        elif any(masses):
            used = product(integers(mixtures.refute(masses)), rows).tolist()
            losses = (-product(points, integers(used))).tolist()
            rate = min(Fraction(loss, mass) for loss, mass in zip(losses, masses, strict=True) if mass)
            price = [-u * rate.denominator - w * rate.numerator for u, w in zip(used, weight, strict=True)]
        else:
            price = [-w for w in weight]
        cheapest = minimum(price)
        if not cheapest or cheapest.value >= 0:
            break
        points = np.vstack([points, integers([cheapest.point])])
    return optimum and Optimum(optimum.value, product(integers(optimum.point), points).tolist())
