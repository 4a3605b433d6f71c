"""Reading and writing whole files."""

import os
import secrets
import shutil
from pathlib import Path
from typing import Any

from imprecise.basics.space import Space
from imprecise.errors import InputError
from imprecise.storage import cdd_format, json_format

CDD_SUFFIXES = (".ine", ".ext")


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a model exactly: as JSON, or a credal set as cdd's `.ine` or `.ext`. A failure leaves the old file whole.

    >>> M = CredalSet.from_statements(Space(["a", "b"]), [P("a") >= 1/3])
    >>> save(M, "model.json")
    >>> load("model.json").statements
    (P(a) >= 1/3,)
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path is a {type(path).__name__}; write save(model, path).")
    suffix = Path(path).suffix.lower()
    text = cdd_format.write(model, suffix) if suffix in CDD_SUFFIXES else json_format.write(model)
    target = Path(path).expanduser().resolve()  # through a link, not over it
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


def load(path: str | os.PathLike[str], space: Space | None = None) -> Any:
    """Read what `save` wrote, or a cdd or lrs file that describes a credal set. Loading runs no code.

    `space` names the columns of a cdd file that has no labels; by default they are 0, 1, ...

    >>> save(CredalSet.vacuous(Space(["a", "b"])), "model.ext")
    >>> load("model.ext").vertices
    ((0, 1), (1, 0))
    """
    path = Path(path).expanduser()
    try:
        text = path.read_text(encoding="utf-8-sig")
        suffix = path.suffix.lower()
        model = cdd_format.read(text, suffix, space) if suffix in CDD_SUFFIXES else json_format.read(text)
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text; save it with that encoding.") from None
    except InputError as error:
        raise InputError(f"Cannot load {path.name}. {error}") from None
    if space is not None and getattr(model, "space", model) != space:
        raise InputError(f"{path.name} is on {getattr(model, 'space', model)}, not on {space}; leave space= out.")
    return model
