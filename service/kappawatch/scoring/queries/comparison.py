"""Any two raters side by side, be they human, model or gold."""

import numpy as np

from kappawatch import stats
from kappawatch.domain.errors import InvalidInputError
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.labels.selection import ScoredLabels, select
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.results import COEFFICIENTS, Coefficient, RaterComparison, Verdict
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.window import WindowVerdicts


def compare(source: QuestionLabels, a: str, b: str) -> RaterComparison:
    """Compare two raters. Two humans are compared on the scored labels, so the result equals their published pair's."""
    if a == b:
        raise InvalidInputError("Choose two different raters.")
    codes = [source.code_of(a), source.code_of(b)]
    scored = shared_labels(source, codes)
    found = scored.pairable.compare(*codes)
    return RaterComparison(
        **vars(_verdict(scored, codes, found.score)),
        **vars(found.details),
        **{name: Coefficient.of(found.coefficient(name)) for name in COEFFICIENTS},
        judged_by=found.judged_by,
        a=a,
        b=b,
        overlap=found.overlap,
        observed_agreement=found.observed_agreement,
        expected_agreement=found.expected_agreement,
    )


def shared_labels(source: QuestionLabels, codes: list[int]) -> ScoredLabels:
    """Return the labels on which two raters are compared."""
    if source.has_role("human")[codes].all():
        return select(source)
    mask = np.isin(source.all.rater, codes)
    if any(source.raters[code].role == "gold" for code in codes):
        mask &= ~source.authored_gold  # nobody is compared with gold that was made from their own label
    return ScoredLabels.of(source, mask)


def _verdict(scored: ScoredLabels, codes: list[int], score: stats.Estimate) -> Verdict:
    window = WindowLabels(scored)
    if scored.source.has_role("human")[codes].all():
        pair = WindowVerdicts(window).pairs.only(*codes)
        if len(pair.measurements.a):
            return pair.verdict(0)
    unfair = _why_unfair(scored.source, codes)
    threshold = window.policy.threshold_of("pair")
    eligible = np.array([score.n >= window.policy.min_overlap and not unfair])
    status = Statuses.of(window, stats.Estimates.of_one(score), threshold, eligible, evidence.looks_at_all(score.n))[0]
    if status != "insufficient":
        return Verdict(status=status, threshold=threshold)
    reason = scored.why_no_verdict or unfair or reasons.too_few_items(score, window.policy.min_overlap)
    return Verdict(status=status, threshold=threshold, reason=reason.text)


def _why_unfair(source: QuestionLabels, codes: list[int]) -> Reason | None:
    """Return why the items that two raters of different roles share are no fair sample, or None."""
    by_role = {source.raters[code].role: code for code in codes}
    if len(by_role) == 1:
        return None
    verdicts = WindowVerdicts(WindowLabels(select(source)))
    if "gold" not in by_role:
        return verdicts.models.why_unfair(by_role["model"])
    (code,) = (code for role, code in by_role.items() if role != "gold")
    return verdicts.against_gold_of(code).why_unfair(code)
