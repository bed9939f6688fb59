"""Decides how a question's cells are read. What one means can depend on the others, so all files are seen together."""

import re
from collections import Counter
from math import inf

from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.values import CODES_FOR_MISSING, as_number
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Entry
from kappawatch.files.mapping import DEFAULT_SEPARATOR, QuestionMapping
from kappawatch.files.missing import NO_LABEL, PLACEHOLDERS, SPREADSHEET_ERROR
from kappawatch.files.read.cells import (
    AS_ON_A_KEYBOARD,
    DECIMAL_COMMA,
    CellReader,
    as_list,
    first_of_each_spelling,
    takes_lists,
    tidy,
)
from kappawatch.files.tables import cell_number, value_key
from kappawatch.stats.caching import cached_property

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NEARLY_A_NUMBER = re.compile(r"[+-]?inf(?:inity)?|(?:[^\W\d]+\.? |~)[\d.]+|[\d.]+(?: [^\W\d]+| ?[?%])")
_OTHER_SEPARATORS = ";,#"


def guess_question(question: str, entries: list[Entry], context: Context) -> QuestionMapping:
    """Return how the question's cells are read. Refuse a cell that can be read in two ways."""
    distinct = list(first_of_each_spelling(entries).values())
    cells = [tidy(str(entry.cell)) for entry in distinct]
    guess = _ValueGuess(question, cells, context)
    for index, (cell, entry) in enumerate(zip(cells, distinct, strict=True)):
        try:
            guess.examine(cell, entry)
        except InvalidInputError:
            # A cell further up that is plainly wrong says more about the file than a doubtful one.
            reader = CellReader(guess.mapping(), guess.declaration)
            for earlier in distinct[:index]:
                reader.typed_value(earlier)
            raise
    return guess.mapping()


