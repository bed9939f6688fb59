"""Open alerts and new verdicts in; what is open now, and what has ended, out. Plain logic, with no SQL."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kappawatch.alerting import candidates, causes, circumstances, data_faults
from kappawatch.alerting.causes import Suppression
from kappawatch.alerting.findings import finding
from kappawatch.alerting.identity import Identity, key_of, raters_in
from kappawatch.alerting.notifications import Finding, Resolution, Scope
from kappawatch.alerting.recency import Recency
from kappawatch.alerting.subsets import SubsetCauses
from kappawatch.domain.policy import SUBSET_KINDS, Window
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.messages import alerts as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages import subsets as subset_messages
from kappawatch.scoring.messages.wording import joined
from kappawatch.scoring.verdicts.humans import HumanSubjects
from kappawatch.scoring.verdicts.neglect import NeglectSubjects
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.scoring.verdicts.subsets import SubsetSubjects
from kappawatch.scoring.verdicts.window import QuestionVerdicts
from kappawatch.store.alert_items import MeantItems
from kappawatch.store.projects.raters import Rater

# Where `low` alerts, nothing else lies between firing and resolving, so a score must clear its threshold by this much.
_LOW_MARGIN = 0.05


class Ending(NamedTuple):
    """How an alert ended, and what it says last."""

    resolution: Resolution
    finding: Finding


@dataclass
class AlertOutcome:
    """By alert key. An open alert that is in neither has lost its question, or is a fault that has cleared."""

    open: dict[str, Finding] = field(default_factory=dict)
    ended: dict[str, Ending] = field(default_factory=dict)
    relapsed: set[str] = field(default_factory=set)  # open ones that must be announced again
    suppressed: dict[tuple[Identity, Window], Suppression] = field(default_factory=dict)  # why flags raised none
    items: dict[str, MeantItems] = field(default_factory=dict)  # of the open ones that were worded anew

    def add(self, findings: Iterable[Finding]) -> None:
        self.open |= {key_of(each): each for each in findings}

    def merge(self, other: "AlertOutcome") -> None:
        self.open |= other.open
        self.ended |= other.ended
        self.relapsed |= other.relapsed
        self.suppressed |= other.suppressed
        self.items |= other.items

    def ending(self, alert: Finding) -> Ending:
        """Return how an alert ended that is no longer open."""
        if key_of(alert) in self.ended:
            return self.ended[key_of(alert)]
        if alert.kind == "fault":
            return Ending("cleared", _saying(alert, messages.fault_cleared(alert.message)))
        return _closed(None, alert, "no_data", messages.QUESTION_NOT_SCORED)


def decide(
    outcome: AlertOutcome, slug: str, verdicts: QuestionVerdicts, before: Sequence[Finding], recency: Recency
) -> None:
    """Add one question's part to the outcome. `before` holds the project's open alerts."""
    scored = verdicts["all"].scored
    own = [alert for alert in before if alert.question == scored.source.question.name]
    open_faults = [alert.subject[0] for alert in own if alert.kind == "fault"]
    outcome.add(data_faults.find(slug, scored, open_faults, recency))

    still_open = []
    for alert in (alert for alert in own if alert.kind != "fault"):
        reviewed = _review(slug, verdicts, alert)
        if isinstance(reviewed, Ending):
            outcome.ended[key_of(alert)] = reviewed
        elif relapse := _relapse(slug, verdicts, alert, recency):
            still_open.append(relapse)
            outcome.relapsed.add(key_of(alert))
        else:
            still_open.append(reviewed.model_copy(update={"mended": _has_mended(verdicts, alert)}))

    subset_causes = _subset_causes(verdicts, still_open, recency)
    if taken_over := _taken_over(scored.source, still_open, subset_causes):
        outcome.ended |= taken_over
        outcome.relapsed -= taken_over.keys()
        still_open = [alert for alert in still_open if key_of(alert) not in taken_over]
        subset_causes = _subset_causes(verdicts, still_open, recency)
    outcome.add(still_open)

    for candidate, suppression in _triage(verdicts, still_open, subset_causes):
        identity = candidate.identity
        if suppression:
            outcome.suppressed[identity, candidate.window] = suppression
        elif identity.key not in outcome.open:
            subjects, index = _locate(verdicts, candidate.window, identity)
            assert index is not None
            outcome.open[identity.key] = finding(slug, verdicts, subjects, index)


def recent_window_moves_alerts(
    outcome: AlertOutcome, slug: str, verdicts: QuestionVerdicts, before: Sequence[Finding], recency: Recency
) -> bool:
    """Return whether `decide` may open, end, mend or repeat an alert, going by the verdicts of a recent pass.

    If not, the question's open alerts are added to the outcome as they are.
    """
    on_scores = [alert for alert in before if alert.kind != "fault"]
    if any(_may_move(slug, verdicts, alert, recency) for alert in on_scores):
        return True
    outcome.add(before)
    for candidate, suppression in _triage(verdicts, on_scores, _subset_causes(verdicts, on_scores, recency)):
        if suppression:
            outcome.suppressed[candidate.identity, candidate.window] = suppression
        elif candidate.identity.key not in outcome.open:
            return True
    return False


def _may_move(slug: str, verdicts: QuestionVerdicts, alert: Finding, recency: Recency) -> bool:
    """Return whether the recent window alone gives an open alert cause to end, to count as mended, or to relapse."""
    assert alert.kind != "fault"
    if verdicts["recent"].subjects(alert.kind, against_gold=alert.against_gold).needs_all_labels:
        return False
    if _has_mended(verdicts, alert) != alert.mended or _relapse(slug, verdicts, alert, recency):
        return True
    if alert.window != "recent":
        return False
    subjects, index = _locate(verdicts, "recent", alert)
    if index is None:
        return True
    if subjects.statuses[index] == "ok":
        return not _lacks_margin(subjects, index)
    return (
        subjects.statuses[index] == "insufficient"
        or _is_backed_by_gold(subjects, index)
        or _is_excused(subjects, index)
    )


def _subset_causes(verdicts: QuestionVerdicts, open_alerts: Iterable[Finding], recency: Recency) -> SubsetCauses:
    identities = [Identity.of(alert) for alert in open_alerts]
    return SubsetCauses(verdicts, candidates.find(verdicts, identities, recency), identities, recency)


def _taken_over(source: QuestionLabels, open_alerts: Iterable[Finding], subsets: SubsetCauses) -> dict[str, Ending]:
    """Return by key the endings of the alerts that have turned out to be symptoms of a slice or of teams."""
    return {
        key_of(alert): _closed(source, alert, "rescored", subset_messages.taken_over(cause.kind, cause.subject))
        for alert in open_alerts
        if (cause := subsets.successor_of(Identity.of(alert)))
    }


def _triage(
    verdicts: QuestionVerdicts, open_alerts: Iterable[Finding], subsets: SubsetCauses
) -> list[tuple[causes.Candidate, Suppression | None]]:
    identities = [Identity.of(alert) for alert in open_alerts]
    return causes.triage(subsets.candidates(), identities, is_team_of_two=verdicts["all"].scored.is_team_of_two)


def _locate(verdicts: QuestionVerdicts, window: Window, about: Finding | Identity) -> tuple[Subjects, int | None]:
    """Return the subjects of an alert's kind in a window, and its subject's index among them or None."""
    assert about.kind != "fault"
    subjects = verdicts[window].subjects(about.kind, against_gold=about.against_gold)
    return subjects.locate(list(about.subject))


def _has_mended(verdicts: QuestionVerdicts, alert: Finding) -> bool:
    """Return whether the subject's recent window has been `ok` since the alert was last announced."""
    recent, index = _locate(verdicts, "recent", alert)
    return alert.mended or (index is not None and recent.statuses[index] == "ok")


