"""Guesses the mapping of an import: which tables are read, how each is read, and then their names and values."""

from collections.abc import Sequence
from dataclasses import replace

from kappawatch.domain.declaration import REGION_SCALES
from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Entry, Part
from kappawatch.files.exports import ExportFormat, guess_exports
from kappawatch.files.formats.json_text import abridged
from kappawatch.files.formats.opener import OpenedFiles
from kappawatch.files.guess import names, sheets
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.header import start_draft
from kappawatch.files.guess.layouts.references import role_of_file
from kappawatch.files.guess.plain_tables import PlainTables, guess_plain_tables
from kappawatch.files.guess.values import guess_question
from kappawatch.files.mapping import Mapping, QuestionMapping, TableMapping
from kappawatch.files.read.cells import CellReader
from kappawatch.files.read.events import entries_by_question, with_file_declarations
from kappawatch.files.read.exports import read_exports
from kappawatch.files.read.parts import check_names, name_raw_tables
from kappawatch.files.read.table import cut_table
from kappawatch.files.tables import RawTable, Records, name_key


def guess_mapping(opened: OpenedFiles, context: Context, formats: Sequence[ExportFormat]) -> tuple[Mapping, list[Part]]:
    """Return the mapping, and the parts that it gives. Names and values are guessed from those parts."""
    notes: list[str] = []
    table_names = dict(zip(opened.tables, name_raw_tables(opened.tables), strict=True))
    wanted = {table: TableMapping(**dict(table_names[table])) for table in _wanted(opened, context, notes)}
    n_coders_files = sum(role_of_file(table.source, context) in (None, "human") for table in wanted)
    counted = replace(context, n_tables=len(wanted), n_coders_files=n_coders_files)
    parts, tables, file_roles = _guess_tables(wanted, counted, formats, notes)
    check_names(parts)
    read_keys = {table.key for table in tables}
    mapping = Mapping(
        encoding=context.options.encoding,
        tables=tables,
        not_read=[name for name in table_names.values() if name.key not in read_keys],
        assumed_roles=file_roles,
        last_row=context.options.last_row,
        notes=notes
        + names.note_roles(
            {name: role for name, role in file_roles.items() if name_key(name) not in context.rater_keys}
        ),
    )
    return guess_names_and_cells(mapping, parts, context), parts


def guess_names_and_cells(mapping: Mapping, parts: list[Part], context: Context) -> Mapping:
    """Return the mapping with the spellings, roles and ways to read cells that it does not state yet."""
    context = replace(context, questions=with_file_declarations(context.project, parts).questions)
    entries = [entry for part in parts for entry in part.entries]
    raters = names.guess_rater_names(entries, context) | mapping.rater_spellings
    guessed = {typed: name for typed, name in raters.items() if typed not in mapping.rater_spellings}
    names.check_look_alikes(entries, guessed, mapping.assumed_roles, context)
    question_spellings = _changed(names.guess_question_names(entries, context)) | mapping.question_spellings
    mapping = mapping.updated(question_spellings=question_spellings)
    with_role = {raters.get(name, name) for part in parts for name in part.roles} | mapping.assumed_roles.keys()
    roles = names.guess_roles((name for name in raters.values() if name not in with_role), context)
    assumed = {raters.get(name, name): role for name, role in mapping.assumed_roles.items()}
    flagged = names.flagged_roles(parts, raters.values(), context)
    return mapping.updated(
        rater_spellings=_changed(raters),
        exact_names=context.options.exact_names,
        questions=_guess_questions(entries, parts, mapping, context),
        expected_questions=list(context.codebook.questions) or mapping.expected_questions,
        roles=context.codebook.raters | {name: role for name, role in flagged.items() if role in ("model", "gold")},
        teams=mapping.teams | context.codebook.team_by_rater,
        assumed_roles=roles | assumed | {name: role for name, role in flagged.items() if role in ("human", "excluded")},
        notes=mapping.notes + names.note_spellings(guessed) + names.note_roles(roles),
    )


