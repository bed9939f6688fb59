"""Decides how a question's cells are read. What one means can depend on the others, so all files are seen together."""

import re
from collections import Counter
from math import inf

from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.values import CODES_FOR_MISSING, as_number
from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Entry
from kappawatch.files.mapping import DEFAULT_SEPARATOR, LINE_BREAK, QuestionMapping
from kappawatch.files.missing import GAP_WORD, NO_LABEL, PLACEHOLDERS, SPREADSHEET_ERROR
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
_STRAY_WORDS = 3  # more kinds of word than this among numbers are a code list of both
_NUMBERS = re.compile(r"[\d\s.,;|#+\[\]'\"-]+")  # one or several, in any spelling
_OTHER_SEPARATORS = ";,#"


def guess_question(question: str, entries: list[Entry], context: Context, stated: QuestionMapping) -> QuestionMapping:
    """Return how the question's cells are read, beyond what is stated. Refuse a cell that can be read in two ways."""
    distinct = list(first_of_each_spelling(entries).values())
    typed = [str(entry.cell) for entry in distinct]
    separator = context.options.separator or stated.separator
    if separator == r"\n" or (not separator and _are_joined_by_line_breaks(typed, context.declaration(question))):
        separator = LINE_BREAK
    cells = [tidy(cell, separator or DEFAULT_SEPARATOR) for cell in typed]
    guess = _ValueGuess(question, cells, context, stated.updated(separator=separator))
    if len(guess.stray_words) > 1 and _are_own_codes(guess.stray_words, entries):
        guess.stray_words.clear()  # `read.codes` has better advice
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


def _are_own_codes(words: set[str], entries: list[Entry]) -> bool:
    """Say whether the raters who write these words write no numbers."""
    written = {(rater, value_key(cell)) for rater, cell in {(entry.rater, str(entry.cell)) for entry in entries}}
    writers = {rater for rater, value in written if value in words}
    return all(as_number(value) is None for rater, value in written if rater in writers)


def _are_joined_by_line_breaks(cells: list[str], declaration: Declaration) -> bool:
    """Say whether the lines of a cell are several labels, and not one that was wrapped."""
    broken = [cell.splitlines() for cell in cells if "\n" in cell or "\r" in cell]
    if not broken or not takes_lists(declaration) or any(DEFAULT_SEPARATOR in cell for cell in cells):
        return False
    alone = set(map(value_key, [*cells, *declaration.names]))
    return declaration.scale == "multilabel" or any(alone.issuperset(map(value_key, lines)) for lines in broken)


