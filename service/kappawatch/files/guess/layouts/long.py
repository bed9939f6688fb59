"""A row per item and rater."""

from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout, settle_question_column


class Long(TableLayout):
    name = "long"
    columns_are_questions = True

    def choose(self, drafts: list[Draft], context: Context) -> list[Draft]:
        return [draft for draft in drafts if draft.has_row_per_label or _lists_anonymous_labels(draft)]

    def settle(self, drafts: list[Draft], context: Context) -> None:
        for draft in drafts:
            settle_question_column(draft, context)


def _lists_anonymous_labels(draft: Draft) -> bool:
    """Say whether items have a row for each label. Otherwise anonymous labels stand side by side."""
    return draft.mapping.anonymous and bool(draft.item) and not contents.identify_rows(draft.item)
