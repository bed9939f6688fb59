"""Whether the columns of a table without a rater column are raters."""

import re
from collections import Counter, defaultdict

from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.guess.columns import Roles
from kappawatch.sources.files.tables import Column, cell_number, listed, name_key, value_key, words

_CHOICE = "Say --layout wide if each is a rater, or --layout per-coder if they are one coder's variables."
_NOT_GIVEN = {"na", "n/a", "nan", "#n/a"}
_FEW_ROWS = 5  # in fewer, raters may well have no value in common
_CROWD = 7  # among this many raters, one may have given nothing but a few stray answers
_PARTS = re.compile(r"(.+)[\s_.:-]+(.+)")


def _is_rater(name: str, context: Context) -> bool:
    return bool(vocabulary.ONE_RATER.fullmatch(name_key(name))) or name_key(name) in context.rater_keys


def named_for_raters(roles: Roles, context: Context) -> bool:
    """Whether columns are called "rater 1" or the like. If so, those that clearly are no rater's are dropped."""
    if sum(_is_rater(column.name, context) for column in roles.labels) < 2:
        return False
    drop_derived(roles, context)
    raters = [column for column in roles.labels if _is_rater(column.name, context)]
    if not context.options.label:
        _check_one_question(roles)
        values = {value for column in raters for value in column.counts}
        variables = named_for_variables(roles, context)
        others = [column for column in roles.labels if column not in raters + variables and column.filled]
        if any(column.counts.keys() & values and not _fits_in(column, roles.labels) for column in others):
            check_wide(roles, context)
        roles.labels = [c for c in roles.labels if c in raters or (c in others and _fits_in(c, roles.labels))]
        _check_one_vocabulary(roles)
        numbered = [column for column in raters if vocabulary.ONE_RATER.fullmatch(column.key)]
        if len(numbered) > 1 and (unknown := [column for column in roles.labels if column not in raters]):
            raise roles.table.source.error(
                f"{listed(unknown)} may or may not be a rater like {listed(numbered, 2)}. Say --layout wide if so, or "
                f'--ignore "{unknown[0].name}" if not. Give a model its role under [raters] in a --codebook.'
            )
    return True


def drop_derived(roles: Roles, context: Context) -> None:
    """Leaves out columns such as "Final decision", which as raters would raise the agreement."""
    parts = {column: words(column.name) for column in roles.labels}
    marks = vocabulary.DERIVED_WORDS - set.intersection(*parts.values())
    unknown = [column for column in roles.labels if column.key not in context.rater_keys]
    derived = [column for column in unknown if parts[column] & marks or column.key.rstrip("?") in vocabulary.NOBODY]
    if derived and len(roles.labels) - len(derived) > 1 and not context.options.label:
        roles.labels = [column for column in roles.labels if column not in derived]
        roles.table.notes.append(
            f"{roles.table.source}: left out as no independent rater: {listed(derived)}. To count one, name it under "
            "[raters] in a --codebook."
        )


def note_assumption(roles: Roles, context: Context) -> None:
    """One coder's yes-or-no variables look just like raters who disagree, and only the user can tell them apart."""
    if context.options.layout or context.options.label or all(_is_rater(c.name, context) for c in roles.labels):
        return
    roles.table.notes.append(
        f"{roles.table.source}: {listed(roles.labels, 6)} were each read as a rater of one question. If they are one "
        f"coder's variables, say --layout per-coder.{_pairs_hint(roles)}"
    )


def _pairs_hint(roles: Roles) -> str:
    if len(roles.labels) < 4 or len(roles.labels) % 2 or roles.table.has_header:
        return ""
    return " If each pair of columns is two coders' labels for a variable, as in ReCal2, say --layout column-pairs."


def named_for_variables(roles: Roles, context: Context) -> list[Column]:
    return [
        column
        for column in roles.labels
        if column.key in vocabulary.LABEL
        or column.key in context.question_keys
        or vocabulary.VARIABLE.fullmatch(column.key)
        or vocabulary.VARIABLE_PREFIX.match(column.name)
    ]


