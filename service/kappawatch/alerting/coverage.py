"""Answers "why was I not told?": gives each flag the alert that tells of it, and the rule that kept it from its own."""

from collections import defaultdict
from collections.abc import Iterable

from kappawatch.alerting.identity import Identity
from kappawatch.alerting.rules import AlertOutcome
from kappawatch.scoring.messages.alerts import WHY_NO_ALERT
from kappawatch.scoring.results import Flag
from kappawatch.store.alerts import StoredAlert


class Coverage:
    """Fills in the flags. That takes two steps, since a new alert has no id until it is stored."""

    def __init__(self, flags: Iterable[Flag], outcome: AlertOutcome) -> None:
        self._flags_of: dict[Identity, list[Flag]] = defaultdict(list)
        open_alerts = {Identity.of(alert) for alert in outcome.open.values()}
        for flag in flags:
            identity = Identity.of(flag)
            if identity in open_alerts:
                self._flags_of[identity].append(flag)
            elif suppression := outcome.suppressed.get((identity, flag.window)):
                flag.suppressed_by = suppression.rule
                flag.why_no_alert = WHY_NO_ALERT[suppression.rule]
                if suppression.covered_by:
                    self._flags_of[suppression.covered_by].append(flag)

    def link(self, open_alerts: Iterable[StoredAlert]) -> None:
        id_of = {alert.key: alert.id for alert in open_alerts}
        for identity, flags in self._flags_of.items():
            alert_id = id_of.get(identity.key)
            for flag in flags:
                flag.alert_id = alert_id
