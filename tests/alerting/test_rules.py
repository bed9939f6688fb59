"""What becomes of an open alert, decided without a database."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from kappawatch.alerting import rules
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.domain.clock import to_micros
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.policy import Overrides, Policy
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.verdicts.window import judge
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.markers import Marker
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

NOW = datetime(2026, 1, 1, tzinfo=UTC)
ANA, BEN = Rater(0, "ana"), Rater(1, "ben")
MARKER = Marker(id=1, note="v2", at=NOW - timedelta(days=2), starts_scoring=True)


def answers(n_items, kappa):
    """Two raters' answers, spread evenly. With two equal categories, kappa is 1 less twice the share that differs."""
    item = np.arange(n_items)
    differ = np.diff(np.floor(np.arange(n_items // 2 + 1) * (1 - kappa) / 2 + 1e-9)).astype(int).repeat(2)
    return np.column_stack([item % 2, (item + differ) % 2])


def decide(before, *runs, team=(ANA, BEN), start=None, days_later=0, **settings):
    category = np.concatenate(runs).ravel()
    position = np.arange(len(category))
    times = to_micros(NOW - timedelta(days=1)) + position
    labels = LabelArrays(position // 2, position % 2, category, times, {0: "a", 1: "b"})
    question = Question(1, "label", Declaration(), Overrides(), None)
    built = replace(build_labels(question, Policy.of(Overrides(**settings)), list(team), labels), start=start)
    outcome = rules.AlertOutcome()
    rules.decide(outcome, "reviews", judge(select(built)), before, Recency(NOW + timedelta(days=days_later)))
    return outcome


def fate(outcome, alert):
    """The status of an alert that is still open, or else its resolution."""
    still = [each for each in outcome.open.values() if each.subject == alert.subject]
    return still[0].status if still else outcome.ending(alert)[0]


GOOD, POOR = answers(2000, 0.9), answers(100, 0)


@pytest.mark.parametrize(
    ("runs", "changes", "expected"),
    [
        ([GOOD, POOR], {}, "confirmed"),
        ([GOOD, POOR], {"days_later": 30}, "confirmed"),
        ([GOOD, POOR, answers(100, 0.56)], {}, "low"),
        ([GOOD, POOR, answers(100, 0.9)], {}, "recovered"),
        ([GOOD, POOR], {"team": (ANA, replace(BEN, excluded=True))}, "excluded"),
        ([GOOD, POOR], {"team": (ANA, replace(BEN, role="gold"))}, "excluded"),
        ([GOOD, POOR], {"threshold": 0}, "rescored"),
        ([GOOD, POOR], {"recent_labels": 2000}, "rescored"),
        ([answers(100, 0.9)], {"start": MARKER}, "rescored"),
        ([answers(10, 0.9)], {"start": MARKER}, "no_data"),
        ([GOOD, POOR], {"min_overlap": 5000}, "no_data"),
        ([GOOD], {}, "no_data"),
    ],
    ids=[
        "nothing changed", "time passed", "a little better", "much better", "excluded", "made gold", "kinder threshold",
        "longer window", "marker", "marker and few labels", "more overlap needed", "poor labels retracted",
    ],
)  # fmt: skip
def test_the_fate_of_an_open_alert(runs, changes, expected):
    (alert,) = decide([], GOOD, POOR).open.values()
    assert fate(decide([alert], *runs, **changes), alert) == expected


@pytest.mark.parametrize(("kappa", "expected"), [(0.62, "low"), (0.7, "recovered")])
def test_alerting_on_low_takes_a_margin_to_resolve(kappa, expected):
    (alert,) = decide([], answers(200, 0.56), alert_on="low").open.values()
    assert fate(decide([alert], answers(200, kappa), alert_on="low"), alert) == expected


@pytest.mark.parametrize(("mends", "days_later", "announced"), [(True, 0, 1), (False, 0, 0), (True, 30, 0)])
def test_only_a_fresh_fall_after_mending_is_announced_again(mends, days_later, announced):
    runs = [answers(1000, 0)]
    before = decide([], *runs).open.values()
    runs.append(answers(100, 0.9 if mends else 0))
    before = decide(list(before), *runs).open.values()
    assert len(decide(list(before), *runs, POOR, days_later=days_later).relapsed) == announced


@pytest.mark.parametrize(("kind", "expected"), [("fault", "cleared"), ("project", "no_data")])
def test_an_alert_that_no_question_accounts_for_ends(kind, expected):
    alert = Finding(kind=kind, subject=[], question="gone", status="insufficient", message="", path="/")
    assert rules.AlertOutcome().ending(alert)[0] == expected
