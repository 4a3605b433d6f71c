"""Exact polytopes in the probability simplex. This layer knows no labels.

Conventions, for every module here:

- A *point* is a non-negative integer vector up to positive scale; its pmf is the vector over its sum.
- A *row* g is an integer vector up to positive scale, and stands for the inequality g.x >= 0.
  An equation is two rows. The inequalities x >= 0 always hold and are never listed.
- A matrix is an int64 array whose entries stay below 2^62, or else an array of Python integers.
- Floats propose and filter. Every decision that they cannot prove is made in integers.
"""
