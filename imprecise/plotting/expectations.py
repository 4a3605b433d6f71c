"""A gamble's expectation as a function of the pmf: its level sets, its graph, and where it beats other gambles."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import cast

from matplotlib.figure import Figure

from imprecise.credal import CredalSet
from imprecise.display import around, markup
from imprecise.learning import linear_pool
from imprecise.plotting import solid, style
from imprecise.plotting.looks import Look, restyled
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import Point
from imprecise.plotting.scene import LEFT, UP, Scene
from imprecise.spaces import Gamble
from imprecise.spaces.statements import P, Statement, bets_of, payoff_of

GRAPH_HEIGHT = Fraction(1, 2)  # over a segment of length one


def draw_boundary(scene: Scene, statement: Statement, label: object = None, look: Look | None = None) -> bool:
    """Draw and label the pmfs that meet a statement's one bound with equality. False if none do, or all."""
    payoff = payoff_of(bets_of(statement)[0])
    boundary = CredalSet.from_statements(scene.space, [P(payoff) == 0])
    points = [vertex.values() for vertex in boundary.vertices]
    if not points or not any(payoff):
        return False
    words = style.words(statement) if label is None else markup.label(label)

    def draw(mark: Mark, label: str | None = None) -> None:
        scene.draw(*restyled([mark], look or {}), label=label)

    if len(points) > 2:  # a plane is easier to find by its colour than by a label at its edge
        draw(Mark("shade", around(points), scene.next_series(), width=0.5, opacity=0.14), words or None)
        return True
    if len(points) == 2:
        draw(Mark("line", points, width=0.8, dash="--"))
        # The label goes at the right end, or at the top of a vertical line.
        end = max(points, key=lambda point: scene.away(point, scene.corners) @ [1, 0.01])
        outwards = scene.away(end, points)
    else:
        draw(Mark("ring", points, width=5))
        end, outwards = points[0], UP
    if label is None:
        scene.labels.add(end, style.fitted([words], 26)[0], f"${statement.to_latex()}$", outwards)
    elif words:
        scene.write(end, words, outwards)
    return True


def draw_graph(scene: Scene, gamble: Gamble) -> None:
    """The graph over the segment, with its values at the corners and at the vertices of the sets drawn so far."""
    low, high = min(0, *gamble), max(0, *gamble)
    if scene.graph_scale is None:
        scene.graph_scale = GRAPH_HEIGHT / (high - low or 1)
        _make_room(cast(Figure, scene.ax.figure))
    scale = scene.graph_scale

    def above(point: Point, value: Fraction | int) -> Point:
        return (*point, value * scale)

    left = scene.corners[0]
    scene.draw(Mark("line", [above(left, low), above(left, high)], width=0.7))  # the vertical axis
    ends = [above(corner, payoff) for corner, payoff in zip(scene.corners, gamble, strict=True)]
    scene.draw(Mark("line", ends, scene.next_series(), width=1.6))
    vertices = [vertex.values() for credal in scene.sets for vertex in credal.vertices]
    for point in dict.fromkeys([*scene.corners, *vertices]):
        value = scene.space.pmf(point).expectation(gamble)
        if value:
            scene.draw(Mark("line", [point, above(point, value), above(left, value)], width=0.6, dash=":"))
            scene.write_fractions(above(left, value), [value], LEFT)
    scene.fit()


def _make_room(figure: Figure) -> None:
    """A figure that was made for a bare segment is too low for a graph."""
    if len(figure.axes) == 1 and figure.bbox.height < 2.5 * figure.dpi:
        figure.set_figheight(3)


def draw_regions(scene: Scene, options: Mapping[Hashable, Gamble]) -> None:
    """The region of each option: the pmfs under which no other option has a higher expectation."""
    size = len(scene.space)
    for name, gamble in options.items():
        region = CredalSet.from_statements(scene.space, [P(gamble - other) >= 0 for other in options.values()])
        if region.dimension < size - 1:
            continue  # best at most on a boundary
        series = scene.next_series()
        if size == 3:
            boundary = around([vertex.values() for vertex in region.vertices])
            scene.draw(Mark("shade", boundary, series, width=0.7, opacity=0.16))
        else:
            scene.draw(*solid.marks_of(region, scene.projection, series))
        scene.write(linear_pool(region.vertices).values(), name, UP if size == 2 else None)
