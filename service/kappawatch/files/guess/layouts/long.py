"""A row per item and rater."""

from kappawatch.files.codebook import Context
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout, settle_question_column


class Long(TableLayout):
    name = "long"
    columns_are_questions = True

    def choose(self, drafts: list[Draft], context: Context) -> list[Draft]:
        return [draft for draft in drafts if draft.rater]

    def settle(self, drafts: list[Draft], context: Context) -> None:
        for draft in drafts:
            settle_question_column(draft, context)
