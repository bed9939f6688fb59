"""Finds stored labels that write the same categories differently, such as true for 1."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kappawatch import stats
from kappawatch.domain import code_clash
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.labels.question import Sheet
from kappawatch.scoring.messages import wording
from kappawatch.stats.arrays import Bools, Ints, keys_of
from kappawatch.store.projects.raters import Rater

_HUMANS = ""  # no rater has this name


@dataclass(frozen=True)
class ForeignCodes:
    raters: list[Rater]  # who writes them
    message: str  # names nobody, since it is quoted where an erasure would not find the name


def among_humans(sheet: Sheet, ratings: stats.Ratings, coding: Coding) -> ForeignCodes | None:
    """Return the humans whose codes clash with the other humans', if any."""
    if not _is_open(coding):
        return None
    counts = _counts(ratings.rater, ratings.category, coding)
    clash = code_clash.find_clash({sheet.raters[code].name: own for code, own in counts.items()})
    if clash is None:
        return None
    odd, others = ([sheet.code_of(name) for name in names] for names in (clash.odd_raters, clash.other_raters))
    if not _meet(ratings, np.isin(ratings.rater, odd), np.isin(ratings.rater, others)):
        return None
    return _worded(sheet, sorted(odd), clash.odd_codes, clash.other_codes)


def of_outsiders(sheet: Sheet, humans: Bools) -> dict[int, ForeignCodes]:
    """Return, by rater code, the models and gold raters whose codes clash with those of these human labels."""
    outsiders = np.flatnonzero(sheet.has_role("model") | sheet.has_role("gold")).tolist()
    if not outsiders or sheet.coding.declaration.names or sheet.coding.scale_name != "nominal":
        return {}
    ratings, found = sheet.ratings, {}
    of_humans = _tally(ratings.category[humans], sheet.coding)
    for code in outsiders:
        own = ratings.rater == code
        name = sheet.raters[code].name
        clash = code_clash.find_clash({name: _tally(ratings.category[own], sheet.coding), _HUMANS: of_humans})
        if clash and _meet(ratings, own, humans):  # of two equal groups, the first is the odd one
            found[code] = _worded(sheet, [code], clash.odd_codes, clash.other_codes)
    return found


def _is_open(coding: Coding) -> bool:
    """Return whether raters could use codes of their own. Declared categories settle the matter."""
    few = len(coding.answers) <= code_clash.FEW_VALUES
    return few and coding.scale_name == "nominal" and not coding.declaration.names


def _tally(category: Ints, coding: Coding) -> Counter[str]:
    return Counter({coding.name(code): n for code, n in enumerate(np.bincount(category).tolist()) if n})


def _counts(rater: Ints, category: Ints, coding: Coding) -> dict[int, Counter[str]]:
    size = len(coding.answers)
    cells = np.bincount(keys_of(rater, category, size))
    counts: dict[int, Counter[str]] = {}
    for cell in np.flatnonzero(cells).tolist():
        counts.setdefault(cell // size, Counter())[coding.name(cell % size)] = int(cells[cell])
    return counts


def _meet(ratings: stats.Ratings, odd: Bools, others: Bools) -> bool:
    return bool(np.isin(ratings.item[odd], ratings.item[others]).sum() >= code_clash.SHARED_LABELS)


def _worded(sheet: Sheet, odd: list[int], theirs: list[str], usual: list[str]) -> ForeignCodes:
    raters = [sheet.raters[code] for code in odd]
    one = {"human": "One rater writes", "model": "A model writes", "gold": "Gold writes"}[raters[0].role]
    who = one if len(raters) == 1 else f"{len(raters)} raters write"
    written, instead = (wording.listed([wording.quoted(name) for name in names]) for names in (theirs, usual))
    message = f"{who} {written} where others write {instead}, so they seem never to agree. {code_clash.ADVICE}"
    return ForeignCodes(raters, message)
