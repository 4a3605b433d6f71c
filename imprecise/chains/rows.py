"""Reading a chain's rows and its start: each is a model on the states."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from functools import partial
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from imprecise import models
from imprecise.arithmetic import NumberLike, precision_of
from imprecise.chains.transition import Move
from imprecise.core import Model, PolytopeModel, Space, pmf_from_point, read_consistent
from imprecise.credal import CredalSet, Transformed
from imprecise.errors import InputError, SureLossError
from imprecise.geometry.linear import Transfer, coprime
from imprecise.inputs import entries, is_frame, named, read_each, read_list, read_rows
from imprecise.spaces import (
    ByOutcome,
    Event,
    Label,
    RangeLike,
    read_cells,
    read_condition,
    read_values,
    refusing_transposed,
    same_space,
)
from imprecise.support import track

# A model, a state, a set of states, or a probability or a range of them for each state.
StateModel = Model | Label | Set[Label] | Event | ByOutcome[RangeLike]

DENSE_STATES = 32  # in a larger chain, a row that names only some next states is kept on those alone


def _within(space: Space, model: PolytopeModel) -> PolytopeModel:
    """A model on some of the states as one on all of them, in no more memory."""
    moves = {(place, space.index(state)): 1 for place, state in enumerate(model.space)}
    return CredalSet(Transformed(model, Transfer(moves, len(model.space), len(space)), space))


def _is_sparse(space: Space, count: int) -> bool:
    return count < len(space) > DENSE_STATES


def _from_cells(space: Space, cells: object, normalise: bool) -> PolytopeModel:
    if isinstance(cells, Mapping) and cells and _is_sparse(space, len(cells)):
        listed = Space([space.outcomes[space.index(state)] for state in cells])
        return _within(space, _from_cells(listed, list(cells.values()), normalise))
    values, has_ranges = read_cells(space, cells, normalise)
    return models.probability_intervals(space, values) if has_ranges else space.pmf(values, normalise=normalise)


def read_state_model(space: Space, given: Any, what: str, normalise: bool = False) -> PolytopeModel:
    """Read a row or a start as a model on the states. `what` names it in an error."""
    if isinstance(given, Model):
        same_space(space, given, what)
        return read_consistent(given, what)
    try:
        if isinstance(given, Hashable) and not isinstance(given, Event) and given in space:
            return _from_cells(space, {given: 1}, False)
        if isinstance(given, Set | Event):
            return _from_cells(space, dict.fromkeys(read_condition(space, given), (0, 1)), False)
        if isinstance(given, str) or not (isinstance(given, Iterable) or callable(given)):
            space.index(given)  # which names the nearest state
        return _from_cells(space, given, normalise)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    except SureLossError as error:
        raise SureLossError(f"{what}: {error}", error.witness) from None


def _sparse_rows(space: Space, matrix: Any) -> list[dict[Label, Any]]:
    """The rows of a sparse matrix of scipy, each as a dict of its stored entries."""
    if matrix.shape != (len(space), len(space)):
        raise InputError(f"The matrix has the shape {matrix.shape}, and there are {len(space):,} states.")
    lists = matrix.tolil()
    return [
        dict(zip((space.outcomes[place] for place in places), entries(np.array(values, matrix.dtype)), strict=True))
        for places, values in zip(lists.rows, lists.data, strict=True)
    ]


def _is_stochastic_matrix(row: object) -> bool:
    """Whether a row consists of lists or arrays of plain numbers that each total one."""
    return isinstance(row, list | np.ndarray) and all(
        isinstance(pair, list | np.ndarray) and all(isinstance(x, Real) for x in pair) and abs(sum(pair) - 1) < 1e-6
        for pair in row
    )


def read_chain_rows(space: Space, rows: object, normalise: bool) -> list[PolytopeModel]:
    if isinstance(rows, Model):
        raise InputError("Give a model for each state, as a dict or a list; for the same one, write [M] * len(X).")
    if hasattr(rows, "tolil"):
        rows = _sparse_rows(space, rows)
    elif isinstance(rows, np.matrix):
        rows = np.asarray(rows)
    is_table = is_frame(rows) or getattr(rows, "ndim", 1) > 1 or getattr(type(rows), "is_Matrix", False)
    given = read_values(space, read_rows(rows) if is_table else rows, complete="row")
    if len(space) == 2 and all(map(_is_stochastic_matrix, given)):
        raise InputError(
            "Each row could be two ranges, or a transition matrix. For ranges, write tuples (lower, upper). For a "
            "matrix that changes with time, make a chain of each, and start one from the other's after(...)."
        )
    read = partial(read_state_model, space, normalise=normalise)
    with refusing_transposed(space, given):
        return [read(row, f"The row of {state!r}") for state, row in zip(track(space, "Rows"), given, strict=True)]


def precise_row(space: Space, move: Move, like: PolytopeModel) -> PolytopeModel:
    """The pmf with these weights, known as well as the model that it is a member of."""
    is_sparse = _is_sparse(space, len(move))
    states = Space([space.outcomes[state] for state in move]) if is_sparse else space
    point = list(move.values()) if is_sparse else [move.get(state, 0) for state in range(len(space))]
    pmf = pmf_from_point(states, coprime(point), precision_of(like))
    return _within(space, pmf) if is_sparse else pmf


def _is_one_sequence(space: Space, items: Sequence[object]) -> bool:
    """Whether a list holds states, and not sequences of them."""
    sequences = [isinstance(item, Iterable) and not isinstance(item, str) and item not in space for item in items]
    return not any(sequences)


def idm_rows(space: Space, sequences: object, s: NumberLike) -> list[PolytopeModel]:
    """The imprecise Dirichlet model of each state's observed successors."""
    listed = list(sequences.values()) if isinstance(sequences, Mapping) else read_list(sequences, "sequences", True)

    def places(sequence: object) -> list[int]:
        return read_each("Observation", space.index, read_list(sequence, "states", ordered=True))

    paths = [places(listed)] if _is_one_sequence(space, listed) else read_each("Sequence", places, listed)
    if len(paths) > 1 and all(len(path) == 1 for path in paths):
        raise InputError("Each sequence has one state, and so no transition. If this is one sequence, give it flat.")
    counts = [[0] * len(space) for _ in space]
    for path in track(paths, "Sequences"):
        for state, following in pairwise(path):
            counts[state][following] += 1
    return [named(f"The row of {state!r}", models.idm, space, row, s) for state, row in zip(space, counts, strict=True)]
