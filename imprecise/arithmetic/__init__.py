"""Reading and printing numbers, sums of radicals, and the bridge to sympy."""

from imprecise.arithmetic import floats, formatting, surds, symbolic, vectors
from imprecise.arithmetic.divisors import coprime_base, without
from imprecise.arithmetic.floats import Float
from imprecise.arithmetic.numerals import MAX_DIGITS, NumberLike, as_float
from imprecise.arithmetic.precision import (
    DOUBLE,
    EXACT,
    HALF,
    Precision,
    Rounded,
    known_to,
    power_of_two_above,
    precision_of,
)
from imprecise.arithmetic.rational import (
    Rational,
    exact,
    read_coefficient,
    read_number,
    read_parameter,
    read_probability,
    simplest,
)
from imprecise.arithmetic.surds import Surd
from imprecise.arithmetic.symbolic import Expression
from imprecise.arithmetic.trees import from_tree, tree_of
from imprecise.arithmetic.vectors import (
    TOTAL_TOLERANCE,
    Numbers,
    read_amounts,
    read_masses,
    read_numbers,
    read_probabilities,
    read_row,
    refuse_small_residue,
    rescaled_precision,
    total_precision,
)

__all__ = [
    "DOUBLE",
    "EXACT",
    "HALF",
    "MAX_DIGITS",
    "TOTAL_TOLERANCE",
    "Expression",
    "Float",
    "NumberLike",
    "Numbers",
    "Precision",
    "Rational",
    "Rounded",
    "Surd",
    "as_float",
    "coprime_base",
    "exact",
    "floats",
    "formatting",
    "from_tree",
    "known_to",
    "power_of_two_above",
    "precision_of",
    "read_amounts",
    "read_coefficient",
    "read_masses",
    "read_number",
    "read_numbers",
    "read_parameter",
    "read_probabilities",
    "read_probability",
    "read_row",
    "refuse_small_residue",
    "rescaled_precision",
    "simplest",
    "surds",
    "symbolic",
    "total_precision",
    "tree_of",
    "vectors",
    "without",
]
