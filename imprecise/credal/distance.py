"""The distance between two credal sets."""

from __future__ import annotations

from imprecise.arithmetic import Rational
from imprecise.core import PolytopeModel, members_of, read_polytope_model
from imprecise.geometry.measures import excess
from imprecise.spaces import same_space


def distance(first: PolytopeModel, second: PolytopeModel) -> Rational:
    """The Hausdorff distance in total variation: how far a member of one model can be from all members of the other.

    It is also the greatest difference between their lower previsions, over the gambles that pay between 0 and 1.

    Parameters
    ----------
    first, second : PolytopeModel
        Models on one space. For two pmfs, the distance is half the sum of their absolute differences.

    Returns
    -------
    Rational

    Raises
    ------
    SureLossError
        If one has no members.
    TooLargeError
        If their vertices pass `limits.enumeration`.

    See Also
    --------
    models.total_variation : The pmfs within some distance of one pmf.

    Examples
    --------
    >>> X = Space(["a", "b", "c"])
    >>> centre = X.pmf([0.5, 0.3, 0.2])
    >>> distance(centre, models.total_variation(X, centre, 0.1)), distance(centre, CredalSet.vacuous(X))
    (1/10, 4/5)
    """
    named = {"The first model": first, "The second model": second}
    one, other = (members_of(read_polytope_model(model, name), name) for name, model in named.items())
    same_space(first.space, second, "The second model")
    return Rational(max(excess(one, other), excess(other, one)))
