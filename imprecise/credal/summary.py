"""How a credal set is displayed. It depends on the description alone, and never starts any long work."""

from collections.abc import Sequence

from imprecise.arithmetic import precision_of
from imprecise.core import Model, PolytopeModel, polytope_of
from imprecise.credal.vertices import Vertices
from imprecise.display import Block, Sentence, Table, blocks_of, markup, thumbnail
from imprecise.spaces import Statement
from imprecise.support import thresholds


def summary(model: PolytopeModel, stated: Sequence[Statement] | None) -> list[Block]:
    polytope, size = polytope_of(model), len(model.space)
    title = f"Credal set on {markup.count(size, 'outcome')}"
    most_vertices = thresholds.SHOWN_PLANE_VERTICES if size <= 3 else thresholds.SHOWN_COORDINATES // size
    is_listed = polytope.vertex_bound <= most_vertices
    if stated is not None and not is_listed:
        return [Sentence(f"{title}, given by {markup.count(len(stated), 'statement')}"), statements_table(stated)]
    if not is_listed and _effort(model) > thresholds.SHOWN_WORK:
        return [Sentence(f"{title}; its bounds take a while, so ask for those that you need.")]
    if polytope.is_empty:
        return [Sentence(f"The empty credal set on {markup.count(size, 'outcome')}")]
    if not is_listed:
        return [Sentence(title), bounds_table(model)]
    vertices = Vertices(model)
    blocks = [Sentence(f"{title} with {markup.count(len(vertices), 'vertex', 'vertices')}"), *blocks_of(vertices)]
    if size in (2, 3):
        blocks.append(thumbnail([markup.label(x) for x in model.space], [p.values() for p in vertices]))
    return blocks


def _effort(model: PolytopeModel) -> int:
    """Roughly what its table of bounds costs. Iteration repeats the visits, and computed floats make long numbers."""
    polytope = polytope_of(model)
    effort = polytope.work * min(max(polytope.size, 3), 30)
    if polytope.depth > thresholds.SHALLOW:
        effort *= (1 if polytope.search_is_exact else 2) * (3 if precision_of(model).is_computed else 1)
    return effort


def statements_table(statements: Sequence[Statement]) -> Table:
    return Table(["statement"], len(statements), lambda index: [statements[index]])


def bounds_table(model: Model) -> Table:
    def row(index: int) -> list[object]:
        outcome = model.space.outcomes[index]
        return [markup.label(outcome), *model.bounds({outcome})]

    return Table(["outcome", "lower", "upper"], len(model.space), row, most_rows=10)
