"""Works out the role of each column of a table, from the user's flags, its name and its contents."""

from kappawatch.domain.events import EFFECTIVE_ROLES
from kappawatch.domain.values import as_number
from kappawatch.files.choices import Choice, choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, platforms, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.frequencies import find_frequency
from kappawatch.files.guess.label_columns import find_labels
from kappawatch.files.guess.times import holds_times
from kappawatch.files.options import ReadOptions
from kappawatch.files.read.rows import YES_NO
from kappawatch.files.tables import Column, quote_all


def assign_roles(draft: Draft, context: Context) -> None:
    """Give the draft's columns their roles: first those that flags name, then one role after another."""
    options = context.options
    assign_flagged(draft, options)
    if not draft.mapping.unfold:  # whose items, raters and questions are known by their levels
        _assign_keys(draft, options)
    draft.time = draft.time or _find_time(draft)
    draft.url = draft.url or draft.first_named(vocabulary.URL)
    if draft.rater:
        draft.adjudication = _find_marks(draft, vocabulary.ADJUDICATION)
        draft.retest = _find_marks(draft, vocabulary.RETEST)
        draft.role = _find_role(draft, draft.rater)
    draft.labels = draft.labels or find_labels(draft, context)


def assign_flagged(draft: Draft, options: ReadOptions) -> None:
    """Give the columns that flags name their roles."""
    table = draft.table

    def required(name: str | None, flag: str) -> Column | None:
        if name and draft.file_role:  # a file of gold need not have the raters' columns
            return table.find(name)
        return table.require(name, flag) if name else None

    def all_required(names: list[str], flag: str) -> list[Column]:
        return list(dict.fromkeys(column for name in names if (column := required(name, flag))))

    if not draft.mapping.unfold:
        draft.item = all_required(options.item, "--item")
        draft.rater = required(options.rater, "--rater")
        draft.question = required(options.question_column, "--question-column")
        draft.labels = all_required(options.label, "--label")
        draft.frequency = required(options.frequency, "--frequency")
    draft.time = required(options.time, "--time")
    # One coder's file is enough to give these.
    draft.text = table.find(options.text) if options.text else None
    draft.url = table.find(options.url) if options.url else None
    draft.team = table.find(options.team) if options.team else None
    draft.attributes = [column for name in options.attribute if (column := table.find(name))]
    draft.ignored = [column for name in options.ignore for column in table.find_all(name)]
    if draft.mapping.unfold:
        draft.labels = [column for column in draft.labels if column not in draft.ignored]


def _assign_keys(draft: Draft, options: ReadOptions) -> None:
    """Find the columns that say whose answer a row is, to which question, on which item and how many times."""
    platforms.assign_crowd_columns(draft)
    if options.anonymous:
        draft.decide(anonymous=True)
    elif draft.rater is None and options.layout in (None, "long"):
        draft.rater = _find_rater(draft)
    draft.question = draft.question or _find_question(draft)
    if not draft.rater and not options.rater_name and options.layout != "per-coder":
        draft.frequency = draft.frequency or find_frequency(draft)
    if draft.frequency and not draft.rater and _counts_an_items_labels(draft):
        draft.decide(anonymous=True)
    if draft.frequency and not draft.mapping.anonymous:
        draft.ignored += [each for each in draft.unassigned() if len(each.counts) == len(each.cells) > 2]
    elif not draft.item and not options.by_position:
        draft.item = _find_item(draft)


def _counts_an_items_labels(draft: Draft) -> bool:
    return bool(_likely_ids(draft)) and _has_label_column(draft)


def _find_rater(draft: Draft) -> Column | None:
    models = draft.named({"model", "modelname"}) if draft.file_role == "model" else []
    found = draft.named(vocabulary.RATER) or models or _people_who_label(draft)
    # A name means more to people than the id beside it.
    found.sort(key=lambda column: column.key.endswith("id"))
    choices = [choice(f'"{column.name}" holds the raters', rater=column.name) for column in found]
    choices.append(choice("Each column is a rater", layout="wide"))
    _check_group_alike(draft, found, "raters. Name one with --rater, or say --layout wide if each is a rater", choices)
    return found[0] if found else None


def _people_who_label(draft: Draft) -> list[Column]:
    """Return the columns such as "user" that tell an item's rows apart, in a table that has a column of labels."""
    ids = _likely_ids(draft) or draft.table.columns[:1]
    items_repeat = any(1 < len(column.counts) <= 0.9 * column.filled for column in ids)
    if not items_repeat or not _has_label_column(draft):
        return []
    return [
        person
        for person in draft.named(vocabulary.MAYBE_RATER)
        if any(contents.identify_rows([item, person]) for item in ids if item is not person)
    ]


def _has_label_column(draft: Draft) -> bool:
    return bool(draft.labels or draft.named(vocabulary.LABEL))


def _find_question(draft: Draft) -> Column | None:
    """Return the column that names each row's question. One called "question" may also be the item, or its text."""
    ids = _likely_ids(draft)
    if not ids:
        return None
    for column in draft.named(vocabulary.QUESTION):
        if len(column.counts) == 1:
            return column
        if not any(contents.group_alike(column, other) for other in ids):
            return column
        if len(column.counts) <= 10 and all(len(name.split()) < 3 for name in column.counts):
            return column
    return None


