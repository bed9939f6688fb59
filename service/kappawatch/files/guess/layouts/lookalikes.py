"""Refuses tables that only look as if each column were a rater."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from statistics import fmean

from kappawatch.files.choices import choice
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts import headings
from kappawatch.files.missing import NOT_AVAILABLE
from kappawatch.files.tables import Column, quote_all, value_key

FEW_ROWS = 5  # in fewer, raters may well have no value in common
COLUMNS_ARE_RATERS = choice("Each column is a rater", layout="wide")
FILES_ARE_CODERS = choice("Each file or sheet is a coder", layout="per-coder")
_SAMPLE_ROWS = 300
_FEWEST_PAIRS = 20
_CLEARLY_MORE = 0.2  # kappa
_TWO_PARTS = re.compile(r"(.+)[\s_.:-]+(.+)")


def pairs_hint(draft: Draft) -> str:
    """Return a sentence on `--layout column-pairs` if the table could have that layout, otherwise nothing."""
    if len(draft.labels) < 4 or len(draft.labels) % 2 or draft.table.has_header:
        return ""
    return " If each pair of columns is two coders' labels for a variable, as in ReCal2, say --layout column-pairs."


def check_one_row_per_item(draft: Draft) -> None:
    """Refuse a long table whose column of raters was not recognised."""
    if len(draft.item) != 1 or draft.question:
        return
    ids = draft.item[0]
    if len(ids.counts) <= 0.6 * ids.filled:
        people = [each for each in draft.table.columns if each is not ids and contents.identify_rows([ids, each])]
        people = [each for each in people if len(each.counts) < each.filled and each.key not in vocabulary.LABEL]
        raise draft.source.ask(
            "items have several rows, but no column holds the raters. Name it with --rater, or say --anonymous if "
            f"there is none. The columns are {quote_all(draft.table.columns)}.",
            *(choice(f'"{column.name}" holds the raters', rater=column.name) for column in people),
            choice("Nothing says who gave which label", anonymous=True),
        )


def check_one_question(draft: Draft) -> None:
    """Refuse columns such as topic_ann, topic_bob, tone_ann and tone_bob, which are not four raters."""
    if questions := _questions_by_agreement(draft.labels) or _questions_by_name(draft.labels):
        raise draft.source.ask(
            f"{quote_all(draft.labels)} look like several raters' answers to several questions. Read one question at a "
            "time, with --label for each of its columns and --question for its name. If each column is a rater of "
            "its own, say --layout wide.",
            *(
                choice(f"{quote_all(own, 3)} are the raters of one question", label=own, question=name)
                for name, own in questions.items()
            ),
            COLUMNS_ARE_RATERS,
        )


def _questions_by_name(columns: list[Column]) -> dict[str, list[str]]:
    """Return the columns' names by each of their two parts, if every first part goes with every second."""
    parts = {each.name: match.groups() for each in columns if (match := _TWO_PARTS.fullmatch(each.name.casefold()))}
    starts = sorted({start for start, _ in parts.values()})
    ends = sorted({end for _, end in parts.values()})
    if len(starts) < 2 or len(ends) < 2 or len(parts) != len(starts) * len(ends):
        return {}
    return {part: [name for name, own in parts.items() if part in own] for part in (*starts, *ends)}


def _questions_by_agreement(columns: list[Column]) -> dict[str, list[str]]:
    """Return the names of each question's columns, if those named alike agree far more than the others do."""
    names = [column.name for column in columns]
    for groups in chain.from_iterable(headings.crossings(names)):
        members = [[columns[index] for index in indexes] for indexes in groups.values()]
        within = min(_kappa(pairwise(own)) for own in members)
        across = _kappa(zip(members[0], members[1][1:] + members[1][:1], strict=False))
        if within > max(2 * across, across + _CLEARLY_MORE):
            return {headings.name_of(pattern): [names[index] for index in own] for pattern, own in groups.items()}
    return {}


def _kappa(neighbours: Iterable[tuple[Column, Column]]) -> float:
    """Return the agreement beyond chance over these pairs of columns, or 0 if they have few rows in common."""
    pairs = [
        (value_key(first), value_key(second))
        for one, other in neighbours
        for first, second in zip(one.cells[:_SAMPLE_ROWS], other.cells, strict=False)
        if first and second
    ]
    counts = Counter(chain.from_iterable(pairs))
    if len(pairs) < _FEWEST_PAIRS or len(counts) < 2:
        return 0
    by_chance = sum((count / counts.total()) ** 2 for count in counts.values())
    return (fmean(first == second for first, second in pairs) - by_chance) / (1 - by_chance)


def check_one_vocabulary(draft: Draft) -> None:
    """Refuse two groups of columns that have no value in common, since they answer different questions."""
    apart = sorted((column for column in draft.labels if column.filled >= 5), key=lambda column: -column.filled)
    if len(apart) < 4 or contents.holds_numbers(*apart) or any(map(contents.holds_lists, apart)):
        return
    first, *others = value_groups(apart)
    rest = [column for group in others for column in group]
    if len(rest) > 1:
        raise draft.source.ask(
            f"{quote_all(rest)} have no value in common with the other columns, so they cannot all be raters of one "
            f"question. Name one question's columns with --label, or say --layout wide if they are.{pairs_hint(draft)}",
            *(choice(f"Score {quote_all(group, 3)}", label=[each.name for each in group]) for group in (first, rest)),
            COLUMNS_ARE_RATERS,
        )


def value_groups(columns: list[Column]) -> list[list[Column]]:
    """Return the columns in groups that have no value in common."""
    groups = []
    while columns:
        group, columns = columns[:1], columns[1:]
        values = group[0].counts.keys() - NOT_AVAILABLE
        while joined := [column for column in columns if not values.isdisjoint(column.counts)]:
            values |= {value for column in joined for value in column.counts} - NOT_AVAILABLE
            group += joined
            columns = [column for column in columns if column not in joined]
        groups.append(group)
    return groups


def check_not_a_comparison(draft: Draft) -> None:
    """Refuse a last column that says whether the raters agree. Beside yes-or-no labels it looks like one more."""
    *raters, last = draft.labels
    if len(raters) >= 2 and len(last.counts) == 2 and _marks_agreement(last, raters):
        raise draft.source.ask(
            f'"{last.name}" seems to say only whether {quote_all(raters)} agree. Leave it out with --ignore '
            f'"{last.name}", or say --layout wide if it is a rater.',
            choice(f'Leave "{last.name}" out', ignore=[last.name]),
            COLUMNS_ARE_RATERS,
        )


def _marks_agreement(column: Column, raters: list[Column]) -> bool:
    """Say whether the column has one mark wherever the raters agree, whatever on, and another wherever they differ."""
    by_unanimous_answer: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if_disputed: Counter[str] = Counter()
    for (mark, *cells), count in Counter(zip(column.cells, *(rater.cells for rater in raters), strict=True)).items():
        if mark and all(cells):
            answers = set(map(value_key, cells))
            marks = by_unanimous_answer[answers.pop()] if len(answers) == 1 else if_disputed
            marks[value_key(mark)] += count
    n_common_answers = sum(marks.total() >= FEW_ROWS for marks in by_unanimous_answer.values())
    if if_disputed.total() < 2 or n_common_answers < 2:
        return False
    if_agreed = {mark for marks in by_unanimous_answer.values() for mark in marks}
    return len(if_agreed) == len(if_disputed) == 1 and if_agreed != if_disputed.keys()
