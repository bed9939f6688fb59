from datetime import timedelta

import numpy as np
import pytest

from kappawatch.domain import clock
from tests.support.data import Team, from_table

pytestmark = pytest.mark.both_databases


@pytest.fixture
def team(service, project, receiver):
    """A team whose r0 has just got worse, with the notification of that delivered."""
    receiver.subscribe(service, project)
    team = Team(3)
    service.post_labels(project, team.label(1500, 0.9) + team.label(100, 0.9, r0=0.05))
    service.tick()
    return team


@pytest.fixture
def told(service, project, receiver):
    """Posts labels, runs the jobs, and gives the types of all the notifications so far."""

    def told(labels=()):
        service.post_labels(project, labels)
        service.tick()
        return [call.json()["type"].removeprefix("alert.") for call in receiver.calls]

    return told


def only_alert(service, project):
    (alert,) = service.all(f"{project}/alerts")
    return alert


def silence(service, project, **span):
    until = (clock.now() + timedelta(**span)).isoformat()
    return service.ok("POST", f"{project}/alerts/{only_alert(service, project)['id']}/silence", {"until": until})


def test_an_alert_fires_once_outlasts_a_low_score_and_resolves_once(service, project, team, told):
    assert told(team.label(20, 0.9, r0=0.05)) == ["firing"]
    assert told(team.label(100, 0.9, r0=0.3)) == ["firing"]
    assert only_alert(service, project)["status"] == "low"
    assert told(team.label(100, 0.9)) == ["firing", "resolved"]
    assert told(team.label(20, 0.9)) == ["firing", "resolved"]
    alert = only_alert(service, project)
    assert (alert["state"], alert["resolution"], alert["score"] > 0.6) == ("resolved", "recovered", True)


@pytest.mark.parametrize(
    ("method", "path", "body", "resolution"),
    [
        ("PUT", "raters/r0", {"excluded": True}, "excluded"),
        ("PUT", "raters/r0", {"role": "gold"}, "excluded"),
        ("POST", "markers", {"note": "retrained", "starts_scoring": True}, "no_data"),
    ],
)
def test_an_alert_that_loses_its_subject_or_data_is_not_called_recovered(
    service, project, team, told, method, path, body, resolution
):
    service.ok(method, f"{project}/{path}", body)
    assert told()[:2] == ["firing", "resolved"]
    alert = service.all(f"{project}/alerts")[-1]
    assert (alert["resolution"], "not a recovery" in alert["message"]) == (resolution, True)


def test_retracting_the_poor_labels_is_no_recovery(service, project, team, told):
    assert told([(f"i{n}", "r0", None) for n in range(1500, 1600)]) == ["firing", "resolved"]
    assert only_alert(service, project)["resolution"] == "no_data"


@pytest.mark.parametrize("settings", [{"threshold": 0}, {"recent_labels": 1500}])
def test_a_kinder_setting_is_no_recovery(service, project, team, told, settings):
    service.ok("PUT", project, settings)
    assert told() == ["firing", "resolved"]
    assert only_alert(service, project)["resolution"] == "rescored"


def test_reminders_are_optional_and_stop_once_someone_acknowledges(service, project, team, told, advance):
    advance(hours=30)
    assert told() == ["firing"]
    service.ok("PUT", project, {"remind_hours": 24})
    assert told() == ["firing"] * 2
    advance(hours=23)
    assert told() == ["firing"] * 2
    acknowledged = service.ok("POST", f"{project}/alerts/{only_alert(service, project)['id']}/acknowledge")
    assert acknowledged["state"] == "acknowledged"
    advance(hours=48)
    assert told() == ["firing"] * 2


def test_people_are_told_again_when_a_silence_runs_out(service, project, team, told, advance):
    assert silence(service, project, hours=2)["state"] == "silenced"
    advance(hours=1)
    assert told() == ["firing"]
    advance(hours=2)
    assert told() == told() == ["firing"] * 2
    assert only_alert(service, project)["state"] == "firing"


def test_a_silence_covers_the_subject_when_it_fires_again(service, project, team, told):
    silence(service, project, hours=2)
    assert told(team.label(100, 0.9)) == ["firing", "resolved"]
    assert told(team.label(100, 0.9, r0=0.05)) == ["firing", "resolved"]
    assert service.all(f"{project}/alerts")[0]["state"] == "silenced"
    assert told(team.label(100, 0.9)) == ["firing", "resolved"]


