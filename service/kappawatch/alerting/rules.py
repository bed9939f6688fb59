"""Open alerts and new scores in; what is open now, and what has ended, out. Plain logic, with no SQL."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from kappawatch.alerting import candidates, causes, circumstances, data_faults
from kappawatch.alerting.candidates import is_active
from kappawatch.alerting.causes import Suppression
from kappawatch.alerting.findings import Assessments, finding
from kappawatch.alerting.identity import Identity, key_of
from kappawatch.alerting.notifications import Finding, Resolution, Scope
from kappawatch.domain.policy import Window
from kappawatch.scoring.labels.question import Sheet
from kappawatch.scoring.messages.wording import counted, listed, named, quoted
from kappawatch.scoring.verdicts.humans import HumanSubjects
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.store.projects.raters import Rater

# Where `low` alerts, nothing else lies between firing and resolving, so a score must clear its threshold by this much.
_LOW_MARGIN = 0.05


@dataclass
class Outcome:
    """By alert key. An open alert that is in neither has lost its question, or is a fault that has cleared."""

    open: dict[str, Finding] = field(default_factory=dict)
    ended: dict[str, tuple[Resolution, Finding]] = field(default_factory=dict)
    relapsed: set[str] = field(default_factory=set)  # open ones that must be announced again
    suppressed: dict[tuple[Identity, Window], Suppression] = field(default_factory=dict)  # why flags raised none

    def add(self, findings: Iterable[Finding]) -> None:
        self.open |= {key_of(each): each for each in findings}

    def ending(self, alert: Finding) -> tuple[Resolution, Finding]:
        """How an alert ended that is no longer open."""
        if key_of(alert) in self.ended:
            return self.ended[key_of(alert)]
        if alert.kind == "fault":
            return "cleared", alert.model_copy(update={"message": f"This no longer holds: {alert.message}"})
        return _closed(None, alert, "no_data", "Its question is no longer scored.")


def decide(outcome: Outcome, slug: str, assessments: Assessments, before: Sequence[Finding], now: datetime) -> None:
    """Adds one question's part. `before` holds the project's open alerts."""
    labels = assessments["all"].basis.labels
    own = [alert for alert in before if alert.question == labels.sheet.question.name]
    faults = [alert.subject[0] for alert in own if alert.kind == "fault"]
    outcome.add(data_faults.blind_spots(slug, labels, faults, now))

    standing = []
    for alert in (alert for alert in own if alert.kind != "fault"):
        reviewed = _review(slug, assessments, alert)
        if not isinstance(reviewed, Finding):
            outcome.ended[key_of(alert)] = reviewed
            continue
        # Old labels can keep an alert open long after its subject has mended, and that must not hide a new fall.
        recent, index = _place(assessments, "recent", alert)
        status = None if index is None else recent.status(index)
        if alert.mended and index is not None and status == "confirmed" and is_active(recent, index, now):
            again = finding(slug, assessments, recent, index)
            standing.append(again.model_copy(update={"message": f"This had mended, and is back. {again.message}"}))
            outcome.relapsed.add(key_of(alert))
        else:
            standing.append(reviewed.model_copy(update={"mended": alert.mended or status == "ok"}))
    outcome.add(standing)

    identities = [Identity.of(alert) for alert in standing]
    found = candidates.find(assessments, identities, now)
    for candidate, suppression in causes.triage(found, identities, is_team_of_two=labels.is_team_of_two):
        identity = candidate.identity
        if suppression:
            outcome.suppressed[identity, candidate.window] = suppression
        elif identity.key not in outcome.open:
            section, index = _place(assessments, candidate.window, identity)
            assert index is not None
            outcome.open[identity.key] = finding(slug, assessments, section, index)


def _place(assessments: Assessments, window: Window, about: Finding | Identity) -> tuple[Subjects, int | None]:
    assert about.kind != "fault"
    section = assessments[window].section(about.kind, against_gold=about.against_gold)
    return section, section.find(list(about.subject))


def _review(slug: str, assessments: Assessments, alert: Finding) -> Finding | tuple[Resolution, Finding]:
    """An alert lasts while either window confirms it, and then until the last one that did is `ok` again."""
    sheet = assessments["all"].basis.sheet
    if gone := _no_longer_counts(sheet, alert):
        return _closed(sheet, alert, "excluded", gone)
    places = [_place(assessments, window, alert) for window in dict.fromkeys((alert.window, *assessments))]
    for section, index in places:
        if index is not None and section.status(index) == "confirmed":
            return finding(slug, assessments, section, index)

    section, index = places[0]
    if index is None or section.status(index) == "insufficient":
        reason = "Too few of its labels are left." if index is None else section.verdict(index).reason
        by_raters = _closed_by_raters(sheet, alert, f"It can no longer be judged. {reason}")
        why = f"It can no longer be judged. {_new_start(sheet, alert)}{reason}"
        return by_raters or _closed(sheet, alert, "no_data", why)
    if isinstance(section, HumanSubjects) and section.backed_by_gold[index]:
        return _closed(sheet, alert, "rescored", section.describe(index))
    return (
        finding(slug, assessments, section, index) if section.status(index) == "low" else _now_ok(alert, section, index)
    )


def _now_ok(alert: Finding, section: Subjects, index: int) -> Finding | tuple[Resolution, Finding]:
    """It has recovered only if the raters did better, not if labels went away, got easy, or the rules changed."""
    sheet, score, threshold = section.basis.sheet, section.judged.score[index], section.threshold(index)
    value, now = float(section.judged.score.value[index]), section.describe(index)
    figures = {"score": value, "low": score.low, "high": score.high, "n_items": score.n, "threshold": threshold}
    latest = alert.model_copy(update={**figures, "n_labels": section.n_labels(index), "message": now})
    if by_raters := _closed_by_raters(sheet, latest, now):
        return by_raters
    if marker := _new_start(sheet, alert):  # the raters may well have recovered, as the alert itself supposes
        message = f"The alert on {_about(sheet, alert)} is closed. {marker}{now}"
        return "rescored", latest.model_copy(update={"message": message})
    if circumstances.settings_digest(sheet) != alert.settings:
        return _closed(sheet, latest, "rescored", f"The settings have changed. {now}")
    if section.n_labels(index) < (alert.n_labels or 0):
        return _closed(sheet, latest, "no_data", f"Labels behind it no longer count. {now}")
    if untested := section.untested(index):
        return _closed(
            sheet, latest, "no_data", f"{untested} That lifts the score without putting it to the test. {now}"
        )
    if sheet.policy.alert_on == "low" and value < threshold + min(_LOW_MARGIN, score.se or 0):
        return latest.model_copy(update={"message": f"{now} The alert resolves once that is by a clear margin."})
    return "recovered", latest


def _earlier_scope(sheet: Sheet, alert: Finding) -> Scope:
    """Return the scope that the alert was last judged under. One stored by 0.1.0 has only its digest to go by."""
    if alert.scope:
        return alert.scope
    unchanged = circumstances.settings_digest(sheet) == alert.settings
    return circumstances.scope_of(sheet) if unchanged else circumstances.widest_scope(sheet)


def _new_start(sheet: Sheet, alert: Finding) -> str:
    """Return a sentence on the marker that has come to start scoring since the alert was last judged, if any."""
    if sheet.start is None or sheet.start.at == _earlier_scope(sheet, alert).start:
        return ""
    return f"Scoring now starts at the marker {quoted(sheet.start.note)}. "


def _closed_by_raters(sheet: Sheet, alert: Finding, now: str) -> tuple[Resolution, Finding] | None:
    """Close the alert as `excluded` if raters whose labels lay behind it have ceased to count."""
    if alert.against_gold or alert.kind == "pair":  # those scores rest on no other human
        return None
    earlier = _earlier_scope(sheet, alert)
    left_out = circumstances.left_out_since(earlier, sheet)
    reasons = _why_left_out(left_out)
    if n_removed := circumstances.count_removed_since(earlier, sheet):
        reasons.append(f"The labels of {counted(n_removed, 'rater')} have been removed.")
    if not reasons:
        return None
    naming_them = alert.model_copy(update={"left_out": [rater.name for rater in left_out]})
    return _closed(sheet, naming_them, "excluded", " ".join([*reasons, now]))


def _why_left_out(raters: Sequence[Rater]) -> list[str]:
    reasons = [f"{named(rater.shown)} now has the role {rater.role}." for rater in raters if not rater.excluded]
    if excluded := [named(rater.shown) for rater in raters if rater.excluded]:
        reasons.append(f"{listed(excluded)} {'has' if len(excluded) == 1 else 'have'} been excluded from the scores.")
    return reasons


def _no_longer_counts(sheet: Sheet, alert: Finding) -> str | None:
    for name in alert.subject if alert.kind in ("rater", "pair", "model") else []:
        if name not in sheet.rater_codes:
            return "The rater has been erased."
        rater = sheet.raters[sheet.rater_codes[name]]
        if rater.excluded or rater.role != ("model" if alert.kind == "model" else "human"):
            return _why_left_out([rater])[0]
    return None


def _closed(sheet: Sheet | None, alert: Finding, resolution: Resolution, why: str) -> tuple[Resolution, Finding]:
    message = f"The alert on {_about(sheet, alert)} is closed, which is not a recovery. {why}"
    return resolution, alert.model_copy(update={"message": message})


def _about(sheet: Sheet | None, alert: Finding) -> str:
    if alert.kind == "category":
        return f"the category {quoted(alert.subject[0])}"
    shown = {rater.name: rater.shown for rater in sheet.raters} if sheet else {}
    return " and ".join(named(shown.get(name, name)) for name in alert.subject) or "the project"
