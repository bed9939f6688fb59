"""Scores a question's recent window from its own items, with the code that scores everything.

Nothing here knows what each verdict needs. A whole pass picks the items and then tries them: unless they give the rows
that all labels gave, the question has no recent pass.
"""

import json
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from sqlalchemy import Connection

from kappawatch.scoring import publishing
from kappawatch.scoring.labels.facts import AllTimeFacts, UnknownFactError
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.labels.precedents import Excerpt
from kappawatch.scoring.labels.selection import precedents_of, select
from kappawatch.scoring.publishing import Publication
from kappawatch.scoring.verdicts.window import QuestionVerdicts, WindowVerdicts, judge
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question

MOST_LOADED = 0.25  # of the labels; with more, a recent pass would save too little
_ROUNDING = 1e-9  # which depends on the order of a sum
# The intervals of numbers and of sets of categories are padded with every answer that has been given.
_SLACK = {"low": 0.002, "high": 0.002}


@dataclass(frozen=True)
class RecentItems:
    """The items of a question's recent windows as a whole pass found them, and what it knew from all the others."""

    question: Question
    excerpt: Excerpt
    facts: AllTimeFacts

    def judge(self, connection: Connection, project: Project, more_items: Collection[int] = ()) -> QuestionVerdicts:
        """Return the verdicts on these items and some more. Only those of the recent window mean anything."""
        excerpt = self.excerpt._replace(item_ids=[*self.excerpt.item_ids, *more_items])
        return judge(select(load_labels(connection, project, self.question, only=excerpt)), self.facts)

    def outline(self, recent: WindowVerdicts) -> "WindowOutline":
        """Return what must hold still for these items and facts to go on standing for all labels."""
        source, pairable = recent.source, recent.scored.pairable
        is_original = np.isin(source.item_ids, np.asarray(self.excerpt.item_ids))
        original = pairable.where(is_original[pairable.item])
        supplies = [
            np.array([len(original.pairable_items)]),
            np.bincount(original.rater, minlength=original.n_raters),
            np.bincount(source.all.rater[is_original[source.all.item]], minlength=original.n_raters),
        ]
        subjects: list[object] = [source.all.scale_name, np.unique(source.all.rater).tolist()]
        if not pairable.categories.are_continuous:
            supplies.append(original.categories.counts())
            subjects += [source.all.categories.names, pairable.categories.names]
            counts = zip(pairable.categories.counts().tolist(), self._far_categories, strict=False)
            subjects.append([count for count, is_far in counts if is_far])
        return WindowOutline(subjects, np.concatenate(supplies), recent.window.spare)

    @property
    def _far_categories(self) -> Bools:
        assert self.facts.far_categories is not None
        return self.facts.far_categories


@dataclass(frozen=True)
class WindowOutline:
    subjects: list[object]  # the scale, who and what has labels, and how many the far categories have
    supplies: Ints  # how many items or labels each window can draw on
    spare: int  # of those, beyond what it holds

    def is_kept_in(self, later: "WindowOutline") -> bool:
        """Return whether the subjects are the same, and no window has lost enough to reach past the loaded items."""
        return later.subjects == self.subjects and bool(np.all(later.supplies >= self.supplies - self.spare // 2))


def find_recent_items(
    connection: Connection, project: Project, whole: WindowVerdicts, published: Publication, now: datetime
) -> tuple[RecentItems, QuestionVerdicts] | None:
    """Return few items that give the recent rows of a whole pass, with the verdicts on them, or None if none do."""
    source = whole.source
    wider = WindowVerdicts(replace(whole.window, has_spare=True, facts=AllTimeFacts()))
    facts = whole.window.facts.recalling(wider.categories.far)
    precedents = precedents_of(whole.scored)
    for is_wanted in _choices_of_items(wider):
        if is_wanted[source.all.item].sum() > MOST_LOADED * len(source.all.item):
            break
        items = RecentItems(source.question, Excerpt(source.item_ids[is_wanted].tolist(), precedents), facts)
        verdicts = items.judge(connection, project)
        if _gives_the_same_rows(verdicts["recent"], whole, published, now):
            return items, verdicts
    return None


def _choices_of_items(verdicts: WindowVerdicts) -> Iterator[Bools]:
    """Yield masks of items: those of the windows, and then also one for each answer, for the intervals."""
    is_wanted = np.zeros(verdicts.source.n_items, dtype=bool)
    is_wanted[verdicts.items_needed()] = True
    yield is_wanted
    pairable = verdicts.scored.pairable
    given = np.bincount(pairable.answer[is_wanted[pairable.item]], minlength=pairable.ratings.n_categories) > 0
    answers, first_label = np.unique(pairable.answer, return_index=True)
    if not given[answers].all():
        is_wanted[pairable.item[first_label[~given[answers]]]] = True
        yield is_wanted


def _gives_the_same_rows(ours: WindowVerdicts, whole: WindowVerdicts, published: Publication, now: datetime) -> bool:
    categories = ours.scored.pairable.categories
    if not categories.are_continuous and categories.names != whole.scored.pairable.categories.names:
        return False
    try:
        bodies = publishing.describe(ours, now).bodies()
    except UnknownFactError:
        return False
    return _are_close(*(json.loads(f"[{','.join(each)}]") for each in (bodies, published.recent.bodies())))


def _are_close(ours: object, theirs: object, slack: float = _ROUNDING) -> bool:
    """Return whether two JSON values are equal, but for rounding and the last digits of intervals."""
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, abs_tol=slack)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(
            _are_close(value, theirs[key], _SLACK.get(key, _ROUNDING)) for key, value in ours.items()
        )
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(_are_close, ours, theirs))
    return ours == theirs
