"""Short descriptions of semi-algebraic sets, each proved by the solver.

Given regions with needed <= allowed, the problem is to find a short description R with needed <= R <= allowed. Only the
points `within` a third region count. This is two-level logic minimisation with don't-care points, where a *cube* is a
conjunction of conditions on the signs of irreducible polynomials.

1. The *hull* is the cube of all the sign conditions that hold throughout the needed region. Often it is allowed.
2. If not, the needed region is covered greedily: take an uncovered point, and widen the cube of its signs.
3. Cubes and conditions that the others make redundant are dropped.

So R = hull & (cube | cube | ...). It is irredundant, though a shorter one may exist. For example, t**3 > 0 and t > -1
come down to t > 0:

>>> from imprecise.geometry.parametric import Quotient, sign_of
>>> t, one = Quotient.symbol("t", ("t",)), Quotient.constant(1)
>>> simplified(RegionSolver(["t"]), sign_of(t**3, POSITIVE) & sign_of(t + one, POSITIVE)) == sign_of(t, POSITIVE)
True
"""

from imprecise.formulas.solver import RegionSolver
from imprecise.geometry.parametric import (
    ALWAYS,
    ANY_SIGN,
    NEGATIVE,
    NEVER,
    POSITIVE,
    ZERO,
    Polynomial,
    Region,
    Sign,
    all_of,
    any_of,
    sign_bit,
    sign_region,
)
from imprecise.support import check_pieces, track

Cube = dict[Polynomial, int]  # the signs that each polynomial may have


def _region(cube: Cube) -> Region:
    return all_of(sign_region(polynomial, signs) for polynomial, signs in cube.items())


def _widened(solver: RegionSolver, cube: Cube, forbidden: Region, within: Region) -> Cube:
    """The cube with as few and as weak conditions as still keep it clear of the forbidden region.

    The conditions come with the simplest first, so they are tried for removal from the last.
    """
    cube = dict(cube)
    for polynomial in track(list(reversed(cube)), "Simplifying"):
        if solver.is_empty(forbidden & _region(cube | {polynomial: ANY_SIGN})):
            del cube[polynomial]
    for polynomial, signs in cube.items():
        for side in (POSITIVE, NEGATIVE):
            # An equation stays one if to loosen it would add nothing, as y = 0 does within y >= 0.
            is_loosened = signs == ZERO and not solver.is_empty(within & _region(cube | {polynomial: side}))
            if (signs == side or is_loosened) and solver.is_empty(
                forbidden & _region(cube | {polynomial: side | ZERO})
            ):
                cube[polynomial] = side | ZERO
                break
    return cube


def simplified(solver: RegionSolver, needed: Region, allowed: Region | None = None, within: Region = ALWAYS) -> Region:
    """A region that includes the `needed` one and stays in the `allowed` one, as far as both lie `within` a third.

    It is a conjunction of conditions on irreducible polynomials, and of one disjunction if that cannot be avoided.
    """
    outside = within & ~(allowed or needed)
    factors, needed = (needed & (allowed or ALWAYS)).factors(), within & needed
    if solver.is_empty(needed):
        return NEVER
    hull = {}
    for factor in track(factors, "Simplifying"):
        signs = sum(sign for sign in (NEGATIVE, POSITIVE) if not solver.is_empty(needed & Sign(factor, sign)))
        if signs != NEGATIVE | POSITIVE:  # only then can it be part of a convex description
            hull[factor] = signs | (0 if solver.is_empty(needed & Sign(factor, ZERO)) else ZERO)
    forbidden = outside & _region(hull)
    if solver.is_empty(forbidden):
        return _region(_widened(solver, hull, outside, within))
    cubes: list[Region] = []
    while point := solver.find_inside(rest := needed & ~any_of(cubes)) or solver.find(rest):
        cell = {factor: sign_bit(point.sign(factor)) for factor in factors}
        cubes.append(_region(_widened(solver, cell, forbidden, within & _region(hull))))
        check_pieces(len(cubes))
    for cube in list(cubes):
        if solver.is_empty(needed & ~any_of(other for other in cubes if other is not cube)):
            cubes.remove(cube)
    return _region(_widened(solver, hull, outside & any_of(cubes), within)) & any_of(cubes)