def _find_time(draft: Draft) -> Column | None:
    if usual := draft.first_named(vocabulary.TIME):
        return usual
    if not draft.rater:
        return None
    possible = (column for key in vocabulary.MAYBE_TIME for column in draft.named({key}))
    return next(filter(holds_times, possible), None)


def _find_marks(draft: Draft, keys: frozenset[str]) -> Column | None:
    """Return a column of yes and no that has one of these names, or None."""
    named = draft.named(keys)
    return next((column for column in named if column.counts.keys() <= YES_NO.keys()), None)


def _find_role(draft: Draft, rater: Column) -> Column | None:
    for column in draft.named({"role"}):
        if column.counts.keys() <= EFFECTIVE_ROLES.keys() and contents.is_constant_within(column, rater):
            return column
    return None


def _likely_ids(draft: Draft) -> list[Column]:
    return draft.item or draft.named(vocabulary.ITEM) or _possible_ids(draft)


def _possible_ids(draft: Draft) -> list[Column]:
    candidates = (column for column in draft.unassigned() if column.filled and column.key not in vocabulary.NO_ITEM_IDS)
    return list(filter(vocabulary.may_be_an_id, candidates))


def _find_item(draft: Draft) -> list[Column]:
    """Return the column of item ids in a list, which is empty if there is none."""
    usual = draft.named(vocabulary.ITEM)
    possible = _possible_ids(draft)
    found = _identifying(usual, draft) or _identifying(possible, draft)
    if not found and draft.rater:
        sole = _sole_unknown_column(draft)
        found = _identifying(draft.named({"question"}) or sole, draft) or usual or possible or sole
    elif not found:
        called_id = [column for column in possible if column.key in ("id", "uid")]
        found = usual or called_id or _first_column_of_ids(draft)
    # Of ids that group the rows alike, a row counter is the least likely to match another file's.
    found.sort(
        key=lambda column: (contents.counts_up(column), contents.is_prose(column), not column.key.endswith("id"))
    )
    choices = [choice(f'"{column.name}" holds the item ids', item=[column.name]) for column in found]
    choices.append(choice("The id has all these parts", item=[column.name for column in found]))
    _check_group_alike(
        draft, found, "item ids. Name one with --item, or repeat it if the id has several parts", choices
    )
    return found[:1]


def _identifying(candidates: list[Column], draft: Draft) -> list[Column]:
    """Return the candidates that identify a row together with its rater and question, and do not just count rows."""
    others = [column for column in (draft.rater, draft.question) if column]
    if draft.rater and len(draft.rater.counts) > 1:
        candidates = [column for column in candidates if len(column.counts) < column.filled]
    return [column for column in candidates if contents.identify_rows([column, *others])]


def _sole_unknown_column(draft: Draft) -> list[Column]:
    """Return, in a list, the one column that is left beside the raters and their labels, unless it is prose."""
    unknown = [column for column in draft.unassigned() if column.filled and not vocabulary.has_usual_name(column)]
    if len(unknown) != 1 or not _has_label_column(draft) or contents.is_prose(unknown[0]):
        return []
    return unknown


def _first_column_of_ids(draft: Draft) -> list[Column]:
    """Return the first column in a list, if it holds ids under a name of the user's own or under none."""
    columns = [column for column in draft.unassigned() if column.filled]
    if len(columns) < 2:
        return []
    first, *others = columns
    holds_ids = _holds_ids(first, others, has_header=draft.table.has_header)
    if holds_ids is None:
        raise draft.source.ask(
            f'column "{first.name}" could hold item ids or labels. Say which with --item 1, or with --by-position.',
            choice(f'"{first.name}" holds the item ids', item=["1"]),
            choice(f'"{first.name}" holds labels', by_position=True),
        )
    return [first] if holds_ids else []


def _holds_ids(first: Column, others: list[Column], *, has_header: bool) -> bool | None:
    """Say whether the first column holds ids and not one more rater's labels. None if in doubt."""
    if len(first.counts) < first.filled or first.filled < len(first.cells) - 1:
        return False
    if first.key in vocabulary.TEXT | vocabulary.LABEL or vocabulary.ONE_RATER.fullmatch(first.key):
        return False
    if has_header and not first.named:
        return True
    labels = {value for column in others if not contents.is_text(column) for value in column.counts}
    shares_labels = bool(labels & first.counts.keys())
    if any(as_number(value) is None for value in first.counts):
        return not shares_labels and not contents.is_text(first, prose_only=True)
    if not all(value.isdigit() for value in first.counts):
        return False
    if first.filled >= 2 * max(len(labels), 2):
        return True
    if not contents.counts_up(first):
        return False
    labels_are_words = bool(labels) and all(as_number(value) is None for value in labels)
    if labels_are_words and not first.named:
        return True
    if first.filled <= 3:
        return False
    if first.filled > min(len(labels), 10) or not shares_labels:
        return True
    return None


def _check_group_alike(draft: Draft, found: list[Column], what_and_advice: str, choices: list[Choice]) -> None:
    """Refuse several candidates for one role, unless the choice among them makes no difference."""
    if not all(contents.group_alike(found[0], other) for other in found[1:]):
        raise draft.source.ask(f"{quote_all(found)} could each hold the {what_and_advice}.", *choices)
