"""Several rows by one rater for one item: later edits, tags of one answer, or a sign that the ids are incomplete."""

from collections import defaultdict

from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.entries import Entry
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.guess.columns import Roles
from kappawatch.sources.files.guess.layouts.per_coder import Plan
from kappawatch.sources.files.tables import listed, name_key, quoted, value_key

_MANY, _MANY_SHARE = 5, 0.25  # of the answers: more than edits explain


def has_repeats(roles: Roles, items: list[str], context: Context) -> bool:
    """Whether there are any to settle. Raises if a column that is not read sets them apart."""
    parts = [column.cells for column in (roles.rater, roles.question, roles.adjudication) if column]
    keys = list(zip(items, *parts, strict=True))
    repeats = 0 if context.options.last_row else len(keys) - len(set(keys))
    for column in roles.rest() if repeats >= len(keys) * _MANY_SHARE else ():
        if column.key in vocabulary.MAYBE_TIME or column.key in vocabulary.NOTES:
            continue
        if 1 < len(column.counts) <= len(keys) / 2 and len(set(zip(keys, column.cells, strict=True))) == len(keys):
            raise roles.table.source.error(
                f'raters have several rows for an item, which differ in "{column.name}". Say '
                f'--question-column "{column.name}" if it names the question, add --item "{column.name}" to '
                f"--item {listed(roles.item)} if it is part of the id, or say --last-row to count only the last row."
            )
    return repeats > 0


def settled(plan: Plan, entries: list[Entry], context: Context) -> list[Entry]:
    """One column's entries, with a row for each tag made into one answer. Raises if such rows are unclear."""
    by_question: defaultdict[str, defaultdict[object, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        by_question[entry.question][entry.item, entry.rater, entry.labeled_at, entry.adjudication].append(entry)
    separator, kept = context.options.separator or "|", []
    for question, by_key in by_question.items():
        answers = list(by_key.values())
        cells = {str(entry.cell) for rows in answers for entry in rows}
        scale = context.declaration(context.question_keys.get(name_key(question), question)).scale
        if scale == "multilabel" and not any(separator in cell or cell.startswith("[") for cell in cells):
            _check_one_time(plan, answers)
            kept += [rows[-1]._replace(cell=separator.join(str(e.cell) for e in rows if e.cell)) for rows in answers]
        else:
            _check_edits(plan, answers)
            kept += [entry for rows in answers for entry in rows]
    return kept


def _check_one_time(plan: Plan, answers: list[list[Entry]]) -> None:
    """Tags of one answer may each have been saved at a time of their own, just as edits are."""
    seen = set()
    for entry, *_ in answers:
        if (key := (entry.item, entry.rater, entry.adjudication)) in seen and plan.roles.time:
            raise entry.error(
                f"item {quoted(entry.item)} has several rows by one rater, with one tag each and at different times. "
                f'Say --ignore "{plan.roles.time.name}" if they are one answer, or --last-row if they are corrections.'
            )
        seen.add(key)


def _check_edits(plan: Plan, answers: list[list[Entry]]) -> None:
    clashes = []
    for rows in answers:
        first, *others = [entry for entry in rows if entry.cell and entry.item] or rows[:1]
        clashes += [(first, entry) for entry in others if value_key(str(entry.cell)) != value_key(str(first.cell))][:1]
    is_log = plan.layout == "long" or plan.roles.time  # where an edit is a row of its own
    if len(clashes) < (max(_MANY, _MANY_SHARE * len(answers)) if is_log else 1):
        return
    first, later = min(clashes, key=lambda clash: clash[1].line)
    raise later.error(
        f"item {quoted(later.item)} has {quoted(str(later.cell))} here and {quoted(str(first.cell))} in "
        f"{first.origin.source.unit} {first.line}, by one rater ({len(clashes):,} such in all). Say --scale multilabel "
        "if each row is one of several tags, repeat --item if the id has several parts, or say --last-row if later "
        "rows are corrections."
    )
