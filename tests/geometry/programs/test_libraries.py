"""What the engine assumes of its libraries."""

import numpy as np
import pytest

from imprecise.geometry.linear import algebra
from imprecise.geometry.programs import cddlib
from imprecise.geometry.programs.highs import Proposer
from tests.oracles import require_cdd


def test_cddlib_returns_the_origin_for_the_zero_cone():
    cdd = require_cdd()
    rows = cdd.gmp.matrix_from_array([[0, 1], [0, -1]], rep_type=cdd.RepType.INEQUALITY)
    assert cdd.gmp.copy_generators(cdd.gmp.polyhedron_from_matrix(rows)).array == [[1, 0]]
    assert len(cddlib.rays(np.array([[-1]]), orthant=True)) == 0


def test_cddlib_cannot_read_very_long_numbers():
    cdd = require_cdd()
    with pytest.raises(ValueError, match="digits"):
        cdd.gmp.matrix_from_array([[10**4400]])
    assert not cddlib.can_read(np.array([[10**4400]], dtype=object))


def test_highs_calls_a_barely_infeasible_program_optimal():
    assert Proposer(np.array([[1, -1 - 1e-13], [-1, 1]])).propose([1, 0], [1, 1]) is not None


def test_flint_raises_on_a_singular_system_and_echelon_forms_are_positive():
    with pytest.raises(ZeroDivisionError):
        algebra.solve(algebra.to_flint(np.array([[1, 2], [2, 4]])), [1, 1])
    assert (np.diag(algebra.echelon(np.array([[1, 2], [3, 4]]))) > 0).all()
