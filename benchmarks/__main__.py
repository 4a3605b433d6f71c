"""Print the benchmark tables as Markdown."""

import argparse
import random
import sys

# Loaded before any timing, for us and for the peers alike.
import flint  # noqa: F401
import highspy  # noqa: F401
import pyds  # noqa: F401

from benchmarks import derived, engine, logic, markov, measures, networks, sampling, sweep, symbols, theories
from benchmarks.harness import HEADER, report

TABLES = {
    "usual": [engine.usual, theories.usual, logic.usual, symbols.usual, networks.usual, markov.usual, measures.usual],
    "awkward": [engine.awkward],
    "tenfold": [engine.tenfold, theories.tenfold, logic.tenfold, markov.tenfold, measures.tenfold, sampling.tenfold],
}
OTHERS = {
    "chains": derived.table,
    "beam": sampling.beam_table,
    "coverage": sampling.coverage_table,
    "sweep": sweep.table,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join([*TABLES, *OTHERS])}; all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="run the workloads whose names hold this text")
    parser.add_argument("--patience", type=float, default=30, help="seconds after which a peer is stopped")
    options = parser.parse_args()
    sound = True
    for table in options.tables or [*TABLES, *OTHERS]:
        print(f"\n### {table}\n")
        if table in OTHERS:
            OTHERS[table](options.seed)
            continue
        print(HEADER, flush=True)
        for source in TABLES[table]:
            for workload in source(random.Random(options.seed)):
                if options.only in workload.name:
                    sound &= report(workload, options.patience, with_peers=table != "tenfold")
    return int(not sound)


if __name__ == "__main__":
    sys.exit(main())
