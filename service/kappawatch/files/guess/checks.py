"""Checks on the result of a guess, whatever its layout. Each asks about a reading that real raters would not give."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter
from statistics import fmean

import numpy as np
from scipy.special import pdtr

from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Entry, Part
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.tables import cell_number, name_key, quote_all, value_key

_MANY_RATERS = 10
_RATERS_AN_ITEM = 3  # so many raters for each item are far more
_LARGEST_TEAM = 15  # among more, one made-up rater moves no score much
_SAMPLE_ITEMS = 1_000
_BY_CHANCE = 0.001
_BY_CHANCE_IF_LAST = 0.05  # the last column is where people put a consensus

_Answers = dict[str, str]  # of one item and question, by rater


def check_shape(draft: Draft, context: Context) -> None:
    """Refuse far more raters than items, where only the guess says which way round the table is."""
    if context.options.layout or context.options.rater or context.options.anonymous or draft.mapping.counts:
        return
    if draft.mapping.unfold:
        _check_few_anonymous(draft)
        _check_keys(draft, context)
    if draft.has_row_per_label or draft.frequency:
        return
    n_raters, n_items = len(draft.labels), len(draft.table.lines)
    are_raters = contents.are_named_like_raters([column.name for column in draft.labels], context)
    # Textbooks print their small examples with a row per rater and no header.
    is_bare_and_flat = not draft.table.has_header and n_raters >= max(2 * n_items, _MANY_RATERS - 2)
    if (_are_far_more(n_raters, n_items) or is_bare_and_flat) and not are_raters:
        cause = f"would give {n_raters:,} raters for only {n_items:,} items."
        if draft.mapping.unfold:
            raise draft.source.ask(
                f"{cause} Say --layout nested if that is right, or edit the mapping that `kappawatch inspect` prints.",
                choice("Each field is a rater", layout="nested"),
            )
        raise draft.source.ask(
            f"{cause} Say --layout raters-as-rows if each row is a rater, or --layout wide if each column is.",
            choice("Each row is a rater", layout="raters-as-rows"),
            choice("Each column is a rater", layout="wide"),
        )


def _check_keys(draft: Draft, context: Context) -> None:
    """Refuse an object's keys as raters if they far outnumber the items."""
    rater = draft.rater
    if rater not in draft.outer or rater is None or rater.key in vocabulary.RATER or len(draft.item) != 1:
        return
    [ids] = draft.item
    if _are_far_more(len(rater.counts), len(ids.counts)) and not contents.are_named_like_raters(rater.counts, context):
        raise draft.source.ask(
            f"would give {len(rater.counts):,} raters for only {len(ids.counts):,} items. Say --rater "
            f'"{ids.name}" if {quote_all(dict.fromkeys(ids.cells), 3)} are the raters, or --rater "{rater.name}".',
            *(
                choice(f"The raters are {quote_all(dict.fromkeys(each.cells), 3)}", rater=each.name)
                for each in (ids, rater)
            ),
        )


def _are_far_more(n_raters: int, n_items: int) -> bool:
    return n_raters >= _MANY_RATERS and n_raters >= _RATERS_AN_ITEM * n_items


def _check_few_anonymous(draft: Draft) -> None:
    if not draft.mapping.anonymous or draft.frequency or len(draft.item) != 1:
        return
    [ids] = draft.item
    n_items = len(ids.counts)
    n_each = ids.filled // (n_items * (len(draft.question.counts) if draft.question else 1))
    if _are_far_more(n_each, n_items):
        choices = [
            choice("Each list is one rater's", rater=ids.name),
            choice("Each list is one item's", anonymous=True),
        ]
        raise draft.source.ask(
            f'would give {n_each:,} labels each to only {n_items:,} items. Say --rater "{ids.name}" if '
            f"{quote_all(dict.fromkeys(ids.cells), 3)} are raters who list the same items in order, or --anonymous if "
            "they are items.",
            *(reversed(choices) if n_items > _LARGEST_TEAM else choices),
        )


