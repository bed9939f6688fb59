"""Works out what each column of a table is, from the user's flags, its name and its contents."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from kappawatch.sources.events import STANDINGS
from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.read.times import holds_times
from kappawatch.sources.files.tables import Column, Table, cell_number, listed, value_key
from kappawatch.values import as_number

YES_NO = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}


@dataclass(eq=False)
class Roles:
    table: Table
    item: list[Column] = field(default_factory=list)
    rater: Column | None = None
    question: Column | None = None
    time: Column | None = None
    text: Column | None = None
    url: Column | None = None
    adjudication: Column | None = None
    standing: Column | None = None  # each rater's role
    labels: list[Column] = field(default_factory=list)  # one for each question or for each rater: the layout says which
    ignored: list[Column] = field(default_factory=list)

    def rest(self) -> list[Column]:
        single = [self.rater, self.question, self.time, self.text, self.url, self.adjudication, self.standing]
        taken = {*self.item, *single, *self.labels, *self.ignored}
        return [column for column in self.table.columns if column not in taken]

    def named(self, keys: Collection[str]) -> list[Column]:
        return [column for column in self.rest() if column.key in keys and column.filled]


def find_roles(table: Table, context: Context) -> Roles:
    options = context.options
    roles = _flagged(table, context)
    if roles.rater is None and options.layout in (None, "long"):
        roles.rater = _find_rater(roles)
    if roles.question is None:
        roles.question = _find_question(roles)
    if not roles.item and not options.by_position:
        roles.item = _find_item(roles)
    if roles.time is None:
        maybe = [column for key in vocabulary.MAYBE_TIME for column in roles.named({key})] if roles.rater else []
        roles.time = next(iter(roles.named(vocabulary.TIME)), None) or next(filter(holds_times, maybe), None)
    roles.url = roles.url or next(iter(roles.named(vocabulary.URL)), None)
    if roles.rater:
        marks = (column for column in roles.named(vocabulary.ADJUDICATION) if column.counts.keys() <= YES_NO.keys())
        roles.adjudication = next(marks, None)
        standings = (column for column in roles.named({"role"}) if column.counts.keys() <= STANDINGS.keys())
        roles.standing = next((column for column in standings if _one_for_each(roles.rater, column)), None)
    if not roles.labels:
        roles.labels = _find_labels(roles, context)
    return roles


def _flagged(table: Table, context: Context) -> Roles:
    options = context.options

    def one(name: str | None, flag: str) -> Column | None:
        return table.require(name, flag) if name else None

    return Roles(
        table,
        item=[table.require(name, "--item") for name in options.item],
        rater=one(options.rater, "--rater"),
        question=one(options.question_column, "--question-column"),
        time=one(options.time, "--time"),
        text=table.find(options.text) if options.text else None,  # one coder's file is enough to give the text
        url=table.find(options.url) if options.url else None,
        labels=list(dict.fromkeys(table.require(name, "--label") for name in options.label)),
        ignored=[column for name in options.ignore if (column := table.find(name))],
    )


def _find_rater(roles: Roles) -> Column | None:
    found = roles.named(vocabulary.RATER)
    if not found:
        ids = roles.item or roles.named(vocabulary.ITEM) or _maybe_ids(roles) or roles.table.columns[:1]
        repeats = any(len(column.counts) <= 0.9 * column.filled for column in ids if len(column.counts) > 1)
        once_each = [c for c in roles.named(vocabulary.MAYBE_RATER) if any(_tells_apart([i, c]) for i in ids if i != c)]
        found = once_each if repeats and (roles.labels or roles.named(vocabulary.LABEL)) else []
    # A name means more to people than the id beside it.
    found.sort(key=lambda column: column.key.endswith("id"))
    return _only(roles, found, "raters", "--rater")


def _find_question(roles: Roles) -> Column | None:
    """A column called "question" may also be the item, or its text."""
    ids = roles.item or roles.named(vocabulary.ITEM) or _maybe_ids(roles)
    for column in roles.named(vocabulary.QUESTION):
        if ids and (len(column.counts) == 1 or not any(_same_groups(column, other) for other in ids)):
            return column
        if ids and len(column.counts) <= 10 and all(len(name.split()) < 3 for name in column.counts):
            return column
    return None


def _maybe_ids(roles: Roles) -> list[Column]:
    return [
        column
        for column in roles.rest()
        if column.filled
        and column.key not in vocabulary.BOOKKEEPING | vocabulary.RATER | vocabulary.MAYBE_RATER
        and (column.key in vocabulary.MAYBE_ITEM or vocabulary.ID_ENDING.search(column.name))
    ]


def _find_item(roles: Roles) -> list[Column]:
    usual, maybe = roles.named(vocabulary.ITEM), _maybe_ids(roles)
    others = [column for column in (roles.rater, roles.question) if column]
    several_rows_each = roles.rater is not None and len(roles.rater.counts) > 1

    def fits(column: Column) -> bool:
        counts_rows = several_rows_each and len(column.counts) == column.filled
        return not counts_rows and _tells_apart([column, *others])

    found = list(filter(fits, usual)) or list(filter(fits, maybe))
    if not found and roles.rater:
        unknown = [column for column in roles.rest() if column.filled and not _has_usual_name(column)]
        has_label = roles.labels or roles.named(vocabulary.LABEL)
        sole = unknown if has_label and len(unknown) == 1 and not is_text(unknown[0], 1) else []
        found = list(filter(fits, roles.named({"question"}) or sole)) or usual or maybe or sole
    elif not found:
        found = usual or [column for column in maybe if column.key in ("id", "uid")] or _first_column_of_ids(roles)
    # Of ids that group the rows alike, a row counter is the least likely to match another file's.
    found.sort(key=lambda column: (counts_up(column), is_text(column, 1), not column.key.endswith("id")))
    item = _only(roles, found, "item ids", "--item")
    return [item] if item else []


def _first_column_of_ids(roles: Roles) -> list[Column]:
    """Ids under a name of the user's own, or under none."""
    if len(columns := [column for column in roles.rest() if column.filled]) < 2:
        return []
    first, *others = columns
    if len(first.counts) < first.filled or first.filled < len(first.cells) - 1:
        return []
    if first.key in vocabulary.TEXT | vocabulary.LABEL or vocabulary.ONE_RATER.fullmatch(first.key):
        return []
    values = {value for column in others if not is_text(column) for value in column.counts}
    shared = len(values & first.counts.keys())
    numbers = [as_number(value) for value in first.counts]
    if roles.table.has_header and not first.named:
        return [first]
    if None in numbers:
        return [first] if not shared and not is_text(first, prose_only=True) else []
    if not all(value.isdigit() for value in first.counts):
        return []
    if counts_up(first) and values and all(as_number(value) is None for value in values) and not first.named:
        return [first]
    if (counts_up(first) and first.filled > max(len(values), 3)) or first.filled >= 2 * max(len(values), 2):
        return [first]
    if counts_up(first) and first.filled > 3:
        if not shared or first.filled > 10:
            return [first]
        raise roles.table.source.error(
            f'column "{first.name}" could hold item ids or labels. Say which with --item 1, or with --by-position.'
        )
    return []


