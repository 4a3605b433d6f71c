"""A line of a notebook's output that can be rewritten and erased."""

import sys
from typing import Any


def is_in_kernel() -> bool:
    """Whether this process is the kernel of a notebook."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


class NotebookLine:
    """A file for a progress bar. On stderr, a finished bar would leave an empty red band."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if line := text.strip():
            if self._handle is None:
                self._handle = display({"text/plain": line}, raw=True, display_id=True)
            else:
                self._handle.update({"text/plain": line}, raw=True)

    def flush(self) -> None:
        """Each line is sent as it is written."""

    def erase(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/html": "<span></span>", "text/plain": ""}, raw=True)
