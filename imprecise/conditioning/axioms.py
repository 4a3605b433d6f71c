"""The axioms of a full conditional probability, checked on a table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from imprecise.arithmetic import NumberLike, Precision, Rational, read_numbers, read_row, refuse_small_residue
from imprecise.core import Pmf, Space, Verdict, pmf_from_point
from imprecise.display import Block, Reported, Sentence
from imprecise.errors import InputError
from imprecise.inputs import read_pairs
from imprecise.spaces import Event, EventLike, event_from_mask, mask_of, read_condition, read_mask
from imprecise.spaces.statements import prevision
from imprecise.support import track

# P(E | H) for each pair (E, H).
ConditionalTable = Mapping[Any, NumberLike] | Iterable[tuple[tuple[EventLike, EventLike], NumberLike]]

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


def check(space: Space, table: ConditionalTable) -> Verdict:
    """The witness is the first `Violation`, or else the layers."""
    entries = _read_entries(space, table)
    # Each check counts on those before it having passed.
    for violations in (entries.against_certainty(), entries.against_additivity(), entries.against_product_rule()):
        for violation in violations:
            return Verdict(False, violation, "it is no full conditional probability.")
    return Verdict(True, entries.layers(), "it is a full conditional probability.")


def _read_entries(space: Space, table: ConditionalTable) -> "_Entries":
    pairs = read_pairs(table, "((event, given), number)")
    values = [value for _, value in pairs]
    numbers = read_numbers(values)
    refuse_small_residue(values, lambda place: str(pairs[place][0]), 1.0)
    entries: dict[tuple[int, int], Rational] = {}
    for (key, _), number in zip(pairs, numbers.fractions(), strict=True):
        ((event, given),) = read_pairs([key], "(event, given)")
        masks = read_mask(space, event), mask_of(read_condition(space, given))
        if not numbers.precision.agree(entries.setdefault(masks, number), number):
            raise InputError(f"The table has two values for {prevision(event_from_mask(space, masks[0]), given).text}.")
    return _Entries(space, entries, numbers.precision)


class _Entries:
    """P(E | H) by the bit masks of E and H."""

    def __init__(self, space: Space, values: dict[tuple[int, int], Rational], precision: Precision) -> None:
        self.space, self.values, self.precision = space, values, precision
        self.atoms = [1 << place for place in range(len(space))]
        self.whole = (1 << len(space)) - 1

    def of_atom(self, atom: int, given: int) -> Rational:
        """The entry for one outcome of the condition. It may be left out only if it is the sole one."""
        if atom != given and (atom, given) not in self.values:
            entry = prevision(event_from_mask(self.space, atom), event_from_mask(self.space, given))
            raise InputError(f"The table lacks {entry.text}; add it.")
        return self.values.get((atom, given), Rational(1))

    def sum_of_atoms(self, event: int, given: int) -> Rational:
        return sum((self.of_atom(atom, given) for atom in self.atoms if atom & event & given), Rational(0))

    def violation(
        self, axiom: str, event: int, given: int, value: Rational, required: Fraction, through: Event | None = None
    ) -> Violation:
        events = event_from_mask(self.space, event), event_from_mask(self.space, given)
        return Violation(axiom, *events, value, Rational(required), through)

    def against_certainty(self) -> Iterator[Violation]:
        """Negative entries, and those that count something outside their condition."""
        for (event, given), value in self.values.items():
            inside = event & given
            if inside == given:
                required = Rational(1)
            elif not inside:
                required = Rational(0)
            else:
                required = self.values.get((inside, given), value)
            if value < 0:
                yield self.violation("non-negativity", event, given, value, Rational(0))
            elif not self.precision.agree(value, required):
                yield self.violation("certainty", event, given, value, required)

    def against_additivity(self) -> Iterator[Violation]:
        for given in range(1, self.whole + 1):  # a missing entry ends this early on a large space
            total = self.sum_of_atoms(given, given)
            if not self.precision.agree(total, 1):
                yield self.violation("additivity", given, given, Rational(1), total)
        for (event, given), value in track(self.values.items(), "Additivity"):
            total = self.sum_of_atoms(event, given)
            if not self.precision.agree(value, total):
                yield self.violation("additivity", event, given, value, total)

    def zero_layers(self) -> list[int]:
        """The whole space, then its outcomes of probability zero, then those that are null given these, and so on."""
        events, current = [], self.whole
        while current:
            events.append(current)
            current = sum(atom for atom in self.atoms if atom & current and not self.of_atom(atom, current))
        return events

    def against_product_rule(self) -> Iterator[Violation]:
        # The rule need only hold between each event and the smallest zero layer that holds it.
        smallest_first = self.zero_layers()[::-1]
        for middle in track(range(1, self.whole + 1), "Product rule"):
            layer = next(event for event in smallest_first if middle & event == middle)
            of_middle = self.sum_of_atoms(middle, layer)
            for atom in self.atoms:
                if atom & middle:
                    value, required = self.of_atom(atom, layer), self.of_atom(atom, middle) * of_middle
                    if not self.precision.agree(value, required):
                        through = event_from_mask(self.space, middle)
                        yield self.violation("product rule", atom, layer, value, required, through)

    def layers(self) -> tuple[Pmf, ...]:
        """The pmf given each zero layer."""
        pmfs = []
        for given in self.zero_layers():
            point, _ = read_row([self.sum_of_atoms(atom, given) for atom in self.atoms])
            pmfs.append(pmf_from_point(self.space, point, self.precision))
        return tuple(pmfs)
