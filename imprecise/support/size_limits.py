"""Limits on long work."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from imprecise.errors import TooLargeError

MAX_DEGREE = 200  # of a polynomial in symbols


@dataclass(slots=True)
class Limits:
    """The sizes past which work is refused. Assign to an attribute to change it, as in `limits.subsets = 2**24`.

    Attributes
    ----------
    enumeration : int
        Caps the numbers in a list of vertices or facets, which are its length times the outcomes.
    subsets : int
        Caps the events in a table of a set function, and the focal sets of a combination.
    mass_digits : int
        Caps the length of the masses under the rules that multiply it at each step.
    assignments : int
        Caps the entries of the tables with which expressions are solved, on a space that is not listed.
    branches : int
        Caps the subproblems in the search for one bound of a credal network.
    pieces : int
        Caps the pieces of a formula, before they are merged.
    proof_seconds : float
        Caps the time for one question about symbols. The solver is then stopped, and the question left undecided.
    chain_digits : int
        Caps the length of the numbers in a Markov chain, which grow with each step, and so caps the steps too.
    strategies : int
        Caps the strategies of a decision tree that are compared at once.

    See Also
    --------
    TooLargeError : What is raised past a limit.

    Examples
    --------
    >>> limits.enumeration, limits.subsets, limits.mass_digits, limits.assignments
    (5000000, 4194304, 100000, 8388608)
    >>> limits.branches, limits.pieces, limits.proof_seconds, limits.chain_digits, limits.strategies
    (2000000, 2000, 60, 200000, 100000)
    """

    enumeration: int = 5_000_000
    subsets: int = 2**22
    mass_digits: int = 100_000
    assignments: int = 2**23
    branches: int = 2_000_000
    pieces: int = 2000
    proof_seconds: float = 60
    chain_digits: int = 200_000
    strategies: int = 100_000


limits = Limits()


def check_enumeration(count: int, size: int) -> None:
    if count * size > limits.enumeration:
        raise TooLargeError(
            f"Listing the vertices or facets passed the limit of {limits.enumeration // size:,} on {size} outcomes. "
            "Bounds need no vertices: lower, upper and bounds still answer for numeric gambles. "
            "To list them all the same, raise imprecise.limits.enumeration."
        )


def check_visits(count: int) -> None:
    """Refuse a query to a derived set that keeps branching."""
    if count > limits.enumeration // 10:
        raise TooLargeError(
            f"One bound passed the limit of {limits.enumeration // 10:,} visits to the steps of a derivation. The work "
            "doubles with each step that uses the same set twice; replace such a set by models.outer_intervals(M), "
            "or raise imprecise.limits.enumeration."
        )


def check_table(count: int, size: int) -> None:
    if count * size > 4 * limits.enumeration:
        raise TooLargeError(
            f"{count:,} statements on {size:,} outcomes pass the limit of {4 * limits.enumeration:,} coefficients. "
            "A named model needs no such table; to build it all the same, raise imprecise.limits.enumeration."
        )


def check_subsets(size: int, bits: int = 64) -> None:
    """Refuse a table over all events of `size` outcomes whose entries have so many bits."""
    if (1 << size) * max(bits, 512) > 512 * limits.subsets:
        long = f", of numbers with {bits:,} bits," if bits > 512 else ""
        raise TooLargeError(
            f"A table over all 2^{size} events{long} passes the limit of {limits.subsets:,} entries. Bounds on single "
            "events and gambles need no table; to build it all the same, raise imprecise.limits.subsets."
        )


def check_focal_sets(count: int, what: str = "focal sets") -> None:
    if count > limits.subsets:
        raise TooLargeError(f"The work passes the limit of {limits.subsets:,} {what}; raise imprecise.limits.subsets.")


def check_mass_digits(bits: int, rule: str) -> None:
    """Refuse a rule of evidence theory once its exact numbers have so many bits."""
    if bits * math.log10(2) > limits.mass_digits:
        raise TooLargeError(
            f"{rule} needs numbers of over {limits.mass_digits:,} digits here; in a loop, their length multiplies at "
            "each step. Round the masses first, as in MassFunction(m.space, [(A, float(x)) for A, x in m.items()]), "
            "or raise imprecise.limits.mass_digits."
        )


def check_assignments(count: int) -> None:
    if count > limits.assignments:
        raise TooLargeError(
            f"These expressions tie too many variables together: they need tables of over {limits.assignments:,} "
            "entries. Leave out statements that join distant variables, or raise imprecise.limits.assignments."
        )


def check_power(bases: Iterable[Fraction | int], exponent: int) -> None:
    longest = max((abs(part) for base in bases for part in base.as_integer_ratio()), default=1)
    if exponent * math.log10(longest) > limits.mass_digits:
        raise TooLargeError(f"This power has over {limits.mass_digits:,} digits; use a smaller exponent.")


def check_urns(count: int, width: int) -> None:
    if count * width > limits.enumeration:
        raise TooLargeError(
            f"The variables' values have {count:,} different counts, each with {width:,} numbers here; that passes the "
            f"limit of {limits.enumeration:,}. Use fewer variables or values, or raise imprecise.limits.enumeration."
        )


def check_pieces(count: int) -> None:
    if count > limits.pieces:
        raise TooLargeError(
            f"The formula passes the limit of {limits.pieces:,} pieces. Put numbers for some symbols, narrow them with "
            "assuming=, or raise imprecise.limits.pieces."
        )


def check_degree(degree: int) -> None:
    if degree > MAX_DEGREE:
        raise TooLargeError(f"A formula has degree at most {MAX_DEGREE} in its symbols, and this one has {degree:,}.")


def check_chain_digits(bits: float) -> None:
    if bits * math.log10(2) > limits.chain_digits:
        raise TooLargeError(
            f"So many steps need numbers of over {limits.chain_digits:,} digits. Take fewer, round the rows to a few "
            "decimals, or raise imprecise.limits.chain_digits. Hitting probabilities and times need no horizon."
        )


def check_horizon(steps: int, bits_per_step: float, states: int) -> None:
    """A step counts as one digit at least, and so does each hundred of its states."""
    check_chain_digits(min(steps, 10**100) * bits_per_step)
    if steps > (most := limits.chain_digits // max(1, states // 100)):
        raise TooLargeError(
            f"This chain takes up to {most:,} steps; take fewer, or raise imprecise.limits.chain_digits."
        )


def check_unknowns(count: int) -> None:
    if count**2 > limits.enumeration:
        raise TooLargeError(
            f"{count:,} states of this chain depend on each other too closely to be solved one by one, and the limit "
            f"for those is {math.isqrt(limits.enumeration):,}. Merge some, or raise imprecise.limits.enumeration."
        )


def check_strategies(count: int, advice: str) -> None:
    if count > limits.strategies:
        raise TooLargeError(
            f"The tree leaves over {limits.strategies:,} strategies to compare. {advice}, "
            "or raise imprecise.limits.strategies."
        )


def check_entropy_search(steps: int, waiting: int, size: int) -> None:
    """The boxes that are waiting take memory, and those that are done took only time."""
    if max(waiting, steps // 20) * size > limits.enumeration:
        raise TooLargeError(
            f"The search for the least entropy reached its limit after {steps:,} steps on {size:,} "
            "outcomes. The greatest is that of max_entropy(); to go on, raise imprecise.limits.enumeration."
        )


def check_entropy_digits(bits: int) -> None:
    if bits * math.log10(2) > limits.mass_digits:
        raise TooLargeError(
            f"Enclosing this entropy needs over {limits.mass_digits:,} digits; raise imprecise.limits.mass_digits."
        )


def check_faces(count: int, vertices: int) -> None:
    """Each face keeps a bit for each vertex, and some long fractions."""
    most = limits.enumeration // (16 + vertices // 64)
    if count > most:
        raise TooLargeError(
            f"The triangulation passed the limit of {most:,} faces for {vertices:,} vertices. Measure a marginal on "
            "fewer outcomes, or raise imprecise.limits.enumeration."
        )


def check_program(size: int, rows: int) -> None:
    """Refuse a linear program with a column for each event. It has a row for each too, at least."""
    if size > 62 or max(rows, 2**size) * 2**size > limits.enumeration // 2:
        raise TooLargeError(
            f"A linear program over all 2^{size} events passes the limit of {limits.enumeration // 2:,} coefficients. "
            "Intervals, p-boxes and possibility measures need none; to go on, raise imprecise.limits.enumeration."
        )
