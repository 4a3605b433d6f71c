"""The axioms of a full conditional probability, checked on a table."""

from dataclasses import dataclass
from typing import Any

from imprecise.arithmetic import Precision, Rational, read_numbers, read_row, refuse_small_residue
from imprecise.core import Space, Verdict, pmf_from_point
from imprecise.display import Block, Reported, Sentence
from imprecise.errors import InputError
from imprecise.spaces import Event, event_from_mask, mask_of, prevision, read_condition, read_mask, read_pairs

AXIOMS = {
    "non-negativity": "no probability is negative",
    "certainty": "P(E | H) = P(E & H | H), and P(H | H) = 1",
    "additivity": "P(. | H) is a probability, so the outcomes of an event add up to it",
    "product rule": "P(E | H) = P(E | F) P(F | H) when E lies in F and F in H",
}


@dataclass(frozen=True, repr=False)
class Violation(Reported):
    """An entry P(`event` | `given`) whose `value` is not the one that an `axiom` has `required` of it.

    >>> FullConditionalProbability.check_table(Space(["a"]), {("a", "a"): 1/2}).witness
    Certainty fails (P(E | H) = P(E & H | H), and P(H | H) = 1): P(a | a) is 1/2, where the table implies 1.
    """

    axiom: str
    event: Event
    given: Event
    value: Rational
    required: Rational
    through: Event | None = None  # the F of the product rule

    def _report(self) -> list[Block]:
        entry = prevision(self.event, self.given), " is ", self.value, ", where the table implies ", self.required
        through = () if self.through is None else (" with F = ", self.through)
        return [Sentence(f"{self.axiom.capitalize()} fails ({AXIOMS[self.axiom]}): ", *entry, *through, ".")]


def check(space: Space, table: Any) -> Verdict:
    entries: dict[tuple[int, int], Rational] = {}
    pairs = read_pairs(table, "((event, given), number)")
    values = [value for _, value in pairs]
    numbers = read_numbers(values)
    refuse_small_residue(values, lambda place: str(pairs[place][0]), 1.0)
    for (key, _), number in zip(pairs, numbers.fractions(), strict=True):
        ((event, given),) = read_pairs([key], "(event, given)")
        masks = read_mask(space, event), mask_of(read_condition(space, given))
        if not numbers.precision.agree(entries.setdefault(masks, number), number):
            raise InputError(f"The table has two values for {prevision(event_from_mask(space, masks[0]), given).text}.")
    found = _violation(space, entries, numbers.precision)
    if isinstance(found, Violation):
        return Verdict(False, found, "it is no full conditional probability.")
    return Verdict(True, found, "it is a full conditional probability.")


def _violation(space: Space, entries: dict[tuple[int, int], Rational], precision: Precision) -> Any:
    """The first violation, or else the layers."""
    bits, whole, zero = [1 << j for j in range(len(space))], (1 << len(space)) - 1, Rational(0)

    def violation(axiom: str, event: int, given: int, value: Rational, required: Any, *through: Event) -> Violation:
        return Violation(
            axiom, event_from_mask(space, event), event_from_mask(space, given), value, Rational(required), *through
        )

    def single(bit: int, given: int) -> Rational:
        if bit != given and (bit, given) not in entries:
            raise InputError(
                f"The table lacks {prevision(event_from_mask(space, bit), event_from_mask(space, given)).text}; add it."
            )
        return entries.get((bit, given), Rational(1))

    def total(event: int, given: int) -> Rational:
        return sum((single(bit, given) for bit in bits if bit & event & given), zero)

    for (event, given), value in entries.items():
        meet = event & given
        required = 1 if meet == given else entries.get((meet, given), value) if meet else 0
        if value < 0 or not precision.agree(value, required):
            return violation(
                "non-negativity" if value < 0 else "certainty", event, given, value, required * (value >= 0)
            )
    for given in range(1, whole + 1):  # a missing entry ends this early on a large space
        if not precision.agree(total(given, given), 1):
            return violation("additivity", given, given, Rational(1), total(given, given))
    for (event, given), value in entries.items():
        if not precision.agree(value, total(event, given)):
            return violation("additivity", event, given, value, total(event, given))
    # The rule need only hold between each event and the smallest remainder that holds it.
    remainders = [whole]
    while rest := sum(bit for bit in bits if bit & remainders[-1] and not single(bit, remainders[-1])):
        remainders.append(rest)
    for middle in range(1, whole + 1):
        top = next(rest for rest in reversed(remainders) if middle & rest == middle)
        for bit in (bit for bit in bits if bit & middle):
            if not precision.agree(single(bit, top), required := single(bit, middle) * total(middle, top)):
                return violation("product rule", bit, top, single(bit, top), required, event_from_mask(space, middle))
    return tuple(
        pmf_from_point(space, read_row([total(bit, rest) for bit in bits])[0], precision) for rest in remainders
    )