def could_be_raters(roles: Roles, context: Context) -> bool:
    alike = len(roles.labels) > 1 and all(_fits_in(column, roles.labels) for column in roles.labels)
    return alike and not named_for_variables(roles, context)


def check_wide(roles: Roles, context: Context) -> None:
    """Raises unless the columns can only be raters."""
    drop_derived(roles, context)
    source, labels = roles.table.source, [column for column in roles.labels if column.filled]
    if not labels:
        raise source.error(f"holds no labels: {listed(roles.labels)} are empty.")
    telling = len(roles.table.lines) >= _FEW_ROWS and any(1 < len(c.counts) <= c.filled / 2 for c in labels)
    telling = telling or len({all_numbers([column]) for column in labels}) > 1
    odd = [column for column in labels if telling and not _fits_in(column, labels)]
    if odd and not roles.table.has_header:
        raise source.error(
            f"has no header, and {odd[0].name} holds other values than the rest. For a row per label, give the "
            "columns' numbers, as in --item 1 --rater 2 --label 3. If each column is a rater, say --layout wide."
            + _pairs_hint(roles)
        )
    if roles.item and not roles.question and len(roles.item[0].counts) <= 0.6 * roles.item[0].filled:
        raise source.error(
            f"items have several rows, but no column holds the raters. Name it with --rater. The columns are "
            f"{listed(roles.table.columns)}."
        )
    variables = named_for_variables(roles, context)
    if len(roles.labels) == 1 or (variables and not context.options.label):
        raise source.error(
            f"looks like one coder's work, with labels in {listed(variables or labels)} and no column of raters. Give "
            "all coders' files together, or name this coder with --rater-name. If a column holds the raters, name it "
            "with --rater; if each column is a rater, say --layout wide."
        )
    if context.options.label and len(variables) < len(roles.labels):
        return
    _check_one_question(roles)
    _check_not_a_summary(roles)
    _check_not_a_comparison(roles)
    if odd:
        raise source.error(
            f'"{odd[0].name}" holds other values than the columns beside it, so {listed(labels)} may not be raters. '
            f'{_CHOICE} To leave it out, say --ignore "{odd[0].name}". '
            "If each row is one label, name its columns with --item, --rater and --label."
        )
    _check_one_vocabulary(roles)
    if variables or vocabulary.CODER_FILE.fullmatch(name_key(source.sheet or source.path.stem)):
        raise source.error(f"{listed(labels)} could be raters or variables. {_CHOICE}")


def _check_one_question(roles: Roles) -> None:
    """Columns such as topic_ann, topic_bob, tone_ann and tone_bob are not four raters."""
    parts = [match for column in roles.labels if (match := _PARTS.fullmatch(column.name.casefold()))]
    starts, ends = {match[1] for match in parts}, {match[2] for match in parts}
    if len(starts) > 1 and len(ends) > 1 and len(parts) == len(starts) * len(ends):
        raise roles.table.source.error(
            f"{listed(roles.labels)} look like several raters' answers to several questions. Read one question at a "
            "time, with --label for each of its columns and --question for its name. If each column is a rater of "
            "its own, say --layout wide."
        )


def _check_one_vocabulary(roles: Roles) -> None:
    """Two groups of columns that have no value in common answer different questions."""
    apart = sorted((column for column in roles.labels if column.filled >= 5), key=lambda column: -column.filled)
    if len(apart) < 4 or all_numbers(apart) or any(map(_holds_lists, apart)):
        return
    values = apart[0].counts.keys() - _NOT_GIVEN
    while joined := [column for column in apart if values & column.counts.keys()]:
        values |= {value for column in joined for value in column.counts} - _NOT_GIVEN
        apart = [column for column in apart if column not in joined]
    if len(apart) > 1:
        raise roles.table.source.error(
            f"{listed(apart)} have no value in common with the other columns, so they cannot all be raters of one "
            f"question. Name one question's columns with --label, or say --layout wide if they are.{_pairs_hint(roles)}"
        )


