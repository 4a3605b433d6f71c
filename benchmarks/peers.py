"""The same jobs done by other tools, each in the quickest form that we found for it."""

import math
import re
import subprocess
import tempfile
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import cdd
import cdd.gmp
import numpy as np
import scipy.optimize

from benchmarks.instances import Prices, expectation


def whole(values: Sequence[Any]) -> list[int]:
    scale = math.lcm(*(Fraction(x).denominator for x in values))
    return [int(x * scale) for x in values]


def cdd_system(prices: Prices, size: int, weight: Sequence[int] | None = None) -> Any:
    rows = [[-1, *(weight or [1] * size)], *([0, *(int(i == j) for j in range(size))] for i in range(size))]
    rows += [[-price, *gamble] for gamble, price in prices]
    return cdd.gmp.matrix_from_array(
        rows, lin_set={0}, rep_type=cdd.RepType.INEQUALITY, obj_type=cdd.LPObjType.MIN, obj_func=[0] * (size + 1)
    )


def cdd_solve(system: Any, cost: Sequence[Any]) -> Any:
    """The solved program, or None if it is infeasible."""
    system.obj_func = [0, *cost]
    program = cdd.gmp.linprog_from_matrix(system)
    cdd.gmp.linprog_solve(program)
    return program if program.status == cdd.LPStatusType.OPTIMAL else None


def cdd_bounds(prices: Prices, queries: list[list[int]]) -> list[Fraction]:
    system = cdd_system(prices, len(queries[0]))
    return [cdd_solve(system, query).obj_value for query in queries]


def _gap(first: list[int], second: list[int]) -> list[int]:
    return [x - y for x, y in zip(first, second, strict=True)]


def cdd_maximal(prices: Prices, options: list[list[int]], count: int) -> list[bool]:
    """One program for each comparison, stopping at an option's first dominator."""
    system = cdd_system(prices, len(options[0]))
    return [all(cdd_solve(system, _gap(g, f)).obj_value <= 0 for g in options if g is not f) for f in options[:count]]


def cdd_admissible(prices: Prices, options: list[list[int]], count: int) -> list[bool]:
    """One program for each option, against all the others."""
    systems = (cdd_system(prices + [(_gap(f, g), Fraction(0)) for g in options], len(f)) for f in options[:count])
    return [cdd_solve(system, [0] * len(options[0])) is not None for system in systems]


def cdd_vertices(prices: Prices, size: int) -> list[list[Fraction]]:
    return [row[1:] for row in cdd.gmp.copy_generators(cdd.gmp.polyhedron_from_matrix(cdd_system(prices, size))).array]


def cdd_hull(points: list[list[Fraction]]) -> list[list[Fraction]]:
    generators = cdd.gmp.matrix_from_array([[1, *point] for point in points], rep_type=cdd.RepType.GENERATOR)
    cdd.gmp.matrix_canonicalize(generators)
    return [row[1:] for row in generators.array]


def linprog_bounds(prices: Prices, queries: list[list[int]]) -> list[float]:
    rows, bounds = -np.array([f for f, _ in prices], dtype=float), [-float(price) for _, price in prices]
    return [scipy.optimize.linprog(query, rows, bounds, [[1] * len(query)], [1]).fun for query in queries]


def qsopt_bounds(prices: Prices, queries: list[list[int]]) -> list[Fraction]:
    def linear(row: Sequence[int]) -> str:
        return " ".join(f"{x:+d} p{j}" for j, x in enumerate(row))

    rows = "".join(f" c{i}: {linear(f)} >= {price}\n" for i, (f, price) in enumerate(prices))
    values = []
    with tempfile.TemporaryDirectory() as folder:
        for query in queries:
            text = f"Minimize\n obj: {linear(query)}\nSubject To\n{rows} t: {linear([1] * len(query))} = 1\nEnd\n"
            Path(folder, "q.lp").write_text(text)
            subprocess.run(["esolver", "-L", "-O", "q.sol", "q.lp"], cwd=folder, check=True, capture_output=True)
            values.append(Fraction(re.findall(r"Value = (\S+)", Path(folder, "q.sol").read_text())[0]))
    return values


def normaliz_vertices(prices: Prices, size: int) -> list[list[int]]:
    from PyNormaliz import Cone

    rows = [whole([x - price for x in gamble]) for gamble, price in prices] + np.eye(size, dtype=int).tolist()
    return list(Cone(inequalities=rows).ExtremeRays())


def normaliz_hull(points: list[list[Fraction]]) -> list[list[int]]:
    from PyNormaliz import Cone

    return list(Cone(cone=list(map(whole, points))).ExtremeRays())


def fraction_envelope(points: list[list[Fraction]], queries: list[list[int]]) -> list[Fraction]:
    return [min(expectation(point, query) for point in points) for query in queries]


def point_set(points: Any) -> list[tuple[int, ...]]:
    rows = map(whole, map(list, points))
    return sorted(tuple(x // math.gcd(*row) for x in row) for row in rows)
