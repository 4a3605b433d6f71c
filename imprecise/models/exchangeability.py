"""Exchangeability: the order of the observations does not matter."""

from __future__ import annotations

from typing import cast

from imprecise.core import JointSpace
from imprecise.credal import CredalSet, Exchangeable, ExchangeableCounts
from imprecise.errors import InputError
from imprecise.spaces.logic import Coordinates, VariableLike, read_variables


def exchangeable(*variables: VariableLike) -> CredalSet:
    """All pmfs under which the joint distribution of these variables is the same in any order.

    So P(X1 = x1, ..., Xn = xn) does not change when the values x1, ..., xn are permuted. If the variables are all those
    of their space, with their values in one order, and it has no logical constraint, the work is on the counts of their
    values.

    Parameters
    ----------
    *variables : Variable or Proposition
        Variables of one space that take the same values, one by one or as one list.

    Returns
    -------
    CredalSet
        Join it to other statements with `&`; conditional ones keep their force.

    Raises
    ------
    InputError
        If no variable is given, one is given twice, or two have different values.

    See Also
    --------
    imprecise.variables : Makes variables on one space.
    imprecise.propositions : Makes variables that are true or false.

    Examples
    --------
    >>> red, blue = variables(red=range(1, 7), blue=range(1, 7))
    >>> models.exchangeable(red, blue).bounds(red > blue)
    [0, 1/2]
    >>> tosses = propositions([f"H{n}" for n in range(1, 31)])
    >>> fair = models.exchangeable(*tosses) & [P(tosses[0]) == 1/2]
    >>> fair.bounds(tosses[1], given=tosses[0]), fair.upper(sum(tosses) >= 20)
    ([14/29, 1], 3/4)
    """
    coordinates = Coordinates.of(read_variables(variables))
    space, (first, *others) = cast(JointSpace, coordinates.space), coordinates.variables
    coordinates.own_space(JointSpace, listed=False)  # refuses a variable that is given twice
    for other in others:
        if len(other.domain) != len(first.domain) or not all(value in first.domain for value in other.domain):
            raise InputError(f"{first.name} and {other.name} have different values, so they cannot be exchanged.")
    is_whole = coordinates.are_free and set(coordinates.names) == set(space.names)
    if is_whole and all(other.domain == first.domain for other in others):
        return CredalSet(ExchangeableCounts(coordinates))
    return CredalSet(Exchangeable(coordinates))
