"""A row per item and a column per rater."""

from kappawatch.files.codebook import Context
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.guess.layouts.lookalikes import pairs_hint
from kappawatch.files.guess.layouts.rater_columns import confirm_raters, drop_derived, is_named_for_rater
from kappawatch.files.guess.layouts.slots import find_slots, read_as_slots
from kappawatch.files.tables import quote_all


class Wide(TableLayout):
    name = "wide"

    def choose(self, drafts: list[Draft], context: Context) -> list[Draft]:
        return drafts

    def confirm(self, drafts: list[Draft], context: Context) -> None:
        if context.options.layout or context.options.anonymous or all(draft.has_rater_headings for draft in drafts):
            return
        for draft in drafts:
            if slots := find_slots(draft, context):
                read_as_slots(draft, slots)
            confirm_raters(draft, context)

    def settle(self, drafts: list[Draft], context: Context) -> None:
        for draft in drafts:
            drop_derived(draft, context)
            draft.notes += _note_assumption(draft, context)


def _note_assumption(draft: Draft, context: Context) -> list[str]:
    """Return a note on which columns were taken for raters, since one coder's yes-or-no variables look the same."""
    if context.options.layout or context.options.label or draft.mapping.anonymous:
        return []
    if all(is_named_for_rater(column, context) for column in draft.labels):
        return []
    return [
        f"{draft.source}: {quote_all(draft.labels, 6)} were each read as a rater of one question. If they are one "
        f"coder's variables, say --layout per-coder; if each row is a rater, --layout raters-as-rows. "
        f"If a column is not always the same person, say --anonymous.{pairs_hint(draft)}"
    ]
