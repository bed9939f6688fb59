"""Guesses the mappings of tables that are no tool's export: their columns, their layout, and their repeated rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import EffectiveRole
from kappawatch.files import limits
from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.guess import checks, contents, joins, repeats, sheets, vocabulary
from kappawatch.files.guess.columns import assign_roles
from kappawatch.files.guess.descriptions import assign_descriptions
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts import references
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.guess.layouts.nested import unfold_draft
from kappawatch.files.guess.layouts.rater_columns import narrow_to_rater_headings
from kappawatch.files.guess.layouts.registry import LAYOUTS
from kappawatch.files.guess.other_rows import drop_other_rows
from kappawatch.files.guess.places import note_possible_regions
from kappawatch.files.guess.rows import complete_mapping
from kappawatch.files.guess.table_names import name_tables
from kappawatch.files.mapping import TableMapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import Column, name_key, quote_all

_COLUMNS_OF_A_LIST = 3  # an id, a text and a label


class PlainTables(NamedTuple):
    parts: list[Part]
    mappings: list[TableMapping]
    roles: dict[str, EffectiveRole]  # of the raters in files of gold or of models


def guess_plain_tables(drafts: list[Draft], context: Context, notes: list[str]) -> PlainTables:
    """Return the part and the mapping of each table that holds labels. Add notes on those that do not."""
    if not drafts:
        return PlainTables([], [], {})
    options = context.options
    drafts = [draft if draft.mapping.unfold else _with_label_rows(draft, context) for draft in drafts]
    references.assign_file_roles(drafts, context)
    _check_flagged_columns_exist(drafts, options)
    by_shape = {draft: layout for draft in drafts if (layout := _assign_roles(draft, context))}
    kept = sheets.without_side_sheets(drafts, context, notes)
    for draft in kept:
        checks.check_shape(draft, context)
        _check_roles(draft, options)
        repeats.check_one_output(draft, context)
    joins.strip_upload_prefixes(kept)
    references.unmark_raters_files(kept, context)
    layouts = _choose_layouts(kept, by_shape, context)
    limits.check_total(sum(column.filled for draft in drafts for column in draft.labels), limits.LABELS, "labels")
    without_ids = [draft for draft in kept if not draft.item]
    for batch in {draft.mapping.item_prefix for draft in without_ids} if options.by_position else ():
        joins.check_same_order([draft for draft in without_ids if draft.mapping.item_prefix == batch])
    one_question = _hold_one_question(
        [draft for draft in kept if layouts[draft].columns_are_questions and not draft.file_role]
    )
    if options.question and not one_question:
        raise InvalidInputError("--question names one question, but the files hold several. Choose it with --label.")
    for draft in kept:
        layout = layouts[draft]
        if not (draft.mapping.transpose or draft.mapping.counts):
            assign_descriptions(draft, context)
        draft.decide(
            layout="nested" if draft.mapping.unfold else layout.name,
            labels=layout.label_columns(draft, context, one_question=one_question),
        )
    references.share_question(kept)
    parts = [complete_mapping(draft, context) for draft in kept]
    repeats.check_not_corrections(parts)
    checks.check_raters(kept, parts, context)
    return PlainTables(parts, [draft.mapping for draft in kept], references.roles_by_file(kept, parts))


def _with_label_rows(draft: Draft, context: Context) -> Draft:
    """Return the draft without the rows that hold no labels, and unfolded if its cells list several raters' labels."""
    options = context.options
    drop_other_rows(draft, options)
    table = draft.table
    has_lists = any(cell.startswith(("[", "{")) for column in table.columns for cell in column.cells[:5])
    has_raters = any(
        vocabulary.names_raters(column.name) and column.key not in vocabulary.RATER for column in table.columns
    )
    may_nest = table.has_header and (has_lists or has_raters or options.anonymous or options.layout == "nested")
    nested = unfold_draft(table, draft.mapping, context) if may_nest else None
    if nested is None:
        return draft
    nested.notes = draft.notes
    return nested


def _check_flagged_columns_exist(drafts: list[Draft], options: ReadOptions) -> None:
    """Refuse a column for --text, --ignore or the like that no table has."""
    flagged: dict[str, Sequence[str | None]] = {
        "--text": [options.text],
        "--url": [options.url],
        "--team": [options.team],
    }
    flagged |= {"--ignore": options.ignore, "--attribute": options.attribute}
    for flag, names in flagged.items():
        for name in filter(None, names):
            if not any(draft.table.find_all(name) for draft in drafts):
                drafts[0].table.require(name, flag)


