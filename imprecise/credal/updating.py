"""Learning: one rule applied to a pmf, or to every member of a credal set."""

from fractions import Fraction
from functools import reduce
from typing import Any

from imprecise.basics.model import read_model
from imprecise.basics.pmf import Pmf
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.jeffrey import Cells, JeffreyImage, jeffrey_point
from imprecise.credal.radical import RadicalPmf, normalised
from imprecise.credal.rules import Jeffrey, Rule
from imprecise.errors import ConflictError, InputError
from imprecise.geometry import surds
from imprecise.geometry.derived import Image
from imprecise.geometry.transfer import Transfer
from imprecise.precision import Precision


def _impossible(what: object = "The evidence") -> ConflictError:
    return ConflictError(f"{what} has probability zero under every pmf, so there is nothing left to update.")


def update(model: Any, rule: Rule) -> Any:
    """Learn by `Bayes`, `Likelihood`, `BayesFactors`, `Imaging` or `Jeffrey`.

    A pmf gives a pmf. Any other model gives a `CredalSet`, or a `JeffreyImage` under Jeffrey's rule.
    Members that give the evidence probability zero drop out; `ConflictError` means that none is left.

    >>> M = CredalSet.from_statements(Space(["ill", "well"]), [P("ill").between(0.01, 0.1)])
    >>> update(M, Likelihood([0.9, 0.1])).bounds("ill")
    [1/12, 1/2]
    """
    if not isinstance(rule, Rule):
        raise InputError(f"{rule!r:.80} is not a rule; write Bayes(B), Likelihood(values) or the like.")
    if not isinstance(model, RadicalPmf):
        read_model(model)._members()
    if isinstance(rule, Jeffrey):
        return _jeffrey(model, rule._cells(model.space), rule._precision)
    linear = rule._map(model.space)
    if isinstance(model, RadicalPmf):
        return _move_radicals(model, linear.transfer)
    linear.refuse_residue(model)
    image, precision = Image(model._polytope, linear.transfer), max(model._precision, linear.precision)
    if not linear.transfer.keeps_all and image.is_empty:
        raise _impossible()
    if isinstance(model, Pmf):
        return model.space._pmf(image.points[0].tolist(), precision)
    return CredalSet(model.space, image, None, precision)


def _move_radicals(pmf: RadicalPmf, transfer: Transfer) -> Pmf | RadicalPmf:
    arriving: list[list[tuple[surds.Surd, int]]] = [[] for _ in pmf.space]
    for source, target, weight in transfer.entries():
        arriving[target].append((pmf._masses[source], weight))
    masses = list(map(surds.combine, arriving))
    if not any(masses):
        raise _impossible()
    return normalised(pmf.space, masses)


def _jeffrey(model: Any, cells: Cells, precision: Precision) -> Any:
    space, is_radical = model.space, isinstance(model, RadicalPmf)
    for cell, _ in cells:
        if not (any(model._masses[space.index(x)] for x in cell) if is_radical else model.upper(cell)):
            raise _impossible(f"The cell {cell}")
    if isinstance(model, Pmf):
        return space._pmf(jeffrey_point(model._row, cells), max(precision, model._precision))
    if not is_radical:
        return JeffreyImage(CredalSet.of(model), cells, max(precision, model._precision))
    # To divide by a cell's total is, up to scale, to multiply by the totals of the others.
    totals = [surds.combine(zip(model._masses, cell._flags, strict=True)) for cell, _ in cells]
    masses: list[surds.Surd] = [{} for _ in space]
    for k, (cell, weight) in enumerate(cells):
        start: surds.Surd = {(): Fraction(weight)}
        factor = reduce(surds.multiply, totals[:k] + totals[k + 1 :], start)
        for place in map(space.index, cell):
            masses[place] = surds.multiply(model._masses[place], factor)
    return normalised(space, masses)
