"""Finds which of the columns that have no other role hold labels."""

from kappawatch.files.choices import Choice, choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.descriptions import without_descriptions
from kappawatch.files.guess.draft import Draft
from kappawatch.files.tables import Column, cell_number, quote_all


def find_labels(draft: Draft, context: Context) -> list[Column]:
    """Return the columns of labels."""
    n_items = len(draft.item[0].counts) if draft.item else len(draft.table.lines)
    unassigned = [column for column in draft.unassigned() if column not in draft.outer]

    def may_hold_labels(column: Column) -> bool:
        if column.key in context.question_keys:
            return True
        if not draft.rater and column.key in context.rater_keys:
            return True
        return not _is_named_otherwise(column, draft) and not _is_free_text(column, unassigned, n_items)

    candidates = list(filter(may_hold_labels, unassigned))
    unnamed = [column.name for column in candidates if not column.named]
    if draft.table.has_header and unnamed:
        raise draft.source.ask(
            f'{unnamed[0]} has values but no name. Give it one, or leave it out with --ignore "{unnamed[0]}".',
            choice(f"Leave {unnamed[0]} out", ignore=unnamed[:1]),
        )
    if draft.file_role and not draft.rater:
        answers = [column for column in unassigned if column.key in vocabulary.DERIVED | vocabulary.LABEL]
        if len(answers) == 1:
            return answers
    return _labels_beside_raters(draft, candidates, context) if draft.has_row_per_label else candidates


def _labels_beside_raters(draft: Draft, candidates: list[Column], context: Context) -> list[Column]:
    """Return the declared columns and the one with a usual name or, if none has such a name, all the candidates."""

    def came_with_items(column: Column) -> bool:
        return len(candidates) > 1 and len(draft.item) == 1 and contents.describes_items(column, draft.item[0])

    declared = [column for column in candidates if column.key in context.question_keys]
    usual = [column for column in candidates if column.key in vocabulary.LABEL]
    usual = [column for column in usual if column.key in vocabulary.ONLY_LABEL or not came_with_items(column)]
    if not usual:
        return without_descriptions(draft, candidates, context)
    if len(usual) > 1:
        if declared:
            return declared
        raise draft.source.ask(
            f"{quote_all(usual)} could each hold the labels. Name one with --label, or repeat it for a question each.",
            *label_choices(usual),
        )
    if not declared and came_with_items(usual[0]):
        _check_none_varies(draft, usual[0], candidates)
    return [column for column in candidates if column in declared + usual]


def _check_none_varies(draft: Draft, chosen: Column, candidates: list[Column]) -> None:
    """Refuse a data set's own `label`, on which all raters would seem to agree, beside a column that varies."""
    if varying := [column for column in candidates if not contents.is_constant_within(column, draft.item[0])]:
        raise draft.source.ask(
            f'"{chosen.name}" is the same for every rater of an item, so it may have come with the items, and '
            f"{quote_all(varying)} may hold the raters' labels. Name the right column with --label.",
            *label_choices([*varying, chosen]),
        )


def label_choices(columns: list[Column]) -> list[Choice]:
    """Return a choice of each column as the one that holds the labels."""
    return [choice(f'"{column.name}" holds the labels', label=[column.name]) for column in columns]


def _is_named_otherwise(column: Column, draft: Draft) -> bool:
    """Say whether the column's name, or its lack of one, shows that it holds no labels."""
    if not column.named:
        return _holds_row_numbers(column, draft)
    if column.key in vocabulary.LABEL:
        return False
    if not draft.rater and column.key in vocabulary.RATER:
        return False
    if not draft.rater and column.key in vocabulary.INITIALS:  # a standard deviation has fractions
        return any((cell_number(value) or 0) % 1 for value in column.counts)
    if vocabulary.may_be_an_id(column):
        return len(column.counts) > column.filled / 2 or column.key.endswith("id")
    if draft.rater and not column.filled:
        return True
    return vocabulary.is_aside(column) or vocabulary.has_usual_name(column)


def _holds_row_numbers(column: Column, draft: Draft) -> bool:
    """Say whether an unnamed column holds the row numbers that pandas and R write."""
    if column is not draft.table.columns[0]:
        return False
    if draft.item and len(column.counts) == len(column.cells):
        return True
    # They start again where tables were stacked.
    has_many_values = len(column.counts) > min(10, len(column.cells) - 1)
    return draft.table.has_header and contents.counts_up(column) and has_many_values


def _is_free_text(column: Column, neighbours: list[Column], n_items: int) -> bool:
    if not contents.is_text(column, n_items):
        return False
    # Long category names recur in the other raters' columns.
    shared = {value for other in neighbours if other is not column for value in other.counts if value in column.counts}
    return len(shared) < len(column.counts) / 2
