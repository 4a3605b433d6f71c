"""A matrix of short integers times vectors of long ones.

Write each long integer in base 2^32, as x_j = sum of L_jk 2^(32 k). Then weights @ x = sum of (weights @ L)_k 2^(32 k),
where `weights` has shape (rows, terms) and the *limbs* L have shape (terms, digits). The product weights @ L is taken
in doubles. It is exact while every sum stays below 2^53, so weights that are too long are cut into digits as well.

>>> Multiplier(np.ones((30, 30), dtype=np.int64)).times(np.array([10**40] * 30, dtype=object))[0] == 30 * 10**40
True
"""

import numpy as np

from imprecise.geometry.linear.matrices import Matrix, magnitude

LIMB_BITS = 32
EXACT_BITS = 53  # a double holds every whole number below 2^53, so sums and products that stay below it are exact

LIMB_CELLS = 600  # in a matrix; with fewer, Python's own integers multiply sooner than they are cut into limbs


class Multiplier:
    """A non-negative integer matrix, ready to multiply non-negative vectors of Python integers.

    A large one cuts each long integer into limbs of 32 bits. The limbs form a matrix of whole numbers in doubles, and
    one matrix product multiplies them all, with no rounding.
    """

    def __init__(self, weights: Matrix) -> None:
        self._count, terms = weights.shape
        self._layer_bits = EXACT_BITS - LIMB_BITS - terms.bit_length()
        self._layers: list[Matrix] = []  # the weights' digits in base 2^layer_bits, the lowest first
        if weights.size < LIMB_CELLS or self._layer_bits < 1:
            self._weights = weights.astype(object)
        elif magnitude(weights) < 2**EXACT_BITS // terms and weights.sum(axis=1).max() < 2 ** (EXACT_BITS - LIMB_BITS):
            self._layers = [weights.astype(float)]
        else:
            shifts = range(0, magnitude(weights).bit_length(), self._layer_bits)
            self._layers = [((weights >> shift) & (2**self._layer_bits - 1)).astype(float) for shift in shifts]

    def times(self, vector: Matrix) -> Matrix:
        if not self._layers:
            return np.asarray(np.dot(self._weights, vector))
        numbers: list[int] = vector.tolist()
        length = 8 * (max(numbers).bit_length() // 64 + 1)  # in bytes, and an even number of limbs
        packed = b"".join([number.to_bytes(length, "little") for number in numbers])
        limbs = np.frombuffer(packed, dtype="<u4").reshape(len(numbers), -1).astype(float)
        lowest, *higher = (_joined(layer @ limbs) for layer in self._layers)
        return sum((part << (k * self._layer_bits) for k, part in enumerate(higher, 1)), lowest)


def _joined(limbs: Matrix) -> Matrix:
    """The integer in each row. Its limbs have outgrown 32 bits, but every other one fits in 64 with no carry."""
    words = limbs.astype("<u8")
    even, odd = words[:, ::2].tobytes(), words[:, 1::2].tobytes()
    length, read = len(even) // len(words), int.from_bytes
    rows = [slice(start, start + length) for start in range(0, len(even), length)]
    return np.array([read(even[row], "little") + (read(odd[row], "little") << LIMB_BITS) for row in rows], dtype=object)
