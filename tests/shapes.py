"""Random instances, and one catalogue of degenerate ones."""

from fractions import Fraction

from hypothesis import strategies as st

from imprecise import CredalSet, P, Space
from tests.oracles import normalised


def space(size):
    return Space([f"x{j}" for j in range(size)])


def event(flags):
    return {f"x{j}" for j, flag in enumerate(flags) if flag}


def from_rows(rows, size):
    return CredalSet.from_statements(space(size), [P(list(row)) >= 0 for row in rows])


sizes = st.integers(1, 5)


def vectors(size, low=-4, high=4):
    return st.lists(st.integers(low, high), min_size=size, max_size=size)


def flags(size):
    return vectors(size, 0, 1).filter(any)


def pmfs(size, top=3):
    return vectors(size, 0, top).filter(any).map(normalised)


def row_lists(size, most=5):
    """Small entries make degenerate, flat and empty sets common."""
    return st.lists(vectors(size, -2, 3), max_size=most)


def point_lists(size, most=7):
    return st.lists(pmfs(size), min_size=1, max_size=most)


def credal_sets(size):
    stated = row_lists(size).map(lambda rows: from_rows(rows, size)).filter(lambda M: not M.is_empty)
    return stated | point_lists(size).map(lambda points: CredalSet.from_points(space(size), points))


def _at_least(place, bound, size=3):
    return [(j == place) - Fraction(bound) for j in range(size)]


TINY = Fraction(1, 10**20)
THIRD = Fraction(1, 3)

DEGENERATE = {
    "vacuous": ([], 3),
    "one outcome": ([[0]], 1),
    "one outcome, empty": ([[-1]], 1),
    "one point": ([_at_least(j, THIRD) for j in range(3)], 3),
    "empty by 1e-20": ([_at_least(0, THIRD + TINY), _at_least(1, THIRD), _at_least(2, THIRD)], 3),
    "wide by 1e-20": ([_at_least(0, THIRD - TINY), _at_least(1, THIRD), _at_least(2, THIRD)], 3),
    "flat": ([[1, -1, 0, 0], [-1, 1, 0, 0], [0, 0, 2, -1]], 4),
    "probability zero": ([[0, 0, -1]], 3),
    "constraints 1e-15 apart": ([_at_least(0, THIRD), _at_least(0, THIRD + Fraction(1, 10**15))], 3),
    "nearly parallel": ([[10**17, -(10**17), 1, -1], [-(10**17) - 1, 10**17, 2, 0]], 4),
    "1e30 beside 1e-30": ([[10**30, -Fraction(1, 10**30), -1], [-1, 10**30, -Fraction(1, 10**30)]], 3),
    "1e400": ([[10**400, -1, -(10**399)], [-1, 2, 10**400]], 3),
    "edge of int64": ([[2**63 - 1, -(2**63), 1], [-(2**62), 2**62 - 1, 2**31], [3037000500, -1, -3037000499]], 3),
    "duplicate and zero rows": ([[1, -1, 0], [0, 0, 0], [2, -2, 0], [1, -1, 0]], 3),
    "all vertices degenerate": ([[-x for x in _at_least(j, THIRD, 6)] for j in range(6)], 6),
}


@st.composite
def masses(draw, size, most=4):
    """Focal sets with their masses, as a plain dict."""
    sets = draw(st.lists(flags(size).map(event).map(frozenset), min_size=1, max_size=most, unique=True))
    return dict(zip(sets, normalised(draw(vectors(len(sets), 1, 5))), strict=True))
