"""The linear equations of one precise chain, solved exactly or in floats.

A state with few neighbours is eliminated on its own, so a path, a tree or an acyclic graph needs no matrix at all.
The states that remain are solved together.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.geometry.linear import algebra
from imprecise.support import check_unknowns, track

NOISE = 2.0**-40

Number = Any  # an integer, and then a float or FLINT's fraction


@dataclass(slots=True)
class Equation:
    """factor * x[state] = constant + the sum of weights[other] * x[other], over other unknown states."""

    factor: Number
    constant: Number
    weights: dict[int, Number]


def _eliminate(equations: dict[int, Equation], number: Callable[[Number], Number]) -> list[tuple[int, Equation]]:
    """Take out the equations whose substitution adds no more terms than it removes."""
    users: dict[int, set[int]] = defaultdict(set)
    for state, equation in equations.items():
        for other in equation.weights:
            users[other].add(state)
    eliminated, waiting = [], list(equations)
    for state in track(iter(waiting), "Eliminating"):  # the list grows as it is walked
        if state not in equations or (len(users[state]) - 1) * (len(equations[state].weights) - 1) > 1:
            continue
        own = equations.pop(state)
        eliminated.append((state, own))
        for other in own.weights:
            users[other].remove(state)
        for user in users[state]:
            equation = equations[user]
            share = number(equation.weights.pop(state)) / own.factor
            equation.constant += share * own.constant
            for other, weight in own.weights.items():
                if other == user:
                    equation.factor -= share * weight
                else:
                    equation.weights[other] = equation.weights.get(other, 0) + share * weight
                    users[other].add(user)
        waiting += [*users[state], *own.weights]
    return eliminated


def _augmented(equations: Mapping[int, Equation]) -> tuple[list[list[Number]], list[Number]]:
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
    together = (algebra.solve_fractions if is_exact else _solve_floats)(*_augmented(equations)) if equations else []
    values = dict(zip(equations, together, strict=True))
    for state, own in track(eliminated[::-1], "Substituting"):
        values[state] = number(own.constant + sum(w * values[other] for other, w in own.weights.items())) / own.factor
    if not is_exact and not all(-NOISE < value < 1 / NOISE for value in values.values()):
        raise OverflowError  # the equations are then so near to singular that no digit is right
    row, scale = (algebra.over_one_denominator if is_exact else read_row)(list(values.values()))
    return dict(zip(values, row, strict=True)), scale


def _solve_floats(rows: list[list[Number]], constants: list[Number]) -> list[Number]:
    try:
        return list(np.linalg.solve(np.array(rows, dtype=float), np.array(constants, dtype=float)).tolist())
    except np.linalg.LinAlgError as error:
        raise ZeroDivisionError from error
