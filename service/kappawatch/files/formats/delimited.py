"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from kappawatch.files import limits, own_export
from kappawatch.files.tables import Grid, TableSource

_DELIMITERS = "\t;,|"  # on a tie the first wins: in "1,5;2,5" the commas are decimal
_SEP_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SAMPLE_ROWS = 100

csv.field_size_limit(limits.BYTES)  # a cell may hold a whole document


def read_delimited(source: TableSource, text: str) -> Grid:
    if "\0" in text[:4]:
        raise source.error("is not text in this encoding. Save it as UTF-8, or name its encoding with --encoding.")
    limits.check_cells(str(source), max(text.count("\n"), text.count("\r")), 1)
    lines = io.StringIO(text, newline="").readlines() or [""]
    _check_long_lines(source, lines)
    if told := _SEP_LINE.fullmatch(lines[0]):
        lines[0] = ""
    for edge in (0, -1):  # a table copied from a chat or a README
        if lines[edge].startswith("```"):
            lines[edge] = ""
    delimiter = told[1] if told and told[1] in _DELIMITERS else _find_delimiter(lines)
    source = replace(source, delimiter=delimiter)
    exact = own_export.is_header(lines[0].rstrip("\r\n").split(delimiter))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=not exact)
    rows, starts = [], []
    start = width = 0
    # Equal cells share one object. That saves memory, and makes every later pass over the rows quicker.
    shared: dict[str, str] = {}
    for row in reader:
        end = reader.line_num
        if end > start + 1 or end == len(lines):
            _check_quotes(source, lines[start:end], start + 1)
        row[:] = map(shared.setdefault, row, row)
        rows.append(row)
        starts.append(start + 1)
        start = end
        if len(row) > width:
            width = len(row)
        if len(rows) * width > limits.CELLS:
            break
    limits.check_cells(str(source), len(rows), width)
    return Grid(source, rows, starts)


def _check_long_lines(source: TableSource, lines: list[str]) -> None:
    """Refuse a line with too many cells before it is cut, since a cell takes eight times its delimiter's memory."""
    for line in lines:
        if len(line) > limits.CELLS:
            limits.check_cells(str(source), 1, max(map(line.count, _DELIMITERS)) + 1)


def _find_delimiter(lines: list[str]) -> str:
    """Return the delimiter that cuts the most rows into the same number of cells."""

    def evenness(delimiter: str) -> float:
        rows = islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), _SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
        even = max((count for width, count in widths.items() if width > 1), default=0)
        cut = widths.total() - widths[1]
        if delimiter == "|" and widths[1]:  # more likely to join labels
            return 0
        return (even + cut) / max(widths.total(), 1)

    scores = {delimiter: evenness(delimiter) for delimiter in _DELIMITERS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _check_quotes(source: TableSource, lines: list[str], line: int) -> None:
    """Refuse a stray quote, which would swallow the rows below it without a word."""
    try:
        trimmed = (text.rstrip(" \r\n") + "\n" for text in lines)
        list(csv.reader(trimmed, delimiter=source.delimiter or ",", skipinitialspace=True, strict=True))
    except csv.Error:
        raise source.error(
            'a cell opens with a quote (") that is not closed at its end. Close it, and double any quote inside it.',
            line,
        ) from None
