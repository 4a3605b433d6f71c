"""Claims about all the values of some symbols."""

from __future__ import annotations

from collections.abc import Callable

from imprecise.arithmetic import Expression
from imprecise.core import Verdict
from imprecise.display import Block, Sentence
from imprecise.formulas.domain import Domain
from imprecise.geometry.parametric import Point, Region
from imprecise.support import lazy


class Claim(Verdict):
    """A verdict about all the values of some symbols, which is true if it is proved on the whole domain.

    Comparing a `Formula` makes one. `&`, `|` and `~` join claims value by value, so a claim and its negation can both
    be false.

    Attributes
    ----------
    witness : dict or None
        If the claim is false, this maps each symbol to its value in a counterexample.

    See Also
    --------
    Formula : Its comparisons are claims.
    Verdict : A yes or a no, with its reason.

    Examples
    --------
    >>> import sympy
    >>> d = sympy.Symbol("d")
    >>> claim = models.linear_vacuous(Space(["a", "b"]), [0.4, 0.6], d).upper("a") <= 1/2
    >>> bool(claim), claim.witness, claim.region, claim.domain
    (False, {d: 1/2}, Interval(0, 1/6), (d >= 0) & (d <= 1))
    """

    def __init__(
        self,
        domain: Domain,
        holds: Region,
        fails: Region,
        detail: Callable[[Point], Sentence] | None = None,
        preferred: Region | None = None,
    ) -> None:
        self._domain, self._where, self._failure = domain, holds, fails
        point = (preferred and domain.example(preferred)) or domain.example(fails)
        if point is None:
            super().__init__(True, None, "it is proved for all values in the domain.")
        else:
            why = detail(point) if detail else ""
            super().__init__(False, domain.values_at(point), "it fails at ", domain.shown(point), why, ".")

    def _details(self) -> list[Block]:
        return []

    @property
    def domain(self) -> Expression:
        """The condition on the symbols that it is about."""
        return self._domain.as_condition

    @lazy
    def region(self) -> Expression:
        """Where in the domain it holds: a sympy `Set` for one symbol, and a condition for several."""
        return self._domain.part(self._where)

    def __and__(self, other: Claim) -> Claim:
        if not isinstance(other, Claim):
            return NotImplemented
        domain = self._domain.shared_with(other._domain)
        return Claim(domain, self._where & other._where, self._failure | other._failure)

    def __or__(self, other: Claim) -> Claim:
        if not isinstance(other, Claim):
            return NotImplemented
        domain = self._domain.shared_with(other._domain)
        return Claim(domain, self._where | other._where, self._failure & other._failure)

    def __invert__(self) -> Claim:
        return Claim(self._domain, self._failure, self._where)