def _wanted(opened: OpenedFiles, context: Context, notes: list[str]) -> list[RawTable]:
    wanted = []
    for file in opened.files:
        notes += file.notes
        wanted += sheets.wanted_sheets(file.tables, context.options.sheet, notes)
    sheets.check_sheets_exist(wanted, context.options.sheet)
    return wanted


def _guess_tables(
    wanted: dict[RawTable, TableMapping], context: Context, formats: Sequence[ExportFormat], notes: list[str]
) -> PlainTables:
    """Return the mapping and the part of each table that is read. Tools' exports come first."""
    whole_files = guess_exports(wanted, context, formats)
    others = {table: mapping for table, mapping in wanted.items() if table not in whole_files}
    flat = _exported_records(others, context, formats)
    drafts = [start_draft(table, mapping, context, may_nest=table not in flat) for table, mapping in others.items()]
    drafts = _with_rows(sheets.without_unrelated_sheets(drafts, notes), context, notes)
    started = {draft.table: draft.mapping.updated(notes=draft.notes) for draft in drafts if not draft.mapping.unfold}
    exported_tables = guess_exports(started, context, formats)
    exported = [*whole_files.items(), *exported_tables.items()]
    parts = read_exports(exported, formats)
    plain = guess_plain_tables([draft for draft in drafts if draft.table not in exported_tables], context, notes)
    return PlainTables(parts + plain.parts, [mapping for _, mapping in exported] + plain.mappings, plain.roles)


def _exported_records(
    tables: dict[RawTable, TableMapping], context: Context, formats: Sequence[ExportFormat]
) -> set[RawTable]:
    """Return the JSON files that a tool's reader takes as flat tables, judging by their starts."""
    starts = {cut_table(abridged(raw), mapping): raw for raw, mapping in tables.items() if isinstance(raw, Records)}
    exported = guess_exports({table: tables[raw] for table, raw in starts.items() if table.lines}, context, formats)
    return {starts[table] for table in exported}


def _with_rows(drafts: list[Draft], context: Context, notes: list[str]) -> list[Draft]:
    """Return the drafts that have rows. Refuse an empty table that came alone."""
    for draft in drafts:
        if draft.table.lines:
            continue
        if context.n_tables == 1:
            raise draft.source.error("has no rows of labels.")
        notes.append(f"{draft.source} has no rows of labels.")
    return [draft for draft in drafts if draft.table.lines]


def _guess_questions(
    entries: list[Entry], parts: list[Part], so_far: Mapping, context: Context
) -> dict[str, QuestionMapping]:
    """Return how the cells of each question are read, and the declarations of the tools' questions."""
    by_question = entries_by_question(entries, so_far.question_spellings, context.project)
    stated = {name_key(name): question for name, question in so_far.questions.items()}
    unsupported = {question for part in parts for question in part.unsupported}
    guessed: dict[str, QuestionMapping] = {}
    for question, own in by_question.items():
        given = so_far.questions.get(question) or stated.get(name_key(question), QuestionMapping())
        try:
            guessed[question] = guess_question(question, own, context, given)
        except InvalidInputError:
            # An earlier question's cell that is plainly wrong says more about the file than a doubtful one.
            for earlier, mapping in guessed.items():
                CellReader(mapping, context.declaration(earlier)).values(by_question[earlier])
            raise
        if question in unsupported and context.rules(question).scale:
            guessed[question] = guessed[question].updated(always_scored=True)
    for_regions = context
    if context.options.scale not in REGION_SCALES:
        for_regions = replace(context, options=context.options.model_copy(update={"scale": None, "categories": None}))
    for part in parts:
        asked = part.annotations.questions if part.annotations else {}
        for question, in_tool in asked.items():
            # --scale is for the questions that take one answer, and --min-iou for regions.
            takes_flags = not in_tool.unsupported and in_tool.scale != "multilabel"
            is_declared = context.rules(question).scale or question in context.stated_declarations
            if question not in by_question and (takes_flags or is_declared):
                own_context = for_regions if in_tool.scale in REGION_SCALES else context
                guessed[question] = QuestionMapping(declaration=own_context.declaration(question))
    return guessed


def _changed(names: dict[str, str]) -> dict[str, str]:
    return {typed: name for typed, name in names.items() if typed != name}