def test_an_alert_that_began_in_a_silence_is_announced_when_that_is_lifted(service, project, team, told):
    silence(service, project, hours=2)
    told(team.label(100, 0.9))
    told(team.label(100, 0.9, r0=0.05))
    service.ok("POST", f"{project}/alerts/{service.all(f'{project}/alerts')[0]['id']}/silence", {"until": None})
    assert told() == told() == ["firing", "resolved", "firing"]


def test_a_relapse_is_announced_although_old_labels_kept_the_alert_open(service, project, receiver, told):
    receiver.subscribe(service, project)
    team = Team(5, per_item=5)
    assert told(team.label(400, 0.9, r0=0.02)) == ["firing"]
    service.ok("POST", f"{project}/alerts/{only_alert(service, project)['id']}/acknowledge")
    assert told(team.label(130, 0.9)) == ["firing"]
    assert told(team.label(110, 0.9, r0=0.02)) == told(team.label(20, 0.9, r0=0.02)) == ["firing"] * 2
    (again,) = receiver.notifications()[-1]["data"]["alerts"]
    assert (again["window"], again["state"]) == ("recent", "firing")
    assert again["message"].startswith("This had mended, and is back.")


def test_alerting_on_low_does_not_flap_around_the_threshold(service, project, receiver, told):
    receiver.subscribe(service, project)
    service.ok("PUT", project, {"alert_on": "low"})
    assert told(from_table([[40, 11], [10, 40]])) == ["firing"]  # 0.58
    for value in "abab":  # between 0.604 and 0.584
        assert told([("i40", "ben", value)]) == ["firing"]
    assert told([(f"i{n}", "ben", "a") for n in range(40, 46)]) == ["firing", "resolved"]


def test_the_alerts_of_one_evaluation_share_a_notification(service, project, receiver, told):
    receiver.subscribe(service, project)
    labels = Team(3).label(300, 0.2)
    assert told([label | {"question": question} for question in ("tone", "topic") for label in labels]) == ["firing"]
    assert [alert["question"] for alert in receiver.notifications()[0]["data"]["alerts"]] == ["tone", "topic"]


def test_a_closed_alert_does_not_call_a_numbered_category_a_rater(service, project):
    labels = Team(6, shares=(0.5, 0.3, 0.16, 0.04)).label(1500, 0.9)
    rare = [
        label | {"value": "neutral" if n % 3 else "7"} for n, label in enumerate(labels) if label["value"] == "rare"
    ]
    service.score(project, [label for label in labels if label["value"] != "rare"] + rare)
    service.score(project, [label | {"value": None} for label in rare])
    assert only_alert(service, project)["message"].startswith('The alert on the category "7" is closed')


@pytest.mark.parametrize("n_values", [3, 120])
def test_an_alert_on_a_category_ends_alike_whether_its_scale_becomes_ordered_or_continuous(service, project, n_values):
    service.ok("PUT", f"{project}/questions/label", {"scale": "nominal"})
    answers = [(n % 3, n % 3) for n in range(450)] + [(7, n % 3) for n in range(18)]
    service.score(project, [(f"i{n}", f"r{(n + k) % 4}", two[k]) for n, two in enumerate(answers) for k in (0, 1)])
    assert only_alert(service, project)["subject"] == ["7"]
    service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
    service.score(project, [(f"m{n}", rater, n / 4) for n in range(n_values) for rater in ("r0", "r1")])
    (alert,) = (each for each in service.all(f"{project}/alerts") if each["kind"] == "category")
    assert "Categories on an ordered scale are not judged" in alert["message"]
    assert (alert["state"], alert["resolution"]) == ("resolved", "no_data")


def test_a_closed_alert_calls_a_rater_by_their_display_name(service, project, team):
    service.ok("PUT", f"{project}/raters/r0", {"display_name": "Zelda", "excluded": True})
    service.tick()
    assert only_alert(service, project)["message"].startswith("The alert on Zelda is closed")


def test_a_score_that_one_answer_for_everything_lifts_has_not_recovered(service, project):
    team = Team(4, per_item=4)
    service.score(project, team.label(400, 0.48))
    assert service.score(project, [x | {"value": "neutral"} for x in team.label(300)])["status"] == "ok"
    (alert,) = service.all(f"{project}/alerts", resolved=True)
    assert (alert["kind"], alert["resolution"]) == ("project", "no_data")


