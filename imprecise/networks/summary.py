"""How a network is shown: as its graph, with the bounds of each variable."""

from imprecise.core import UNCONDITIONAL, Condition, Interval
from imprecise.display import Bar, Block, Box, Diagram, Picture, Sentence, Table, markup
from imprecise.errors import TooLargeError
from imprecise.networks.inference import Inference
from imprecise.networks.layout import layered
from imprecise.networks.node import variable_name
from imprecise.spaces import Label
from imprecise.spaces.logic import Operation, literal, variables_of
from imprecise.support import track

MOST_BARS = 8  # a picture shows up to this many values of one variable
SHOWN_NODES = 40  # the display of a network with more nodes has no picture
DRAWN_NODES = 150  # with more nodes, no box could be read


def _bounds(inference: Inference, place: int, value: Label, condition: Condition, short_only: bool) -> Interval | None:
    """The bounds on the probability of one value of a node; with `short_only`, None if they need a long search."""
    truth = literal(variables_of(inference.space)[place], [value])
    try:
        lower, against = (
            inference.least(each, condition, short_only) for each in (truth, Operation("negative", truth))
        )
    except TooLargeError:
        if short_only:
            return None
        raise
    return Interval((lower.value, -against.value))


def diagram(inference: Inference, condition: Condition, short_only: bool) -> Diagram:
    nodes = inference.tables.nodes
    if len(nodes) > DRAWN_NODES:
        raise TooLargeError(f"A picture holds up to {DRAWN_NODES} nodes, and there are {len(nodes):,}.")
    places, arcs = layered(inference.tables.parents)
    observed = inference.observed(condition.event)
    boxes = []
    for place, node in enumerate(track(nodes, "Variables")):
        shown = node.values if len(node.values) <= MOST_BARS else node.values[: MOST_BARS - 1]
        bars = [Bar(markup.label(x), _bounds(inference, place, x, condition, short_only)) for x in shown]
        boxes.append(
            Box(variable_name(node.name), places[place], bars, len(node.values) - len(shown), place in observed)
        )
    return Diagram(boxes, arcs)


def report(inference: Inference) -> list[Block]:
    """The display of a network. Nobody asked for its bounds, so none may take a long search."""
    nodes = inference.tables.nodes
    arcs = sum(len(node.parents) for node in nodes)
    title = Sentence(f"A credal network with {markup.count(len(nodes), 'node')} and {markup.count(arcs, 'arc')}")
    cells = [(place, value) for place, node in enumerate(nodes) for value in node.values]

    def row(index: int) -> list[object]:
        place, value = cells[index]
        bounds = _bounds(inference, place, value, UNCONDITIONAL, short_only=True)
        parents = ", ".join(map(variable_name, nodes[place].parents))
        return [variable_name(nodes[place].name), parents, markup.name(value), *(bounds or ["not yet known"] * 2)]

    table = Table(["variable", "parents", "value", "lower", "upper"], len(cells), row)
    if len(nodes) > SHOWN_NODES:
        return [title, table]
    return [title, Picture(lambda: diagram(inference, UNCONDITIONAL, short_only=True).svg()), table]
