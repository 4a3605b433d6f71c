"""Proofs that follow a polytope's derivation, step by step. A solver may find one; plain integers check it."""

from collections.abc import Callable
from typing import NamedTuple

from imprecise.geometry.linear import Row, coprime
from imprecise.geometry.polytopes.polytope import Claim, Evidence, Member, Polytope, are_proportional
from imprecise.support import post_order, track


def _walk(polytope: Polytope, row: Row, evidence_for: Callable[[Polytope, Row], Evidence]) -> bool:
    """Reduce the claim that a row is non-negative on a polytope to claims about its parts, until none is left."""
    waiting: list[Claim] = [(polytope, row)]
    seen = set()
    for polytope, row in track(iter(waiting), "Proof"):  # the list grows as it is walked
        row = coprime(row)
        key = id(polytope), tuple(row)
        if key in seen or min(row) >= 0:
            continue
        seen.add(key)
        claims = polytope.claims_from(row, evidence_for(polytope, row))
        if claims is None:
            return False
        waiting += claims
    return True


class BoundProof(NamedTuple):
    """That a row is non-negative on a polytope: the evidence for each claim, in the order in which they arise."""

    steps: list[Evidence]

    @classmethod
    def find(cls, polytope: Polytope, row: Row) -> "BoundProof":
        steps: list[Evidence] = []

        def record(part: Polytope, claimed: Row) -> Evidence:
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
    point: Row
    origin: list[int | None]  # positions in the same proof
    weights: Row


class MemberProof(NamedTuple):
    """That a point lies in a polytope: the members of its parts from which it was made. The point comes last."""

    ingredients: list[Ingredient]

    @classmethod
    def of(cls, member: Member) -> "MemberProof":
        order = post_order(member, lambda each: [source for source in each.origin if source is not None])
        positions = {id(each): position for position, each in enumerate(order)}
        return cls(
            [
                Ingredient(each.point, [positions.get(id(source)) for source in each.origin], each.weights)
                for each in order
            ]
        )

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
            homes = polytope.homes_of(point, sources, weights) if min(point) >= 0 < sum(point) else None
            if homes is None or len(homes) != len(origin):
                return False
            waiting += [(home, each) for home, each in zip(homes, origin, strict=True) if each is not None]
        return True
