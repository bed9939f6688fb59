"""What the cells of a column show, whatever it is called."""

import re
from collections.abc import Collection
from itertools import islice

from kappawatch.files.codebook import Context
from kappawatch.files.guess import vocabulary
from kappawatch.files.missing import NOT_AVAILABLE
from kappawatch.files.tables import Column, cell_number, count_repeats, name_key, value_key

_CROWD = 7  # among this many raters, one may have given nothing but a few stray answers


def is_text(column: Column, n_items: int | None = None, *, prose_only: bool = False) -> bool:
    """Say whether the column holds prose or, unless `prose_only`, other text that differs by item, such as links."""
    values = list(column.counts)[:200]
    if not values or sum(map(_is_list, values)) > len(values) / 4:
        return False
    mean_words = sum(len(value.split()) for value in values) / len(values)
    mean_length = sum(map(len, values)) / len(values)
    if mean_length > 100:
        return True
    if len(column.counts) < 0.9 * min(column.filled, n_items or column.filled):
        return False
    if mean_words >= 5 or mean_length > 40:
        return True
    if mean_words >= 3 and len(values) >= 8:
        return True
    if prose_only or n_items == 1:
        return False
    n_numbers = sum(cell_number(value) is not None for value in values)
    return len(values) >= 20 and n_numbers < len(values) / 2


def is_prose(column: Column) -> bool:
    """Say whether the column holds sentences, whether or not they recur."""
    return is_text(column, n_items=1)


def holds_lists(column: Column) -> bool:
    return any(map(_is_list, column.counts))


def _is_list(value: str) -> bool:
    lines = value.splitlines()
    return "|" in value or value.startswith("[") or (len(lines) > 1 and all(len(line.split()) < 5 for line in lines))


def are_named_like_raters(names: Collection[str], context: Context) -> bool:
    """Say whether most of the names are known raters', or like "rater 1", "w17" or "gpt-4"."""
    sample = list(islice(names, 100))
    n_raters = sum(name_key(name) in context.rater_keys or vocabulary.names_one_rater(name) for name in sample)
    return 2 * n_raters > len(sample)


def holds_numbers(*columns: Column) -> bool:
    """Say whether nearly all the distinct values of each column are numbers."""
    return all(len(_numbers(column)) >= 0.9 * len(column.counts.keys() - NOT_AVAILABLE) for column in columns)


def _numbers(column: Column) -> list[float]:
    return [number for value in column.counts if (number := cell_number(value)) is not None]


def counts_up(column: Column) -> bool:
    """Say whether the distinct values are 0, 1, 2 and so on, or 1, 2, 3."""
    values = list(column.counts)[:1_000]
    return any(values == [str(n) for n in range(start, start + len(values))] for start in (0, 1))


def identify_rows(columns: list[Column]) -> bool:
    """Say whether these columns together identify a row, give or take some repeats."""
    n_rows = len(columns[0].cells)
    n_repeats = count_repeats(zip(*(column.cells for column in columns), strict=True))
    return n_rows - n_repeats > n_rows * 0.6


def is_constant_within(column: Column, groups: Column) -> bool:
    """Say whether the column has one value at most for each value of `groups`."""
    pairs = {
        (value_key(group), value_key(cell)) for group, cell in zip(groups.cells, column.cells, strict=True) if cell
    }
    return len(pairs) == len({group for group, _ in pairs})


def describes_items(column: Column, item: Column) -> bool:
    """Say whether all the rows of each item say the same, over enough of them to be more than good agreement."""
    pairs = set(zip(item.cells, column.cells, strict=True))
    return len(item.cells) - len(pairs) >= 20 and len(pairs) == len(set(item.cells))


def group_alike(one: Column, other: Column) -> bool:
    """Say whether two columns divide the rows into the same groups."""
    pairs = {(a.casefold(), b.casefold()) for a, b in set(zip(one.cells, other.cells, strict=True)) if a and b}
    return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})


def shares_values(column: Column, columns: list[Column]) -> bool:
    """Say whether the column draws on the same values as the other `columns`, as one rater among several would."""
    others = [other for other in columns if other is not column]
    own = {value: count for value, count in column.counts.items() if value not in NOT_AVAILABLE}
    size = sum(own.values())
    if not size or not others:
        return True
    if size < 5 and len(others) >= _CROWD:
        return True
    if holds_lists(column):
        members = {member for other in others for value in other.counts for member in re.findall(r"\w+", value)}
        return any(member in members for value in own for member in re.findall(r"\w+", value))
    numeric = holds_numbers(column)
    shared = sum(count for value, count in own.items() if any(value in other.counts for other in others))
    if shared >= size * (0.5 if numeric else 0.75):
        return True
    if shared and size < 20:
        return True
    used = {value for other in others for value in other.counts} - NOT_AVAILABLE
    if len(used) == 1 and used <= own.keys() and len(own) <= 5:
        return True  # the others always give one answer
    if not numeric:
        return len(used & own.keys()) >= len(own) / 2  # a category that only this rater favours
    has_few_codes = size >= 20 and len(own) < size / 3
    return holds_numbers(*others) and not has_few_codes and is_in_range(column, others)


def is_in_range(column: Column, others: list[Column]) -> bool:
    """Say whether most of the column's numbers lie within or near the range of the others'."""
    theirs = [number for other in others for number in _numbers(other)] or [0.0]
    margin = max(max(theirs) - min(theirs), 2) / 2
    low = min(theirs) - margin
    high = max(theirs) + margin
    own = _numbers(column)
    return sum(low <= number <= high for number in own) >= 0.75 * len(own)
