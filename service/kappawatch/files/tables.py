"""The shapes that a file takes on its way through the reader."""

import glob
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.values import as_number, category_name, folded
from kappawatch.files.choices import AmbiguousFileError, Choice
from kappawatch.stats.caching import cached_property


class InputFile(NamedTuple):
    name: str
    content: bytes
    in_folder: bool = False  # found in a folder, and not named by the user


@dataclass(frozen=True)
class TableSource:
    """A file, or one sheet of it."""

    file: str
    sheet: str | None = None
    unit: str = "line"  # what the user's editor calls a row
    delimiter: str | None = None
    zipped: bool = False

    def __str__(self) -> str:
        return self.file if self.sheet is None else f'{self.file}, sheet "{self.sheet}"'

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.file.replace("\\", "/"))

    @property
    def has_semicolons(self) -> bool:
        """Whether semicolons part the cells, as they do where the comma is decimal."""
        return self.delimiter == ";"

    def error(self, cause: str, line: int | None = None, column: str | None = None) -> InvalidInputError:
        """Return an error that names this place, for the caller to raise."""
        place = str(self)
        if line is not None:
            place += f", {self.unit} {line}"
        if column is not None:
            place += f', column "{column}"'
        return InvalidInputError(f"{place}: {cause}")

    def ask(
        self, cause: str, *choices: Choice, line: int | None = None, column: str | None = None
    ) -> InvalidInputError:
        """Return an error that names this place and offers choices, the likeliest first, for the caller to raise."""
        error = self.error(cause, line, column)
        return AmbiguousFileError(str(error), choices) if choices else error


@dataclass(eq=False)
class Grid:
    """Rows of text as they stand in the file, title and empty rows included."""

    source: TableSource
    rows: list[list[str]]
    lines: Sequence[int]
    names: list[str] | None = None  # where the format keeps them apart from the rows
    hidden: bool = False


@dataclass(eq=False)
class Records:
    """The objects of a JSON or JSON Lines file."""

    source: TableSource
    objects: list[dict[str, Any]]
    lines: Sequence[int]


RawTable = Grid | Records  # a file or sheet as opened, before its header is known


@dataclass(eq=False)
class Column:
    name: str
    cells: list[str]  # without surrounding spaces
    named: bool = True
    padded: Mapping[int, str] = field(default_factory=dict)  # by line, the cells with their surrounding spaces
    title: str = ""  # its name without the path or prefix that the format adds
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.retitle(self.title or self.name)

    def retitle(self, title: str) -> None:
        self.title = title
        self.key = name_key(title)

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs, however it is spelled."""
        counts: Counter[str] = Counter()
        for cell, count in Counter(self.cells).items():
            if cell:
                counts[value_key(cell)] += count
        return counts

    @cached_property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(eq=False)
class Table:
    """Columns of equal length, without the empty rows."""

    source: TableSource
    columns: list[Column]
    lines: list[int]
    positions: list[int]  # of each row below the header, from 1, counting empty rows
    has_header: bool = True

    @cached_property
    def numbers(self) -> dict[Column, int]:
        """Each column's number, from 1."""
        return {column: number for number, column in enumerate(self.columns, 1)}

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        by_name = defaultdict(list)
        for column in self.columns:
            by_name[column.name].append(column)
        return dict(by_name)

    def find(self, name: str) -> Column | None:
        """Return the column that a user means by a name or, failing that, by a number from 1."""
        matches = self._named(name)
        if len(matches) > 1:
            raise self.source.error(f'several columns are named "{name}". Give its number instead, counting from 1.')
        if matches:
            return matches[0]
        return next((column for column, number in self.numbers.items() if str(number) == name), None)

    def find_all(self, name: str) -> list[Column]:
        """Return every column of a name, in which * stands for any text, or else the column of that number."""
        matches = self._named(name) or [column for column in self.columns if fits_pattern(column.name, name)]
        return matches or list(filter(None, [self.find(name)]))

    def _named(self, name: str) -> list[Column]:
        key = name_key(name)
        return self._by_name.get(name.strip()) or [each for each in self.columns if each.key == key]

    def require(self, name: str, flag: str) -> Column:
        """Return the column that a flag names, or refuse the flag."""
        if column := self.find(name):
            return column
        raise self._no_column(name, flag)

    def column(self, reference: str | int) -> Column:
        """Return the column that a mapping refers to, by its name or its number, or refuse the mapping."""
        if isinstance(reference, str):
            return self.require(reference, "the mapping")
        if not 1 <= reference <= len(self.columns):
            raise self._no_column(str(reference), "the mapping")
        return self.columns[reference - 1]

    def reference(self, column: Column) -> str | int:
        """Return how a mapping refers to the column: by its name, or by its number if the name is not its alone."""
        return column.name if self._by_name.get(column.name.strip()) == [column] else self.numbers[column]

    def take(self, rows: list[int]) -> "Table":
        """Return a table of the rows with these indexes."""
        return replace(
            self,
            columns=[replace(column, cells=[column.cells[row] for row in rows]) for column in self.columns],
            lines=[self.lines[row] for row in rows],
            positions=[self.positions[row] for row in rows],
        )

    def cell_error(self, cause: str, column: Column, cell: str) -> InvalidInputError:
        """Return an error at the first row that has this cell in the column."""
        return self.source.error(cause, self.lines[column.cells.index(cell)], column.name)

    def _no_column(self, name: str, asker: str) -> InvalidInputError:
        return self.source.error(f'there is no column "{name}" for {asker}. The columns are {quote_all(self.columns)}.')


def count_repeats(rows: Iterable[Hashable]) -> int:
    """Return how many rows equal an earlier one.

    Their 64-bit hashes are compared, which takes a fraction of the time and memory of a set.
    """
    hashes = np.sort(np.fromiter(map(hash, rows), np.int64))
    return int(np.count_nonzero(hashes[1:] == hashes[:-1]))


def name_key(name: str) -> str:
    """Return a name without case, spaces and punctuation: "Worker ID" and "worker_id" are both "workerid"."""
    return re.sub(r"[\s_.:()\[\]/-]+", "", folded(normalize("NFKC", name))) or name


def fits_pattern(name: str, pattern: str) -> bool:
    """Say whether the name fits a pattern in which only * is special, since brackets are common in names."""
    return fnmatchcase(name, "*".join(map(glob.escape, pattern.split("*"))))


def words(name: str) -> set[str]:
    """Return the words of a name such as "Final decision", "final_decision" or "finalDecision", without case."""
    return {word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*", name)}


def value_key(cell: str) -> str:
    """Return what all the spellings of one value have in common: "Yes" and "yes", or 1 and 1.0."""
    return folded(category_name(cell))


def cell_number(cell: str) -> float | None:
    """Return the number that the cell spells with a decimal point or comma, or None."""
    return as_number(cell.replace(",", "."))


def cell_text(value: object) -> str:
    """Return a value as it would stand in a CSV file, so that all formats are read by the same rules."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return category_name(value)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"  # the digits that a spreadsheet shows
    if isinstance(value, datetime | date | time):
        return value.isoformat()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def quote_all(things: Iterable[str | Column], most: int = 8) -> str:
    """Return names in quotes for a message, cut short if there are many."""
    names = [thing if isinstance(thing, str) else thing.name for thing in things]
    shown = ", ".join(quoted(name) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
