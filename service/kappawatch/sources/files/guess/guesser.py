"""Sends each file or sheet to the code that knows its kind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from kappawatch.errors import InvalidInputError
from kappawatch.sources import doccano, mturk, prodigy
from kappawatch.sources.files import label_studio, limits, own_export
from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.entries import Part
from kappawatch.sources.files.formats.json_text import as_grid
from kappawatch.sources.files.formats.opener import Opener
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.guess.columns import Roles, find_roles
from kappawatch.sources.files.guess.header import as_table
from kappawatch.sources.files.guess.layouts import per_coder as layouts
from kappawatch.sources.files.guess.layouts.raters_as_rows import transposed
from kappawatch.sources.files.guess.other_rows import without_other_rows
from kappawatch.sources.files.read.rows import check_same_order, read_rows
from kappawatch.sources.files.tables import Grid, InputFile, Records, Table, listed, name_key


@dataclass
class Parts:
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_parts(files: Sequence[InputFile], context: Context) -> Parts:
    opener = Opener(context.options.encoding)
    found = Parts(notes=opener.notes)
    opened = [each for file in files for each in _wanted(opener.open(file), context, found.notes)]
    sheets = {name_key(each.source.sheet or "") for each in opened}
    if absent := [name for name in context.options.sheet if name_key(name) not in sheets]:
        raise InvalidInputError(f"No file has a sheet called {listed(absent)}.")
    tables = []
    prodigy_exports = []
    for each in opened:
        if isinstance(each, Records) and prodigy.is_export(each):
            prodigy_exports.append(each)
        elif isinstance(each, Records) and label_studio.is_export(each, context):
            found.parts.append(label_studio.read_export(each, context))
        elif isinstance(each, Grid) and own_export.is_export(each):
            found.parts.append(own_export.read_export(each))
        else:
            tables.append(_table(as_grid(each) if isinstance(each, Records) else each, context))
    found.parts += prodigy.read_exports(prodigy_exports, context, alone=len(opened) == 1)
    doccano_exports = doccano.exports_among(tables, context)
    plain = []
    for table in _without_notes(tables, found.notes):
        if not table.lines:
            if len(opened) == 1:
                raise table.source.error("has no rows of labels.")
            found.notes.append(f"{table.source} has no rows of labels.")
        elif label_studio.is_export(table, context):
            found.parts.append(label_studio.read_export(table, context))
        elif mturk.is_export(table):
            found.parts.append(mturk.read_export(table, context))
        elif table in doccano_exports:
            found.parts.append(doccano.read_export(table, context))
        else:
            plain.append(without_other_rows(table, context.options))
    label_studio.check_one_installation(found.parts)
    found.parts += _read_tables(plain, context, found.notes) if plain else []
    return found


def _wanted(opened: list[Grid | Records], context: Context, notes: list[str]) -> list[Grid | Records]:
    asked = set(map(name_key, context.options.sheet))
    wanted = []
    for each in opened:
        if isinstance(each, Records) or each.source.sheet is None:
            wanted.append(each)
        elif asked:
            wanted += [each] if name_key(each.source.sheet) in asked else []
        elif each.hidden:
            notes.append(f"{each.source} is hidden, and was not read.")
        elif each.rows:
            wanted.append(each)
    others = [each for each in wanted if not vocabulary.NOTES_SHEET.fullmatch(name_key(each.source.sheet or ""))]
    if asked or not others:
        return wanted
    notes += [f"{each.source} was not read." for each in wanted if not any(each is other for other in others)]
    return others


def _table(grid: Grid, context: Context) -> Table:
    options = context.options
    flagged = [*options.item, *options.label, options.rater or "", options.question_column or "", options.text or ""]
    expected = {name_key(name) for name in flagged if not name.isdigit()} | context.question_keys.keys()
    expected |= {key for key in context.rater_keys if len(key) > 1 and not key.isdigit()}
    return as_table(grid, header=options.header, expected=expected)


def _without_notes(tables: list[Table], notes: list[str]) -> list[Table]:
    """Drops a workbook's sheets that have neither ids nor a column in common with its sheets that have."""

    def has_ids(table: Table) -> bool:
        return any(column.key in vocabulary.IDS for column in table.columns)

    kept = []
    for table in tables:
        siblings = [other for other in tables if other.source.file == table.source.file and other is not table]
        data = [other for other in siblings if has_ids(other) or len(other.columns) > 1 == len(table.columns)]
        keys = {column.key for other in data for column in other.columns if column.named}
        if data and not has_ids(table) and not any(column.key in keys for column in table.columns):
            notes.append(f"{table.source} was not read: it has none of the other sheets' columns.")
        else:
            kept.append(table)
    return kept


def _read_tables(tables: list[Table], context: Context, notes: list[str]) -> list[Part]:
    options = context.options
    for flag, names in (("--text", [options.text]), ("--url", [options.url]), ("--ignore", options.ignore)):
        for name in filter(None, names):
            if not any(table.find(name) for table in tables):
                tables[0].require(name, flag)
    if options.layout == "raters-as-rows":
        turned = [transposed(table, context) for table in tables]
        roles = [Roles(table, item=table.columns[:1], labels=table.columns[1:]) for table in turned]
    else:
        roles = [find_roles(table, context) for table in tables]
    plans = layouts.plan(roles, context)
    limits.check_total(sum(column.filled for each in roles for column in each.labels), limits.LABELS, "labels")
    if options.by_position and (joined := [plan for plan in plans if not plan.roles.item]):
        check_same_order(joined)
    by_question = [plan for plan in plans if plan.layout in ("long", "per-coder")]
    keys = {column.key for plan in by_question for column in plan.roles.labels}
    one_question = len(keys) <= 1 or (keys <= vocabulary.LABEL and all(len(p.roles.labels) == 1 for p in by_question))
    if options.question and not one_question:
        raise InvalidInputError("--question names one question, but the files hold several. Choose it with --label.")
    notes += [note for each in roles if all(plan.roles is not each for plan in plans) for note in each.table.notes]
    parts = [read_rows(plan, context, one_question=one_question) for plan in plans]
    _check_overlap(parts)
    return parts


def _check_overlap(parts: list[Part]) -> None:
    """Tables that give other answers for the same raters and items are more likely questions than corrections."""
    seen: dict[tuple[str, str, str], tuple[Part, str]] = {}
    for part in parts if len(parts) > 1 else ():
        again: Counter[str] = Counter()
        changed = False
        for entry in part.entries:
            if entry.labeled_at is None and not entry.adjudication:
                cell = str(entry.cell)
                earlier, earlier_cell = seen.setdefault((entry.item, entry.rater, entry.question), (part, cell))
                if earlier is not part:
                    again[str(earlier.description)] += 1
                    changed = changed or cell != earlier_cell
        if changed and again.total() >= max(len(part.entries) / 2, 3):
            raise InvalidInputError(
                f"{part.description} and {again.most_common(1)[0][0]} give different labels for the same raters and "
                "items. Say --question-per-file if each is a question. If one corrects the other, read only that one "
                "(--sheet chooses a sheet), or import them one after the other."
            )