def _find_labels(roles: Roles, context: Context) -> list[Column]:
    items = len(roles.item[0].counts) if roles.item else len(roles.table.lines)
    rest = roles.rest()
    labels = []
    for column in rest:
        known = column.key in context.question_keys or (not roles.rater and column.key in context.rater_keys)
        if known or (not _is_other(column, roles) and not _is_free_text(column, rest, items)):
            labels.append(column)
    if roles.table.has_header and (unnamed := [column for column in labels if not column.named]):
        raise roles.table.source.error(
            f'{unnamed[0].name} has values but no name. Give it one, or leave it out with --ignore "{unnamed[0].name}".'
        )
    if not roles.rater:
        return labels
    declared = [column for column in labels if column.key in context.question_keys]
    usual = [column for column in labels if column.key in vocabulary.LABEL]
    if len(labels) > 1 and roles.item:
        usual = [c for c in usual if c.key in vocabulary.ONLY_LABEL or not _describes_items(c, roles.item[0])]
    if len(usual) > 1 and not declared:
        raise roles.table.source.error(
            f"{listed(usual)} could each hold the labels. Name one with --label, or repeat it for a question each."
        )
    if len(usual) == 1 < len(labels) and not declared and roles.item and _describes_items(usual[0], roles.item[0]):
        _check_not_given(roles, usual[0], labels)
    if len(usual) == 1:
        return [column for column in labels if column in declared + usual]
    return declared if usual else labels


def _check_not_given(roles: Roles, chosen: Column, labels: list[Column]) -> None:
    """A data set often comes with a `label` of its own, on which all raters would seem to agree."""
    if varying := [column for column in labels if not _one_for_each(roles.item[0], column)]:
        raise roles.table.source.error(
            f'"{chosen.name}" is the same for every rater of an item, so it may have come with the items, and '
            f"{listed(varying)} may hold the raters' labels. Name the right column with --label."
        )


