"""A weekly digest's figures, in sentences."""

from kappawatch.alerting.notifications import Digest, QuestionDigest
from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages.wording import counted, figure, joined

_STATUS_WORDS = {"ok": "OK", "low": "maybe low", "confirmed": "confirmed low", "insufficient": "not judged"}


def totals(digest: Digest) -> list[str]:
    """Return the lines on the project as a whole."""
    lines = [
        f"From {digest.since:%Y-%m-%d} to {digest.until:%Y-%m-%d}.",
        f"Alerts: {digest.n_opened:,} opened, {digest.n_closed:,} closed, {digest.n_open:,} open now.",
        f"Left to review: {counted(digest.n_to_review, 'dispute')}.",
    ]
    if digest.overdue:
        lines.append("Scores are not being updated, so do not rely on these.")
    return lines


def of_question(row: QuestionDigest) -> str:
    """Return a question's scores beside last week's."""
    overall = _change(row.alpha, row.alpha_before, row.threshold)
    recent = _change(row.recent_alpha, row.recent_alpha_before, row.threshold)
    return joined(
        f"Question {quoted(row.question)}: {_status(row)}.",
        f"{counted(row.n_open, 'open alert')}." if row.n_open else None,
        overall and f"Alpha {overall} on {counted(row.n_items, 'shared item')}.",
        recent and f"Recent labels: {recent}.",
        f"{row.n_to_review:,} to review.",
    )


def _status(row: QuestionDigest) -> str:
    """Return the status over all labels, with what that would hide."""
    hidden = []
    if row.n_low_subsets:
        hidden.append("with a low slice or team")
    if row.recent_status in ("low", "confirmed") and row.status not in (row.recent_status, "confirmed"):
        hidden.append(f"but {_STATUS_WORDS[row.recent_status]} in the recent labels")
    status = _STATUS_WORDS[row.status]
    return ", ".join([f"{status} overall", *hidden]) if hidden else status


def _change(alpha: float | None, before: float | None, threshold: float) -> str | None:
    if alpha is None:
        return None
    earlier = "no earlier score" if before is None else f"was {figure(before, threshold)}"
    return f"{figure(alpha, threshold)} ({earlier})"
