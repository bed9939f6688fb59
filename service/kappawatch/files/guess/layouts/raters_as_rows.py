"""A row per rater and a column per item, as a survey gives them."""

import re
from collections import Counter
from itertools import islice

from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, platforms, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts import headings, lookalikes
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.mapping import Transposition
from kappawatch.files.options import ReadOptions
from kappawatch.files.read.table import transposed
from kappawatch.files.tables import Column, Table, quote_all, words

_TIMES = vocabulary.TIME.union(vocabulary.MAYBE_TIME)
_EVERY_ITEM = "*"
_FEWEST_ITEMS = 5  # among fewer, nothing shows which column is the odd one


class RatersAsRows(TableLayout):
    name = "raters-as-rows"

    def recognises(self, table: Table, context: Context) -> bool:
        options = context.options
        if options.layout or options.item or options.rater_name or not platforms.is_survey(table):
            return options.layout == self.name
        # A form may also be filled in once for each item.
        asked = [column for column in table.columns if not platforms.is_surveys_own(column)]
        people = _people(asked)
        names_items = any(
            column.key in vocabulary.ITEM or vocabulary.may_be_an_id(column) for column in asked if column not in people
        )
        has_row_per_rater = all(len(column.counts) > 0.6 * column.filled for column in people[:1])
        if names_items or not has_row_per_rater:
            return False
        records_are_items = not people and not platforms.is_qualtrics(table) and len(asked) < len(table.lines)
        return not records_are_items

    def assign_roles(self, draft: Draft, context: Context) -> None:
        options = context.options
        rater = _find_rater(draft.table, options)
        columns = _find_items(draft, rater, options)
        how = Transposition(
            items=list(map(draft.table.reference, columns)),
            rater=draft.table.reference(rater) if rater else None,
            headings_are_questions=len({column.name for column in columns}) < len(columns),
        )
        draft.decide(transpose=how)
        draft.table = transposed(draft.table, how)
        ids, *draft.labels = draft.table.columns
        draft.item = [ids]
        if how.headings_are_questions:
            questions, *draft.labels = draft.labels
            draft.question = questions if len(questions.counts) > 1 else None


def _people(columns: list[Column]) -> list[Column]:
    """Return the columns that are called like a rater's name or id, the likeliest first."""
    people = [column for keys in (vocabulary.RATER, vocabulary.MAYBE_RATER) for column in columns if column.key in keys]
    people += [column for column in columns if {"your", "name"} <= words(column.name) and column not in people]
    return sorted(people, key=lambda column: "email" in column.key)


def _candidates(table: Table, options: ReadOptions) -> list[Column]:
    ignored = {column for name in options.ignore for column in table.find_all(name)}
    columns = [column for column in table.columns if column not in ignored and column.key not in _TIMES]
    if platforms.is_survey(table):
        columns = [column for column in columns if not platforms.is_surveys_own(column)]
    # An item's heading may be a sentence that ends in "time".
    columns = [column for column in columns if not vocabulary.is_aside(column) or len(column.name.split()) > 4]
    if not columns:
        raise table.source.error("no column holds labels.")
    return columns


def _find_rater(table: Table, options: ReadOptions) -> Column | None:
    if options.rater:
        return table.require(options.rater, "--rater")
    columns = _candidates(table, options)
    people = _people(columns)
    if platforms.is_survey(table):
        full = (column for column in people if column.filled == len(column.cells) and "email" not in column.key)
        return next(full, platforms.respondent_ids(table))
    if people or options.label:
        return next(iter(people), None) or _first_column_of_names(table, columns)
    return _first_column_of_names(table, columns)


def _first_column_of_names(table: Table, columns: list[Column]) -> Column | None:
    """Return the first column if it holds the raters' names, or None if it holds labels. Refuse it if in doubt."""
    first, *others = columns
    labels = {value for column in others for value in column.counts}
    shared = labels & first.counts.keys()
    if not shared and not contents.holds_numbers(first):
        return first
    if len(first.counts) < len(first.cells):
        return None
    if first.named and len(shared) == len(first.counts):
        return None
    if not table.has_header and len(shared) > len(first.counts) / 2:
        return None
    raise table.source.ask(
        f'"{first.name}" could hold the raters\' names or their labels. If names, say --rater 1; if labels, add '
        "a column of names.",
        choice(f'"{first.name}" names the raters', rater=str(table.numbers[first])),
    )


