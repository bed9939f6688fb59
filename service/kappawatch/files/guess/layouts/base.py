"""What a layout must say, and what layouts share."""

from typing import ClassVar

from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.mapping import LabelColumn
from kappawatch.files.tables import Column, Table


class TableLayout:
    """A shape of table: how to recognise it, and how it fills a mapping. The methods are called in this order.

    A layout that shows in the table as it stands has `recognises` and `assign_roles`. One that shows only once the
    usual rules have given the columns their roles has `choose`.
    """

    name: ClassVar[str]
    columns_are_questions: ClassVar[bool] = False  # otherwise each column of labels is a rater
    named_for_coder: ClassVar[bool] = False  # `Draft.name` is then set before `settle`

    def recognises(self, table: Table, context: Context) -> bool:
        """Say whether the table has this layout, before its columns have roles."""
        return False

    def assign_roles(self, draft: Draft, context: Context) -> None:
        """Give roles to the columns of a table that was recognised, and set any field of its mapping."""

    def choose(self, drafts: list[Draft], context: Context) -> list[Draft]:
        """Return the drafts that have this layout, of those that no earlier layout took."""
        return []

    def confirm(self, drafts: list[Draft], context: Context) -> None:
        """Refuse the chosen drafts if they could as well have another layout."""

    def settle(self, drafts: list[Draft], context: Context) -> None:
        """Adjust the drafts' columns to this layout, and refuse what it cannot read."""

    def label_columns(self, draft: Draft, context: Context, *, one_question: bool) -> list[LabelColumn]:
        """Return whose answers to which question each column of labels holds.

        `one_question` says that the columns which are questions go by a single name in all the tables.
        """
        return [
            LabelColumn(
                column=draft.table.reference(column),
                question=self.question_name(draft, column, context, one_question=one_question),
            )
            for column in draft.labels
        ]

    def question_name(self, draft: Draft, column: Column, context: Context, *, one_question: bool) -> str | None:
        """Return the question of a column of labels, or None if the table's question column says it all."""
        options = context.options
        if draft.question:
            return column.title if self.columns_are_questions and len(draft.labels) > 1 else None
        if options.question_per_file:
            has_several = self.columns_are_questions and len(draft.labels) > 1
            return f"{draft.name}: {column.name}" if has_several else draft.name
        if draft.topic:
            return draft.topic if len(draft.labels) == 1 else f"{draft.topic}: {column.name}"
        if options.question or not (self.columns_are_questions and column.named):
            return context.default_question
        if draft.mapping.unfold:
            return _nested_question(draft, column, context)
        has_usual_name = column.key in vocabulary.LABEL and column.key not in context.question_keys
        return context.default_question if has_usual_name and one_question else column.title


def _nested_question(draft: Draft, column: Column, context: Context) -> str:
    """Return the question that a nested field's path names, or the whole path where that is not the field's alone."""
    name = vocabulary.question_in(column.name)
    if column.key in context.question_keys:
        return column.title
    if len(draft.labels) == 1:
        return context.default_question if name is None or column.key in vocabulary.LABEL else name
    n_namesakes = sum(vocabulary.question_in(other.name) == name for other in draft.labels)
    return name if name and n_namesakes == 1 else column.name


def settle_question_column(draft: Draft, context: Context) -> None:
    """Take "question" or "dimension" for one more variable, where a rater has one row for each item."""
    column = draft.question
    if not column or draft.mapping.unfold or context.options.question_column or len(column.counts) < 2:
        return
    if any(label.key in vocabulary.LABEL for label in draft.labels):
        return
    keys = list(zip(*(part.cells for part in (*draft.item, draft.rater) if part), strict=True))
    if len(set(keys)) < len(keys):
        return
    draft.question = None
    if not context.options.label and not contents.is_prose(column):
        draft.labels.append(column)
