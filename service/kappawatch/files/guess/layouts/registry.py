"""Every layout, in the order in which they are tried."""

from kappawatch.files.guess.layouts import column_pairs, long, per_coder, raters_as_rows, wide
from kappawatch.files.guess.layouts.base import TableLayout

LAYOUTS: list[TableLayout] = [
    raters_as_rows.RatersAsRows(),
    long.Long(),
    column_pairs.ColumnPairs(),
    per_coder.PerCoder(),
    wide.Wide(),  # takes whatever is left
]
