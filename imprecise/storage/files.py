"""Reading and writing whole files."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

from imprecise.core import Space
from imprecise.errors import InputError
from imprecise.inputs import read_choice
from imprecise.storage import cdd_format, json_format, uai_format
from imprecise.storage.codec import Savable
from imprecise.storage.records import space_of
from imprecise.storage.uai_format import Order

CDD_SUFFIXES = (".ine", ".ext")
WRITERS: dict[str, Callable[[Savable], str]] = {
    ".json": json_format.write,
    ".txt": json_format.write,
    ".ine": partial(cdd_format.write, suffix=".ine"),
    ".ext": partial(cdd_format.write, suffix=".ext"),
    ".uai": uai_format.write,
}
# These suffixes only choose the advice in an error.
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xls", ".xlsx", ".xlsm", ".ods", ".parquet", ".feather", ".dta", ".sav"}
FIGURE_SUFFIXES = {".png", ".svg", ".pdf", ".eps", ".ps", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"}
LATEX_SUFFIXES = {".tex", ".tikz", ".pgf"}
# Every JSON model has this field.
SIGNATURE = re.compile(rb'"format"\s*:\s*"imprecise"')


def save(model: Savable, path: str | os.PathLike[str]) -> None:
    """Write a model exactly: as JSON, a credal set as cdd's `.ine` or `.ext`, or a network as `.uai`.

    A failure leaves the old file whole.

    Parameters
    ----------
    model : Model or other object
        JSON also takes a space, an event, a gamble, a variable, a Jeffrey image, a pmf with radicals, a formula, a
        band, a Markov chain or a decision tree.
    path : str or Path
        The suffix picks the format: `.ine` for inequalities, `.ext` for vertices, `.uai` for a network, and `.json`,
        `.txt` or none for JSON. A file of that name is replaced.

    Raises
    ------
    InputError
        If it has any other suffix, or the format cannot hold the model.
    FileNotFoundError
        If the folder does not exist.

    See Also
    --------
    load : Reads it back.
    plotting.save_figure : Writes a picture.

    Examples
    --------
    >>> M = CredalSet.from_statements(Space(["a", "b"]), [P("a") >= 1/3])
    >>> save(M, "model.json")
    >>> load("model.json").statements
    (P(a) >= 1/3,)
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path is a {type(path).__name__}; write save(model, path).")
    suffix = Path(path).suffix.lower()
    if _is_foreign(suffix):
        raise InputError(
            f"Cannot save {Path(path).name}: save writes .json, .ine, .ext and .uai. {_how_to_write(suffix)}"
        )
    text = WRITERS.get(suffix, json_format.write)(model)
    _write_atomically(Path(path).expanduser().resolve(), text)  # through a link, not over it


def _is_foreign(suffix: str) -> bool:
    """Whether a suffix could be another format's. The end of a name such as `delta=0.25` could not."""
    is_suffix = suffix[1:].isalnum() and not suffix[1:].isdecimal()
    return is_suffix and suffix not in WRITERS


def _write_atomically(target: Path, text: str) -> None:
    """Write a draft beside the target, and rename it only once it is whole."""
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {target.parent} to save {target.name} in.")
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


# The file decides what comes back, so the type is Any, as for json.load. With the union `Savable`, even
# load(path).lower(A) would need an isinstance first. A caller who wants checks writes `M: CredalSet = load(path)`.
def load(
    path: str | os.PathLike[str], space: Space | None = None, *, order: Order | None = None, normalise: bool = False
) -> Any:
    """Read what `save` wrote, a cdd or lrs file that describes a credal set, or a `.uai` network. Loading runs no code.

    Parameters
    ----------
    path : str or Path
        A cdd or lrs file must end in `.ine` or `.ext`, and a UAI file in `.uai`.
    space : Space, optional
        It names the columns of a cdd file that has no labels; by default they are 0, 1, ... Any other file must be on
        this space.
    order : {"standard", "pyagrum", "pgmpy"}, optional
        Which program wrote a `.uai` file of the type BAYES; each lists a table's numbers in its own order. By default
        it is the standard's, and a file that shows a sign of another is refused.
    normalise : bool, default False
        Divide each row of a `.uai` file by its total.

    Returns
    -------
    object
        What was saved as JSON, a `CredalSet` from a cdd or lrs file, or a `CredalNetwork` from a UAI file.

    Raises
    ------
    InputError
        If the file is damaged, has another format or a newer version, describes no credal set, or is not on `space`.
    FileNotFoundError
        If there is no such file.

    See Also
    --------
    save : Writes these files.

    Examples
    --------
    >>> save(CredalSet.vacuous(Space(["a", "b"])), "model.ext")
    >>> load("model.ext").vertices
    ((0, 1), (1, 0))
    """
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    content = path.read_bytes()
    # The content decides, because the first release wrote JSON under every suffix but cdd's.
    is_ours = SIGNATURE.search(content) is not None
    if _is_foreign(suffix) and not is_ours:
        raise InputError(f"Cannot load {path.name}: load reads .json, .ine, .ext and .uai. {_how_to_read(suffix)}")
    if normalise and (suffix != ".uai" or is_ours):
        raise InputError("normalise= is for the rows of a .uai file; leave it out.")
    if order is not None:
        read_choice(order, get_args(Order), "order")
        if suffix != ".uai" or is_ours:
            raise InputError("order= is for the tables of a .uai file; leave it out.")
    model: Savable
    try:
        text = content.decode("utf-8-sig")
        if suffix in CDD_SUFFIXES:
            model = cdd_format.read(text, suffix, space)
        elif is_ours or text.lstrip().startswith("{"):
            model = json_format.read(text)
        elif suffix == ".uai":
            model = uai_format.read(text, order, normalise)
        else:
            raise InputError(
                "It is not a file that imprecise.save wrote. "
                "Give a cdd or lrs file the suffix .ine or .ext and a network .uai, and read a table with pandas."
            )
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text; save it with that encoding.") from None
    except InputError as error:
        raise InputError(f"Cannot load {path.name}. {error}") from None
    found = space_of(model)
    if space is not None and found != space:
        raise InputError(f"{path.name} is on {found}, not on {space}; leave space= out.")
    return model


def _how_to_write(suffix: str) -> str:
    if suffix in TABLE_SUFFIXES:
        return (
            "Write a table with pandas. For the vertices of a credal set M, that is "
            "pandas.DataFrame(list(M.vertices), columns=list(M.space)).to_csv(path, index=False)."
        )
    if suffix in FIGURE_SUFFIXES:
        return "For a figure in SVG, PDF or PNG, use plotting.save_figure(plot(model), path)."
    if suffix in LATEX_SUFFIXES:
        return "For LaTeX, write the text of model.to_latex(), or of plotting.to_tikz(plot(model))."
    return "End the name in .json to keep the model exactly."


def _how_to_read(suffix: str) -> str:
    if suffix in TABLE_SUFFIXES:
        return (
            "Read a table with pandas, as in table = pandas.read_csv(path) or pandas.read_excel(path). "
            "If each row is a pmf, pass it to CredalSet.from_points(Space(table.columns), table)."
        )
    return (
        "Give a cdd or lrs file the suffix .ine or .ext, and a UAI file .uai. "
        "Open any other with the program that wrote it."
    )
