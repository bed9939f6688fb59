"""Guesses the mappings of tables that are no tool's export: their columns, their layout, and their repeated rows."""

from collections import Counter

from kappawatch.domain.errors import InvalidInputError
from kappawatch.files import limits
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.guess import joins, repeats, sheets, vocabulary
from kappawatch.files.guess.columns import assign_roles
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.guess.layouts.rater_columns import narrow_to_rater_headings
from kappawatch.files.guess.layouts.registry import LAYOUTS
from kappawatch.files.guess.other_rows import drop_other_rows
from kappawatch.files.guess.rows import complete_mapping
from kappawatch.files.guess.table_names import name_tables
from kappawatch.files.mapping import TableMapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import name_key, quote_all


def guess_plain_tables(drafts: list[Draft], context: Context, notes: list[str]) -> list[tuple[Part, TableMapping]]:
    """Return the part and the mapping of each table that holds labels. Add notes on those that do not."""
    if not drafts:
        return []
    options = context.options
    for draft in drafts:
        drop_other_rows(draft, options)
    _check_flagged_columns_exist(drafts, options)
    by_shape = {draft: layout for draft in drafts if (layout := _assign_roles(draft, context))}
    kept = sheets.without_side_sheets(drafts, context, notes)
    for draft in kept:
        _check_roles(draft, options)
    layouts = _choose_layouts(kept, by_shape, context)
    limits.check_total(sum(column.filled for draft in drafts for column in draft.labels), limits.LABELS, "labels")
    without_ids = [draft for draft in kept if not draft.item]
    if options.by_position and without_ids:
        joins.check_same_order(without_ids)
    one_question = _hold_one_question([draft for draft in kept if layouts[draft].columns_are_questions])
    if options.question and not one_question:
        raise InvalidInputError("--question names one question, but the files hold several. Choose it with --label.")
    parts = []
    for draft in kept:
        layout = layouts[draft]
        draft.decide(layout=layout.name, labels=layout.label_columns(draft, context, one_question=one_question))
        parts.append(complete_mapping(draft, context))
    repeats.check_not_corrections(parts)
    return [(part, draft.mapping) for part, draft in zip(parts, kept, strict=True)]


def _check_flagged_columns_exist(drafts: list[Draft], options: ReadOptions) -> None:
    """Refuse a column for --text, --url or --ignore that no table has."""
    for flag, names in (("--text", [options.text]), ("--url", [options.url]), ("--ignore", options.ignore)):
        for name in filter(None, names):
            if not any(draft.table.find(name) for draft in drafts):
                drafts[0].table.require(name, flag)


def _assign_roles(draft: Draft, context: Context) -> TableLayout | None:
    """Give the columns their roles. Return the layout that did so, or None if the usual rules did."""
    for layout in LAYOUTS:
        if layout.recognises(draft.table, context):
            layout.assign_roles(draft, context)
            return layout
    assign_roles(draft, context)
    return None


def _check_roles(draft: Draft, options: ReadOptions) -> None:
    source = draft.source
    columns = f"The columns are {quote_all(draft.table.columns)}."
    if options.layout == "long" and not draft.rater:
        raise source.error(f"no column holds the raters. Name it with --rater. {columns}")
    if draft.rater and not draft.item:
        raise source.error(
            "no column holds the item ids. Name it with --item or, if each row is a rater and each column an item, "
            f"say --layout raters-as-rows. {columns}"
        )
    if not draft.labels:
        raise source.error(f"no column holds labels. Name it with --label. {columns}")
    unassigned = {column.key for column in draft.unassigned()}
    if options.question and not options.label and name_key(options.question) in unassigned:
        raise source.error(
            f'--question gives the question a name, but "{options.question}" is a column. Use --label if it holds the '
            "labels, or --question-column if it names the questions."
        )
    repeated = [name for name, count in Counter(column.name.casefold() for column in draft.labels).items() if count > 1]
    if repeated and options.layout not in ("raters-as-rows", "column-pairs"):
        raise source.error(f'several columns are named "{repeated[0]}". Give each a name of its own.')


def _choose_layouts(
    drafts: list[Draft], by_shape: dict[Draft, TableLayout], context: Context
) -> dict[Draft, TableLayout]:
    """Return each draft's layout, once that layout has settled it. `by_shape` holds those that are known already."""
    options = context.options
    chosen = dict(by_shape)
    if not (options.layout or options.rater_name):
        narrow_to_rater_headings([draft for draft in drafts if draft not in chosen and not draft.rater], context)
    for layout in LAYOUTS:
        undecided = [draft for draft in drafts if draft not in chosen]
        if undecided and (own := layout.choose(undecided, context)):
            layout.confirm(own, context)
            chosen |= dict.fromkeys(own, layout)
    name_tables([draft for draft in drafts if chosen[draft].named_for_coder or options.question_per_file], options)
    for layout in LAYOUTS:
        layout.settle([draft for draft in drafts if chosen[draft] is layout], context)
    return chosen


def _hold_one_question(drafts: list[Draft]) -> bool:
    """Say whether the tables' columns of labels go by one name, or each table has one column with a usual name."""
    keys = {column.key for draft in drafts for column in draft.labels}
    if len(keys) <= 1:
        return True
    return keys <= vocabulary.LABEL and all(len(draft.labels) == 1 for draft in drafts)
