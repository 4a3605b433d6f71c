"""Expressions in variables as factors, so that questions about all outcomes are answered without listing them.

The questions are whether some conditions can be met, by how many assignments, and where a linear combination of
functions is least among those. Each is answered by variable elimination (`geometry.factors`).

An expression with a small scope becomes one table, with an axis for each variable. A wider one is a circuit, as in the
Tseitin encoding: each operand g gets a hidden variable h, and a *constraint*, a table of booleans, says that h equals
g of its own operands. So a conjunction of 50 events is a chain of small tables. The hidden variables are numbered after
the declared ones, which determine them, so counts do not change. An assignment is a row of positions of values.

For example, a disjunction of 40 propositions holds in all outcomes but one:

>>> import functools, operator
>>> either = functools.reduce(operator.or_, propositions([f"A{k}" for k in range(40)]))._function
>>> Circuit(list(either.scope.values()), conditions=[either]).count() == 2**40 - 1
True
"""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from imprecise.arithmetic import read_row
from imprecise.geometry.factors import EliminationOrder, Factor, Tally, aligned, plan_for, tally_circuit
from imprecise.geometry.linear import Matrix, integers, magnitude, times
from imprecise.spaces.logic.functions import CodedArray, Coordinate, Function, Value
from imprecise.support import check_assignments, limits, post_order, thresholds

Combination = Mapping[Function, Fraction]


class _Part(NamedTuple):
    """A function, as a factor of the positions of its values."""

    values: Sequence[Value]
    codes: Factor


