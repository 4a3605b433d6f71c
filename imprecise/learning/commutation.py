"""Does it matter whether a group pools first or learns first?"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from imprecise.arithmetic import Rational
from imprecise.core import Model, Pmf, Verdict, member_outside, pmf_from_point, pmf_table, polytope_of, read_consistent
from imprecise.credal import CredalSet, Opinions, read_opinions
from imprecise.display import Block, Sentence
from imprecise.errors import ConflictError, ImpreciseError, InputError
from imprecise.geometry.enumeration import Separator
from imprecise.learning.jeffrey import JeffreyImage
from imprecise.learning.jeffrey_commutation import jeffrey_witness
from imprecise.learning.pooling import Weights, geometric_pool, linear_pool, pool, read_weights
from imprecise.learning.radical import RadicalPmf
from imprecise.learning.rule import Rule, Updated
from imprecise.learning.updating import update
from imprecise.spaces import gamble_from_row, row_of
from imprecise.support import thresholds

_ORDERS = ("pool, then update", "update, then pool")

Pooling = Callable[..., Pmf | RadicalPmf | CredalSet]
Precise = Pmf | RadicalPmf


class Commutation(Verdict):
    """The answer of `commutes`, with the two results: `pooled_first` and `updated_first`.

    If they differ, the `witness` is a pmf that only one of them holds.

    >>> X = Space(["a", "b"])
    >>> verdict = commutes(Likelihood([1, 2]), [X.pmf([1, 0]), X.pmf([0, 1])], pooling=linear_pool)
    >>> bool(verdict), verdict.pooled_first, verdict.updated_first
    (False, (1/3, 2/3), (1/2, 1/2))
    """

    def __init__(self, pooled_first: Updated, updated_first: Updated, witness: Precise | None) -> None:
        self.pooled_first, self.updated_first = pooled_first, updated_first
        how = "give the same result" if witness is None else "differ"
        super().__init__(witness is None, witness, f"for these opinions, the two orders of pooling and updating {how}.")

    def _details(self) -> list[Block]:
        first, second, witness = self.pooled_first, self.updated_first, self.witness
        if isinstance(first, Precise) and isinstance(second, Precise):
            return [pmf_table(first.space, list(zip(_ORDERS, (first, second), strict=True)))]
        if witness is None:
            return []
        is_from_first = first == witness if isinstance(first, Precise) else witness in first
        holding, lacking = (first, second) if is_from_first else (second, first)
        its_order, other_order = _ORDERS if is_from_first else _ORDERS[::-1]
        blocks: list[Block] = [Sentence(witness, f" results from '{its_order}' and not from '{other_order}'.")]
        if isinstance(holding, JeffreyImage):
            blocks.append(Sentence("It is the update of ", holding.preimage(witness), ", which is in the pool."))
        if isinstance(lacking, JeffreyImage):
            blocks.append(Sentence("No member of the pool has its conditional probabilities in every cell."))
        elif isinstance(lacking, CredalSet) and 0 < polytope_of(lacking).vertex_bound <= thresholds.FEW_VERTICES:
            blocks.append(_separation(witness, lacking))
        return blocks


def _separation(pmf: Pmf, credal: CredalSet) -> Sentence:
    """A gamble that tells a pmf from a set that lacks it."""
    _, optimum = Separator(polytope_of(credal).points).solve(row_of(pmf))
    gamble = gamble_from_row(credal.space, optimum.point[:-1])
    values = pmf.expectation(gamble), " under it, but at least ", credal.lower(gamble)
    return Sentence("The gamble ", gamble, " has expectation ", *values, " on the other side.")


def commutes(
    rule: Rule, opinions: Opinions, pooling: Pooling = pool, weights: Weights | None = None, *, normalise: bool = False
) -> Commutation:
    """Whether pooling these opinions and then updating gives what updating each and then pooling gives.

    Both orders drop whoever gives the evidence probability zero. The answer is true only with a proof, and is about
    these opinions alone.

    Parameters
    ----------
    rule : Bayes, Likelihood, BayesFactors, Imaging or Jeffrey
        What everyone learns.
    opinions : list or dict
        Pmfs, credal sets or other models on one space.
    pooling : function, default pool
        One of `pool`, `linear_pool` and `geometric_pool`, or a function that is called as they are.
    weights : list or dict, optional
        The weights of a linear or geometric pool, equal by default. They are rescaled over the opinions that remain.
    normalise : bool
        Divide the weights by their total.

    Returns
    -------
    Verdict
        It holds the two results as `pooled_first` and `updated_first`. If they differ, its `witness` is a pmf that only
        one of them holds.

    Raises
    ------
    InputError
        If `pooling` is no function, `pool` is given weights, or the rule or the weights do not fit the opinions.
    SureLossError
        If an opinion incurs a loss.
    ConflictError
        If no opinion that carries weight can be updated.
    ImpreciseError
        If a case of Jeffrey's rule cannot be decided.

    References
    ----------
    Stewart and Ojea Quintana (2018).

    Examples
    --------
    >>> X = Space(["a", "b", "c"])
    >>> opinions = [X.pmf([1/2, 1/4, 1/4]), X.pmf([1/10, 3/10, 3/5])]
    >>> [bool(commutes(Bayes({"a", "b"}), opinions, pooling)) for pooling in (pool, linear_pool, geometric_pool)]
    [True, False, True]
    """
    if not callable(pooling):
        raise InputError(f"pooling={pooling!r} is not a function; pass pool, linear_pool or geometric_pool.")
    if isinstance(pooling, partial) and pooling.func in (linear_pool, geometric_pool) and weights is None:
        # The weights must be known here, to be rescaled when an opinion drops out.
        weights, normalise = pooling.keywords.get("weights"), pooling.keywords.get("normalise", normalise)
        pooling = pooling.func
    if pooling is pool and weights is not None:
        raise InputError("Convex pooling has no weights; leave them out, or pass pooling=linear_pool.")
    by_name = read_opinions([opinions], read_consistent)
    shares = dict(zip(by_name, read_weights(weights, list(by_name), normalise).row, strict=True))

    def pooled(group: Mapping[str, Model | RadicalPmf]) -> Pmf | RadicalPmf | CredalSet:
        total = sum(shares[name] for name in group)
        if not total:
            raise ConflictError("No opinion that carries weight can be updated on the evidence.")
        if weights is None:
            return pooling(*group.values())
        return pooling(*group.values(), weights=[Rational(shares[name], total) for name in group])

    first, updated = update(pooled(by_name), rule), {}
    for name, opinion in by_name.items():
        with suppress(ConflictError):
            updated[name] = _convex(update(opinion, rule), name)
    if not updated and pooling is pool and isinstance(first, JeffreyImage):
        # Under Jeffrey's rule a mixture can be updated although no opinion can.
        centre = linear_pool(first.prior.vertices)
        return Commutation(first, CredalSet.from_points(first.space, []), update(centre, rule))
    second = pooled(updated)
    return Commutation(first, second, _witness(first, second, is_convex_pool=pooling is pool))


def _convex(updated: Updated, name: str) -> Model | RadicalPmf:
    """An updated opinion in a form that can be pooled."""
    if not isinstance(updated, JeffreyImage):
        return updated
    if not updated.inner.is_empty and jeffrey_witness(updated, updated.inner) is None:
        return updated.inner
    raise ImpreciseError(f"Undecided: the Jeffrey image of {name} is not the hull of its updated vertices.")


def _witness(first: Updated, second: Pmf | RadicalPmf | CredalSet, is_convex_pool: bool) -> Precise | None:
    """A pmf that only one of the two results holds."""
    if isinstance(first, RadicalPmf):
        return None if first == second else first
    if isinstance(second, RadicalPmf):
        return second
    pooled = CredalSet.of(second)
    if not isinstance(first, JeffreyImage):
        other = CredalSet.of(first)
        point = member_outside(other, pooled) or member_outside(pooled, other)
        return None if point is None else pmf_from_point(first.space, point)
    if not is_convex_pool and first.inner != pooled:
        # The proof of equality needs the other side to be the hull of the updated vertices.
        for pmf in (*first.inner.vertices, *pooled.vertices):
            if (pmf in first) != (pmf in pooled):
                return pmf
        raise ImpreciseError("Undecided: this pooling gives a Jeffrey image that no known argument covers.")
    return jeffrey_witness(first, pooled)