def _find_items(draft: Draft, rater: Column | None, options: ReadOptions) -> list[Column]:
    """Return the columns that are items. Refuse those of several questions, unless their headings tell them apart."""
    table = draft.table
    if options.label and options.label != [_EVERY_ITEM]:
        named = {each for name in options.label for each in table.find_all(name) or [table.require(name, "--label")]}
        columns = [column for column in table.columns if column in named]
    else:
        columns = _candidates(table, options)
        people = [rater, *_people(columns)]
        columns = _without_questions_about_the_rater(draft, [column for column in columns if column not in people])
    names = Counter(column.name for column in columns)
    repeated = [name for name, count in names.items() if count > 1]
    if repeated and len(repeated) < len(names):
        raise table.source.ask(
            f'several columns are named "{repeated[0]}", and others have names of their own. Say --ignore '
            f'"{repeated[0]}" to score the others, or --label "{repeated[0]}" to score these.',
            choice(f"Leave out {quote_all(repeated)}", ignore=repeated),
            choice(f"Score only {quote_all(repeated)}", label=repeated),
        )
    if not repeated and not options.label and table.has_header:
        _check_one_question(table, columns)
        _check_headings(draft, columns)
    return columns


def _without_questions_about_the_rater(draft: Draft, columns: list[Column]) -> list[Column]:
    """Return the columns less those before and after the items, such as "Your job", and note them."""
    if len(columns) < _FEWEST_ITEMS or not draft.table.has_header:
        return columns
    stems = Counter(map(_stem, columns))
    n_with = Counter(value for column in columns for value in column.counts)
    in_series = [column for column in columns if stems[_stem(column)] > 2]
    sharing = [column for column in columns if any(n_with[value] > 1 for value in column.counts)]
    if contents.holds_numbers(*sharing) and len(n_with) > 2 * len(columns):  # measurements seldom recur
        sharing = [column for column in columns if contents.holds_numbers(column)]
    elif sharing and contents.holds_numbers(*sharing):
        numbers = [each for each in columns if each.filled and contents.holds_numbers(each)]
        sharing = [each for each in numbers if each in sharing or contents.is_in_range(each, sharing)]
    items = in_series if len(in_series) >= 0.7 * len(columns) else sharing
    items = [column for column in items if not words(column.name) <= vocabulary.PERSONAL or not words(column.name)]
    if 2 * len(items) <= len(columns):
        return columns
    kept = columns[columns.index(items[0]) : columns.index(items[-1]) + 1]
    if left_out := [column for column in columns if column not in kept and column.filled]:
        draft.notes.append(
            f"{draft.source}: left out as unlike the items: {quote_all(left_out)}. To choose the items, say --label."
        )
    return kept


def _stem(column: Column) -> str:
    """Return the start of a heading without its numbers, which the items of one question usually share."""
    return re.sub(r"\d+", "*", " ".join(column.name.split()[:2]))


def _check_one_question(table: Table, columns: list[Column]) -> None:
    """Refuse items whose answers fall into groups with no value in common."""
    filled = [column for column in columns if column.filled > 1]
    numbers = [column for column in filled if contents.holds_numbers(column)]
    groups = [numbers, *lookalikes.value_groups([column for column in filled if column not in numbers])]
    # Raters who always agree also leave no value in common between items.
    groups = [group for group in groups if len(group) > 1 and any(len(column.counts) > 1 for column in group)]
    if len(groups) > 1:
        raise table.source.ask(
            f"{quote_all(groups[0], 3)} and {quote_all(groups[1], 3)} have no value in common, so they seem to answer "
            'different questions. Name one question\'s columns with --label, in which * stands for any text: "Q*_1".',
            *(choice(f"Score {quote_all(group, 3)}", label=[column.name for column in group]) for group in groups),
        )


def _check_headings(draft: Draft, columns: list[Column]) -> None:
    """Refuse headings that show several questions about each item, whose answers would be pooled."""
    names = [column.name for column in columns]
    found = headings.questions_in(names) or headings.questions_in([draft.wording.get(name, name) for name in names])
    if not found:
        return
    groups = [[names[index] for index in indexes] for indexes in found.values()]
    pattern = next(iter(found))
    pattern_fits = [column.name for column in draft.table.find_all(pattern)] == groups[0]
    flags = f'--label "{pattern}"' if pattern_fits else "--label for each of its columns"
    raise draft.source.ask(
        f"columns like {quote_all(groups[0][:1])} and {quote_all(groups[1][:1])} seem to answer different questions. "
        f"Read one at a time, as with {flags}, and name it with --question. If all are items of one question, say "
        f'--label "{_EVERY_ITEM}".',
        *(
            choice(f"Score {quote_all(group, 3)}", label=group, question=headings.name_of(own))
            for own, group in islice(zip(found, groups, strict=True), 10)
        ),
        choice("All are items of one question", label=[_EVERY_ITEM]),
    )
