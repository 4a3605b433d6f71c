"""Named variables, and the events and gambles that are expressions in them."""

from imprecise.spaces.logic.assignments import Assignments
from imprecise.spaces.logic.circuit import Combination, combination_of
from imprecise.spaces.logic.expressions import ExpressionGamble, Proposition, Variable, variable_on
from imprecise.spaces.logic.functions import (
    TRUE,
    Constant,
    Coordinate,
    Function,
    Lookup,
    Operation,
    Value,
    joined,
    literal,
)
from imprecise.spaces.logic.interface import (
    as_expression,
    circuit_on,
    constraint_of,
    is_sample,
    moved,
    names_in,
    positions_of,
    product_of,
    read_names,
    sample_of,
    scattered_outcomes,
    seen_through,
    variables_of,
)
from imprecise.spaces.logic.marginals import Coordinates, VariableLike, read_variables, size_of_values
from imprecise.spaces.logic.operands import checked, function_of, has_expressions
from imprecise.spaces.logic.operators import OPERATORS

__all__ = [
    "OPERATORS",
    "TRUE",
    "Assignments",
    "Combination",
    "Constant",
    "Coordinate",
    "Coordinates",
    "ExpressionGamble",
    "Function",
    "Lookup",
    "Operation",
    "Proposition",
    "Value",
    "Variable",
    "VariableLike",
    "as_expression",
    "checked",
    "circuit_on",
    "combination_of",
    "constraint_of",
    "function_of",
    "has_expressions",
    "is_sample",
    "joined",
    "literal",
    "moved",
    "names_in",
    "positions_of",
    "product_of",
    "read_names",
    "read_variables",
    "sample_of",
    "scattered_outcomes",
    "seen_through",
    "size_of_values",
    "variable_on",
    "variables_of",
]