def _relapse(slug: str, verdicts: QuestionVerdicts, alert: Finding, recency: Recency) -> Finding | None:
    """Return what to announce if the subject had mended and has fallen again, or None.

    Old labels can keep an alert open long after its subject has mended, and that must not hide a new fall.
    """
    recent, index = _locate(verdicts, "recent", alert)
    if not alert.mended or index is None:
        return None
    if recent.statuses[index] != "confirmed" or not candidates.is_active(recent, index, recency):
        return None
    again = finding(slug, verdicts, recent, index)
    return _saying(again, messages.relapsed(again.message))


def _review(slug: str, verdicts: QuestionVerdicts, alert: Finding) -> Finding | Ending:
    """Return what an open alert says now, or how it ends.

    It lasts while either window confirms it, and then until the last one that did is `ok` again.
    """
    source = verdicts["all"].source
    if gone := _why_subject_is_gone(source, alert):
        return _closed(source, alert, "excluded", gone)
    own_window_first = [_locate(verdicts, window, alert) for window in dict.fromkeys((alert.window, *verdicts))]
    for subjects, index in own_window_first:
        if index is not None and subjects.statuses[index] == "confirmed":
            return finding(slug, verdicts, subjects, index)

    subjects, index = own_window_first[0]
    if index is None:
        return _no_longer_a_subject(source, alert)
    if reason := subjects.reason(index):
        return _no_longer_judged(source, alert, reason.text)
    if _is_backed_by_gold(subjects, index):
        return _closed(source, alert, "rescored", subjects.describe(index))
    if _is_excused(subjects, index):
        return _closed(source, alert, "rescored", subjects.describe(index))
    if subjects.statuses[index] == "low":
        return finding(slug, verdicts, subjects, index)
    return _now_ok(alert, subjects, index)


