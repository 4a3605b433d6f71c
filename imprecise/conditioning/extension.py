"""Layers that are pmfs, and their extension to another space whose outcomes the atoms constrain."""

from collections.abc import Sequence

from imprecise.arithmetic import precision_of
from imprecise.conditioning.layered import ConditionalEnvelope
from imprecise.core import Pmf, Space, read_space
from imprecise.errors import InputError
from imprecise.evidence import MassFunction
from imprecise.inputs import named
from imprecise.spaces import ByOutcome, Event, EventLike, Label, event_from_mask, mask_of, read_values
from imprecise.spaces.statements import P, Statement, with_precision


class PmfLayers(ConditionalEnvelope):
    """What full and partial conditional probabilities share."""

    def __init__(self, space: Space, layers: Sequence[Pmf], free: Sequence[int]) -> None:
        self.layers = tuple(layers)
        super().__init__(space, [MassFunction.of(pmf) for pmf in layers], free)

    def _statements(self) -> list[Statement]:
        # Lower bounds that total one fix the pmf.
        statements = []
        for pmf, free in zip(self.layers, self._free, strict=True):
            given = ~event_from_mask(self.space, free)
            for outcome in pmf.support:
                statements.append(with_precision(P({outcome}, given=given) >= pmf[outcome], precision_of(pmf)))
        return statements

    def _extension(self, compatible: ByOutcome[EventLike], space: Space) -> tuple[list[MassFunction], list[int]]:
        """The layers and their free outcomes, carried to `space` by the multivalued mapping."""
        images = _read_images(self.space, compatible, read_space(space))
        free_images = []
        for free in self._free:
            image = 0
            for atom in event_from_mask(self.space, free):
                image |= mask_of(images[atom])
            free_images.append(image)
        return [MassFunction.from_multivalued(pmf, images, space) for pmf in self.layers], free_images


def _read_images(atoms: Space, compatible: ByOutcome[EventLike], space: Space) -> dict[Label, Event]:
    """The outcomes that each atom allows. Every atom has some, and every outcome has an atom."""
    listed = read_values(atoms, compatible, complete="set of compatible outcomes")
    images, missing = {}, space.event(space)
    for atom, item in zip(atoms, listed, strict=True):
        image = named(f"The atom {atom!r}", Event, space, item)
        if image.is_empty:
            raise InputError(f"The atom {atom!r} is compatible with nothing; remove it, or give it an outcome.")
        images[atom] = image
        missing -= image
    if not missing.is_empty:
        raise InputError(f"{missing} is compatible with no atom of {atoms}; remove it, or give it one.")
    return images
