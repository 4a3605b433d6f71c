"""Sparse Gaussian elimination for the hitting equations of one precise chain, exactly or in floats.

There is one equation for each state whose value x is unknown:

    factor * x[state] = constant + the sum of weights[other] * x[other], over the other unknown states.

A state is eliminated by substitution if that causes next to no fill-in, by Markowitz's count. So a path or a tree needs
no matrix at all. The n states that remain are solved as one dense system of shape (n, n), and back substitution gives
the rest.

A fair walk on 0, 1, 2, 3 reaches 3 before 0 with probability 1/3 from state 1, and 2/3 from state 2:

>>> numerators, denominator = solve({1: Equation(2, 0, {2: 1}), 2: Equation(2, 1, {1: 1})}, is_exact=True)
>>> sorted(numerators.items()), denominator
([(1, 1), (2, 2)], 3)
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.geometry.linear import algebra
from imprecise.support import check_unknowns, track

NOISE = 2.0**-40  # a solution in floats that is below -NOISE, or above 1 / NOISE, has no correct digit

Number = Any  # an integer, and then a float or FLINT's fraction


@dataclass(slots=True)
class Equation:
    """factor * x[state] = constant + the sum of weights[other] * x[other], over other unknown states."""

    factor: Number
    constant: Number
    weights: dict[int, Number]


def _eliminate(equations: dict[int, Equation], number: Callable[[Number], Number]) -> list[tuple[int, Equation]]:
    """Remove the equations whose substitution adds no more terms than it removes, and return them in that order.

    `number` converts to the type in which to divide.
    """
    users: dict[int, set[int]] = defaultdict(set)  # for each state, the equations in which it has a weight
    for state, equation in equations.items():
        for other in equation.weights:
            users[other].add(state)
    eliminated, waiting = [], list(equations)
    for state in track(iter(waiting), "Eliminating"):  # the list grows as it is walked
        if state not in equations:
            continue
        fill_in = (len(users[state]) - 1) * (len(equations[state].weights) - 1)
        if fill_in > 1:
            continue
        pivot = equations.pop(state)
        eliminated.append((state, pivot))
        for other in pivot.weights:
            users[other].remove(state)
        for user in users[state]:
            equation = equations[user]
            share = number(equation.weights.pop(state)) / pivot.factor
            equation.constant += share * pivot.constant
            for other, weight in pivot.weights.items():
                if other == user:
                    equation.factor -= share * weight
                else:
                    equation.weights[other] = equation.weights.get(other, 0) + share * weight
                    users[other].add(user)
        waiting += [*users[state], *pivot.weights]
    return eliminated


def _dense_system(equations: Mapping[int, Equation]) -> tuple[list[list[Number]], list[Number]]:
    """The equations as a square matrix and a right-hand side."""
    check_unknowns(len(equations))
    columns, rows = {state: column for column, state in enumerate(equations)}, []
    for state, equation in equations.items():
        row = [0] * len(columns)
        for other, weight in equation.weights.items():
            row[columns[other]] = -weight
        row[columns[state]] = equation.factor
        rows.append(row)
    return rows, [equation.constant for equation in equations.values()]


def solve(equations: dict[int, Equation], is_exact: bool) -> tuple[dict[int, int], int]:
    """The solution as integers and their denominator. `ArithmeticError` if there is none, or none in floats."""
    number = algebra.fraction_type() if is_exact else float
    eliminated = _eliminate(equations, number)
    solve_dense = algebra.solve_fractions if is_exact else _solve_floats
    values = dict(zip(equations, solve_dense(*_dense_system(equations)), strict=True)) if equations else {}
    for state, pivot in track(eliminated[::-1], "Substituting"):
        total = pivot.constant + sum(weight * values[other] for other, weight in pivot.weights.items())
        values[state] = number(total) / pivot.factor
    if not is_exact and not all(-NOISE < value < 1 / NOISE for value in values.values()):
        raise OverflowError  # the equations are nearly singular
    row, scale = (algebra.over_one_denominator if is_exact else read_row)(list(values.values()))
    return dict(zip(values, row, strict=True)), scale


def _solve_floats(rows: list[list[Number]], constants: list[Number]) -> list[Number]:
    try:
        return list(np.linalg.solve(np.array(rows, dtype=float), np.array(constants, dtype=float)).tolist())
    except np.linalg.LinAlgError as error:
        raise ZeroDivisionError from error
