"""Tables that vary in two ways, such as "Ann batch 1" to "Bob batch 2", or a workbook per coder with several sheets."""

import re
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from kappawatch.files.guess import joins, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.tables import name_key, quote_all

_BATCH_WORD = r"(?:batch|set|part|block|wave|week|day|round|lot)"
_BATCH = re.compile(rf"{_BATCH_WORD}[\s_-]*\w{{1,3}}|b?\d+", re.IGNORECASE)
_CUTS = (
    re.compile(rf"(.+?)[\s_.-]*({_BATCH_WORD}[\s_-]*\w{{1,3}})", re.IGNORECASE),
    re.compile(rf"({_BATCH_WORD}[\s_-]*\w{{1,3}}?)[\s_.-]+(.+)", re.IGNORECASE),
    re.compile(r"(.+?)[\s_.-]+([^\s_.-]+)"),
    re.compile(r"([^\s_.-]+)[\s_.-]+(.+)"),
    re.compile(r"(.*\D)(\d+)"),
)
_CLEARLY_MORE = 0.15  # agreement, between tables of the same items over those of different ones
_MOST_PAIRS = 30

_Places = dict[Draft, tuple[str, str]]


def name_grid(drafts: Sequence[Draft]) -> bool:
    """Name the tables for their coders if they form a grid, and say whether they do.

    The other part of a table's name is its batch, whose ids may start again, or else its question.
    """
    places = next(filter(_is_grid, _possible_places(drafts)), None)
    if places is None:
        return False
    turned = {draft: (second, first) for draft, (first, second) in places.items()}
    if _coders_come_second(places, turned):
        places, turned = turned, places
    same_coder = _pairs(places)
    overlap = any(joins.share_ids(one, other) and _share_a_column(one, other) for one, other in same_coder)
    is_batch = all(_BATCH.fullmatch(part) for _, part in places.values()) or any(
        joins.texts_differ(one, other) for one, other in same_coder
    )
    is_by_sheet = all(part == draft.source.sheet for draft, (_, part) in places.items())
    is_evident = _agreement(turned) > _agreement(places) + _CLEARLY_MORE
    is_named = all(re.match(_BATCH_WORD, part, re.IGNORECASE) for _, part in places.values())
    if overlap and not (is_evident or is_named or is_by_sheet):
        return False  # "expert 1" to "novice 2" may be four coders of the same items
    for draft, (coder, part) in places.items():
        draft.name = coder
        if overlap and is_batch:
            draft.decide(item_prefix=f"{part}/")
        elif overlap:
            draft.topic = part
    if overlap:
        parts = quote_all(dict.fromkeys(part for _, part in places.values()))
        meaning = "batches, each with ids of its own" if is_batch else "questions"
        drafts[0].notes.append(f"{parts} were read as {meaning}.")
    return True


def _possible_places(drafts: Sequence[Draft]) -> list[_Places]:
    by_sheet = {draft: (draft.source.path.stem, draft.source.sheet or "") for draft in drafts}
    found = [by_sheet]
    for cut in _CUTS:
        matches = {draft: cut.fullmatch(draft.name) for draft in drafts}
        found.append({draft: (match[1], match[2]) for draft, match in matches.items() if match})
    return [places for places in found if len(places) == len(drafts)]


def _is_grid(places: _Places) -> bool:
    """Say whether both parts of the names vary and recur, and no two tables have the same."""
    firsts = {name_key(first) for first, _ in places.values()}
    seconds = {name_key(second) for _, second in places.values()}
    are_distinct = len(set(places.values())) == len(places)
    return are_distinct and 1 < len(firsts) < len(places) and 1 < len(seconds) < len(places)


def _coders_come_second(places: _Places, turned: _Places) -> bool:
    """Say whether the second parts are the coders: by their names, or as tables that differ only in them agree."""

    def are_no_coders(own: _Places) -> bool:
        return all(_BATCH.fullmatch(name) or vocabulary.names_a_variable(name) for name, _ in own.values())

    if are_no_coders(places) != are_no_coders(turned):
        return are_no_coders(places)
    if not any(_share_a_column(*pair) and joins.share_ids(*pair) for pair in _pairs(turned)):
        return True
    return _agreement(places) > _agreement(turned) + _CLEARLY_MORE


def _pairs(places: _Places) -> list[tuple[Draft, Draft]]:
    """Return the pairs of tables whose names have the same first part."""
    pairs = combinations(places, 2)
    return [(one, other) for one, other in pairs if name_key(places[one][0]) == name_key(places[other][0])]


def _share_a_column(one: Draft, other: Draft) -> bool:
    return not {column.key for column in one.labels}.isdisjoint(column.key for column in other.labels)


def _agreement(places: _Places) -> float:
    """Return how well the tables with the same first part agree, id by id."""
    pairs = [pair for pair in _pairs(places)[:_MOST_PAIRS] if _share_a_column(*pair) and joins.share_ids(*pair)]
    return fmean([joins.agreement(one, other, joins.namesakes(one, other)) for one, other in pairs] or [0])
