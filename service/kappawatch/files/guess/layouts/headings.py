"""Finds several questions in a table's headings, such as "Clip 1 [Fluency]" and "Clip 1 [Accuracy]"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kappawatch.domain.events import DEFAULT_QUESTION

_TOKEN = re.compile(r"\d+|[A-Z]*[^\W\d_A-Z]+|[A-Z]+")
_NUMBER = re.compile(r"\d+")
_SIGN = re.compile(r"\[| - |[:?_]")
_MOST_TOKENS = 12  # of the part that is cut off
_FEWEST_ITEMS = 3
_LONGEST_NAME = 60

Groups = dict[str, list[int]]  # the indexes of some headings, by a pattern that they fit
_Cut = list[tuple[str, str]]  # each heading's start and end


def questions_in(headings: list[str]) -> Groups:
    """Return a survey's headings by question, or nothing if they show only one."""
    if len(headings) < 2 * _FEWEST_ITEMS:
        return {}
    for crossing in crossings(headings):
        if max(map(len, crossing)) >= _FEWEST_ITEMS:
            return min(crossing, key=lambda groups: (not _differ_in_words(groups), len(groups)))
    by_wording = _grouped([_NUMBER.sub("*", heading) for heading in headings])
    sizes = set(map(len, by_wording.values()))
    return by_wording if len(by_wording) > 1 and len(sizes) == 1 and min(sizes) >= _FEWEST_ITEMS else {}


def crossings(headings: list[str]) -> Iterator[tuple[Groups, Groups]]:
    """Yield the headings grouped by their starts and by their ends, wherever each start goes with each end."""
    for cut in _cuts(headings) if headings else ():
        starts = {start for start, _ in cut}
        ends = {end for _, end in cut}
        if len(starts) > 1 and len(ends) > 1 and len(set(cut)) == len(starts) * len(ends):
            by_start = _grouped([f"{start}{end[:1] if _SIGN.match(end) else ''}*" for start, end in cut])
            yield by_start, _grouped([f"*{end}" for _, end in cut])


def name_of(pattern: str) -> str:
    """Return a name for the question whose headings fit the pattern."""
    return " ".join(re.findall(r"[^\W_]+", pattern))[:_LONGEST_NAME].strip() or DEFAULT_QUESTION


def _cuts(headings: list[str]) -> Iterator[_Cut]:
    """Yield the headings cut in two at the same word or sign, counted from either end."""
    for pattern in (_SIGN, _TOKEN):
        places = [[match.start() for match in pattern.finditer(heading)] for heading in headings]
        n_places = min(_MOST_TOKENS, *map(len, places))
        for index in range(-n_places, n_places):
            yield [(text[: own[index]], text[own[index] :]) for text, own in zip(headings, places, strict=True)]


def _grouped(patterns: list[str]) -> Groups:
    groups = defaultdict(list)
    for index, pattern in enumerate(patterns):
        groups[pattern].append(index)
    return groups


def _differ_in_words(groups: Groups) -> bool:
    """Say whether more than a number tells the groups apart. Items are numbered more often than questions."""
    return len({_NUMBER.sub("", pattern) for pattern in groups}) > 1