def _describes_items(column: Column, item: Column) -> bool:
    """Whether all the rows of each item say the same, over enough of them to be more than good agreement."""
    pairs = set(zip(item.cells, column.cells, strict=True))
    return len(item.cells) - len(pairs) >= 20 and len(pairs) == len(set(item.cells))


def _has_usual_name(column: Column) -> bool:
    return any(
        column.key in keys
        for keys in (vocabulary.USUAL, vocabulary.DERIVED, vocabulary.BOOKKEEPING, vocabulary.MAYBE_TIME)
    )


def _is_other(column: Column, roles: Roles) -> bool:
    """Whether the column's name shows that it holds no labels."""
    if not column.named:  # pandas and R write their row numbers so
        if column is not roles.table.columns[0]:
            return False
        if roles.item and len(column.counts) == len(column.cells):
            return True
        # They start again where tables were stacked.
        return roles.table.has_header and counts_up(column) and len(column.counts) > min(10, len(column.cells) - 1)
    if column.key in vocabulary.LABEL or (column.key in vocabulary.RATER and not roles.rater):
        return False
    if column.key in vocabulary.INITIALS and not roles.rater:  # a standard deviation has fractions
        return any((cell_number(value) or 0) % 1 for value in column.counts)
    if column.key in vocabulary.MAYBE_ITEM or vocabulary.ID_ENDING.search(column.name):
        return len(column.counts) > column.filled / 2 or column.key.endswith("id")
    return is_aside(column) or _has_usual_name(column) or (roles.rater is not None and not column.filled)


def is_aside(column: Column) -> bool:
    return re.split(r"[\s_.-]", column.name.lower())[-1] in vocabulary.ASIDE


def _is_free_text(column: Column, neighbours: list[Column], items: int) -> bool:
    if not is_text(column, items):
        return False
    # Long category names recur in the other raters' columns.
    shared = {value for other in neighbours if other is not column for value in other.counts if value in column.counts}
    return len(shared) < len(column.counts) / 2


def is_text(column: Column, items: int | None = None, *, prose_only: bool = False) -> bool:
    """Whether the column holds prose, or something else that differs for nearly every item, such as a link."""
    values = list(column.counts)[:200]
    if not values or sum("|" in value or value[0] == "[" for value in values) > len(values) / 4:
        return False
    words = sum(len(value.split()) for value in values) / len(values)
    length = sum(map(len, values)) / len(values)
    if length > 100:
        return True
    if len(column.counts) < 0.9 * min(column.filled, items or column.filled):
        return False
    if words >= 5 or length > 40 or (words >= 3 and len(values) >= 8):
        return True
    numbers = sum(cell_number(value) is not None for value in values)
    return not prose_only and items != 1 and len(values) >= 20 and numbers < len(values) / 2


def landmarks(roles: Roles) -> list[Column]:
    """Columns of text that have a cell in every row."""
    columns = [*roles.rest(), *([roles.text] if roles.text else [])]
    return [c for c in columns if c.filled == len(c.cells) and (c.key in vocabulary.TEXT or is_text(c))]


def _tells_apart(columns: list[Column]) -> bool:
    """Whether these columns identify a row, give or take some repeats."""
    return len(set(zip(*(column.cells for column in columns), strict=True))) > len(columns[0].cells) * 0.6


def _one_for_each(owner: Column, column: Column) -> bool:
    pairs = {(value_key(a), value_key(b)) for a, b in zip(owner.cells, column.cells, strict=True) if b}
    return len(pairs) == len({a for a, _ in pairs})


def _same_groups(one: Column, other: Column) -> bool:
    pairs = {(a.casefold(), b.casefold()) for a, b in set(zip(one.cells, other.cells, strict=True)) if a and b}
    return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})


def counts_up(column: Column) -> bool:
    values = list(column.counts)
    return any(values[:1_000] == [str(n) for n in range(start, start + len(values[:1_000]))] for start in (0, 1))


def _only(roles: Roles, found: list[Column], what: str, flag: str) -> Column | None:
    if not all(_same_groups(found[0], other) for other in found[1:]):
        both = "repeat it if the id has several parts" if flag == "--item" else "say --layout wide if each is a rater"
        raise roles.table.source.error(f"{listed(found)} could each hold the {what}. Name one with {flag}, or {both}.")
    return found[0] if found else None
