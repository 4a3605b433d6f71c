"""Named variables: probability logic, and exchangeability."""

import itertools
import random
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import scipy.optimize
import scipy.sparse

from benchmarks.harness import Peer, Workload
from imprecise import CredalSet, LowerPrevision, P, Space, models, propositions

# An event and its condition, from three literals. They serve propositions and numpy's columns of truth values alike.
SHAPES = [
    lambda a, b, c: (~(~a & ~b & ~c), None),
    lambda a, b, c: (a & (b | c), None),
    lambda a, b, c: (a & b, c),
    lambda a, b, c: (a, b & c),
    lambda a, b, c: (a ^ b, c),
]


def _clause(atoms, shape, literals):
    return shape(*(atoms[place] if is_plain else ~atoms[place] for place, is_plain in literals))


def _knowledge(rng: random.Random, size: int, count: int):
    """Lower bounds just below the frequencies in a few hidden worlds, so that they are consistent and bind."""
    worlds, statements = np.array([[rng.random() < 0.5 for _ in range(6)] for _ in range(size)]), []
    while len(statements) < count:
        shape, literals = rng.choice(SHAPES), [(place, rng.random() < 0.5) for place in rng.sample(range(size), 3)]
        event, given = _clause(worlds, shape, literals)
        inside = event if given is None else event[given]
        if inside.any():
            statements.append((shape, literals, Fraction(int(100 * inside.mean()) - 1, 100)))
    return statements


def _ours(size, knowledge, query):
    atoms = propositions([f"A{n}" for n in range(size)])
    clauses = [(*_clause(atoms, shape, literals), bound) for shape, literals, bound in knowledge]
    model = LowerPrevision(atoms[0].space, [P(event, given=given) >= bound for event, given, bound in clauses])
    return [model.lower(query(atoms))]


def _linprog(size, knowledge, query):
    atoms = np.indices([2] * size, dtype=np.int8).reshape(size, -1).astype(bool)
    clauses = [(*_clause(atoms, shape, literals), bound) for shape, literals, bound in knowledge]
    rows = [
        scipy.sparse.csr_array([(float(x) - event) * (1 if given is None else given)]) for event, given, x in clauses
    ]
    total = np.ones((1, 2**size))
    cost = query(atoms.astype(float))
    return [scipy.optimize.linprog(cost, scipy.sparse.vstack(rows), np.zeros(len(rows)), total, [1]).fun]


def _by_counts(tosses):
    events = propositions([f"H{n}" for n in range(tosses)])
    return models.exchangeable(events).marginal(*events[:2]).vertices


def _by_sequences(tosses):
    X, pairs = (Space(itertools.product([False, True], repeat=length)) for length in (tosses, 2))
    swaps = [P({w}) == P({tuple(sorted(w))}) for w in X if list(w) != sorted(w)]
    return CredalSet.from_statements(X, swaps).map(lambda w: w[:2], pairs).vertices


def _query(atoms):
    return sum(atoms[::2]) - atoms[1] * atoms[3]


def usual(rng: random.Random) -> Iterator[Workload]:
    for size in (12, 20):
        instance = size, _knowledge(rng, size, 40), _query
        peer = Peer("`linprog`, floats", lambda x=instance: _linprog(*x), 10 if size == 20 else None, exact=False)
        yield Workload(f"Logic; {size} propositions, 40 statements", lambda x=instance: _ours(*x), (peer,))

    def digest(vertices):
        return [tuple(pmf) for pmf in vertices]

    peer = Peer("equations on sequences", lambda: _by_sequences(10), 100)
    yield Workload("Vertices of two of 10 exchangeable tosses", lambda: _by_counts(10), (peer,), digest, digest)


def tenfold(rng: random.Random) -> Iterator[Workload]:
    instance = 30, _knowledge(rng, 30, 50), _query
    yield Workload("Logic; 30 propositions, 50 statements", lambda: _ours(*instance))
    yield Workload("Vertices of two of 100 exchangeable tosses", lambda: _by_counts(100))
