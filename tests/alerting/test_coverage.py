"""A confirmed flag that raised no alert says which alert covers it, and by which rule."""

import pytest

from tests.support.data import Team, from_table

pytestmark = pytest.mark.both_databases


def coverage(service, project, window="all"):
    """For each kind of confirmed flag: the rule, and the subject of the alert that it names."""
    about = {alert["id"]: (alert["kind"], *alert["subject"]) for alert in service.all(f"{project}/alerts")}
    flags = service.all(f"{project}/flags", status="confirmed", window=window)
    assert all(bool(flag["why_no_alert"]) == bool(flag["suppressed_by"]) for flag in flags)
    return {(flag["kind"], flag["suppressed_by"], about.get(flag["alert_id"])) for flag in flags}


def test_a_poor_raters_symptoms_name_their_alert_from_the_first_recompute_on(service, project):
    team, alert = Team(3), ("rater", "r0")
    for n_items in (600, 5):
        service.score(project, team.label(n_items, r0=0.05, timed=False))
        symptoms = {(kind, "poor_rater", alert) for kind in ("project", "pair", "category")}
        assert coverage(service, project) == {("rater", None, alert), *symptoms}


def test_a_low_project_covers_its_raters_pairs_and_categories(service, project):
    service.score(project, Team(8).label(1500, 0.35, r0=0.01, timed=False))
    symptoms = {(kind, "low_project", ("project",)) for kind in ("rater", "pair", "category")}
    assert coverage(service, project) == {("project", None, ("project",)), *symptoms}


def test_a_team_of_two_is_covered_by_its_pair(service, project):
    service.score(project, from_table([[60, 40], [40, 60]]))
    alert = ("pair", "ana", "ben")
    assert coverage(service, project) == {("pair", None, alert), ("project", "team_of_two", alert)}


def test_a_backfill_says_that_its_window_is_too_old(service, project):
    team = Team(3, days_ago=30)
    service.score(project, team.label(1500) + team.label(100, r0=0.05))
    found = coverage(service, project, "recent")
    assert ("rater", "old_window", None) in found
    assert {rule for _, rule, _ in found} == {"old_window"}


def test_each_question_names_its_own_alert(service, project):
    labels = Team(3).label(300, 0.2)
    service.post_labels(project, [label | {"question": name} for name in ("tone", "topic") for label in labels])
    service.tick("recompute")
    alerts = service.all(f"{project}/alerts")
    assert len(alerts) == 2
    for alert in alerts:
        flags = service.all(f"{project}/flags", question=alert["question"], status="confirmed")
        assert {flag["alert_id"] for flag in flags} == {alert["id"]}


def test_a_project_that_a_confusion_takes_down_names_the_categorys_alert(service, project):
    team = Team(3, shares=(0.1, 0.1, 0.4, 0.4))
    for n_items in (600, 1500):
        labels = team.label(n_items, 0.9)
        guessed = [x | {"value": Team.CATEGORIES[n // 2 % 2]} for n, x in enumerate(labels)]
        mixed = [guess if x["value"] in Team.CATEGORIES[:2] else x for x, guess in zip(labels, guessed, strict=True)]
        service.score(project, mixed)
        team.shares = (0.4, 0.4, 0.1, 0.1)
    (alert,) = service.all(f"{project}/alerts")
    about = ("category", *alert["subject"])
    symptoms = {(kind, "same_confusion", about) for kind in ("project", "pair", "category")}
    assert coverage(service, project) == {("category", None, about), *symptoms}
