"""Says where a threshold that has just been saved does not hold, since a more particular one overrides it."""

from collections.abc import Collection, Iterable

from kappawatch.domain.policy import Overrides
from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages.wording import first_few, limit
from kappawatch.store.projects.questions import Question


def of_project(saved: Overrides, edited: Collection[str], questions: Iterable[Question]) -> list[str]:
    """Return a sentence on the thresholds that override the project's, if any do.

    `edited` holds "threshold" for the plain one, and the kinds of subject whose thresholds were edited.
    """
    if not edited:
        return []
    own = []
    for question in questions:
        name, overrides = quoted(question.name), question.overrides
        if overrides.threshold is not None:
            own.append(f"the question {name} ({limit(overrides.threshold)})")
        by_kind = _by_kind(overrides)
        own += [f"{text} in {name}" for kind, text in by_kind.items() if kind in edited or "threshold" in edited]
        if "threshold" in edited or "category" in edited:
            own += _by_category(overrides)
    if "threshold" in edited:
        own += [text for kind, text in _by_kind(saved).items() if kind not in edited]
        own += _by_category(saved)
    return _said(own)


def of_question(saved: Overrides, project: Overrides) -> list[str]:
    """Return a sentence on the thresholds that override a question's plain one."""
    return _said([*_by_kind(saved).values(), *_by_category(saved), *_by_category(project)])


def _by_kind(overrides: Overrides) -> dict[str, str]:
    return {
        kind: f"{'the' if kind == 'project' else 'each'} {kind} ({limit(value)})"
        for kind, value in (overrides.kind_thresholds or {}).items()
    }


def _by_category(overrides: Overrides) -> list[str]:
    thresholds = overrides.category_thresholds or {}
    return [f"the category {quoted(name)} ({limit(value)})" for name, value in thresholds.items()]


def _said(own: list[str]) -> list[str]:
    return [f"A threshold of its own overrides the one you saved for {first_few(own)}."] if own else []
