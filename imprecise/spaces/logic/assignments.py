"""Outcomes that assign a value to each of some named variables. They are listed only when something needs the list."""

import itertools
import math
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from imprecise.display import Notation, markup
from imprecise.errors import InputError, TooLargeError
from imprecise.geometry.linear import Matrix
from imprecise.spaces.labels import Label
from imprecise.spaces.logic.circuit import Circuit
from imprecise.spaces.logic.functions import (
    CodedArray,
    Coordinate,
    Function,
    Operation,
    Value,
    is_same_expression,
    joined,
    literal,
)
from imprecise.spaces.logic.normal_form import normal_form
from imprecise.spaces.outcomes import MAX_OUTCOMES, Outcomes
from imprecise.support import lazy, thresholds

SIMPLIFIED_CELLS = 1024  # up to here a display looks for a short expression for an event that came without one


class Assignments(Outcomes):
    """The tuples of the variables' values that meet a logical `constraint`; for one variable, its values.

    A space that was made from others, such as a marginal's, has them as `relatives`, and reads their expressions too.
    """

    _chosen: Matrix | None = None  # the positions of its outcomes, if it holds just a sample of them
    _definitions: Mapping[Function, Coordinate] = {}  # its variables that stand for expressions of its relatives

    def __init__(
        self, variables: Sequence[Coordinate], constraint: Function | None = None, relatives: Iterable[Outcomes] = ()
    ) -> None:
        self._variables = {variable.name: variable for variable in variables}
        if len(self._variables) < len(variables):
            twice = Counter(variable.name for variable in variables).most_common(1)[0][0]
            raise InputError(f"The name {twice!r} is used twice; tell them apart, as in '{twice}1' and '{twice}2'.")
        self._constraint = constraint
        known = {id(each): each for own in relatives for each in (own, *own._relatives)}
        self._relatives = tuple(known.values())
        self._cells = math.prod(len(variable.domain) for variable in variables)

    @classmethod
    def _sample(cls, variables: Sequence[Coordinate], positions: Matrix, relatives: Iterable[Outcomes]) -> Self:
        made = cls(variables, None, relatives)
        made._chosen = positions
        return made

    def _is_sample_of(self, space: Outcomes) -> bool:
        return self._chosen is not None and space is not self and self.names == space.names and space in self._relatives

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._variables)

    def _variable(self, name: object) -> Coordinate:
        if isinstance(name, str) and name in self._variables:
            return self._variables[name]
        nearest = Outcomes(self.names)._nearest(name)
        raise InputError(f"{name!r:.80} is not a variable of {self}. The nearest is {nearest!r}.")

    def _defined_as(self, expression: Function) -> Coordinate | None:
        return next((each for own, each in self._definitions.items() if is_same_expression(own, expression)), None)

    # Its size, and the list.

    def _circuit(
        self, conditions: Iterable[Function] = (), functions: Iterable[Function] = (), result: Function | None = None
    ) -> Circuit:
        own = [] if self._constraint is None else [self._constraint]
        return Circuit(list(self._variables.values()), [*own, *conditions], functions, result)

    @lazy
    def size(self) -> int:
        if self._chosen is not None:
            return len(self._chosen)
        return self._cells if self._constraint is None else self._circuit().count()

    def __len__(self) -> int:
        return self._length(self.size)

    def _length(self, count: int) -> int:
        if count > sys.maxsize:  # Python's own limit
            self._check_listable(count)
        return count

    def __bool__(self) -> bool:
        return True

    @property
    def _is_large(self) -> bool:  # type: ignore[override]
        if self._chosen is not None or len(self._variables) == 1:
            return False
        return self._cells > thresholds.LISTED_OUTCOMES and self.size > thresholds.LISTED_OUTCOMES

    @property
    def _is_listable(self) -> bool:
        return self.size <= MAX_OUTCOMES

    def _check_listable(self, count: int) -> None:
        if count > MAX_OUTCOMES:
            raise TooLargeError(
                f"This needs a list of {count:,} outcomes of {self}, and the limit is {MAX_OUTCOMES:,}. Statements, "
                "bounds and proofs written with variables need no list; for the rest, take a model's marginal first."
            )

    @lazy
    def _positions(self) -> Matrix:
        """A row for each outcome, with the position of each variable's value."""
        if self._chosen is not None:
            return self._chosen
        self._check_listable(self.size)
        if self._constraint is not None:
            return self._circuit().solutions(self.size)
        shape = [len(variable.domain) for variable in self._variables.values()]
        return np.indices(shape, dtype=np.int32).reshape(len(shape), -1).T

    @lazy
    def _columns(self) -> dict[str, Matrix]:
        return dict(zip(self._variables, self._positions.T, strict=True))

    def _labels(self, positions: Matrix) -> list[Label]:
        domains = [variable.domain.outcomes for variable in self._variables.values()]
        columns = [
            map(domain.__getitem__, column.tolist()) for domain, column in zip(domains, positions.T, strict=True)
        ]
        return list(columns[0] if len(columns) == 1 else zip(*columns, strict=True))

    @lazy
    def outcomes(self) -> tuple[Label, ...]:
        return tuple(self._labels(self._positions))

    @lazy
    def _index(self) -> dict[Label, int]:
        return {label: place for place, label in enumerate(self.outcomes)}

    # Functions on it.

    def _values(self, function: Function) -> CodedArray:
        """The value of a function in each outcome."""
        return function.at(self._columns, self.size)

    def _possible_values(self, function: Function) -> list[Value]:
        if self._is_large:
            return self._circuit(result=function).possible_results()
        distinct, codes = self._values(function)
        return [distinct[code] for code in np.unique(codes).tolist()]

    def _is_possible(self, truth: Function) -> bool:
        return self._circuit([truth]).is_possible() if self._is_large else bool(self._values(truth).flags().any())

    # Single outcomes.

    def _parts_of(self, outcome: object) -> Sequence[Label] | None:
        """The variables' values, if it has one for each."""
        parts = (outcome,) if len(self._variables) == 1 else outcome
        if not isinstance(parts, tuple) or len(parts) != len(self._variables):
            return None
        return parts if all(x in each.domain for each, x in zip(self._variables.values(), parts, strict=True)) else None

    def _positions_in(self, outcome: object) -> dict[Coordinate, int]:
        """The position of each variable's value in an assignment, which need not meet the constraint."""
        parts = self._parts_of(outcome) or ()
        return {each: each.domain.index(x) for each, x in zip(self._variables.values(), parts, strict=True)}

    def _expression_value(self, function: Function, outcome: object) -> Value:
        positions = {each.name: np.array([position]) for each, position in self._positions_in(outcome).items()}
        distinct, codes = function.at(positions, 1)
        return distinct[codes[0]]

    def _value_in(self, function: Function, outcome: Label) -> Value:
        if outcome not in self:
            raise self._unknown(outcome)
        return self._expression_value(function, outcome)

    def _truth_of(self, outcome: Label) -> Function:
        """The expression that holds in this outcome alone."""
        if outcome not in self:
            raise self._unknown(outcome)
        positions = self._positions_in(outcome)
        return joined("and", [literal(each, [each.domain.outcomes[k]]) for each, k in positions.items()])

    def __contains__(self, outcome: object) -> bool:
        if not self._is_large:
            return super().__contains__(outcome)
        if self._parts_of(outcome) is None:
            return False
        return self._constraint is None or bool(self._expression_value(self._constraint, outcome))

    def _unknown(self, outcome: object) -> InputError:
        if isinstance(outcome, str) and outcome in self._variables:
            return InputError(f"{outcome!r} is the name of a variable; for the variable, write X[{outcome!r}].")
        if self._parts_of(outcome) is not None:
            return InputError(f"{outcome!r:.80} is ruled out in {self}.")
        if len(self._variables) == 1:
            return super()._unknown(outcome)
        return InputError(
            f"{outcome!r:.80} is not an outcome of {self}. An outcome is a tuple with a value for each variable; "
            "an event is easier to write with the variables themselves."
        )

    # Equality.

    def __eq__(self, other: object) -> bool:
        """Spaces with names are equal if those are too. One without names is compared by its outcomes alone."""
        if self is other:
            return True
        if not isinstance(other, Outcomes) or self.size != other.size:
            return False
        if not isinstance(other, Assignments):
            return self.outcomes == other.outcomes
        own, theirs = ([(name, each.domain) for name, each in space._variables.items()] for space in (self, other))
        if own != theirs:
            return False
        if self._chosen is not None or other._chosen is not None:
            return np.array_equal(self._positions, other._positions)
        # They are of one size, so it is enough that one includes the other.
        return other._constraint is None or not self._is_possible(Operation("not", other._constraint))

    def __hash__(self) -> int:
        return hash(self.outcomes if self._is_listable else self.names)

    # Display.

    @lazy
    def _literals(self) -> list[dict[Label, Notation]]:
        return [{x: literal(each, [x]).notation for x in each.domain} for each in self._variables.values()]

    def _name(self, outcome: Label) -> Notation:
        parts = outcome if isinstance(outcome, tuple) and len(self._variables) > 1 else (outcome,)
        texts, latex = zip(*(known[x] for known, x in zip(self._literals, parts, strict=True)), strict=True)
        return Notation(" ∧ ".join(texts), r" \wedge ".join(latex))

    def _describe(self, flags: Sequence[int]) -> Notation:
        if self._cells <= SIMPLIFIED_CELLS and self._chosen is None:
            return normal_form(list(self._variables.values()), self._positions, np.array(flags, dtype=bool)).notation
        return markup.listing(list(map(self._name, itertools.compress(self, flags))), "{}", most=4)

    def __repr__(self) -> str:
        shown = [
            markup.name(name if each.is_truth else f"{name} in {markup.event(each.domain).text}")
            for name, each in self._variables.items()
        ]
        listed = markup.listing(shown, "()").text[1:-1]
        if self._chosen is not None:
            return f"Space({listed}; {markup.count(self.size, 'outcome')} of them)"
        return f"Space({listed}; {self._constraint.notation.text})" if self._constraint else f"Space({listed})"
