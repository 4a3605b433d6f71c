"""Does it matter whether a group pools first or learns first?"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from imprecise.basics.certificates import pmf_table
from imprecise.basics.model import Model
from imprecise.basics.pmf import Pmf
from imprecise.basics.verdict import Verdict
from imprecise.credal.bending import jeffrey_witness
from imprecise.credal.credal_set import CredalSet
from imprecise.credal.jeffrey import JeffreyImage
from imprecise.credal.pooling import geometric_pool, linear_pool, pool, read_opinions, read_weights
from imprecise.credal.radical import RadicalPmf
from imprecise.credal.rules import Rule
from imprecise.credal.updating import update
from imprecise.display.report import Block, Sentence
from imprecise.errors import ConflictError, ImpreciseError, InputError
from imprecise.geometry.hull import Separator
from imprecise.rational import Rational

_ORDERS = ("pool, then update", "update, then pool")


class Commutation(Verdict):
    """The answer of `commutes`, with the two results: `pooled_first` and `updated_first`.

    If they differ, the `witness` is a pmf that only one of them holds.

    >>> X = Space(["a", "b"])
    >>> verdict = commutes(Likelihood([1, 2]), [X.pmf([1, 0]), X.pmf([0, 1])], pooling=linear_pool)
    >>> bool(verdict), verdict.pooled_first, verdict.updated_first
    (False, (1/3, 2/3), (1/2, 1/2))
    """

    def __init__(self, pooled_first: Any, updated_first: Any, witness: Any) -> None:
        self.pooled_first, self.updated_first = pooled_first, updated_first
        how = "give the same result" if witness is None else "differ"
        super().__init__(witness is None, witness, f"for these opinions, the two orders of pooling and updating {how}.")

    def _details(self) -> list[Block]:
        sides, witness = (self.pooled_first, self.updated_first), self.witness
        if all(isinstance(side, Pmf | RadicalPmf) for side in sides):
            return [pmf_table(sides[0].space, list(zip(_ORDERS, sides, strict=True)))]
        if witness is None:
            return []
        has = 0 if _holds(sides[0], witness) else 1
        blocks: list[Block] = [Sentence(witness, f" results from '{_ORDERS[has]}' and not from '{_ORDERS[1 - has]}'.")]
        if isinstance(sides[has], JeffreyImage):
            blocks.append(Sentence("It is the update of ", sides[has].preimage(witness), ", which is in the pool."))
        if isinstance(other := sides[1 - has], JeffreyImage):
            blocks.append(Sentence("No member of the pool has its conditional probabilities in every cell."))
        elif isinstance(other, CredalSet) and other._set.is_listable and not other.is_empty:
            f = other.space.gamble(list(Separator(other._set.points).solve(witness._row)[1].point[:-1]))
            values = witness.expectation(f), " under it, but at least ", other.lower(f)
            blocks.append(Sentence("The gamble ", f, " has expectation ", *values, " on the other side."))
        return blocks


def _holds(side: Any, pmf: Any) -> bool:
    return bool(side == pmf if isinstance(side, Pmf | RadicalPmf) else pmf in side)


def commutes(
    rule: Rule, opinions: Any, pooling: Callable[..., Any] = pool, weights: Any = None, *, normalise: bool = False
) -> Commutation:
    """Whether pooling these opinions and then updating gives what updating each and then pooling gives.

    Both orders drop whoever gives the evidence probability zero, and `weights` are rescaled over the rest.
    The answer is true only with a proof; a case that cannot be decided raises `ImpreciseError`.

    >>> X = Space(["a", "b", "c"])
    >>> opinions = [X.pmf([1/2, 1/4, 1/4]), X.pmf([1/10, 3/10, 3/5])]
    >>> [bool(commutes(Bayes({"a", "b"}), opinions, pooling)) for pooling in (pool, linear_pool, geometric_pool)]
    [True, False, True]
    """
    if not callable(pooling):
        raise InputError(f"pooling={pooling!r} is not a function; pass pool, linear_pool or geometric_pool.")
    if isinstance(pooling, partial) and pooling.func in (linear_pool, geometric_pool) and weights is None:
        weights = pooling.keywords.get("weights")
        normalise = pooling.keywords.get("normalise", normalise)
        pooling = pooling.func
    if pooling is pool and weights is not None:
        raise InputError("Convex pooling has no weights; leave them out, or pass pooling=linear_pool.")
    by_name = read_opinions([opinions])
    shares = dict(zip(by_name, read_weights(weights, list(by_name), normalise).row, strict=True))

    def pooled(group: dict[str, Any]) -> Any:
        total = sum(shares[name] for name in group)
        if not total:
            raise ConflictError("No opinion that carries weight can be updated on the evidence.")
        options = {} if weights is None else {"weights": [Rational(shares[name], total) for name in group]}
        return pooling(*group.values(), **options)

    for name, opinion in by_name.items():
        opinion._members(name)
    first, updated = update(pooled(by_name), rule), {}
    for name, opinion in by_name.items():
        with suppress(ConflictError):
            updated[name] = _convex(update(opinion, rule), name)
    if not updated and pooling is pool:
        # Under Jeffrey's rule a mixture can be updated although no opinion can.
        centre = linear_pool(first.prior.vertices)
        return Commutation(first, CredalSet.from_points(first.space, []), update(centre, rule))
    second = pooled(updated)
    return Commutation(first, second, _witness(first, second, pooling is pool))


def _convex(updated: Any, name: str) -> Any:
    """An updated opinion in a form that can be pooled."""
    if not isinstance(updated, JeffreyImage):
        return updated
    if not updated.inner.is_empty and jeffrey_witness(updated, updated.inner) is None:
        return updated.inner
    raise ImpreciseError(f"Undecided: the Jeffrey image of {name} is not the hull of its updated vertices.")


def _witness(first: Any, second: Any, is_convex_pool: bool) -> Any:
    if isinstance(first, JeffreyImage):
        pooled = CredalSet.of(second)
        if not is_convex_pool and first.inner != pooled:
            # The proof of equality needs the other side to be the hull of the updated vertices.
            pmfs = [*first.inner.vertices, *pooled.vertices]
            if found := [p for p in pmfs if (p in first) != (p in pooled)]:
                return found[0]
            raise ImpreciseError("Undecided: this pooling gives a Jeffrey image that no known argument covers.")
        return jeffrey_witness(first, pooled)
    if not isinstance(first, Model) or not isinstance(second, Model):
        return None if first == second else first
    one, other = CredalSet.of(first), CredalSet.of(second)
    point = one._point_outside(other) or other._point_outside(one)
    return point and first.space._pmf(point)
