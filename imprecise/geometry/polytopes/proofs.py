"""Proofs that follow a polytope's derivation, step by step. A solver may find one; plain integers check it.

A bound is the claim that a row is non-negative on a polytope. Each step reduces such a claim to claims about its parts,
down to Farkas multipliers, lists of points and closed forms. A member is proved by the members that it was made of.

Where p0 >= 2 p1, also p0 >= p1, but not p0 >= 3 p1:

>>> from imprecise.geometry.linear import matrix
>>> from imprecise.geometry.polytopes import Halfspaces
>>> polytope = Halfspaces(matrix([[1, -2]], 2))
>>> proof = BoundProof.find(polytope, [1, -1])
>>> proof.proves(polytope, [1, -1]), proof.proves(polytope, [1, -3])
(True, False)
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from imprecise.geometry.linear import Row, coprime
from imprecise.geometry.polytopes.polytope import Member, Polytope, are_proportional
from imprecise.support import post_order, track

Claim = tuple[Polytope, Row]  # that the row is non-negative on the polytope
Evidence = list[list[int]]  # what a polytope needs to reduce such a claim to claims about its parts


class ProofStep(ABC):
    """A polytope with its own step in a proof. Of its methods, only `evidence_for` may call a solver.

    Any other polytope is checked by its `minimum` and `contains`, which are closed forms or prove their own answers.
    """

    def evidence_for(self, row: Row) -> Evidence:
        """The evidence for a row that is known to be non-negative on the polytope."""
        return []

    @abstractmethod
    def reduce_bound(self, row: Row, evidence: Evidence) -> list[Claim] | None:
        """The claims about the parts that make the row non-negative on the polytope; None if the evidence fails."""

    @abstractmethod
    def reduce_membership(self, point: Row, origin: Sequence[Row | None], weights: Row) -> Sequence[Polytope] | None:
        """The polytope that must contain each point of a member's origin; None if those do not make the point."""


def _walk(polytope: Polytope, row: Row, evidence_for: Callable[[ProofStep, Row], Evidence]) -> bool:
    """Reduce the claim that a row is non-negative on a polytope to claims about its parts, until none is left."""
    waiting: list[Claim] = [(polytope, row)]
    seen = set()
    for polytope, row in track(iter(waiting), "Proof"):  # the list grows as it is walked
        row = coprime(row)
        key = id(polytope), tuple(row)
        if key in seen or min(row) >= 0:
            continue
        seen.add(key)
        if isinstance(polytope, ProofStep):
            claims = polytope.reduce_bound(row, evidence_for(polytope, row))
        else:
            claims = [] if (polytope.least_value(row) or 0) >= 0 else None
        if claims is None:
            return False
        waiting += claims
    return True


class BoundProof(NamedTuple):
    """A proof that a row is non-negative on a polytope: the evidence for each claim, in the order of the claims."""

    steps: list[Evidence]

    @classmethod
    def find(cls, polytope: Polytope, row: Row) -> "BoundProof":
        steps: list[Evidence] = []

        def record(part: ProofStep, claimed: Row) -> Evidence:
            steps.append(part.evidence_for(claimed))
            return steps[-1]

        _walk(polytope, row, record)
        return cls(steps)

    def proves(self, polytope: Polytope, row: Row) -> bool:
        remaining = iter(self.steps)
        try:
            return _walk(polytope, row, lambda *_: next(remaining, []))
        except ValueError:  # the evidence does not even have the shape that a claim needs
            return False


class Ingredient(NamedTuple):
    """A `Member` within a proof, which names its origin by position."""

    point: Row
    origin: list[int | None]  # positions in the same proof
    weights: Row


class MemberProof(NamedTuple):
    """A proof that a point lies in a polytope: the members from which it was made, and last the point itself."""

    ingredients: list[Ingredient]

    @classmethod
    def of(cls, member: Member) -> "MemberProof":
        order = post_order(member, lambda each: [source for source in each.origin if source is not None])
        positions = {id(each): position for position, each in enumerate(order)}
        ingredients = []
        for point, origin, weights in order:
            ingredients.append(Ingredient(point, [positions.get(id(source)) for source in origin], weights))
        return cls(ingredients)

    def proves(self, polytope: Polytope, point: Row) -> bool:
        if not are_proportional(point, self.ingredients[-1].point):
            return False
        waiting, seen = [(polytope, len(self.ingredients) - 1)], set()
        while waiting:
            polytope, position = waiting.pop()
            if (id(polytope), position) in seen:
                continue
            seen.add((id(polytope), position))
            point, origin, weights = self.ingredients[position]
            sources = [None if each is None else self.ingredients[each].point for each in origin]
            if min(point) < 0 or not any(point):
                return False
            if isinstance(polytope, ProofStep):
                parts = polytope.reduce_membership(point, sources, weights)
            else:
                parts = [] if polytope.contains(point) else None
            if parts is None or len(parts) != len(origin):
                return False
            waiting += [(part, each) for part, each in zip(parts, origin, strict=True) if each is not None]
        return True
