"""What besides labels an alert was judged under, so that a change of it is never taken for a recovery."""

import hashlib
from collections.abc import Mapping

import numpy as np

from kappawatch.alerting.notifications import Scope
from kappawatch.domain.policy import DEFAULTS
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.store.projects.raters import Rater


def settings_digest(source: QuestionLabels) -> str:
    """Return a digest of everything but labels that can move a score or its status.

    Open alerts are stored with it, so the text that is hashed must stay the same for the same settings. Add a new
    setting to the text only where it differs from its default.
    """
    policy, declaration = source.policy, source.question.declaration
    policy_fields: dict[str, object] = {
        "threshold": policy.threshold,
        "min_overlap": policy.min_overlap,
        "rare_below": policy.rare_below,
        "kind_thresholds": policy.kind_thresholds,
        "category_thresholds": policy.category_thresholds,
        "recent_labels": policy.recent_labels,
        "alert_on": policy.alert_on,
        "score_first": policy.score_first,
    }
    if policy.model_margin != DEFAULTS.model_margin:
        policy_fields["model_margin"] = policy.model_margin
    if teams := sorted((each.id, each.team) for each in source.raters if each.team):
        policy_fields["teams"] = teams
    declared: dict[str, object] = {name: getattr(declaration, name) for name in ("scale", "categories", "weights")}
    if declaration.merge:
        declared["merge"] = declaration.merge
    if declaration.min_iou is not None:
        declared["min_iou"] = declaration.min_iou
    roles = sorted((each.id, each.role, each.excluded) for each in source.raters if not _counts(each))
    start = source.start.at if source.start else None
    text = (
        f"(Policy({_spelled(policy_fields)}), Declaration({_spelled(declared)}), "
        f"{source.all.scale_name!a}, {roles!a}, {start!a})"
    )
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def scope_of(source: QuestionLabels) -> Scope:
    """Return whose labels count in the question's scores, and from when."""
    counted = [rater.id for rater in _with_labels(source) if _counts(rater)]
    return Scope(rater_ids=counted, start=source.start.at if source.start else None)


def left_out_since(scope: Scope, source: QuestionLabels) -> list[Rater]:
    """Return the raters who counted in `scope`, and have since been excluded or given another role."""
    counted = set(scope.rater_ids)
    return [rater for rater in source.raters if rater.id in counted and not _counts(rater)]


def count_removed_since(scope: Scope, source: QuestionLabels) -> int:
    """Return how many of the raters who counted in `scope` the project no longer has."""
    return len(set(scope.rater_ids) - {rater.id for rater in source.raters})


def widest_scope(source: QuestionLabels) -> Scope:
    """Return the scope that the question would have with nobody excluded and no marker."""
    return Scope(rater_ids=[rater.id for rater in _with_labels(source) if rater.role == "human"], start=None)


def _counts(rater: Rater) -> bool:
    return rater.role == "human" and not rater.excluded


def _with_labels(source: QuestionLabels) -> list[Rater]:
    return [source.raters[code] for code in np.flatnonzero(np.bincount(source.all.rater))]


def _spelled(fields: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value!a}" for name, value in fields.items())