def check_raters(drafts: Sequence[Draft], parts: Sequence[Part], context: Context) -> None:
    """Refuse a rater who shares no item, and one whose labels seem to be made from the others'."""
    named = [(draft, part) for draft, part in zip(drafts, parts, strict=True) if not draft.mapping.anonymous]
    _check_items_shared(list(zip(drafts, parts, strict=True)), context)
    own = [(draft, part) for draft, part in named if draft.file_role in (None, "human") and not draft.mapping.transpose]
    if any(draft.rater and len(draft.rater.counts) > _LARGEST_TEAM for draft, _ in own):
        return
    entries = _sample([part for _, part in own], context)
    raters = {entry.rater: entry for entry in entries}
    if not 2 < len(raters) <= _LARGEST_TEAM:
        return
    by_answer: defaultdict[tuple[str, str], _Answers] = defaultdict(dict)
    keys = {cell: value_key(cell) for cell in {str(entry.cell) for entry in entries}}
    for entry in entries:
        by_answer[entry.item, entry.question][entry.rater] = keys[str(entry.cell)]
    columns = {column.name for draft, _ in own if draft.mapping.layout == "wide" for column in draft.labels}
    last = {draft.labels[-1].name for draft, _ in own if draft.table.has_header} & columns
    for rater, entry in raters.items():
        is_vouched_for = name_key(rater) in context.rater_keys or (rater in columns and context.options.label)
        if is_vouched_for or vocabulary.ONE_RATER.fullmatch(name_key(rater)):
            continue
        if made := _how_made(rater, list(by_answer.values()), is_last=rater in last):
            raise _ask_about_consensus(entry, made, is_column=rater in columns)


def _sample(parts: list[Part], context: Context) -> list[Entry]:
    """Return the people's labels on the first items."""
    first = {item for part in parts[:1] for item in islice(_items(part.entries[: 20 * _SAMPLE_ITEMS]), _SAMPLE_ITEMS)}
    entries = [entry for part in parts for entry in part.entries if entry.item in first]
    stated = {name_key(name) for name, role in context.stated_roles.items() if role != "human"}
    others = {
        name for name in {entry.rater for entry in entries} if name_key(name) in stated or vocabulary.is_settled(name)
    }
    others.update(name for part in parts for name, role in part.roles.items() if role != "human")
    by_humans = (entry for entry in entries if entry.rater not in others and entry.cell)
    return [entry for entry in by_humans if not (entry.adjudication or entry.retest)]


def _items(entries: list[Entry]) -> dict[str, None]:
    return dict.fromkeys(map(attrgetter("item"), entries))


def _ask_about_consensus(entry: Entry, made: str, *, is_column: bool) -> InvalidInputError:
    name = entry.rater
    if is_column:
        flag, leave_out = f'--ignore "{name}"', choice(f'Leave "{name}" out', ignore=[name])
    else:
        flag, leave_out = f'--role "{name}=excluded"', choice(f'Leave "{name}" out', role=[f"{name}=excluded"])
    return entry.origin.source.ask(
        f'"{name}" equals the others\' {made} more often than a rater would, and would raise the agreement. Say {flag} '
        f'if it was made from their labels, or --role "{name}=human" if it is an independent rater.',
        leave_out,
        choice(f'"{name}" is an independent rater', role=[f"{name}=human"]),
    )


