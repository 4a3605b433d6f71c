"""Recompute the published results, or redraw their figures."""

import argparse
import io
import os
import sys

from imprecise.support import __version__


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="imprecise", description=__doc__)
    parser.add_argument("--version", action="version", version=f"imprecise {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("verify", help="print each result beside its published value; fail on a mismatch")
    figures = commands.add_parser("figures", help="draw the figures as SVG, PDF and PNG")
    figures.add_argument("folder", nargs="?", default="figures", help="where to write them (default: %(default)s)")
    return parser


def main(arguments: list[str] | None = None) -> int:
    """Run the command `imprecise`, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows takes cp1252, which lacks many symbols
    try:
        return _run(arguments)
    except BrokenPipeError:  # the reader has gone, as `head` does; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run(arguments: list[str] | None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)

    from imprecise import textbook  # slow to import, and --help and --version need none of it

    if options.command == "figures":
        try:
            paths = textbook.draw_figures(options.folder)
        except OSError as error:
            parser.error(f"cannot write to {options.folder}: {error.strerror}")
        print(f"Wrote {len(paths)} files to {options.folder}", flush=True)
        return 0

    verification = textbook.verify(textbook.RESULTS)
    for publication in textbook.PUBLICATIONS:
        if publication.MISPRINTS:
            print(f"Misprints in {publication.SOURCE}")
            for misprint in publication.MISPRINTS:
                print(f"- {misprint}")
            print()
    print(verification, flush=True)
    return 0 if verification else 1


if __name__ == "__main__":
    sys.exit(main())
