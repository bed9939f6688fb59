"""Raters who write the same categories differently, such as TRUE for 1, and would seem never to agree."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from kappawatch.domain.values import as_number

FEW_VALUES = 20  # more are no set of codes
SHARED_LABELS = 5  # a clash matters once the odd raters have so many labels on the others' items
ADVICE = "Write each category one way, or declare the categories if these are all different."
_USUAL_SHARE = 0.1  # of a rater's labels; a rarer value, such as "unsure", may be shared all the same


@dataclass(frozen=True)
class Clash:
    """The smallest group of raters with codes of their own, and the rest."""

    odd_raters: set[str]
    odd_codes: list[str]
    other_raters: set[str]
    other_codes: list[str]


def find_clash(by_rater: Mapping[str, Counter[str]]) -> Clash | None:
    """Return the raters whose usual codes have nothing in common with the others', given each one's count of codes."""
    codes = {code for own in by_rater.values() for code in own}
    if len(codes) > FEW_VALUES or all(as_number(code) is not None for code in codes):
        return None
    usual = {rater: _usual_codes(own) for rater, own in by_rater.items() if 1 < len(own) <= own.total() / 3}
    groups: list[set[str]] = []
    for own in usual.values():
        touched = [group for group in groups if group & own]
        groups = [group for group in groups if not group & own] + [own.union(*touched)]
    if len(groups) < 2:
        return None
    members = [{rater for rater, own in usual.items() if own & group} for group in groups]
    odd, *others = sorted(range(len(groups)), key=lambda number: len(members[number]))
    other_raters = usual.keys() - members[odd]
    in_use = {code for rater in other_raters for code in by_rater[rater]}
    written = sum((by_rater[rater] for rater in members[odd]), Counter[str]())
    if sum(written[code] for code in in_use) > 2 * _USUAL_SHARE * written.total():
        return None  # among many categories, it is chance which ones a rater meets most
    return Clash(members[odd], sorted(groups[odd]), other_raters, sorted(set().union(*(groups[n] for n in others))))


def _usual_codes(counts: Counter[str]) -> set[str]:
    """Return the frequent codes, and at least two, since one category may be rare."""
    frequent = {code for code, count in counts.items() if count >= _USUAL_SHARE * counts.total()}
    return frequent | {code for code, _ in counts.most_common(2)}
