"""Draws without replacement. Every exchangeable pmf is a mixture of the pmfs that empty one urn in random order.

An urn is a row with the number of balls of each colour.
"""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from imprecise.geometry.factors.elimination import Factor, Plan
from imprecise.geometry.linear import Matrix, integers
from imprecise.support import track

# How many sequences of draws give a result, by its position, with these counts of each colour.
Tally = Mapping[tuple[int, tuple[int, ...]], int]


def urn_count(balls: int, colours: int) -> int:
    return math.comb(balls + colours - 1, colours - 1)


def urns(balls: int, colours: int) -> Matrix:
    """Every urn with so many balls."""
    places = balls + colours - 1
    dividers = np.array(list(itertools.combinations(range(places), colours - 1)), dtype=np.int64)
    return np.diff(dividers, axis=1, prepend=-1, append=places) - 1


def tally_table(results: Matrix, colours: int) -> Tally:
    """From a table of results with one axis for each draw."""
    draws = np.indices(results.shape, dtype=np.int32).reshape(results.ndim, results.size)
    counts = zip(*((draws == colour).sum(axis=0).tolist() for colour in range(colours)), strict=True)
    return Counter(zip(results.ravel().tolist(), counts, strict=True))


def tally_circuit(plan: Plan, rules: Sequence[Factor], draws: Sequence[int], result: int) -> Tally:
    """From rules that define the variable `result`, which the plan keeps.

    With a symbol for each colour, elimination gives each result's generating function.
    """
    from flint import fmpz_mpoly_ctx

    context = fmpz_mpoly_ctx.get(("colour", plan.sizes[draws[0]]), "lex")
    symbols = np.fromiter(context.gens(), dtype=object)
    factors = [rule.counting() for rule in rules]
    polynomials = plan.total([*factors, *(Factor((draw,), symbols) for draw in draws)], (result,))
    return {
        (position, tuple(map(int, counts))): int(sequences)
        for position, polynomial in enumerate(polynomials)
        for counts, sequences in (context.constant(0) + polynomial).to_dict().items()
    }


def ways_to_draw(contents: Matrix, tally: Tally, results: int) -> Matrix:
    """For each urn and each result, the number of ways to draw balls that give it."""
    draws, balls = sum(next(iter(tally))[1]), int(contents[0].sum())
    falling = np.array([[math.perm(n, k) for k in range(draws + 1)] for n in range(balls + 1)], dtype=object)
    ways = np.zeros((len(contents), results), dtype=object)
    known: dict[tuple[int, ...], tuple[Matrix, Matrix]] = {}
    for (result, counts), sequences in track(tally.items(), "Counts"):
        if counts not in known:
            enough = np.flatnonzero((contents >= counts).all(axis=1))
            known[counts] = enough, falling[contents[enough], counts].prod(axis=1)
        enough, orders = known[counts]
        ways[enough, result] += sequences * orders
    return integers(ways)