def _is_backed_by_gold(subjects: Subjects, index: int) -> bool:
    if isinstance(subjects, HumanSubjects):
        return bool(subjects.backed_by_gold[index])
    return isinstance(subjects, NeglectSubjects) and subjects.is_backed_by_gold(index)


def _lacks_margin(subjects: Subjects, index: int) -> bool:
    """Return whether an `ok` score is too near its threshold to end an alert."""
    if subjects.policy.alert_on != "low":
        return False
    margin = min(_LOW_MARGIN, subjects.statuses.score[index].se or 0)
    return bool(subjects.statuses.score.value[index] < subjects.threshold(index) + margin)


def _is_excused(subjects: Subjects, index: int) -> bool:
    """Return whether a subject's low score has come to have another cause than the subject itself."""
    if subjects.statuses[index] != "low":
        return False
    if isinstance(subjects, SubsetSubjects):
        return subjects.is_no_worse_than_the_rest(index)
    return isinstance(subjects, HumanSubjects) and index in subjects.excuses


def _no_longer_a_subject(source: QuestionLabels, alert: Finding) -> Ending:
    """Return the ending of an alert whose subject is not among those that are scored."""
    if alert.kind in SUBSET_KINDS:
        return _no_longer_judged(source, alert, subset_messages.is_gone(alert.kind))
    is_on_a_category = alert.kind in ("category", "neglect")
    if is_on_a_category and source.all.categories.are_ordered:
        return _no_longer_judged(source, alert, reasons.ORDERED_CATEGORIES.text)
    if is_on_a_category and _was_redeclared(source, alert):
        return _closed(source, alert, "rescored", messages.settings_changed(messages.CATEGORY_NOT_SCORED))
    return _no_longer_judged(source, alert, messages.TOO_FEW_LABELS_LEFT)


def _was_redeclared(source: QuestionLabels, alert: Finding) -> bool:
    """Return whether settings have changed since an alert was last judged, while the same labels count."""
    has_same_scope = _earlier_scope(source, alert) == circumstances.scope_of(source)
    return has_same_scope and circumstances.settings_digest(source) != alert.settings


def _no_longer_judged(source: QuestionLabels, alert: Finding, reason: str) -> Ending:
    if by_raters := _closed_by_raters(source, alert, messages.no_longer_judged(reason)):
        return by_raters
    return _closed(source, alert, "no_data", messages.no_longer_judged(reason, _new_start(source, alert)))