def test_a_category_that_nobody_picks_any_more_has_not_recovered(service, project):
    team = Team(3, shares=(0.22, 0.22, 0.22, 0.34))
    others = np.random.default_rng(1).choice(Team.CATEGORIES[:3], 6000)
    vague = [
        x | {"value": other if x["value"] == "rare" else "rare"} if n % (6 if x["value"] == "rare" else 13) == 0 else x
        for n, (x, other) in enumerate(zip(team.label(2000, 1), others, strict=True))
    ]
    service.score(project, vague)
    team.shares = (0.4, 0.3, 0.3)
    service.score(project, team.label(3000, 0.95))
    alert = only_alert(service, project)
    assert (alert["subject"], alert["resolution"], "Nobody has picked it" in alert["message"]) == (
        ["rare"],
        "no_data",
        True,
    )


class TestWhyATeamAlertCloses:
    @pytest.fixture
    def team(self, service, project):
        """Two of five raters are poor, and the project's alert names them."""
        team = Team(5, per_item=5)
        service.score(project, team.label(300, 0.86, r0=0.05, r1=0.05, timed=False))
        assert sorted(only_alert(service, project)["worst_raters"]) == ["r0", "r1"]
        return team

    @pytest.mark.parametrize(
        ("change", "why"),
        [
            ({"excluded": True}, "r0 and r1 have been excluded from the scores."),
            ({"role": "model"}, "r0 now has the role model. r1 now has the role model."),
            (None, "The labels of 2 raters have been removed."),
        ],
    )
    def test_the_raters_that_it_names_no_longer_count(self, service, project, team, change, why):
        for name in ("r0", "r1"):
            service.ok("PUT" if change else "DELETE", f"{project}/raters/{name}", change)
        alpha = service.score(project)["krippendorff_alpha"]["value"]
        alert = service.all(f"{project}/alerts")[-1]
        assert (alert["resolution"], alert["score"]) == ("excluded", pytest.approx(alpha))
        assert f"{why} The raters agree at alpha {alpha:.2f}" in alert["message"]

    def test_a_rater_who_is_erased_later_is_no_longer_named(self, service, project, team):
        service.ok("PUT", f"{project}/raters/r2", {"display_name": "Zelda"})
        for name in ("r0", "r1", "r2"):
            service.ok("PUT", f"{project}/raters/{name}", {"excluded": True})
        service.score(project)
        assert "Zelda" in only_alert(service, project)["message"]
        service.ok("DELETE", f"{project}/raters/r2")
        assert "Zelda" not in repr(service.all(f"{project}/alerts"))

    def test_a_setting_leaves_the_poor_labels_out(self, service, project):
        team = Team(4, per_item=4)
        labels = team.label(300, 0.9, r2=0.05, r3=0.05)
        service.score(project, [x | {"labeled_at": x["labeled_at"][:19] + f".{x['rater'][1]}Z"} for x in labels])
        service.ok("PUT", project, {"score_first": 2})
        assert service.score(project)["status"] == "ok"
        assert [x["resolution"] for x in service.all(f"{project}/alerts") if x["kind"] == "project"] == ["rescored"]

    def test_the_marker_that_it_advises_is_added(self, service, project, receiver, told):
        receiver.subscribe(service, project)
        team = Team(3)
        told(team.label(1000, 0.3))
        told(team.label(200, 0.86))
        assert "add a marker that starts scoring" in only_alert(service, project)["message"]
        service.ok("POST", f"{project}/markers", {"note": "v2", "starts_scoring": True, "at": team.time_of(1000)})
        assert told() == ["firing", "resolved"]
        (alert,) = receiver.notifications()[-1]["data"]["alerts"]
        assert (alert["resolution"], alert["n_items"], alert["score"] > 0.8) == ("rescored", 200, True)
        assert alert["message"].startswith(
            'The alert on the project is closed. Scoring now starts at the marker "v2". The raters agree at alpha 0.8'
        )

    def test_an_older_marker_or_exclusion_is_not_given_as_the_reason(self, service, project):
        team = Team(4, per_item=4)
        service.ok("PUT", f"{project}/raters/r3", {"excluded": True})
        service.ok("POST", f"{project}/markers", {"note": "v1", "starts_scoring": True, "at": team.time_of(0)})
        service.score(project, team.label(300, 0.3))
        service.ok("PUT", project, {"threshold": 0.1})
        service.score(project)
        alert = only_alert(service, project)
        assert alert["resolution"] == "rescored"
        assert "not a recovery. The settings have changed. The raters agree" in alert["message"]
