"""Checks that tables which are joined, by their ids or by position, hold the same items."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from kappawatch.domain.quoting import quoted
from kappawatch.files.choices import choice
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.options import ReadOptions
from kappawatch.files.read.rows import UPLOAD_PREFIX
from kappawatch.files.tables import Column, value_key


def full_text_columns(draft: Draft) -> list[Column]:
    """Return the columns of text that have a cell in every row."""
    columns = [*draft.unassigned(), *([draft.text] if draft.text else [])]
    full = [column for column in columns if column.filled == len(column.cells)]
    return [column for column in full if column.key in vocabulary.TEXT or contents.is_text(column)]


def counts_empty_rows(draft: Draft) -> bool:
    """Say whether an empty row is an item that this coder left out, as it is unless some column is always filled."""
    return not full_text_columns(draft)


def check_same_order(drafts: Sequence[Draft]) -> None:
    """Refuse to join tables by position unless they are equally long, and show the same text side by side."""
    first, *others = drafts
    for other in others:
        if _length(first) != _length(other):
            raise other.source.error(
                f"has {_length(other):,} rows, but {first.source} has {_length(first):,}, so they cannot be joined by "
                "position. Add a column of ids, or the missing rows."
            )
        for column in full_text_columns(first):
            twin = next((twin for twin in full_text_columns(other) if twin.key == column.key), column)
            for line, expected, cell in zip(other.table.lines, column.cells, twin.cells, strict=False):
                if value_key(expected).split() != value_key(cell).split():
                    raise other.source.ask(
                        f"has {quoted(cell)} where {first.source} has {quoted(expected)}, so their rows are not in "
                        f'the same order. If they are, say --ignore "{twin.name}".',
                        choice("The rows are in the same order", ignore=[twin.name]),
                        line=line,
                        column=twin.name,
                    )


def _length(draft: Draft) -> int:
    return draft.table.positions[-1] if counts_empty_rows(draft) else len(draft.table.lines)


def check_same_items(drafts: Sequence[Draft], options: ReadOptions) -> None:
    """Refuse ids that were numbered afresh in each file, which would join different items."""
    texts = defaultdict(list)
    for draft in drafts:
        for column in full_text_columns(draft):
            if column.key in vocabulary.TEXT and len(column.counts) > column.filled / 2:
                texts[column.key].append((draft, column))
    shared = [columns for columns in texts.values() if len(columns) > 1]
    for first, *others in shared:
        for other in others:
            _check_same_texts(*first, *other)
    if shared or options.item:
        return
    for draft in drafts:
        ids = draft.item[0]
        is_unnamed = not ids.named or ids.key == "unnamed0"
        if draft.table.has_header and is_unnamed and contents.counts_up(ids):
            raise draft.source.ask(
                "has row numbers but no item ids. Say --by-position if all files list the same items in the same "
                "order, or --item 1 if the numbers are ids.",
                choice("All files list the same items in the same order", by_position=True),
                choice("The numbers are ids", item=["1"]),
            )


def _check_same_texts(first: Draft, first_texts: Column, draft: Draft, texts: Column) -> None:
    expected = dict(zip(_ids(first), first_texts.cells, strict=True))
    rows = zip(_ids(draft), draft.table.lines, texts.cells, strict=True)
    shared = [(line, cell, expected[item]) for item, line, cell in rows if item in expected]
    differing = [(line, cell, other) for line, cell, other in shared if not _are_same_text(cell, other)]
    if len(differing) > max(len(shared) / 4, 1):  # fewer are corrected typing errors
        line, cell, other = differing[0]
        raise draft.source.ask(
            f"has {quoted(cell)} where {first.source} has {quoted(other)} under the same id, and "
            f"{len(differing):,} of their {len(shared):,} items differ so. Name a column that identifies the items "
            f'with --item, such as --item "{texts.name}". If the ids are right, say --ignore "{texts.name}".',
            choice(f'"{texts.name}" identifies the items', item=[texts.name]),
            choice("The ids are right", ignore=[texts.name]),
            line=line,
            column=texts.name,
        )


def _ids(draft: Draft) -> list[tuple[str, ...]]:
    return list(zip(*(part.cells for part in draft.item), strict=True))


def _are_same_text(one: str, other: str) -> bool:
    """Say whether two texts differ only in accents and punctuation, which programs mangle as they save."""
    return one == other or _letters(one) == _letters(other)


def _letters(text: str) -> str:
    plain = re.sub(r"[^a-z0-9]", "", text.casefold())
    return plain if len(plain) > len(text) / 2 else text  # or it is written in another script


def share_ids(one: Draft, other: Draft) -> bool:
    """Say whether two tables have an id in common. Tables without ids are taken to share theirs."""
    if not (one.item and other.item):
        return True
    return not set(one.item[0].cells).isdisjoint(other.item[0].cells)


def texts_differ(one: Draft, other: Draft) -> bool:
    """Say whether most of the ids that two tables share stand for different texts."""
    pairs = [(a, b) for a in full_text_columns(one) for b in full_text_columns(other) if a.key == b.key]
    return bool(pairs) and agreement(one, other, pairs) < 0.5


def namesakes(one: Draft, other: Draft) -> list[tuple[Column, Column]]:
    """Return the pairs of columns of labels that have the same name in two tables."""
    return [(a, b) for a in one.labels for b in other.labels if a.key == b.key]


def agreement(one: Draft, other: Draft, pairs: list[tuple[Column, Column]]) -> float:
    """Return the share of equal cells, item by item, in pairs of a column of `one` and a column of `other`."""
    own_ids, their_ids = (each.item[0].cells if each.item else each.table.positions for each in (one, other))
    same = []
    for own, theirs in pairs:
        by_item: dict[object, str] = dict(zip(their_ids, theirs.cells, strict=True))
        for item, cell in zip(own_ids[:1_000], own.cells, strict=False):
            if cell and by_item.get(item):
                same.append(value_key(cell) == value_key(by_item[item]))
    return sum(same) / len(same) if same else 1.0


def strip_upload_prefixes(drafts: Sequence[Draft]) -> None:
    """Join tables by the names that their files had before they were uploaded to Label Studio, if that joins more."""
    keyed = [draft for draft in drafts if len(draft.item) == 1]
    if len(keyed) < 2 or not any(UPLOAD_PREFIX.match(draft.item[0].cells[0]) for draft in keyed):
        return
    stripped = [[UPLOAD_PREFIX.sub("", cell) for cell in draft.item[0].cells] for draft in keyed]
    as_typed = [draft.item[0].cells for draft in keyed]
    stay_apart = all(len(set(own)) == len(set(typed)) for own, typed in zip(stripped, as_typed, strict=True))
    if stay_apart and len(set(chain(*stripped))) < len(set(chain(*as_typed))):
        for draft, cells in zip(keyed, stripped, strict=True):
            draft.item[0].cells = cells
            draft.decide(strip_upload_prefix=True)
