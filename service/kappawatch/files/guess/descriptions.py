"""Finds the columns that describe the item or the rater. Scored as questions, they would blame people for facts."""

from collections import Counter
from collections.abc import Sequence

from kappawatch.domain import limits
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.tables import Column, quote_all, words

_SAMPLE_ITEMS = 1_000
_EVIDENCE = 20  # rows that repeat another's value; fewer may be raters who agree
_MOST_VALUES = 100
_LONGEST_VALUE = 60


def without_descriptions(draft: Draft, candidates: list[Column], context: Context) -> list[Column]:
    """Return the columns of a long table that may be questions, and note the others."""
    if len(candidates) < 2 or not draft.item:
        return candidates
    sample = _Sample(draft)
    unknown = [each for each in candidates if each.key not in context.question_keys]
    unknown = [each for each in unknown if not vocabulary.names_a_variable(each.key)]
    facts = [each for each in unknown if sample.describes_raters(each) or sample.describes_items(each)]
    if not facts or len(facts) == len(candidates):
        return candidates
    draft.notes.append(
        f"{draft.source}: not scored, since they describe the item or the rater: {quote_all(facts)}. To score one, "
        "name each question's column with --label."
    )
    return [each for each in candidates if each not in facts]


def drop_coders_descriptions(drafts: Sequence[Draft], context: Context) -> None:
    """Take out of the coders' variables those that only say who the coder is, or that came with the items."""
    by_key: dict[str, list[tuple[Draft, Column]]] = {}
    for draft in drafts:
        for column in draft.labels:
            if column.key not in context.question_keys and len(draft.labels) > 1:
                by_key.setdefault(column.key, []).append((draft, column))
    for key, own in by_key.items():
        values = [frozenset(column.counts) for _, column in own]
        is_named = key in vocabulary.TEAM | vocabulary.PERSONAL
        is_constant = all(len(column.counts) == 1 and column.filled == len(column.cells) for _, column in own)
        differs = len(own) > 2 and len(set(values)) > 1 and all(len(column.cells) >= _EVIDENCE for _, column in own)
        if (is_constant and (is_named or differs)) or (key in vocabulary.ATTRIBUTE and _is_the_same_for_all(own)):
            for draft, column in own:
                draft.labels = [each for each in draft.labels if each is not column] or draft.labels


def _is_the_same_for_all(own: list[tuple[Draft, Column]]) -> bool:
    if len(own) < 2 or not all(draft.item for draft, _ in own):
        return False
    pairs = {pair for draft, column in own for pair in zip(draft.item[0].cells, column.cells, strict=True)}
    return len(pairs) == len({item for item, _ in pairs})


def assign_descriptions(draft: Draft, context: Context) -> None:
    """Make attributes and a team of the columns that are left. Nothing personal is kept unless a flag names it."""
    left = [column for column in draft.unassigned() if _has_few_short_values(column)]
    if not left:
        return
    sample = _Sample(draft) if draft.has_row_per_label else None
    if not draft.team:
        teams = [column for column in left if column.key in vocabulary.TEAM]
        if draft.rater:
            draft.team = next((each for each in teams if contents.is_constant_within(each, draft.rater)), None)
        elif draft.mapping.rater_name:
            draft.team = next((each for each in teams if len(each.counts) == 1), None)
    if context.options.attribute:
        return
    labels = {value for column in draft.labels for value in column.counts}
    for column in left:
        if column is draft.team or len(column.counts) < 2 or words(column.title) & vocabulary.PERSONAL:
            continue
        is_named = column.key in vocabulary.ATTRIBUTE
        # The right answer under another name would make slices in which nobody could beat chance.
        may_be_answers = not labels.isdisjoint(column.counts) or vocabulary.has_usual_name(column)
        is_per_item = bool(draft.item) and 2 * len(column.counts) > len(draft.item[0].counts)
        if not is_named and (may_be_answers or is_per_item or _is_no_fact(column)):
            continue
        if sample is None:
            is_attribute = is_named
        else:
            is_attribute = sample.describes_items(column) and not sample.describes_raters(column)
        if is_attribute and len(draft.attributes) < limits.ATTRIBUTES:
            draft.attributes.append(column)


def _is_no_fact(column: Column) -> bool:
    """Say whether the column is an id, a key, a remark or a figure worked out from the labels."""
    made_from_labels = vocabulary.DERIVED_WORDS | vocabulary.LABEL_WORDS | vocabulary.NOT_LABEL_WORDS
    if words(column.name) & (made_from_labels | {"key", "record"}):
        return True
    return vocabulary.may_be_an_id(column) or vocabulary.is_aside(column) or contents.holds_numbers(column)


def _has_few_short_values(column: Column) -> bool:
    start = set(column.cells[:_SAMPLE_ITEMS])  # counting all the values is slow, and most columns fail here
    if len(start) > _MOST_VALUES or max(map(len, start), default=0) > _LONGEST_VALUE:
        return False
    return 0 < len(column.counts) <= min(_MOST_VALUES, column.filled / 2) and not contents.holds_lists(column)


class _Sample:
    """All the rows of a long table's first items."""

    def __init__(self, draft: Draft) -> None:
        ids = draft.item[0].cells if draft.item else []
        first = set(list(dict.fromkeys(ids))[:_SAMPLE_ITEMS])
        self._rows = [row for row, item in enumerate(ids) if item in first]
        self._items = list(zip(*map(self._cells, draft.item), strict=True))
        self._raters = self._cells(draft.rater) if draft.rater else []

    def describes_items(self, column: Column) -> bool:
        """Say whether all the raters of an item have the same value, and the items have several or a telling name."""
        n_agreeing, n_repeats = _purity(self._items, self._cells(column))
        if column.key in vocabulary.ATTRIBUTE:
            return n_agreeing == n_repeats
        return n_agreeing == n_repeats >= _EVIDENCE and len(column.counts) > 1

    def describes_raters(self, column: Column) -> bool:
        """Say whether each rater keeps to one value. With a name such as "city", a few may have moved."""
        if words(column.title) & vocabulary.PERSONAL and words(column.title) & vocabulary.RATER_WORDS:
            return True
        n_agreeing, n_repeats = _purity(self._raters, self._cells(column))
        if self._raters and words(column.title) & (vocabulary.PERSONAL | vocabulary.TEAM):
            return n_agreeing >= 0.9 * n_repeats
        return n_agreeing == n_repeats >= _EVIDENCE and len(set(self._cells(column)) - {""}) > 1

    def _cells(self, column: Column) -> list[str]:
        return [column.cells[row] for row in self._rows]


def _purity(groups: Sequence[object], cells: list[str]) -> tuple[int, int]:
    """Return how many of the rows after each group's first have its commonest value, and how many there are."""
    commonest: dict[object, int] = {}
    for (group, _), count in Counter(zip(groups, cells, strict=False)).items():
        commonest[group] = max(count, commonest.get(group, 0))
    return sum(commonest.values()) - len(commonest), len(groups) - len(commonest)