class Circuit:
    """Some functions on the assignments to `variables` that meet the `conditions`.

    The `result`, if there is one, gets a variable that elimination keeps.
    """

    def __init__(
        self,
        variables: Sequence[Coordinate],
        conditions: Iterable[Function],
        functions: Iterable[Function] = (),
        result: Function | None = None,
    ) -> None:
        self._places = {variable.name: place for place, variable in enumerate(variables)}
        conjuncts, functions = [part for whole in conditions for part in whole.conjuncts()], list(functions)
        # Where hidden variables make too tangled a graph, whole tables may still fit.
        for narrow in (thresholds.NARROW_CELLS, limits.assignments // 2):
            self._narrow, self._sizes = narrow, [len(variable.domain) for variable in variables]
            self._parts: dict[Function, _Part] = {}
            self._hidden: dict[Function, _Part] = {}
            self._constraints: list[Factor] = []
            for conjunct in conjuncts:  # `_truth` adds constraints of its own
                self._constraints.append(self._truth(conjunct))
            scopes = [self._part(function).codes.scope for function in functions]
            self._kept = () if result is None else self._hide(result).codes.scope
            self._scopes = [*scopes, *(constraint.scope for constraint in self._constraints)]
            self._plan = plan_for(self._sizes, self._scopes, self._kept)
            mentioned = {each for scope in self._scopes for each in scope if each < len(variables)}
            if self._plan.cells <= limits.assignments or self._cells(mentioned) > limits.assignments // 2:
                break
        check_assignments(self._plan.cells)
        self._result = result

    def _cells(self, scope: Iterable[int]) -> int:
        return math.prod(self._sizes[each] for each in scope)

    def _part(self, function: Function) -> _Part:
        """A function as one factor: its whole table if that is small, or else a gate on its operands."""

        def unbuilt_operands(node: Function) -> Sequence[Function]:
            return () if node in self._parts or self._is_narrow(node) else node.operands

        for node in post_order(function, unbuilt_operands):
            if node not in self._parts:
                self._parts[node] = self._table(node) if self._is_narrow(node) else self._gate(node)
        return self._parts[function]

    def _is_narrow(self, function: Function) -> bool:
        return function.cells <= self._narrow or len(function.scope) <= 2

    def _table(self, function: Function) -> _Part:
        check_assignments(function.cells)
        places, (values, codes) = [self._places[name] for name in function.scope], function.table
        return _Part(values, Factor.of(places, codes))

    def _gate(self, function: Function) -> _Part:
        """A function as a factor on its operands, of which each with several variables is replaced by a hidden one."""
        inputs = [self._hide(each) if len(each.scope) > 1 else self._parts[each] for each in function.operands]
        scope = tuple(sorted({each for part in inputs for each in part.codes.scope}))
        check_assignments(self._cells(scope))
        values, codes = function.from_operands(
            [CodedArray(part.values, aligned(part.codes, scope)) for part in inputs], {}
        )
        return _Part(values, Factor(scope, codes))

    def _hide(self, function: Function) -> _Part:
        """A new variable that has the function's value."""
        if function not in self._hidden:
            values, (scope, codes) = self._part(function)
            check_assignments(codes.size * len(values) + sum(constraint.table.size for constraint in self._constraints))
            variable, positions = len(self._sizes), np.arange(len(values))
            self._sizes.append(len(values))
            self._constraints.append(Factor((*scope, variable), codes[..., None] == positions))
            self._hidden[function] = _Part(values, Factor((variable,), positions))
        return self._hidden[function]

    def _truth(self, function: Function) -> Factor:
        """The constraint that a function is true."""
        values, (scope, codes) = self._part(function)
        return Factor(scope, CodedArray(values, codes).flags())

    def _everywhere(self) -> tuple[EliminationOrder, list[Factor]]:
        """A plan and constraints that mention every variable, also those that nothing depends on."""
        blanks = [Factor((place,), np.ones(self._sizes[place], dtype=bool)) for place in self._places.values()]
        planned = set(self._plan.order)
        order = [*self._plan.order, *(place for place in self._places.values() if place not in planned)]
        return self._plan._replace(order=order), [*self._constraints, *blanks]

    def _visible(self, assignments: Matrix) -> Matrix:
        """Assignments without their hidden variables."""
        return assignments[:, : len(self._places)]

    def tables(self, function: Function) -> tuple[Sequence[int], Sequence[Factor], Sequence[Value], Factor]:
        """The circuit as all variables' sizes, the constraints, and a function's values and codes."""
        return self._sizes, self._constraints, *self._parts[function]

    # Questions about the conditions alone.

    def is_possible(self) -> bool:
        return bool(self._plan.total(self._constraints).any())

    def count(self) -> int:
        plan, constraints = self._everywhere()
        return int(plan.total([constraint.counting() for constraint in constraints]).item())

    def solutions(self, most: int) -> Matrix:
        """Up to so many assignments, as rows of positions, in the order of a dictionary."""
        plan, constraints = self._everywhere()
        found = self._visible(plan.lowest([], constraints, most))
        return found[np.lexsort(found.T[::-1])]

    # Questions about the result.

    @property
    def result_values(self) -> Sequence[Value]:
        """Values among which are all that the result can have."""
        assert self._result is not None
        return self._hidden[self._result].values

    def possible_results(self) -> list[Value]:
        flags = self._plan.total(self._constraints, self._kept)
        return [value for value, is_possible in zip(self.result_values, flags, strict=True) if is_possible]

    def tally(self) -> Tally:
        """How many assignments to its scope give each of the `result_values`, by how often they use each position."""
        assert self._result is not None
        draws = [self._places[name] for name in self._result.scope]
        return tally_circuit(self._plan, self._constraints, draws, *self._kept)

    # Questions about linear combinations of the functions.

    def _costs(self, combination: Combination) -> tuple[list[Factor], int]:
        """Factors of integers, and the denominator of their sum."""
        used = [(self._parts[function], factor) for function, factor in combination.items() if factor]
        rows = [read_row(part.values) for part, _ in used]
        weights, scale = read_row([factor / bottom for (_, factor), (_, bottom) in zip(used, rows, strict=True)])
        costs = []
        for (part, _), (row, _), weight in zip(used, rows, weights, strict=True):
            scaled = times(integers(row), integers([weight]))
            costs.append(Factor(part.codes.scope, np.asarray(scaled[part.codes.table], dtype=scaled.dtype)))
        return costs, scale

    def resolution(self, combination: Combination) -> Fraction:
        """A number of which every value of the combination is a whole multiple."""
        return Fraction(1, self._costs(combination)[1])

    def minimum(self, combination: Combination) -> Fraction:
        """The least value of a combination, for conditions that can be met."""
        costs, scale = self._costs(combination)
        best = self._plan.lowest(costs, self._constraints, 1)
        return Fraction(sum(int(factor.at(best)[0]) for factor in costs), scale)

    def negative(self, combination: Combination, most: int, outside: Function | None = None) -> Matrix:
        """Some assignments at which a combination is negative, the worst first, and none only if there is none.

        With `outside`, one of the functions, only those count at which that is false.
        """
        costs, _ = self._costs(combination)
        constraints = list(self._constraints)
        if outside is not None:
            scope, truth = self._truth(outside)
            constraints.append(Factor(scope, np.asarray(~truth)))
        return self._visible(self._plan.negative(costs, constraints, most))

    def low(self, combination: Combination, most: int, noise: random.Random) -> Matrix:
        """Assignments at which a combination is about least. Near ties and unused variables are settled at random."""
        costs, _ = self._costs(combination)
        largest = max((magnitude(factor.table) for factor in costs), default=0) or 1
        rounded = [Factor(scope, integers(table.astype(object) * 2**20 // largest)) for scope, table in costs]
        for place in self._places.values():
            rounded.append(Factor((place,), np.array(noise.choices(range(2**12), k=self._sizes[place]))))
        plan, constraints = self._everywhere()
        return self._visible(plan.lowest(rounded, constraints, most))


def combination_of(terms: Iterable[tuple[Fraction, Function]]) -> Combination:
    """A linear combination of functions, as one of their summands."""
    total: dict[Function, Fraction] = {}
    for factor, function in terms:
        for summand, own in function.summands.items() if factor else ():
            total[summand] = total.get(summand, 0) + Fraction(factor) * own
    return total
