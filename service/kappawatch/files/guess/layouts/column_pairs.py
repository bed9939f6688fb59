"""Two coders' columns for each variable, as ReCal2 takes them."""

from kappawatch.files.codebook import Context
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.mapping import LabelColumn
from kappawatch.files.tables import quote_all


class ColumnPairs(TableLayout):
    name = "column-pairs"

    def choose(self, drafts: list[Draft], context: Context) -> list[Draft]:
        return drafts if context.options.layout == self.name else []

    def settle(self, drafts: list[Draft], context: Context) -> None:
        for draft in drafts:
            if len(draft.labels) % 2:
                raise draft.source.error(
                    f"{quote_all(draft.labels)} do not make pairs. Leave one out with --ignore, or name it with --item."
                )

    def label_columns(self, draft: Draft, context: Context, *, one_question: bool) -> list[LabelColumn]:
        return [
            LabelColumn(
                column=draft.table.reference(column),
                rater=f"coder {index % 2 + 1}",
                question=None if draft.question else f"variable {index // 2 + 1}",
            )
            for index, column in enumerate(draft.labels)
        ]
