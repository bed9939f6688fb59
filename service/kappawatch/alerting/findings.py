"""Makes an alert's content from a flag: what is wrong, the likely cause, a next step, and where the items are."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import numpy as np

from kappawatch.alerting.circumstances import scope_of, settings_digest
from kappawatch.alerting.notifications import Finding
from kappawatch.scoring.messages import alerts as alert_messages
from kappawatch.scoring.messages import neglect as neglect_messages
from kappawatch.scoring.messages import project as project_messages
from kappawatch.scoring.messages import subsets as subset_messages
from kappawatch.scoring.messages.wording import joined
from kappawatch.scoring.verdicts.pairs import PairSubjects
from kappawatch.scoring.verdicts.project import PROJECT
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.scoring.verdicts.subsets import SubsetSubjects
from kappawatch.scoring.verdicts.window import QuestionVerdicts, WindowVerdicts

_RANKED = 5


def project_path(slug: str, question: str | None = None) -> str:
    """Return the path of a project's page."""
    return f"/projects/{slug}" + (f"?{urlencode({'question': question})}" if question else "")


def finding(slug: str, verdicts: QuestionVerdicts, subjects: Subjects, index: int) -> Finding:
    """Return what an alert on this flagged subject says."""
    flag = subjects.flag(index)
    window = verdicts[flag.window]
    team = subjects.source.raters
    details: dict[str, Any] = {}
    if subjects is window.project:
        details["worst_raters"] = [team[code].name for code in _worst_raters(window)[:_RANKED]]
        details["confusions"] = window.project.confusions[:_RANKED]
        flag.message = joined(subjects.describe(index), *_project_causes(window), subjects.advise(index))
    elif isinstance(subjects, SubsetSubjects):
        lone = subjects.lone_rater(index)
        details["group"] = [team[code].name for code in lone.codes] if lone else []  # by which an erasure finds them
        flag.message = joined(subjects.describe(index), subjects.advise_in_full(index))
    elif isinstance(subjects, PairSubjects):
        details["group"] = [team[code].name for code in subjects.group_of(index)]
        flag.message = joined(subjects.describe(index), subjects.advise_in_full(index))
    elif subjects is window.categories and (neglecting := _neglecting(verdicts, flag.subject[0])):
        details["worst_raters"] = [team[code].name for code in neglecting]
        flag.message = joined(flag.message, neglect_messages.neglected_by([team[code].shown for code in neglecting]))
    if flag.window == "all":
        flag.message = joined(flag.message, _good_lately(verdicts["recent"], subjects, flag.subject))
    query = {"question": flag.question, "window": flag.window, **subjects.items_filter(index)}
    return Finding(
        **vars(flag),
        **details,
        n_labels=subjects.n_labels(index),
        settings=settings_digest(subjects.source),
        scope=scope_of(subjects.source),
        path=f"/projects/{slug}/items?{urlencode(query)}",
    )


def _neglecting(verdicts: QuestionVerdicts, category: str) -> list[int]:
    """Return the codes of the raters who neglect a category in either window."""
    return sorted({code for window in verdicts.values() for code in window.neglect.raters_neglecting.get(category, [])})


def _worst_raters(window: WindowVerdicts) -> list[int]:
    """Return those who are clearly worse than the others; first the one whom the project gains most from losing."""
    confirmed = np.flatnonzero(window.humans.statuses.confirmed)
    return [int(code) for code in confirmed[np.argsort(-window.score_without_each_rater[confirmed])]]


def _project_causes(window: WindowVerdicts) -> Iterator[str | None]:
    """Yield sentences on the raters, the gold and the rare category that may lie behind a low project."""
    humans, categories = window.humans, window.categories
    if worst := _worst_raters(window):
        scores = [(window.source.raters[code].shown, humans.statuses.score.value[code]) for code in worst]
        yield project_messages.worst_raters(scores, humans.judged_by)
        rest = window.without(worst).project.measurement
        if rest.score.value is not None:
            threshold = window.project.threshold(PROJECT)
            yield project_messages.without_worst_raters(rest.score.value, rest.judged_by, threshold)
    elif window.project.n_raters > 2 and not window.has_anonymous_labels and not humans.backed_by_gold.any():
        yield project_messages.NO_RATER_IS_WORSE
    if humans.leanings:
        yield project_messages.raters_lean(len(humans.leanings))
    yield window.humans_against_gold.note
    if window.low_subsets:
        yield subset_messages.confirmed_low(window.low_subsets)
    rare = np.flatnonzero(categories.statuses.confirmed & categories.rare)
    if len(rare):
        index = int(rare[np.argmin(categories.statuses.score.value[rare])])
        yield project_messages.rare_category(categories.names[index], categories.measurements.specific_agreement[index])


def _good_lately(recent: WindowVerdicts, subjects: Subjects, names: list[str]) -> str | None:
    """Return a sentence that the subject is clearly above its threshold in the recent window, or None."""
    same, index = recent.subjects(subjects.kind, against_gold=subjects.against_gold).locate(names)
    if index is None or same.statuses[index] != "ok":
        return None
    score = same.statuses.score[index]
    if score.low is None or score.low < same.threshold(index):
        return None
    return alert_messages.good_lately(score)
