"""Credal sets on the simplex, with the coordinates of their vertices."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from imprecise.credal import CredalSet
from imprecise.errors import InputError
from imprecise.inputs import read_list
from imprecise.plotting import solid
from imprecise.plotting.looks import Look, restyled
from imprecise.plotting.projection import Point
from imprecise.plotting.scene import UP, Scene
from imprecise.spaces import Label

VertexLabels = Iterable[Label] | Mapping[Any, Label]

# By default, vertices get their coordinates only if these stay legible.
MOST_LABELS = 8
LONG_DENOMINATOR = 1000

LIFT = Fraction(1, 30)  # on a segment one set would hide another, so each goes this far above the last


def read_vertex_labels(credal: CredalSet, labels: VertexLabels | None) -> list[tuple[Point, Label]]:
    if labels is None:
        return []
    vertices = list(credal.vertices)
    if isinstance(labels, Mapping):
        pairs = [(credal.space.pmf(list(p) if isinstance(p, tuple) else p), name) for p, name in labels.items()]
        for pmf, name in pairs:
            if pmf not in vertices:
                raise InputError(f"{pmf}, which is to be {name!r}, is no vertex; for any other point, use annotate.")
        return [(pmf.values(), name) for pmf, name in pairs]
    names = read_list(labels, "vertex labels", ordered=True)
    if len(names) != len(vertices):
        raise InputError(f"Got {len(names)} labels for {len(vertices)} vertices; give one for each, in their order.")
    return [(vertex.values(), name) for vertex, name in zip(vertices, names, strict=True) if name is not None]


def draw_set(
    scene: Scene,
    credal: CredalSet,
    label: object,
    coordinates: bool | None,
    vertex_labels: VertexLabels | None,
    look: Look,
) -> None:
    names = read_vertex_labels(credal, vertex_labels)
    height = LIFT * len(scene.sets) if len(scene.space) == 2 else Fraction(0)
    scene.sets.append(credal)
    vertices = [vertex.values() for vertex in credal.vertices]
    marks = solid.marks_of(credal, scene.projection, scene.next_series(), dots=coordinates is not False)
    surroundings = vertices if len(vertices) > 1 else scene.corners

    def lifted(point: Point) -> Point:
        return (*point, height) if height else point

    marks = [mark._replace(points=list(map(lifted, mark.points))) for mark in marks]
    scene.draw(*restyled(marks, look), label=label)
    for point, name in names:
        scene.write(lifted(point), name, UP if len(scene.space) == 2 else scene.away(point, surroundings))
    if coordinates is None and vertex_labels is None:
        are_short = all(x.denominator < LONG_DENOMINATOR for vertex in vertices for x in vertex)
        coordinates = len(vertices) <= MOST_LABELS and are_short
    for vertex in vertices if coordinates else ():
        if len(scene.space) == 2:
            # The first set is labelled from below, and those that are lifted from above.
            sideways = 0.2 * np.sign(scene.away(vertex, vertices)[0])
            scene.write_fractions(lifted(vertex), vertex, np.array([sideways, 1.0 if height else -1.0]))
        elif vertex not in scene.corners:  # a corner has its outcome's name
            scene.write_fractions(vertex, vertex, scene.away(vertex, surroundings))
    scene.fit()
