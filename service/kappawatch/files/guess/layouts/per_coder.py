"""A file or sheet per coder, and a column per variable."""

from collections import Counter
from itertools import pairwise

from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, joins, vocabulary
from kappawatch.files.guess.descriptions import drop_coders_descriptions
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout, settle_question_column
from kappawatch.files.guess.layouts.lookalikes import COLUMNS_ARE_RATERS, FILES_ARE_CODERS
from kappawatch.files.guess.layouts.rater_columns import could_be_raters, named_for_variables
from kappawatch.files.guess.table_names import share_items
from kappawatch.files.tables import Column, name_key, quote_all


class PerCoder(TableLayout):
    name = "per-coder"
    columns_are_questions = True
    named_for_coder = True

    def choose(self, drafts: list[Draft], context: Context) -> list[Draft]:
        options = context.options
        if options.layout not in (None, "nested") or options.anonymous:
            return drafts if options.layout == self.name else []
        return drafts if options.rater_name or _look_like_coders(drafts, context) else []

    def confirm(self, drafts: list[Draft], context: Context) -> None:
        options = context.options
        if len(drafts) > 1 and not (options.layout or options.rater_name or _are_known_coders(drafts, context)):
            _check_same_variables(drafts)
            _check_not_a_file_per_question(drafts[0], drafts[1])
            _check_not_batches(drafts, context)
        without_ids = [draft for draft in drafts if not draft.item]
        if without_ids and not options.by_position:
            raise without_ids[0].source.ask(
                "no column holds the item ids, so its rows cannot be matched with another coder's. Name the column "
                "with --item, or say --by-position if all files list the same items in the same order. The columns "
                f"are {quote_all(without_ids[0].table.columns)}.",
                choice("All files list the same items in the same order", by_position=True),
            )

    def settle(self, drafts: list[Draft], context: Context) -> None:
        options = context.options
        if not options.label:
            drop_coders_descriptions(drafts, context)
        for draft in drafts:
            settle_question_column(draft, context)
            if not options.rater_name:
                _check_independent(draft, context)
            if not options.label:
                draft.labels = [column for column in draft.labels if _is_variable(column, context)] or draft.labels
            if not context.codebook.has_blanks:
                draft.notes += _note_blanks(draft)
            draft.decide(rater_name=options.rater_name or draft.name)
        for batch in dict.fromkeys(draft.mapping.item_prefix for draft in drafts):
            with_ids = [draft for draft in drafts if draft.item and draft.mapping.item_prefix == batch]
            if len(with_ids) > 1 and not options.question_per_file:
                joins.check_same_items(with_ids, options)


def _look_like_coders(drafts: list[Draft], context: Context) -> bool:
    if all(draft.has_rater_headings for draft in drafts):
        return False
    if _are_known_coders(drafts, context):
        return True
    if len(drafts) == context.n_coders_files == 1 < context.n_tables:  # the others are gold or models
        return not could_be_raters(drafts[0], context) and contents.identify_rows(drafts[0].item or drafts[0].labels)
    if len(drafts) < 2 or context.options.question_per_file:
        return False
    return _all_have_variables(drafts, context) or share_items(drafts)


def _are_known_coders(drafts: list[Draft], context: Context) -> bool:
    """Say whether each file is named for a known rater, and has a column named like a variable."""
    named_for_raters = all(name_key(draft.source.path.stem) in context.rater_keys for draft in drafts)
    return named_for_raters and _all_have_variables(drafts, context)


def _all_have_variables(drafts: list[Draft], context: Context) -> bool:
    return all(named_for_variables(draft, context) for draft in drafts)


def _check_same_variables(drafts: list[Draft]) -> None:
    counts = Counter(column.key for draft in drafts for column in draft.labels)
    for draft in drafts:
        if all(counts[column.key] == 1 for column in draft.labels):
            raise draft.source.ask(
                f"no other file or sheet has a column called {quote_all(draft.labels)}. Give the same variable the "
                "same name everywhere, or say --layout wide if each column is a rater.",
                COLUMNS_ARE_RATERS,
            )


def _check_not_a_file_per_question(one: Draft, other: Draft) -> None:
    """Refuse columns that agree with their neighbours more than with their namesakes, as raters would."""
    if len(one.labels) < 2 or not (one.item and other.item) or len(one.table.lines) < 10:
        return
    within = joins.agreement(one, one, list(pairwise(one.labels)))
    across = joins.agreement(one, other, joins.namesakes(one, other))
    if within > across + 0.2:
        raise one.source.ask(
            f"{quote_all(one.labels)} agree more with each other than with the same columns of {other.source}. "
            "Say --question-per-file if each column is a rater and each file or sheet a question, or "
            "--layout per-coder if each file or sheet is a coder.",
            choice("Each column is a rater, and each file or sheet a question", question_per_file=True),
            FILES_ARE_CODERS,
        )


def _check_not_batches(drafts: list[Draft], context: Context) -> None:
    """Refuse tables that share few items: batches of one wide table do, and so do coders who divide the work."""
    ids = [set(draft.item[0].cells) for draft in drafts if draft.item]
    n_tables = Counter(item for own in ids for item in own)
    mostly_apart = bool(ids) and all(sum(n_tables[item] > 1 for item in own) < len(own) / 2 for own in ids)
    if mostly_apart and all(could_be_raters(draft, context) for draft in drafts):
        raise drafts[0].source.ask(
            f"shares few items with the others, and {quote_all(drafts[0].labels)} could be raters or variables. Say "
            "--layout wide if each column is a rater, or --layout per-coder if each file or sheet is a coder.",
            COLUMNS_ARE_RATERS,
            FILES_ARE_CODERS,
        )


def _check_independent(draft: Draft, context: Context) -> None:
    if vocabulary.is_derived(draft.name, context.rater_keys):
        raise draft.source.ask(
            f'"{draft.name}" does not look like an independent coder. Leave it out, or say --role "{draft.name}=gold" '
            f'or --role "{draft.name}=human".',
            *(
                choice(f'"{draft.name}" is {role}', role=[f"{draft.name}={role}"])
                for role in ("excluded", "gold", "human")
            ),
        )


def _is_variable(column: Column, context: Context) -> bool:
    """Say whether a coder's column holds labels, and not their name or something that differs for every item."""
    if column.key in vocabulary.RATER:
        return False
    if column.key in context.question_keys or any("|" in cell for cell in column.counts):
        return True
    never_repeats = len(column.counts) == column.filled >= 8
    return not never_repeats or contents.holds_numbers(column)


def _note_blanks(draft: Draft) -> list[str]:
    """Return a note on each column that may have been coded as "1 or blank"."""
    return [
        f'{draft.source}: "{column.name}" holds only {quote_all(column.counts)} and blanks, which count as '
        "missing. If a blank means no, say so with `blank` in a --codebook."
        for column in draft.labels
        if len(column.counts) == 1 and column.filled < len(column.cells)
    ]
