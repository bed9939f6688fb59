"""Decides what several rows by one rater for one item are: edits, tags of one answer, or a sign of incomplete ids."""

from collections import Counter

from kappawatch.domain.quoting import quoted
from kappawatch.files.choices import AmbiguousFileError, choice
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Entry, Part
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.mapping import RepeatedRows
from kappawatch.files.read.repeats import answers_by_question
from kappawatch.files.tables import Column, count_repeats, name_key, quote_all, value_key

# More repeats than edits explain: this many, and this share of the answers.
_MANY = 5
_MANY_SHARE = 0.25

_CORRECTIONS = choice("Later rows are corrections", last_row=True)


def key_columns(draft: Draft, items: list[str]) -> list[list[str]]:
    """Return the columns that say what a row answers: its item, and its rater, question and marks if it has them."""
    others = [column.cells for column in (draft.rater, draft.question, draft.adjudication, draft.retest) if column]
    return [items, *others]


def check_ids_complete(draft: Draft, keys: list[list[str]], n_repeats: int) -> None:
    """Refuse many repeated rows if a column that is not read sets them apart."""
    n_rows = len(keys[0])
    if n_repeats < n_rows * _MANY_SHARE:
        return
    for column in draft.unassigned():
        if column in draft.outer or column.key in vocabulary.MAYBE_TIME or column.key in vocabulary.NOTES:
            continue
        has_few_values = 1 < len(column.counts) <= n_rows / 2
        if has_few_values and not count_repeats(zip(*keys, column.cells, strict=True)):
            parts = [each.name for each in (*draft.item, column)]
            choices = [
                choice(f'"{column.name}" names the question', question_column=column.name),
                choice(f'"{column.name}" is part of the id', item=parts),
            ]
            raise draft.source.ask(
                f'raters have several rows for an item, which differ in "{column.name}". Say '
                f'--question-column "{column.name}" if it names the question, {_repeated("--item", parts)} if it is '
                "part of the id, or --last-row to count only the last row.",
                *(reversed(choices) if vocabulary.may_be_an_id(column) else choices),
                _CORRECTIONS,
            )


def check_one_output(draft: Draft, context: Context) -> None:
    """Refuse a column such as "system" that differs within an item, whose rows then judge different things."""
    options = context.options
    if not (draft.rater and draft.item) or draft.mapping.unfold or options.last_row or draft.file_role:
        return
    unstated = draft.unassigned() if options.label else [*draft.unassigned(), *draft.labels]
    outputs = [each for each in unstated if each.key in vocabulary.OUTPUT and each.key not in context.question_keys]
    if not outputs or outputs == draft.labels:
        return
    ids = Column("", list(map(repr, zip(*(column.cells for column in draft.item), strict=True))))
    varying = [each for each in outputs if not any(contents.is_constant_within(each, by) for by in (ids, draft.rater))]
    if not varying:
        return
    names = [column.name for column in varying]
    parts = [*(column.name for column in draft.item), *names]
    as_id, left_out = _repeated("--item", parts), _repeated("--ignore", names)
    raise draft.source.ask(
        f"an item's rows differ in {quote_all(names)}, so they may be about different things. Say {as_id} if so, "
        f"{left_out} if not, or name the columns of labels with --label if that is one of them.",
        choice(f"The id is made of {quote_all(parts)}", item=parts),
        choice(f"Leave {quote_all(names)} out", ignore=names),
    )


def _repeated(flag: str, names: list[str]) -> str:
    return " ".join(f'{flag} "{name}"' for name in names)


def guess_repeated_rows(draft: Draft, entries: list[Entry], context: Context) -> dict[str, RepeatedRows]:
    """Return what the repeated rows are for each question in one column. Refuse them if that is unclear."""
    meanings: dict[str, RepeatedRows] = {}
    for question, answers in answers_by_question(entries).items():
        scale = context.declaration(context.question_keys.get(name_key(question), question)).scale
        if scale == "multilabel" and not _holds_lists(answers, draft.mapping.tag_separator):
            _check_one_time(draft, answers)
            meanings[question] = "tags"
        else:
            _check_few_edits(draft, answers)
            meanings[question] = "edits"
    return meanings


def _holds_lists(answers: list[list[Entry]], separator: str) -> bool:
    cells = {str(entry.cell) for rows in answers for entry in rows}
    return any(separator in cell or cell.startswith("[") for cell in cells)


def _check_one_time(draft: Draft, answers: list[list[Entry]]) -> None:
    """Refuse rows of tags at different times: one answer's tags may be saved one by one, just as edits are."""
    if not draft.time:
        return
    seen = set()
    for entry, *_ in answers:
        key = (entry.item, entry.rater, entry.adjudication, entry.retest)
        if key in seen:
            raise entry.ask(
                f"item {quoted(entry.item)} has several rows by one rater, with one tag each and at different times. "
                f'Say --ignore "{draft.time.name}" if they are one answer, or --last-row if they are corrections.',
                choice("The rows are one answer", ignore=[draft.time.name]),
                _CORRECTIONS,
            )
        seen.add(key)


def _check_few_edits(draft: Draft, answers: list[list[Entry]]) -> None:
    clashes = [clash for rows in answers if len(rows) > 1 and (clash := _first_clash(rows))]
    is_log = draft.rater or draft.time  # where an edit is a row of its own
    too_many = max(_MANY, _MANY_SHARE * len(answers)) if is_log else 1
    if len(clashes) < too_many:
        return
    later, first = min(clashes, key=lambda clash: clash[0].line)
    raise later.ask(
        f"item {quoted(later.item)} has {quoted(str(later.cell))} here and {quoted(str(first.cell))} in "
        f"{first.origin.source.unit} {first.line}, by one rater ({len(clashes):,} such in all). Say --scale multilabel "
        "if each row is one of several tags, repeat --item if the id has several parts, or say --last-row if later "
        "rows are corrections.",
        _CORRECTIONS,
        choice("Each row is one of several tags", scale="multilabel"),
    )


def _first_clash(rows: list[Entry]) -> tuple[Entry, Entry] | None:
    """Return the earliest row that differs from an answer's first, and that first row. None if all agree."""
    filled = [entry for entry in rows if entry.cell and entry.item]
    for later in filled[1:]:
        if value_key(str(later.cell)) != value_key(str(filled[0].cell)):
            return later, filled[0]
    return None


def check_not_corrections(parts: list[Part]) -> None:
    """Refuse tables that give other answers for the same raters and items: they are more likely two questions."""
    if len(parts) < 2:
        return
    seen: dict[tuple[str, str, str], tuple[Part, str]] = {}
    for part in parts:
        repeated_from: Counter[str] = Counter()
        differs = False
        for entry in part.entries:
            if entry.labeled_at is not None or entry.adjudication or entry.retest:
                continue
            cell = str(entry.cell)
            earlier, earlier_cell = seen.setdefault((entry.item, entry.rater, entry.question), (part, cell))
            if earlier is not part:
                repeated_from[str(earlier.description)] += 1
                differs = differs or cell != earlier_cell
        if differs and repeated_from.total() >= max(len(part.entries) / 2, 3):
            [(other, _)] = repeated_from.most_common(1)
            raise AmbiguousFileError(
                f"{part.description} and {other} give different labels for the same raters and "
                "items. Say --question-per-file if each is a question, or --ids-per-file if each numbers its own "
                "items. If one corrects the other, read only that one (--sheet chooses a sheet), or import them one "
                "after the other.",
                [
                    choice("Each is a question", question_per_file=True),
                    choice("Each numbers its own items", ids_per_file=True),
                ],
            )