def _assign_roles(draft: Draft, context: Context) -> TableLayout | None:
    """Give the columns their roles. Return the layout that did so, or None if the usual rules did."""
    if draft.file_role and len(draft.table.columns) <= _COLUMNS_OF_A_LIST:  # the flags are for the raters' files
        context = replace(context, options=context.options.model_copy(update={"layout": None, "anonymous": False}))
    for layout in LAYOUTS:
        if not draft.mapping.unfold and layout.recognises(draft.table, context):
            layout.assign_roles(draft, context)
            return layout
    assign_roles(draft, context)
    return None


def _check_roles(draft: Draft, options: ReadOptions) -> None:
    source = draft.source
    columns = f"The columns are {quote_all(draft.table.columns)}."
    if options.layout == "long" and not (draft.rater or draft.file_role or options.anonymous):
        raise source.error(f"no column holds the raters. Name it with --rater. {columns}")
    if draft.rater and not draft.item:
        raise _ask_for_items(draft, draft.rater)
    if not draft.labels:
        raise source.error(f"no column holds labels. Name it with --label. {columns}")
    unassigned = {column.key for column in draft.unassigned()}
    if options.question and not options.label and name_key(options.question) in unassigned:
        raise source.error(
            f'--question gives the question a name, but "{options.question}" is a column. Use --label if it holds the '
            "labels, or --question-column if it names the questions."
        )
    repeated = [name for name, count in Counter(column.name.casefold() for column in draft.labels).items() if count > 1]
    if repeated and not draft.mapping.transpose and options.layout != "column-pairs":
        if draft.item and draft.mapping.skip_rows:  # the row above the header may name the questions
            raise source.error(
                f'several columns are named "{repeated[0]}". Give each its rater and question in the mapping that '
                "`kappawatch inspect` prints or, if each row is a rater, say --layout raters-as-rows."
            )
        raise source.ask(
            f'several columns are named "{repeated[0]}". Give each a name of its own or, if each row is a rater, say '
            "--layout raters-as-rows.",
            choice("Each row is a rater", layout="raters-as-rows"),
        )


def _ask_for_items(draft: Draft, rater: Column) -> InvalidInputError:
    columns = f"The columns are {quote_all(draft.table.columns)}."
    recurring = [column for column in (*draft.unassigned(), *draft.labels) if len(column.counts) < column.filled]
    likeliest = [column for column in recurring if contents.identify_rows([column, rater])]
    candidates = list(dict.fromkeys([*likeliest, *draft.unassigned(), *draft.labels]))[:10]
    choices = [choice(f'"{column.name}" holds the item ids', item=[column.name]) for column in candidates]
    if not contents.identify_rows([rater]):  # each rater has several rows
        return draft.source.ask(f"no column holds the item ids. Name it with --item. {columns}", *choices)
    return draft.source.ask(
        "no column holds the item ids. Name it with --item or, if each row is a rater and each column an item, "
        f"say --layout raters-as-rows. {columns}",
        choice("Each row is a rater", layout="raters-as-rows"),
        *choices,
    )


def _choose_layouts(
    drafts: list[Draft], by_shape: dict[Draft, TableLayout], context: Context
) -> dict[Draft, TableLayout]:
    """Return each draft's layout, once that layout has settled it. `by_shape` holds those that are known already."""
    options = context.options
    chosen = dict(by_shape)
    if not (options.layout or options.rater_name):
        narrow_to_rater_headings(
            [draft for draft in drafts if draft not in chosen and not draft.has_row_per_label], context
        )
    for layout in LAYOUTS:
        undecided = [draft for draft in drafts if draft not in chosen]
        if undecided and (own := layout.choose(undecided, context)):
            layout.confirm(own, context)
            chosen |= dict.fromkeys(own, layout)
    name_tables([draft for draft in drafts if chosen[draft].named_for_coder or options.question_per_file], context)
    for layout in LAYOUTS:
        layout.settle([draft for draft in drafts if chosen[draft] is layout], context)
    for draft in drafts:
        draft.notes += note_possible_regions(draft.table)
    return chosen


def _hold_one_question(drafts: list[Draft]) -> bool:
    """Say whether the tables' columns of labels go by one name, or each table has one column with a usual name."""
    keys = {column.key for draft in drafts for column in draft.labels}
    if len(keys) <= 1:
        return True
    return keys <= vocabulary.LABEL and all(len(draft.labels) == 1 for draft in drafts)
