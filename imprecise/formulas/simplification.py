"""Short descriptions of regions, each proved to describe the same set."""

from imprecise.formulas.solver import Search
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


def _widened(search: Search, cube: Cube, forbidden: Region, within: Region) -> Cube:
    """With as few and as weak conditions as still keep clear of a region. The simplest, which come first, go last."""
    cube = dict(cube)
    for polynomial in track(list(reversed(cube)), "Simplifying"):
        if search.is_empty(forbidden & _region(cube | {polynomial: ANY_SIGN})):
            del cube[polynomial]
    for polynomial, signs in cube.items():
        for side in (POSITIVE, NEGATIVE):
            # An equation stays one if to loosen it would add nothing, as y = 0 does within y >= 0.
            is_gain = signs == side or (
                signs == ZERO and not search.is_empty(within & _region(cube | {polynomial: side}))
            )
            if is_gain and search.is_empty(forbidden & _region(cube | {polynomial: side | ZERO})):
                cube[polynomial] = side | ZERO
                break
    return cube


def simplified(search: Search, needed: Region, allowed: Region | None = None, within: Region = ALWAYS) -> Region:
    """A region that includes the `needed` one and stays in the `allowed` one, as far as both lie `within` a third.

    It is a conjunction of conditions on irreducible polynomials, and of one disjunction if that cannot be avoided.
    """
    outside = within & ~(allowed or needed)
    factors, needed = (needed & (allowed or ALWAYS)).factors(), within & needed
    if search.is_empty(needed):
        return NEVER
    hull = {}
    for factor in track(factors, "Simplifying"):
        signs = sum(sign for sign in (NEGATIVE, POSITIVE) if not search.is_empty(needed & Sign(factor, sign)))
        if signs != NEGATIVE | POSITIVE:  # only then can it be part of a convex description
            hull[factor] = signs | (0 if search.is_empty(needed & Sign(factor, ZERO)) else ZERO)
    forbidden = outside & _region(hull)
    if search.is_empty(forbidden):
        return _region(_widened(search, hull, outside, within))
    cubes: list[Region] = []
    while point := search.find_inside(rest := needed & ~any_of(cubes)) or search.find(rest):
        cubes.append(
            _region(
                _widened(
                    search, {each: sign_bit(point.sign(each)) for each in factors}, forbidden, within & _region(hull)
                )
            )
        )
        check_pieces(len(cubes))
    for cube in list(cubes):
        if search.is_empty(needed & ~any_of(other for other in cubes if other is not cube)):
            cubes.remove(cube)
    return _region(_widened(search, hull, outside & any_of(cubes), within)) & any_of(cubes)
