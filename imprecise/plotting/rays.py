"""Conditioning as a central projection.

A pmf p is a mixture of p(.|B) and p(.|not B), so to condition on B is to follow the ray from the latter through p.
"""

from fractions import Fraction
from itertools import combinations_with_replacement

from imprecise.core import ConditioningRule
from imprecise.credal import CredalSet
from imprecise.plotting.marks import Mark
from imprecise.plotting.projection import Point, between
from imprecise.plotting.scene import Scene
from imprecise.spaces import Event, PmfLike

FAN_STEPS = 6  # along each edge of the event's face


def draw_arrow(scene: Scene, start: PmfLike, end: PmfLike) -> None:
    scene.draw(Mark("arrow", [scene.space.pmf(start).values(), scene.space.pmf(end).values()], width=0.8))


def draw_rays(scene: Scene, credal: CredalSet, event: Event, rule: ConditioningRule) -> None:
    inside = event.indicator
    outside = 1 - inside
    face = [corner for corner, flag in zip(scene.corners, inside, strict=True) if flag]
    for vertex in credal.vertices:
        probability = vertex.expectation(inside)
        if probability == 0 and rule == "regular":
            scene.draw(Mark("ring", [vertex.values()], width=7))
        elif probability == 0:
            _draw_fan(scene, vertex.values(), face)
        elif probability < 1:
            draw_arrow(scene, vertex * outside / (1 - probability), vertex * inside / probability)
        elif sum(outside) == 1:
            # The vertex stays put. It has a ray of its own only if all rays start from one corner.
            draw_arrow(scene, outside, vertex)


def _draw_fan(scene: Scene, start: Point, face: list[tuple[Fraction, ...]]) -> None:
    """Arrows to points all along the edges of a face, which stand for the vacuous model on it."""
    shares = [Fraction(step, FAN_STEPS) for step in range(FAN_STEPS + 1)]
    ends = {between(one, other, share) for one, other in combinations_with_replacement(face, 2) for share in shares}
    for end in sorted(ends):
        scene.draw(Mark("arrow", [start, end], width=0.6, faint=True))
