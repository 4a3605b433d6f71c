"""The credal sets that the functions of `models` return."""

from imprecise.credal import CredalSet, Named, Parameter


class NamedModel(CredalSet):
    """A credal set that remembers its `name` in `models` and its `parameters`.

    >>> M = models.linear_vacuous(Space(["a", "b"]), [0.5, 0.5], 0.1)
    >>> M.name, M.parameters
    ('linear_vacuous', {'centre': (1/2, 1/2), 'd': 1/10})
    """

    def __init__(self, description: Named) -> None:
        super().__init__(description)
        self.name, self._recipe = description.recipe.name, description.recipe

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The arguments that built it, as they were read."""
        return self._recipe.parameters()
