"""Prints the table of kappawatch's speed on both databases. Linux only.

python -m benchmarks.table [ROW ...] [--engine SQLite]

To add a row, write a function from a database's name to a list of `Figure`, and name it in `ROWS`.
"""

import argparse
import sys
import time
from collections.abc import Callable

from benchmarks import bulk, client, ingest, items, recompute, refresh, shapes, small_requests, trickle, webhooks
from benchmarks.figures import Figure
from benchmarks.labels import ENGINES

Measure = Callable[[str], list[Figure]]

ROWS: dict[str, Measure] = {
    "trickle": trickle.measure,
    "recompute": recompute.against_the_script,
    "questions": refresh.many_questions,
    "lists": items.ten_times_the_labels,
    "people": items.beside_exports,
    "multilabel": shapes.multilabel,
    "continuous": shapes.continuous,
    "crowd": shapes.crowd,
    "orders": bulk.orders,
    "report": bulk.reporting,
    "export": bulk.exporting,
    "import": bulk.importing,
    "client": client.sending,
    "statements": small_requests.statements,
    "projects": small_requests.projects_page,
    "help": small_requests.help_command,
    "uploads": webhooks.beside_small_uploads,
}
# These have no target or take long, so they run only when they are named.
MORE_ROWS: dict[str, Measure] = {
    "memory": recompute.memory,
    "ten-million": recompute.ten_million,
    "batches": ingest.batches,
    "singles": ingest.singles,
    "beside-import": ingest.beside_long_work,
    "large-webhooks": webhooks.largest,
    "busy": webhooks.beside_everything,
}


def main() -> None:
    known = ROWS | MORE_ROWS
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; by name: {', '.join(MORE_ROWS)}")
    parser.add_argument("--engine", choices=ENGINES)
    options = parser.parse_args()
    if unknown := set(options.rows) - set(known):
        parser.error(f"there is no row {', '.join(sorted(unknown))}")
    engines = [options.engine] if options.engine else ENGINES

    began = time.monotonic()
    print(f"| Work | {' | '.join(engines)} | Target |\n|---|{'--:|' * len(engines)}--:|", flush=True)
    for name in options.rows or ROWS:
        cells: dict[tuple[str, str], dict[str, str]] = {}
        for engine in engines:
            for figure in known[name](engine):
                cells.setdefault((figure.work, figure.target), {})[engine] = figure.shown
        for (work, target), shown in cells.items():
            print(f"| {work} | {' | '.join(shown.get(engine, '') for engine in engines)} | {target} |", flush=True)
    print(f"\nThat took {(time.monotonic() - began) / 60:.1f} minutes.", file=sys.stderr)


if __name__ == "__main__":
    main()
