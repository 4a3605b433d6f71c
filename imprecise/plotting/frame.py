"""The simplex itself: its outline, the names of its corners, and a grid."""

from fractions import Fraction

from imprecise.credal import CredalSet
from imprecise.display import markup, text_of
from imprecise.plotting import solid, style
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import Point, between
from imprecise.plotting.scene import DOWN, Scene
from imprecise.spaces import names_of
from imprecise.spaces.statements import P

TICK_HEIGHT = Fraction(1, 60)  # on the segment


def draw_outline(scene: Scene) -> None:
    scene.ax.set_aspect("equal")
    scene.ax.set_axis_off()
    if len(scene.space) == 4:
        faces = solid.faces(CredalSet.vacuous(scene.space), scene.projection)
        scene.draw(*solid.edges(faces, series=None, width=0.9))
    else:
        scene.draw(Mark("line", [*scene.corners, scene.corners[0]], width=0.9))
    names = list(map(text_of, names_of(scene.space)))
    for name, text, corner in zip(names, style.fitted(names, 16), scene.corners, strict=True):
        outwards = scene.away(corner, scene.corners)
        if len(scene.space) == 3 and outwards[1] < 0 and len(name) > 6:
            outwards = DOWN  # beside the base, a long name would widen the picture
        scene.labels.add(corner, text, markup.latex_text(name), outwards, fixed=True, font=style.font(13))
    scene.fit()


def draw_grid(scene: Scene, divisions: int) -> None:
    shares = [Fraction(step, divisions) for step in range(1, divisions)]
    if len(scene.space) == 2:
        _draw_ruler(scene, shares)
        return
    triangle = scene.corners[:3]  # of a tetrahedron, the floor
    for k, corner in enumerate(triangle):
        before, after = triangle[k - 1], triangle[(k + 1) % 3]
        for share in shares:
            _draw_grid_line(scene, between(before, corner, share), between(after, corner, share), share)


def _draw_ruler(scene: Scene, shares: list[Fraction]) -> None:
    """Ticks for the probability of the second of two outcomes."""
    left, right = scene.corners
    for share in shares:
        tick = between(left, right, share)
        _draw_grid_line(scene, tick, (*tick, TICK_HEIGHT), share)
    title = P(scene.space.event({scene.space.outcomes[1]}))
    below_middle = (Fraction(1, 2), Fraction(1, 2), Fraction(-1, 12))
    scene.labels.add(below_middle, style.words(title), f"${title.to_latex()}$", DOWN, fixed=True, colour=style.GREY)


def _draw_grid_line(scene: Scene, tick: Point, far_end: Point, share: Fraction) -> None:
    scene.draw(Mark("line", [tick, far_end], width=0.4, faint=True))
    scene.write_fractions(tick, [share], scene.away(tick, [far_end]), is_tick=True)
