"""How a credal set is displayed. It depends on the description alone, and never starts any long work."""

from collections.abc import Sequence

from imprecise.arithmetic import precision_of
from imprecise.core import Model, PolytopeModel, Vertices, polytope_of
from imprecise.credal.descriptions import Description
from imprecise.display import Block, Sentence, Table, blocks_of, markup, text_of, thumbnail
from imprecise.spaces import extent, name_of, names_of
from imprecise.spaces.statements import Statement
from imprecise.support import thresholds

SHOWN_COORDINATES = 3000  # vertices times outcomes, that a display may list
SHOWN_PLANE_VERTICES = 9000  # on up to three outcomes, where extreme points are cheap


def summary(model: PolytopeModel, description: Description) -> list[Block]:
    size, stated = model.space.size, description.stated
    title = f"{description.title()} on {extent(model.space)}"
    if description.unlisted:
        stated = description.shown_statements()
        if description.sources:
            return [Sentence(f"{title}; ask for its bounds, or for a marginal.")]
        table = [statements_table(stated)] if stated else []
        return [Sentence(f"{title}, with {markup.count(len(stated), 'statement')}"), *table]
    polytope = polytope_of(model)
    most_vertices = SHOWN_PLANE_VERTICES if size <= 3 else SHOWN_COORDINATES // size
    is_listed = polytope.vertex_bound <= most_vertices
    if stated is not None and not is_listed:
        return [Sentence(f"{title}, given by {markup.count(len(stated), 'statement')}"), statements_table(stated)]
    if not is_listed and _effort(model) > thresholds.SHOWN_WORK:
        return [Sentence(f"{title}; its bounds take a while, so ask for those that you need.")]
    if polytope.is_empty:
        return [Sentence(f"The empty credal set on {extent(model.space)}")]
    if not is_listed:
        return [Sentence(title), bounds_table(model)]
    vertices = Vertices(model)
    blocks = [Sentence(f"{title} with {markup.count(len(vertices), 'vertex', 'vertices')}"), blocks_of(vertices)[-1]]
    if size in (2, 3):
        blocks.append(thumbnail(list(map(text_of, names_of(model.space))), [p.values() for p in vertices]))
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
        return [name_of(model.space, outcome), *model.bounds({outcome})]

    return Table(["outcome", "lower", "upper"], len(model.space), row, most_rows=10)