def _how_made(rater: str, all_answers: list[_Answers], *, is_last: bool) -> str | None:
    """Return "majority" or "mean" if that is what the rater's labels seem to be, otherwise None."""
    shared = [answers for answers in all_answers if rater in answers and len(answers) > 2]
    if _is_mean(rater, shared):
        return "mean"
    n_misses = 0
    n_labels: Counter[str] = Counter()
    n_departures: Counter[str] = Counter()
    never_outvoted = 1.0  # the chance of that, if the rater were like any other
    for answers in shared:
        others = {name: value for name, value in answers.items() if name != rater}
        votes = Counter(others.values())
        departing = [name for name, value in others.items() if value != answers[rater]]
        n_labels.update(others.keys())
        n_departures.update(departing)
        if votes[answers[rater]] < max(votes.values()):
            n_misses += 1
        elif 2 * len(departing) < len(answers):
            never_outvoted *= 1 - len(departing) / len(answers)
    if vocabulary.CONSENSUS_ABROAD.match(rater) and n_departures and n_misses <= len(shared) / 20:
        return "majority"
    if sum(count > 1 for count in n_departures.values()) < 2:
        return None  # it is one poor rater who stands out
    if is_last and not n_misses and never_outvoted < _BY_CHANCE_IF_LAST:
        return "majority"
    error_rates = {name: n_departures[name] / count for name, count in n_labels.items()}
    expected = _expected_misses(rater, shared, error_rates)
    is_too_seldom = n_misses <= expected / 10 and pdtr(n_misses, expected) < _BY_CHANCE
    return "majority" if is_too_seldom else None


def _expected_misses(rater: str, shared: list[_Answers], error_rates: dict[str, float]) -> float:
    """Return how often even a rater who is always right would be outvoted, by others who err independently."""
    n_wrong_answers = max(len({value for answers in shared for value in answers.values()}) - 1, 1)
    expected = 0.0
    for team, count in Counter(frozenset(answers) - {rater} for answers in shared).items():
        n_choosing = np.ones(1)  # the distribution of how many choose one given wrong answer
        for name in team:
            share = error_rates[name] / n_wrong_answers
            n_choosing = np.convolve(n_choosing, [1 - share, share])
        expected += count * n_wrong_answers * float(n_choosing[len(team) // 2 + 1 :].sum())
    return expected


def _is_mean(rater: str, shared: list[_Answers]) -> bool:
    """Say whether the rater's numbers are the others' mean, to a decimal place, on several disputed items."""
    n_disputed = 0
    for answers in shared:
        numbers = {name: number for name, value in answers.items() if (number := cell_number(value)) is not None}
        own = numbers.pop(rater, None)
        if own is None or not numbers or not math.isclose(own, fmean(numbers.values()), abs_tol=0.051):
            return False
        if max(numbers.values()) - min(numbers.values()) > 0.5:
            n_disputed += 1
    return n_disputed >= 5


def _check_items_shared(tables: list[tuple[Draft, Part]], context: Context) -> None:
    """Refuse a coder's table, or gold, that has no item of any other rater's: its ids are most likely another kind."""
    if not any(draft.mapping.rater_name or draft.file_role for draft, _ in tables):
        return
    items: defaultdict[str, set[str]] = defaultdict(set)
    for draft, part in tables:
        items[draft.mapping.rater_name or str(draft.source)].update(part.items or _items(part.entries))
    n_owners = Counter(item for own in items.values() for item in own)
    for draft, _ in tables if len(items) > 1 else []:
        name = draft.mapping.rater_name or str(draft.source)
        is_vouched_for = name_key(name) in context.rater_keys and not draft.file_role
        is_checked = draft.file_role not in (None, "human") or (draft.mapping.rater_name and not draft.file_role)
        if is_vouched_for or not is_checked or any(n_owners[item] > 1 for item in items[name]):
            continue
        if draft.file_role and context.raters:
            continue  # the project may have its items
        theirs = min(n_owners.keys() - items[name])
        cause = (
            f'shares no item with the other files: it has ids such as "{min(items[name], default="")}", and they have '
            f'"{theirs}". Name a column that identifies the items in all of them with --item'
        )
        if draft.file_role:
            raise draft.source.error(f"{cause}, or leave this file out.")
        raise draft.source.ask(
            f'{cause}, or say --role "{name}=human" if this coder had other items.',
            choice(f'"{name}" had other items', role=[f"{name}=human"]),
        )
