"""The errors that the package raises, named for what went wrong mathematically."""

from __future__ import annotations

from itertools import dropwhile
from typing import Any


class ImpreciseError(Exception):
    """The root of the package's errors. Catch it to catch any of them.

    Attributes
    ----------
    witness : object or None
        What shows the fault, where there is such a thing.

    See Also
    --------
    InputError, SureLossError, ConflictError, TooLargeError : Its kinds.

    Examples
    --------
    >>> issubclass(SureLossError, ImpreciseError)
    True
    """

    def __init__(self, message: str, witness: Any = None) -> None:
        super().__init__(message)
        self.witness = witness

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the user's own lines and the message. `%tb` and `%debug` still have every frame."""
        import sysconfig
        import traceback
        from pathlib import Path

        libraries = [str(Path(__file__).parent), sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")]
        frames = traceback.extract_tb(self.__traceback__)
        lines = []
        for frame in list(dropwhile(lambda frame: frame.name != "<module>", frames)) or frames:
            if not any(map(Path(frame.filename).is_relative_to, libraries)):
                where = "" if frame.name == "<module>" else f", in {frame.name}"
                lines.append(f"Line {frame.lineno}{where}:  {frame.line}")
        red, plain = "\x1b[31m", "\x1b[0m"
        return [*lines, f"{red}{type(self).__name__}{plain}: {self}", *getattr(self, "__notes__", ())]


class InputError(ImpreciseError, ValueError):
    """The input is malformed, or could be read in two ways.

    The message says what to write instead. It is also a `ValueError`.

    See Also
    --------
    ImpreciseError : The root of the package's errors.

    Examples
    --------
    >>> exact("1/0")
    Traceback (most recent call last):
    imprecise.errors.InputError: '1/0' divides by zero.
    """


class SureLossError(ImpreciseError):
    """The model contradicts itself: some bets that it accepts lose when they are taken together.

    Attributes
    ----------
    witness : Loss
        The stakes that lose.

    See Also
    --------
    LowerPrevision.avoids_sure_loss : Asks the question without raising an error.

    References
    ----------
    Quaeghebeur (2022), section 3.2.2.

    Examples
    --------
    >>> try:
    ...     AcceptableGambles(Space(["be", "jp"]), [[1, -5], [-4, 1]]).lower("be")
    ... except SureLossError as error:
    ...     error.witness.check()
    True
    """


class ConflictError(ImpreciseError):
    """The evidence is impossible, or the sources leave nothing in common.

    See Also
    --------
    SureLossError : For a model that contradicts itself.

    Examples
    --------
    >>> update(Space(["a", "b"]).pmf([1, 0]), Bayes("b"))
    Traceback (most recent call last):
    imprecise.errors.ConflictError: The evidence has probability zero...
    """


class TooLargeError(ImpreciseError):
    """The answer would pass one of the `limits`, or a fixed limit such as that on the number of outcomes.

    See Also
    --------
    limits : The limits that you can raise.

    Examples
    --------
    >>> models.probability_intervals(Space(range(60)), [0] * 60, ["1/25"] * 60).vertices
    Traceback (most recent call last):
    imprecise.errors.TooLargeError: ...
    """


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, during a search that has proved something already; `witness` holds that."""

    def __init__(self, message: str, witness: object) -> None:
        super().__init__(message)
        self.witness = witness