def _now_ok(alert: Finding, subjects: Subjects, index: int) -> Finding | Ending:
    """Return the fate of an alert whose subject is `ok`.

    It has recovered only if the raters did better, not if labels went away, got easy, or the rules changed.
    """
    source = subjects.source
    score = subjects.statuses.score[index]
    value = float(subjects.statuses.score.value[index])
    threshold = subjects.threshold(index)
    n_labels = subjects.n_labels(index)
    now = subjects.describe(index)
    figures = {"score": value, "low": score.low, "high": score.high, "n_items": score.n, "threshold": threshold}
    latest = alert.model_copy(update={**figures, "n_labels": n_labels, "message": now})
    if by_raters := _closed_by_raters(source, latest, now):
        return by_raters
    marker = _new_start(source, alert)
    if marker is not None:  # the raters may well have recovered, as the alert itself supposes
        return Ending("rescored", _saying(latest, messages.closed_by_marker(_about(source, alert), marker, now)))
    if circumstances.settings_digest(source) != alert.settings:
        return _closed(source, latest, "rescored", messages.settings_changed(now))
    if n_labels < (alert.n_labels or 0):
        return _closed(source, latest, "no_data", messages.labels_gone(now))
    if untested := subjects.why_untested(index):
        return _closed(source, latest, "no_data", messages.untested(untested, now))
    if _lacks_margin(subjects, index):
        return _saying(latest, messages.margin_needed(now))
    return Ending("recovered", latest)


def _earlier_scope(source: QuestionLabels, alert: Finding) -> Scope:
    """Return the scope that the alert was last judged under. One stored by 0.1.0 has only its digest to go by."""
    if alert.scope:
        return alert.scope
    unchanged = circumstances.settings_digest(source) == alert.settings
    return circumstances.scope_of(source) if unchanged else circumstances.widest_scope(source)


def _new_start(source: QuestionLabels, alert: Finding) -> str | None:
    """Return the note of the marker that has come to start scoring since the alert was last judged, or None."""
    if source.start is None or source.start.at == _earlier_scope(source, alert).start:
        return None
    return source.start.note


def _closed_by_raters(source: QuestionLabels, alert: Finding, now: str) -> Ending | None:
    """Close the alert as `excluded` if raters whose labels lay behind it have ceased to count."""
    if alert.against_gold or alert.kind == "pair":  # those scores rest on no other human
        return None
    earlier = _earlier_scope(source, alert)
    left_out = circumstances.left_out_since(earlier, source)
    changes = _why_left_out(left_out)
    if n_removed := circumstances.count_removed_since(earlier, source):
        changes.append(messages.raters_removed(n_removed))
    if not changes:
        return None
    naming_them = alert.model_copy(update={"left_out": [rater.name for rater in left_out]})
    return _closed(source, naming_them, "excluded", joined(*changes, now))


def _why_left_out(raters: Sequence[Rater]) -> list[str]:
    """Return sentences on how these raters have ceased to count."""
    changes = [messages.role_changed(rater.shown, rater.role) for rater in raters if not rater.excluded]
    if excluded := [rater.shown for rater in raters if rater.excluded]:
        changes.append(messages.excluded(excluded))
    return changes


def _why_subject_is_gone(source: QuestionLabels, alert: Finding) -> str | None:
    """Return a sentence on how a rater whom the alert names has ceased to count, or None."""
    role = "model" if alert.kind == "model" else "human"
    for name in raters_in(alert.kind, alert.subject):
        if name not in source.rater_codes:
            return messages.RATER_ERASED
        rater = source.raters[source.rater_codes[name]]
        if rater.excluded or rater.role != role:
            return _why_left_out([rater])[0]
    return None


def _closed(source: QuestionLabels | None, alert: Finding, resolution: Resolution, why: str) -> Ending:
    return Ending(resolution, _saying(alert, messages.closed(_about(source, alert), why)))


def _saying(alert: Finding, message: str) -> Finding:
    return alert.model_copy(update={"message": message})


def _about(source: QuestionLabels | None, alert: Finding) -> str:
    if alert.kind in SUBSET_KINDS:
        return subset_messages.about(alert.kind, alert.subject)
    if alert.kind == "category":
        return messages.about_category(alert.subject[0])
    shown = {rater.name: rater.shown for rater in source.raters} if source else {}
    if alert.kind == "neglect":
        rater, category = alert.subject
        return messages.about_use(shown.get(rater, rater), category)
    return messages.about_raters([shown.get(name, name) for name in alert.subject])