class _ValueGuess:
    """What all of a question's cells show together, and the exceptions found so far among them."""

    def __init__(self, question: str, cells: list[str], context: Context) -> None:
        self.options = context.options
        self.rules = context.rules(question)
        self.declaration = context.declaration(question)
        self.multilabel = self.declaration.scale == "multilabel"
        self.may_list = takes_lists(self.declaration)
        self.keys = {cell: value_key(cell) for cell in cells}
        self.missing = {str(value): value_key(str(value)) for value in (*self.options.missing, *self.rules.missing)}
        self.missing_keys = set(self.missing.values())
        self.declared = set(map(value_key, self.declaration.names))
        self.present = set(self.keys.values()) - self.missing_keys - {""}

        ordinary = {value for value in self.present - NO_LABEL - PLACEHOLDERS if not SPREADSHEET_ERROR.fullmatch(value)}
        not_numbers = [value for value in ordinary if as_number(value) is None]
        self.known = ordinary | self.declared
        self.with_commas = list(filter(DECIMAL_COMMA.fullmatch, not_numbers))
        self.numeric = len(self.with_commas) == len(not_numbers) if ordinary else self.declaration.ordered
        nearly_numeric = len(not_numbers) <= 2 and len(ordinary) - len(not_numbers) >= 3
        self.expects_numbers = nearly_numeric and self.declaration == Declaration()

        keep_na = self.options.keep_na
        self.na_is_missing = not keep_na and (self.numeric or bool(self.declared))
        is_open_scale = self.declaration.ordered and not self.declared
        self.outliers = _outlying_codes(ordinary) if is_open_scale and not keep_na else set()
        commas_join = self.multilabel or self.options.separator == ","
        self.decimal_comma = not commas_join and (self.numeric or self.declaration.ordered)
        self.splits_at_any_sign = self.multilabel and bool(self.declared) and not self.options.separator

        self.spellings: dict[str, str] = {}
        self.not_decimal: list[str] = []

    def mapping(self) -> QuestionMapping:
        return QuestionMapping(
            declaration=self.declaration,
            missing=list(self.missing),
            na_is_missing=self.na_is_missing,
            blank=self.rules.blank,
            spellings=self.spellings,
            decimal_comma=self.decimal_comma,
            not_decimal=self.not_decimal,
            separator=self.options.separator or DEFAULT_SEPARATOR,
            other_separators=list(_OTHER_SEPARATORS) if self.splits_at_any_sign else [],
        )

    def examine(self, cell: str, entry: Entry) -> None:
        """Record the exception that the cell needs, if any. Refuse it if it can be read in two ways."""
        if not cell:
            return
        key = self.keys[cell]
        plain = _plain(cell)
        if plain != cell and key not in self.declared and value_key(plain) in self.known:
            self.spellings[cell] = plain
            cell, key = plain, value_key(plain)
        if key in self.missing_keys or key in self.declared or SPREADSHEET_ERROR.fullmatch(key):
            return
        if self.na_is_missing and key in NO_LABEL:
            return
        self._check_not_a_gap(cell, key, entry)
        if as_list(cell, entry) is not None:
            return
        if self.decimal_comma:
            self._check_not_thousands(cell, entry)
        if self.decimal_comma and DECIMAL_COMMA.fullmatch(cell):
            if not self._may_be_two_labels(cell, entry):
                return
            self.not_decimal.append(cell)
        if self.may_list and not self.options.separator and not self.splits_at_any_sign:
            self._check_not_joined(cell, entry)

    def _check_not_a_gap(self, cell: str, key: str, entry: Entry) -> None:
        """Refuse a cell that could be a label, or mean that none was given."""
        may_be_a_gap = key in NO_LABEL or (self.numeric and key in PLACEHOLDERS)
        if may_be_a_gap and not self.options.keep_na:
            raise entry.error(
                f'"{cell}" could be a category or mean that no label was given. Say --missing "{cell}" if it is '
                "missing; if it is a category, say --keep-na or declare the categories."
            )
        if self.expects_numbers and _NEARLY_A_NUMBER.fullmatch(key):
            raise entry.error(
                f'{quoted(cell)} stands among plain numbers. Correct it, say --missing "{cell}", or say '
                "--scale nominal if it is a category."
            )
        if key in self.outliers:
            raise entry.error(
                f"{cell} is far from the other numbers, and may mean that no label was given. Say --missing {cell} if "
                "so, or --keep-na if it is a real value."
            )

    def _check_not_thousands(self, cell: str, entry: Entry) -> None:
        """Refuse a number such as 1,234 unless the file or the other numbers show which sign is decimal."""
        if not _THOUSANDS.fullmatch(cell):
            return
        if "," in cell:
            comma_is_decimal = entry.origin.source.has_semicolons or not all(
                map(_THOUSANDS.fullmatch, self.with_commas)
            )
            doubtful = not comma_is_decimal
        else:
            doubtful = entry.origin.source.has_semicolons and bool(self.with_commas)
        if doubtful:
            raise entry.error(
                f"{cell} could be a decimal number or have its thousands marked. Write numbers without "
                "separators for thousands, and with a decimal point."
            )

    def _may_be_two_labels(self, cell: str, entry: Entry) -> bool:
        return self.may_list and not entry.origin.source.has_semicolons and self._joins_labels(cell, ",")

    def _check_not_joined(self, cell: str, entry: Entry) -> None:
        """Refuse a cell that may be several labels, joined by another sign than the default."""
        if DEFAULT_SEPARATOR in cell:
            return
        for sign in _OTHER_SEPARATORS:
            if sign not in cell.strip(sign):
                continue
            if self._joins_labels(cell, sign) or (self.multilabel and not self._uses_default_separator):
                otherwise = "give the --scale" if self.numeric else f'--separator "{DEFAULT_SEPARATOR}"'
                raise entry.error(
                    f'{quoted(cell)} could be one value or several labels. Say --separator "{sign}" if "{sign}" '
                    f"joins labels, and {otherwise} if it does not."
                )

    def _joins_labels(self, cell: str, sign: str) -> bool:
        """Say whether each part is also used as a label on its own, or the same words stand in another order too."""
        parts = _parts(cell, sign)
        if len(parts) < 2:
            return False
        if not self.numeric and frozenset(parts) in self._reordered:
            return True
        return all(part in self.present for part in parts)

    @cached_property
    def _uses_default_separator(self) -> bool:
        return any(DEFAULT_SEPARATOR in value for value in self.present)

    @cached_property
    def _reordered(self) -> set[frozenset[str]]:
        """The sets of parts that occur in more than one order."""
        orders = {_parts(value, sign) for sign in _OTHER_SEPARATORS for value in self.present if sign in value}
        return {members for members, count in Counter(map(frozenset, orders)).items() if count > 1}


def _outlying_codes(values: set[str]) -> set[str]:
    """Return the values like 99 or -999 that are over three times as large as any other."""
    sizes = {value: abs(number) for value in values if (number := cell_number(value)) is not None}
    largest = max((size for size in sizes.values() if size not in CODES_FOR_MISSING), default=inf)
    return {value for value, size in sizes.items() if size > 3 * largest}


def _parts(cell: str, sign: str) -> tuple[str, ...]:
    return tuple(value_key(part) for part in cell.split(sign) if part.strip())


def _plain(cell: str) -> str:
    """Return the cell without a closing full stop, curly quotes and full-width letters."""
    return cell.translate(AS_ON_A_KEYBOARD).removesuffix(".")
