"""Tables with a row per rater and a column per item."""

from dataclasses import replace

from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.guess.columns import is_aside
from kappawatch.sources.files.guess.layouts.rater_columns import all_numbers
from kappawatch.sources.files.tables import Column, Table


def transposed(table: Table, context: Context) -> Table:
    """A table with a row per rater, as one with a column per rater."""
    options = context.options
    ignored = [table.find(name) for name in options.ignore]
    aside = [
        column
        for column in table.columns
        if is_aside(column) or column.key in (*vocabulary.TIME, *vocabulary.MAYBE_TIME)
    ]
    columns = [column for column in table.columns if column not in ignored + aside]
    if not columns:
        raise table.source.error("no column holds labels.")
    people = [column for keys in (vocabulary.RATER, vocabulary.MAYBE_RATER) for column in columns if column.key in keys]
    first = table.require(options.rater, "--rater") if options.rater else next(iter(people), columns[0])
    columns = [column for column in columns if column is first or column not in people]
    values = {value for column in columns if column is not first for value in column.counts}
    names = [f"{table.source.unit} {line}" for line in table.lines]
    if options.rater or people or not (values & first.counts.keys() or all_numbers([first])):
        names, columns = first.cells, [column for column in columns if column is not first]
    elif len(first.counts) == len(first.cells) and (not first.named or first.counts.keys() - values):
        if not table.has_header and len(first.counts.keys() & values) > len(first.counts) / 2:
            return _turned(table, names, columns)
        raise table.source.error(
            f'"{first.name}" could hold the raters\' names or their labels. If names, say --rater 1; if labels, add '
            "a column of names."
        )
    if "" in names:
        raise table.source.error("the rater is empty.", table.lines[names.index("")], first.name)
    return _turned(table, names, columns)


def _turned(table: Table, names: list[str], columns: list[Column]) -> Table:
    items = [column.name if table.has_header else f"{table.source.path.stem} {column.name}" for column in columns]
    rows = zip(*(column.cells for column in columns), strict=True)
    turned = [
        Column("header" if table.has_header else "position", items),
        *(Column(name, list(cells)) for name, cells in zip(names, rows, strict=False)),
    ]
    numbers = {column: number for number, column in enumerate(table.columns, 1)}
    places = [numbers[column] for column in columns]
    return Table(replace(table.source, unit="column"), turned, places, places, notes=table.notes)
