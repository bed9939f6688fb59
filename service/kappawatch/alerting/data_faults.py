"""Silence must not look like health: finds the faults in a question's data that keep it from being judged."""

from collections.abc import Container, Iterator

from kappawatch.alerting.findings import project_path
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.scoring.labels import runs
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.messages import faults as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.results import ReasonCode
from kappawatch.store.projects.faults import Fault

# The subjects of the alerts. Open ones are stored under these names.
CODES = "codes"
OUTLIERS = "stray values"
UNSCORED = "unscored"
OVERLAP = "overlap"
ONE_ANSWER = "one answer"
SCALE = "scale"
TIE_BREAKS = "tie-breaks"
_NO_VERDICT: dict[ReasonCode, str] = {"undeclared_scale": SCALE, "unordered_tie_breaks": TIE_BREAKS}

_UNSCORED_LABELS = 10
_UNSCORED_SHARE = 0.01
_ONE_ANSWER_ITEMS = 100
_ONE_ANSWER_SLIPS = 4  # other answers that do not yet clear the alert


def find(slug: str, scored: ScoredLabels, open_faults: Container[str], recency: Recency) -> Iterator[Finding]:
    """Yield a question's faults. Those named in `open_faults` are alerts already, and harder to clear than to raise."""
    question = scored.source.question.name
    if foreign := scored.foreign_codes or next(iter(scored.foreign_outsiders.values()), None):
        message = messages.clashing_codes([rater.shown for rater in foreign.raters], foreign.reason)
        group = [rater.name for rater in foreign.raters]
        yield _finding(slug, question, CODES, message).model_copy(update={"group": group})

    reason = scored.why_no_verdict
    if reason and reason.code in _NO_VERDICT and scored.has_enough_items:
        yield _finding(slug, question, _NO_VERDICT[reason.code], messages.no_verdict(reason))

    checks = {OUTLIERS: _outliers, UNSCORED: _unscored, OVERLAP: _no_overlap, ONE_ANSWER: _one_answer}
    for name, check in checks.items():
        if found := check(scored, name in open_faults, recency):
            yield _finding(slug, question, name, found)


def of_stored(slug: str, fault: Fault) -> Finding:
    """Return the finding for a fault that was recorded when labels came in."""
    return _finding(slug, None, fault.name, fault.message)


def _finding(slug: str, question: str | None, name: str, message: str) -> Finding:
    path = project_path(slug, question)
    return Finding(kind="fault", subject=[name], question=question, status="insufficient", message=message, path=path)


# Each check returns its fault's message, or None.


def _outliers(scored: ScoredLabels, is_open: bool, recency: Recency) -> str | None:
    found = scored.outliers(known=is_open)
    return messages.outliers(found) if found else None


def _unscored(scored: ScoredLabels, is_open: bool, recency: Recency) -> str | None:
    unscored = scored.source.unscored
    if unscored.total() < _UNSCORED_LABELS:
        return None
    if not is_open and unscored.total() < _UNSCORED_SHARE * len(scored.source.all):
        return None
    return messages.unscored_labels(reasons.unscored_labels(unscored))


def _no_overlap(scored: ScoredLabels, is_open: bool, recency: Recency) -> str | None:
    times = runs.unpaired_times(scored)
    if not len(times):
        return None
    if not is_open and not recency.includes(times.max()):
        return None
    return messages.no_overlap(len(times))


def _one_answer(scored: ScoredLabels, is_open: bool, recency: Recency) -> str | None:
    run = runs.one_answer_only(scored, _ONE_ANSWER_SLIPS if is_open else 0)
    if run is None or run.n_items < _ONE_ANSWER_ITEMS:
        return None
    if not is_open and not recency.includes(scored.made_at.max()):
        return None
    return messages.one_answer(run.n_items, run.answer)