class _ValueGuess:
    """What all of a question's cells show together, and the exceptions found so far among them."""

    def __init__(self, question: str, cells: list[str], context: Context, stated: QuestionMapping) -> None:
        self.stated = stated
        self.separator = stated.separator
        self.keep_na = context.options.keep_na or stated.keep_na
        self.rules = context.rules(question)
        self.declaration = context.declaration(question)
        self.multilabel = self.declaration.scale == "multilabel"
        self.may_list = takes_lists(self.declaration)
        self.keys = {cell: value_key(cell) for cell in cells}
        missing = (*stated.missing, *context.options.missing, *self.rules.missing)
        self.missing = {str(value): value_key(str(value)) for value in missing}
        self.missing_keys = set(self.missing.values())
        self.declared = set(map(value_key, self.declaration.names))
        respelled = {value_key(stated.spellings.get(cell, cell)) for cell in cells}
        self.present = respelled - self.missing_keys - {""}

        ordinary = {value for value in self.present - NO_LABEL - PLACEHOLDERS if not SPREADSHEET_ERROR.fullmatch(value)}
        not_numbers = [value for value in ordinary if as_number(value) is None]
        self.known = ordinary | self.declared
        self.with_commas = list(filter(DECIMAL_COMMA.fullmatch, not_numbers))
        self.numeric = len(self.with_commas) == len(not_numbers) if ordinary else self.declaration.ordered
        self.stray_words = set() if self.declared or self.multilabel else self._find_stray_words(ordinary)

        keep_na = self.keep_na
        self.na_is_missing = stated.na_is_missing or (not keep_na and (self.numeric or bool(self.declared)))
        is_open_scale = self.declaration.ordered and not self.declared
        self.outliers = _outlying_codes(ordinary) if is_open_scale and not keep_na else set()
        commas_join = self.multilabel or self.separator == ","
        self.decimal_comma = stated.decimal_comma or (not commas_join and (self.numeric or self.declaration.ordered))
        self.splits_at_any_sign = self.multilabel and bool(self.declared) and not self.separator

        self.spellings = dict(stated.spellings)
        self.not_decimal = list(stated.not_decimal)

    def _find_stray_words(self, values: set[str]) -> set[str]:
        """Return the few words that stand among numbers. On a nominal scale, only those that look like gaps."""
        plain = set(map(_plain, values))
        words = {value for value in plain if not _NUMBERS.fullmatch(value) and as_number(value) is None}
        if len(words) > _STRAY_WORDS or len(plain - words) < max(len(words), 2):
            return set()
        return set(filter(GAP_WORD.fullmatch, words)) if self.declaration.scale == "nominal" else words

    def mapping(self) -> QuestionMapping:
        """Return the decisions that bear on these cells."""
        return self.stated.updated(
            declaration=self.declaration,
            missing=list(self.missing),
            na_is_missing=self.na_is_missing and not self.present.isdisjoint(NO_LABEL),
            keep_na=self.keep_na,
            blank=self.stated.blank if self.rules.blank is None else self.rules.blank,
            spellings=self.spellings,
            decimal_comma=self.decimal_comma and any(map(DECIMAL_COMMA.fullmatch, self.present)),
            not_decimal=self.not_decimal,
            other_separators=list(_OTHER_SEPARATORS) if self.splits_at_any_sign else self.stated.other_separators,
        )

    def examine(self, cell: str, entry: Entry) -> None:
        """Record the exception that the cell needs, if any. Refuse it if it can be read in two ways."""
        if not cell or cell in self.stated.spellings or cell in self.stated.not_decimal:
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
        if self.decimal_comma and not self.stated.decimal_comma:
            self._check_not_thousands(cell, entry)
        if self.decimal_comma and DECIMAL_COMMA.fullmatch(cell):
            if not self._may_be_two_labels(cell, entry):
                return
            self.not_decimal.append(cell)
        if self.may_list and not self.separator and not self.splits_at_any_sign:
            self._check_not_joined(cell, entry)

    def _check_not_a_gap(self, cell: str, key: str, entry: Entry) -> None:
        """Refuse a cell that could be a label, or mean that none was given."""
        if self.keep_na:
            return
        is_missing = choice(f"{quoted(cell)} means that no label was given", missing=[cell])
        is_label = choice(f"{quoted(cell)} is a label", keep_na=True)
        if key in self.stray_words:
            raise entry.ask(
                f'{quoted(cell)} stands among plain numbers. Correct it, say --missing "{cell}" if it means that no '
                "label was given, or say --scale nominal --keep-na if it is a category.",
                is_missing,
                choice(is_label.text, scale="nominal", keep_na=True),
            )
        if key in NO_LABEL or (self.numeric and key in PLACEHOLDERS):
            raise entry.ask(
                f'"{cell}" could be a category or mean that no label was given. Say --missing "{cell}" if it is '
                "missing; if it is a category, say --keep-na or declare the categories.",
                is_missing,
                is_label,
            )
        if key in self.outliers:
            raise entry.ask(
                f"{cell} is far from the other numbers, and may mean that no label was given. Say --missing {cell} if "
                "so, or --keep-na if it is a real value.",
                is_missing,
                is_label,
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
                otherwise_flags = {"scale": "interval"} if self.numeric else {"separator": DEFAULT_SEPARATOR}
                raise entry.ask(
                    f'{quoted(cell)} could be one value or several labels. Say --separator "{sign}" if "{sign}" '
                    f"joins labels, and {otherwise} if it does not.",
                    choice(f'"{sign}" joins several labels', separator=sign),
                    choice(f"{quoted(cell)} is one value", **otherwise_flags),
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
