"""The certificate of a model that has no assessments: it is given by points, by a closed form, or by a derivation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from imprecise.arithmetic import read_row
from imprecise.core.certificate import AnyPmf, Certificate, attained
from imprecise.core.checking import Vector, plain
from imprecise.core.model import Condition
from imprecise.display import Block, Sentence
from imprecise.geometry.linear import Row, excess_over, masked
from imprecise.geometry.polytopes import BoundProof, MemberProof, Polytope, solution
from imprecise.spaces import Gamble, flags_of, row_of


class Proofs(NamedTuple):
    """What `check` needs besides the certificate's own numbers."""

    polytope: Polytope  # the model's unconditional pmfs
    deciding: Polytope  # the same, or the conditional pmfs behind the zero layer
    bound: BoundProof  # that no member of `deciding` goes beyond the value
    member: MemberProof
    zero_layer: MemberProof | None
    # That a row made of the event's indicator is non-negative: it shows that the rule was applied rightly.
    least_mass: Fraction
    applicability: BoundProof


def _applicability_row(inside: Row, least_mass: Fraction) -> Row:
    """That the event has at least this probability; if that is zero, that it has none at all."""
    return excess_over(least_mass, inside, [1] * len(inside)) if least_mass else [-flag for flag in inside]


@dataclass(frozen=True, repr=False)
class EnvelopeCertificate(Certificate[AnyPmf]):
    """A certificate that is checked against a model's points or closed form, through each step that derived it."""

    _proofs: Proofs = field(kw_only=True, compare=False)

    @staticmethod
    def build(
        polytope: Polytope,
        beyond_zero: Polytope | None,
        gamble: Gamble,
        condition: Condition,
        to_pmf: Callable[[Row], AnyPmf],
    ) -> "EnvelopeCertificate[AnyPmf]":
        """`beyond_zero` holds the conditional pmfs, if the rule does not condition the model's own."""
        given, rule = condition
        inside = [1] * polytope.size if given is None else flags_of(given)
        least_mass, zero_layer = Fraction(1), None
        if given is not None:
            rarest = solution(polytope, inside)
            assert rarest is not None
            least_mass, zero_layer = rarest.value, None if rarest.value else rarest.member
        deciding, cost = beyond_zero or polytope, masked(row_of(gamble), inside)
        best = solution(deciding, cost, None if given is None else inside)
        assert best is not None
        # Natural extension conditions if the event is never null; regular extension falls back if it always is.
        needs_proof = (rule == "natural") == (beyond_zero is None)
        proofs = Proofs(
            polytope,
            deciding,
            BoundProof.find(deciding, excess_over(best.value, cost, inside)),
            MemberProof.of(best.member),
            zero_layer and MemberProof.of(zero_layer),
            least_mass,
            BoundProof.find(polytope, _applicability_row(inside, least_mass)) if needs_proof else BoundProof([]),
        )
        return EnvelopeCertificate(
            gamble,
            given,
            rule,
            *attained(gamble, inside, best.member.point, to_pmf),
            () if zero_layer is None else (to_pmf(zero_layer.point),),
            _is_beyond_zero=beyond_zero is not None,
            _proofs=proofs,
        )

    def _bounds(self, inside: Vector, excess: Vector) -> bool:
        proofs = self._proofs
        return (
            not self.stakes
            and self._is_rule_followed(inside)
            and proofs.bound.proves(proofs.deciding, read_row(excess)[0])
            and proofs.member.proves(proofs.deciding, read_row(plain(self.member))[0])
        )

    def _is_rule_followed(self, inside: Vector) -> bool:
        proofs, layers = self._proofs, [read_row(plain(layer))[0] for layer in self.zero_layers]
        if not all(proofs.zero_layer and proofs.zero_layer.proves(proofs.polytope, layer) for layer in layers):
            return False
        if self._is_beyond_zero == (self.rule == "natural"):
            return bool(layers) or not self._is_beyond_zero
        row = _applicability_row(read_row(inside)[0], proofs.least_mass)
        return (proofs.least_mass > 0) != self._is_beyond_zero and proofs.applicability.proves(proofs.polytope, row)

    def _reason(self) -> list[Block]:
        return [Sentence(f"No pmf that the model allows gives {'less' if self.side == 'lower' else 'more'}.")]
