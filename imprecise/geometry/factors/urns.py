"""Draws without replacement. Every exchangeable pmf is a mixture of the pmfs that empty one urn in random order.

An urn is a row with the number n_c of balls of each colour c, so urns have shape (urns, colours). A given sequence with
k_c balls of each colour can be drawn in prod_c n_c! / (n_c - k_c)! ways. That depends on the counts k alone, so a
function of the draws is summarised by its *tally*: how many sequences give each result with each k.

For example, the ways in which two draws differ (result 0) or agree (result 1), from each urn with three balls:

>>> urns(3, colours=2).tolist()
[[0, 3], [1, 2], [2, 1], [3, 0]]
>>> ways_to_draw(urns(3, colours=2), tally_table(np.eye(2, dtype=int), colours=2), results=2).tolist()
[[0, 6], [4, 2], [4, 2], [0, 6]]
"""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from imprecise.geometry.factors.elimination import EliminationOrder, Factor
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
    """The tally of a table of results with one axis for each draw."""
    draws = np.indices(results.shape, dtype=np.int32).reshape(results.ndim, results.size)
    counts = zip(*((draws == colour).sum(axis=0).tolist() for colour in range(colours)), strict=True)
    return Counter(zip(results.ravel().tolist(), counts, strict=True))


def tally_circuit(plan: EliminationOrder, constraints: Sequence[Factor], draws: Sequence[int], result: int) -> Tally:
    """The tally of constraints that define the variable `result`, which the plan keeps.

    With a symbol for each colour, elimination gives each result's generating function.
    """
    from flint import fmpz_mpoly_ctx

    context = fmpz_mpoly_ctx.get(("colour", plan.sizes[draws[0]]), "lex")
    symbols = np.fromiter(context.gens(), dtype=object)
    factors = [constraint.counting() for constraint in constraints]
    polynomials = plan.total([*factors, *(Factor((draw,), symbols) for draw in draws)], (result,))
    return {
        (position, tuple(map(int, counts))): int(sequences)
        for position, polynomial in enumerate(polynomials)
        for counts, sequences in (context.constant(0) + polynomial).to_dict().items()
    }


def ways_to_draw(contents: Matrix, tally: Tally, results: int) -> Matrix:
    """The number of ways to draw balls that give each result, with shape (urns, results)."""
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
