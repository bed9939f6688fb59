"""Reads a question's cells as values. What a cell means can depend on the others, so all files are seen together."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import inf

from kappawatch.declaration import Declaration
from kappawatch.errors import InvalidInputError
from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.entries import Entry
from kappawatch.sources.files.tables import cell_number, cell_text, quoted, value_key
from kappawatch.stats.caching import cached_property
from kappawatch.values import CODES_FOR_MISSING, Scalar, Value, as_number, check_value

_NOT_AVAILABLE = {"na", "n/a", "nan", "#n/a", "<na>", "n.a."}
_PLACEHOLDERS = {"-", "--", "–", "—", ".", "?", "null"}  # among numbers, as likely a gap as a category
SPREADSHEET_ERROR = re.compile(r"#(?:div/0!|value!|ref!|name\?|num!|null!|spill!|calc!)")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NEARLY_A_NUMBER = re.compile(r"[+-]?inf(?:inity)?|(?:[^\W\d]+\.? |~)[\d.]+|[\d.]+(?: [^\W\d]+| ?[?%])")
_AS_ON_A_KEYBOARD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("‘’“”–−", "''\"\"--")
_JOINS = ";,#"
_LONGEST_LIST = 100_000

Spelling = tuple[str, str | None]  # a cell, and the delimiter of its file


def read_values(entries: list[Entry], question: str, context: Context) -> Iterator[Value | None]:
    """The value of each entry, or None where it is missing. Each spelling is worked out once."""
    first: dict[Spelling, Entry] = {}
    for entry in entries:
        if not entry.origin.exact:
            first.setdefault((str(entry.cell), entry.origin.source.delimiter), entry)
    reader = _Reader(first, question, context)
    values = {spelling: reader.checked(reader.value(entry), entry) for spelling, entry in first.items()}
    several = any(isinstance(value, list) for value in values.values()) or reader.declaration.scale == "multilabel"
    if several:
        values = {key: value if value is None or isinstance(value, list) else [value] for key, value in values.items()}
    exact: dict[str, Value | None] = {}
    for entry in entries:
        if not entry.origin.exact:
            yield values[str(entry.cell), entry.origin.source.delimiter]
            continue
        if (key := repr(entry.cell)) not in exact:
            missing = not isinstance(entry.cell, list) and value_key(str(entry.cell)) in reader.missing
            exact[key] = None if missing else reader.checked(entry.cell, entry)
        yield exact[key]


class _Reader:
    def __init__(self, spellings: dict[Spelling, Entry], question: str, context: Context) -> None:
        self.options, self.rules = context.options, context.rules(question)
        self.declaration: Declaration = context.declaration(question)
        self.missing = {value_key(str(value)) for value in (*self.options.missing, *self.rules.missing)}
        self.declared = {value_key(name) for name in self.declaration.names}
        self.present = {value_key(_tidy(cell)) for cell, _ in spellings} - self.missing - {""}
        ordinary = self.present - _NOT_AVAILABLE - _PLACEHOLDERS
        ordinary = {value for value in ordinary if not SPREADSHEET_ERROR.fullmatch(value)}
        self.numeric = all(as_number(value) is not None or _DECIMAL_COMMA.fullmatch(value) for value in ordinary)
        self.numeric = self.numeric and (bool(ordinary) or self.declaration.ordered)
        self.known = ordinary | self.declared
        words = [value for value in ordinary if as_number(value) is None]
        self.nearly_numeric = len(words) <= 2 and len(ordinary) - len(words) >= 3
        self.commas = [value for value in ordinary if _DECIMAL_COMMA.fullmatch(value)]
        self.may_list = self.declaration.scale in (None, "multilabel")
        on_a_scale = self.declaration.ordered and not (self.declared or self.options.keep_na)
        self.codes_for_missing = _far_off_codes(ordinary) if on_a_scale else set()

    def checked(self, value: Value | None, entry: Entry) -> Value | None:
        if value is None:
            return None
        try:
            self.declaration.read(check_value(value))
        except InvalidInputError as error:
            cause = str(error) if str(error).startswith(('"', "-")) else f"the label {error}"
            raise entry.error(f"{cause}.") from None
        return value

    def value(self, entry: Entry) -> Value | None:
        cell = _tidy(str(entry.cell))
        key = value_key(cell)
        if not cell:
            return [] if isinstance(self.rules.blank, tuple) else self.rules.blank
        if key not in self.declared and value_key(plain := _plain(cell)) in self.known:
            cell, key = plain, value_key(plain)
        if key in self.missing:
            return None
        if key in self.declared:
            return cell
        if SPREADSHEET_ERROR.fullmatch(key):
            raise entry.error(f'{cell} is a spreadsheet error. Correct it, or say --missing "{cell}".')
        if (key in _NOT_AVAILABLE or (key in _PLACEHOLDERS and self.numeric)) and not self.options.keep_na:
            if key in _NOT_AVAILABLE and (self.numeric or self.declared):
                return None
            raise entry.error(
                f'"{cell}" could be a category or mean that no label was given. Say --missing "{cell}" if it is '
                "missing; if it is a category, say --keep-na or declare the categories."
            )
        if self.nearly_numeric and self.declaration == Declaration() and _NEARLY_A_NUMBER.fullmatch(key):
            raise entry.error(
                f'{quoted(cell)} stands among plain numbers. Correct it, say --missing "{cell}", or say '
                "--scale nominal if it is a category."
            )
        if key in self.codes_for_missing:
            raise entry.error(
                f"{cell} is far from the other numbers, and may mean that no label was given. Say --missing {cell} if "
                "so, or --keep-na if it is a real value."
            )
        if (members := _as_list(cell, entry)) is not None:
            return members
        if self._has_decimal_comma(cell, entry):
            return cell.replace(",", ".")
        return self._split(cell, entry) if self.may_list else cell

    def _has_decimal_comma(self, cell: str, entry: Entry) -> bool:
        if self.declaration.scale == "multilabel" or self.options.separator == ",":
            return False
        if not (self.numeric or self.declaration.ordered):
            return False
        semicolons = entry.origin.source.delimiter == ";"
        if _THOUSANDS.fullmatch(cell):
            settled = any(not _THOUSANDS.fullmatch(value) for value in self.commas)
            if ("," in cell and not (semicolons or settled)) or ("." in cell and semicolons and self.commas):
                raise entry.error(
                    f"{cell} could be a decimal number or have its thousands marked. Write numbers without "
                    "separators for thousands, and with a decimal point."
                )
        if not _DECIMAL_COMMA.fullmatch(cell):
            return False
        return semicolons or not self.may_list or not self._joins_labels(cell, ",")

    def _split(self, cell: str, entry: Entry) -> Value:
        separator = self.options.separator or "|"
        if separator in cell:
            members: list[Scalar] = [member.strip() for member in cell.split(separator) if member.strip()]
            return members
        for other in () if self.options.separator else _JOINS:
            if other not in cell.strip(other):
                continue
            members = [member.strip() for member in cell.split(other) if member.strip()]
            several = self.declaration.scale == "multilabel"
            if several and self.declared:
                return members
            if self._joins_labels(cell, other) or (several and not any("|" in value for value in self.present)):
                otherwise = "give the --scale" if self.numeric else '--separator "|"'
                raise entry.error(
                    f'{quoted(cell)} could be one value or several labels. Say --separator "{other}" if "{other}" '
                    f"joins labels, and {otherwise} if it does not."
                )
        return cell

    def _joins_labels(self, cell: str, separator: str) -> bool:
        """Whether each part is also used as a label on its own, or the same words stand in another order too."""
        parts = _parts(cell, separator)
        reordered = not self.numeric and frozenset(parts) in self._reordered
        return len(parts) > 1 and (reordered or all(part in self.present for part in parts))

    @cached_property
    def _reordered(self) -> set[frozenset[str]]:
        orders = {_parts(value, separator) for separator in _JOINS for value in self.present if separator in value}
        return {members for members, count in Counter(map(frozenset, orders)).items() if count > 1}


def _far_off_codes(values: set[str]) -> set[str]:
    """Those like 99 or -999, where they are over three times as large as any other."""
    numbers = {value: number for value in values if (number := cell_number(value)) is not None}
    largest = max((abs(number) for number in numbers.values() if abs(number) not in CODES_FOR_MISSING), default=inf)
    return {value for value, number in numbers.items() if abs(number) > 3 * largest}


def _parts(cell: str, separator: str) -> tuple[str, ...]:
    return tuple(value_key(part) for part in cell.split(separator) if part.strip())


def _tidy(cell: str) -> str:
    """Undoes what word processors and keyboards do unseen: odd spaces, a typographic minus, full-width digits."""
    cell = " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split())
    if cell.isascii():
        return cell
    number = cell.translate(_AS_ON_A_KEYBOARD)
    return number if cell_number(number) is not None else cell


def _plain(cell: str) -> str:
    """Without a closing full stop, curly quotes and full-width letters. Used only if that spelling occurs too."""
    return cell.translate(_AS_ON_A_KEYBOARD).removesuffix(".")


def _as_list(cell: str, entry: Entry) -> list[Scalar] | None:
    """A list as JSON or Python writes it."""
    if cell[0] + cell[-1] not in ("[]", "{}"):
        return None
    parsed = None
    with suppress(ValueError, RecursionError):
        parsed = json.loads(cell)
    if parsed is None and len(cell) <= _LONGEST_LIST:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            parsed = ast.literal_eval(cell)
    if not isinstance(parsed, list | dict):
        return None
    if isinstance(parsed, dict) or any(not isinstance(member, str | int | float) for member in parsed):
        raise entry.error(
            f"{quoted(cell)} is neither a label nor a flat list of labels. Spans and boxes are not scored: leave the "
            f'column out with --ignore "{entry.origin.column}".'
        )
    return [cell_text(member) for member in parsed]
