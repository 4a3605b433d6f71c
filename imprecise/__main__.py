"""Recompute the published results, or redraw their figures."""

import argparse
import sys

from imprecise import textbook


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m imprecise", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("verify", help="print each result beside its published value; fail on a mismatch")
    commands.add_parser("figures", help="draw the figures as SVG, PDF and PNG").add_argument("folder")
    options = parser.parse_args(arguments)
    if options.command == "figures":
        try:
            paths = textbook.draw_figures(options.folder)
        except OSError as error:
            parser.error(f"cannot write to {options.folder}: {error.strerror}")
        print(f"Wrote {len(paths)} files to {options.folder}")
        return 0
    verification = textbook.verify(textbook.RESULTS)
    for module in textbook.PUBLICATIONS:
        if module.MISPRINTS:
            print(f"Misprints in {module.SOURCE}", *(f"- {line}" for line in module.MISPRINTS), "", sep="\n")
    print(verification)
    return int(not verification)


if __name__ == "__main__":
    sys.exit(main())
