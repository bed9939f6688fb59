"""Any two raters side by side, be they human, model or gold."""

from dataclasses import replace

import numpy as np

from kappawatch import stats
from kappawatch.domain.errors import InvalidInputError
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.queries.item_labels import ItemLabels, LoadedItems
from kappawatch.scoring.queries.pair_context import PairContext
from kappawatch.scoring.results import COEFFICIENTS, Coefficient, RaterComparison, Verdict, share_fields
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.window import WindowVerdicts


def compare(labels: ItemLabels, a: str, b: str) -> RaterComparison:
    """Compare two raters. Two humans are compared on the scored labels, so the result equals their published pair's."""
    if a == b:
        raise InvalidInputError("Choose two different raters.")
    everyone = _load(labels, a, b).scored
    source = everyone.source
    codes = [source.code_of(a), source.code_of(b)]
    context = labels.index.facts.pairs if labels.index and source.precedents else PairContext.of(everyone)
    scored = shared_labels(replace(everyone, pairable=everyone.pairable.borrowing(context.chance)), codes)
    found = scored.pairable.compare(*codes)
    return RaterComparison(
        **vars(_verdict(scored, codes, found.score, context)),
        **vars(found.details),
        **{name: Coefficient.of(found.coefficient(name)) for name in COEFFICIENTS},
        **share_fields(found.shares),
        judged_by=found.judged_by,
        a=a,
        b=b,
        overlap=found.overlap,
        observed_agreement=found.observed_agreement,
        expected_agreement=found.expected_agreement,
    )


def _load(labels: ItemLabels, a: str, b: str) -> LoadedItems:
    """Load the items that two raters share. In a team of two, their verdict also takes the project's."""
    if labels.index is None or labels.index.facts.precedents.is_team_of_two:
        return labels.load(None)
    return labels.load_rows(labels.rows_shared_by(a, b))


def shared_labels(scored: ScoredLabels, codes: list[int]) -> ScoredLabels:
    """Return the labels on which two raters are compared."""
    source = scored.source
    if source.has_role("human")[codes].all():
        return scored
    mask = np.isin(source.all.rater, codes)
    if any(source.raters[code].role == "gold" for code in codes):
        mask &= ~source.authored_gold  # nobody is compared with gold that was made from their own label
    return ScoredLabels.of(source, mask)


def _verdict(scored: ScoredLabels, codes: list[int], score: stats.Estimate, context: PairContext) -> Verdict:
    window = WindowLabels(scored)
    if scored.source.has_role("human")[codes].all():
        pair = WindowVerdicts(window).pairs.only(codes[0], codes[1], context.n_pairs)
        if len(pair.measurements.a):
            return pair.verdict(0)
    unfair = context.why_unfair(*(scored.source.raters[code] for code in codes))
    threshold = window.policy.threshold_of("pair")
    eligible = np.array([score.n >= window.policy.min_overlap and not unfair])
    status = Statuses.of(window, stats.Estimates.of_one(score), threshold, eligible, evidence.looks_at_all(score.n))[0]
    if status != "insufficient":
        return Verdict(status=status, threshold=threshold)
    reason = scored.why_no_verdict or unfair or reasons.too_few_items(score, window.policy.min_overlap)
    more = window.policy.min_overlap - score.n if reason.code == "too_few_items" else None
    return Verdict(status=status, threshold=threshold, reason=reason.text, items_to_settle=more)