def _check_not_a_summary(roles: Roles) -> None:
    """Textbooks print counts, which look like labels but are not."""
    columns = roles.labels
    if not all(cell.isdecimal() and len(cell) < 10 for column in columns for cell in column.cells):
        return
    sums = {sum(map(int, row)) for row in zip(*(column.cells for column in columns), strict=True)}
    values = {value for column in columns for value in column.counts}
    votes = len(sums) == 1 and len(values) > 2 and len(roles.table.lines) >= 8
    crossed = bool(roles.item) and list(map(name_key, roles.item[0].cells)) == [column.key for column in columns]
    if votes or crossed:
        raise roles.table.source.error(
            "seems to hold counts of labels, and kappawatch needs each rater's own label for each item. If each "
            "column is a rater after all, say --layout wide."
        )


def _check_not_a_comparison(roles: Roles) -> None:
    """Beside yes-or-no labels, a last column that says whether the raters agree looks like one more rater."""
    *raters, last = roles.labels
    if len(raters) < 2 or len(last.counts) != 2:
        return
    rows = Counter(zip(last.cells, *(column.cells for column in raters), strict=True))
    said: defaultdict[str | None, Counter[str]] = defaultdict(Counter)  # by the answer that all gave, if any
    for (mark, *cells), count in rows.items():
        if mark and all(cells):
            given = set(map(value_key, cells))
            said[given.pop() if len(given) == 1 else None][value_key(mark)] += count
    apart = said.pop(None, Counter())
    agreed = {mark for marks in said.values() for mark in marks}
    telling = apart.total() > 1 and sum(marks.total() >= _FEW_ROWS for marks in said.values()) > 1
    if telling and len(agreed) == len(apart) == 1 and not agreed & apart.keys():
        raise roles.table.source.error(
            f'"{last.name}" seems to say only whether {listed(raters)} agree. Leave it out with --ignore '
            f'"{last.name}", or say --layout wide if it is a rater.'
        )


def _holds_lists(column: Column) -> bool:
    return any("|" in value or value[0] == "[" for value in column.counts)


def _fits_in(column: Column, columns: list[Column]) -> bool:
    """Whether the column draws on the same values as the others, as one rater among several would."""
    others = [other for other in columns if other is not column]
    own = {value: count for value, count in column.counts.items() if value not in _NOT_GIVEN}
    size = sum(own.values())
    if not size or not others or (size < 5 and len(others) >= _CROWD):
        return True
    if _holds_lists(column):
        members = {member for other in others for value in other.counts for member in re.findall(r"\w+", value)}
        return any(member in members for value in own for member in re.findall(r"\w+", value))
    shared = sum(count for value, count in own.items() if any(value in other.counts for other in others))
    if shared >= size * (0.5 if all_numbers([column]) else 0.75) or (shared and size < 20):
        return True
    used = {value for other in others for value in other.counts} - _NOT_GIVEN
    if len(used) == 1 and used <= own.keys() and len(own) <= 5:
        return True  # the others always give one answer
    if len(used & own.keys()) >= len(own) / 2 and not all_numbers([column]):
        return True  # a category that only this rater favours
    if not (all_numbers([column]) and all_numbers(others)) or (size >= 20 and len(own) < size / 3):
        return False
    theirs = [number for other in others for number in _numbers(other)] or [0.0]
    margin = max(max(theirs) - min(theirs), 2) / 2
    mine = _numbers(column)
    return sum(min(theirs) - margin <= number <= max(theirs) + margin for number in mine) >= 0.75 * len(mine)


def _numbers(column: Column) -> list[float]:
    return [number for value in column.counts if (number := cell_number(value)) is not None]


def all_numbers(columns: list[Column]) -> bool:
    return all(len(_numbers(column)) >= 0.9 * len(column.counts.keys() - _NOT_GIVEN) for column in columns)
