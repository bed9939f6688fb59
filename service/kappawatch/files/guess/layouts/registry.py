"""Every layout, in the order in which they are tried."""

from kappawatch.files.guess.layouts import column_pairs, counts, long, per_coder, raters_as_rows, references, wide
from kappawatch.files.guess.layouts.base import TableLayout

LAYOUTS: list[TableLayout] = [
    raters_as_rows.RatersAsRows(),
    counts.ConfusionLayout(),
    counts.Counts(),
    long.Long(),
    references.ReferenceLayout(),
    column_pairs.ColumnPairs(),
    per_coder.PerCoder(),
    wide.Wide(),  # takes whatever is left
]
