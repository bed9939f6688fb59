"""Slices and teams: their scores, their statuses, and the alerts that they raise or hold back."""

from collections import defaultdict
from datetime import timedelta
from itertools import product

import krippendorff
import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from benchmarks import subsets as simulated
from kappawatch.domain import clock
from tests.support import vendors
from tests.support.uploads import upload


def open_alerts(service, project):
    service.tick("recompute")
    return [(each["kind"], *each["subject"]) for each in service.all(f"{project}/alerts", resolved=False)]


def by_item(labels):
    answers = defaultdict(dict)
    for label in labels:
        answers[label["item"]][label["rater"]] = vendors.NAMES.index(label["value"])
    return list(answers.values())


def alpha_of(labels):
    matrix = [[answers.get(rater, np.nan) for answers in by_item(labels)] for rater in vendors.TEAM_OF]
    return krippendorff.alpha(matrix, level_of_measurement="nominal")


@pytest.mark.both_databases
def test_a_hard_slice_alerts_and_a_lopsided_one_gets_the_paradox(service, project):
    labels = vendors.labels(japanese=0.2)
    scores = service.score(project, labels)
    assert open_alerts(service, project) == [("slice", "language", "ja")]
    assert (scores["status"], [each["subject"] for each in scores["low_subsets"]]) == ("ok", [["language", "ja"]])
    assert any("Not sliced" in note and '"ticket"' in note for note in scores["notes"])

    rows = {row["value"]: row for row in service.all(f"{project}/slices")}
    assert [(value, row["status"], row["paradox"]) for value, row in rows.items()] == [
        ("ja", "confirmed", False),
        ("fr", "low", True),
        ("en", "ok", False),
    ]
    assert 'of the labels are "negative"' in rows["fr"]["message"]
    japanese = [label for label in labels if label["item_attributes"]["language"] == "ja"]
    assert rows["ja"]["krippendorff_alpha"]["value"] == approx(alpha_of(japanese))
    assert rows["ja"]["n_disputed"] == sum(len(set(each.values())) > 1 for each in by_item(japanese))

    for window, own in (("all", japanese), ("recent", japanese[-200:])):
        (row,) = service.all(f"{project}/slices", window=window, status="confirmed")
        one_off = service.ok("GET", f"{project}/scores", where="language:ja", window=window)
        assert row["n_items"] == one_off["n_items"] == len(own) // 2
        assert one_off["krippendorff_alpha"]["value"] == approx(alpha_of(own))
        assert len(service.all(f"{project}/disagreements", where="language:ja", window=window)) == row["n_disputed"]
    assert service.get(f"{project}/scores", params={"where": "lang:ja"}).status_code == 404
    assert service.get(f"{project}/scores", params={"where": "ja"}).status_code == 422


def test_teams_are_pooled_and_take_over_the_alerts_that_they_explain(service, project):
    labels = vendors.labels(500, 3, bolt_differs=True)
    service.post_labels(project, labels)
    assert open_alerts(service, project)
    vendors.set_teams(service, project)
    assert open_alerts(service, project) == [("team", "acme", "bolt")]
    (alert,) = service.all(f"{project}/alerts", resolved=False)
    assert 'bolt picks "positive" where acme picks "neutral"' in alert["message"]
    assert {each["resolution"] for each in service.all(f"{project}/alerts", resolved=True)} == {"rescored"}
    assert "confirmed" not in {row["status"] for row in service.all(f"{project}/raters")}

    rows = {(row["a"], row["b"]): row for row in service.all(f"{project}/teams")}
    of_acme = [label for label in labels if vendors.TEAM_OF[label["rater"]] == "acme"]
    assert rows["acme", "acme"]["krippendorff_alpha"]["value"] == approx(alpha_of(of_acme))
    sides = [
        list(
            product(
                *([value for name, value in each.items() if vendors.TEAM_OF[name] == team] for team in ("acme", "bolt"))
            )
        )
        for each in by_item(labels)
    ]
    between = rows["acme", "bolt"]
    assert between["overlap"] == sum(map(bool, sides))
    assert between["cohen_kappa"]["value"] == approx(
        cohen_kappa_score(*zip(*(p for each in sides for p in each), strict=True))
    )
    listed = service.all(f"{project}/disagreements", team_a="bolt", team_b="acme")
    assert len(listed) == between["n_disputed"] == sum(any(a != b for a, b in each) for each in sides)


def test_a_hard_slice_and_teams_that_differ_are_two_alerts(service, project):
    vendors.set_teams(service, project)
    service.post_labels(project, vendors.labels(1200, japanese=0.05, bolt_differs=True))
    assert sorted(open_alerts(service, project)) == [("slice", "language", "ja"), ("team", "acme", "bolt")]


def test_anonymous_labels_have_slices_but_no_teams_and_no_rater_to_blame(service, project):
    rows = [
        f"{x['item']},{x['value']},{x['item_attributes']['language']},{vendors.TEAM_OF[x['rater']]}"
        for x in vendors.labels(600, japanese=0.1)
    ]
    file = "\n".join(["item,label,lang,vendor", *rows]).encode()
    reply = upload(service, project, file, anonymous="true", attribute="lang", team="vendor")
    assert "Anonymous labels get no team" in str(reply.json()["notes"])
    service.tick("recompute")
    assert service.all(f"{project}/teams") == []
    (alert,) = service.all(f"{project}/alerts")
    assert alert["subject"] == ["lang", "ja"]
    assert "anonymous" not in str(alert)


def spans(start, n):
    return [{"label": "name", "start": start + 20 * place, "end": start + 20 * place + 9} for place in range(n)]


@pytest.mark.parametrize(
    ("scale", "usual", "other", "told"),
    [
        ("interval", lambda n: n % 37 / 4, lambda n: n % 37 / 4 + 6, "bolt rates 6 higher than acme"),
        ("multilabel", lambda n: [f"t{n % 3}", "x"], lambda n: [f"t{n % 3}"], 'acme picks "x", and bolt never does'),
        ("spans", lambda n: spans(100 * n, 4), lambda n: spans(100 * n, 1), "Most often bolt misses"),
    ],
)
def test_every_kind_of_question_has_slices_and_teams(service, project, scale, usual, other, told):
    """First bolt answers otherwise on every item, and then one rater of each item does on the Japanese ones."""

    start = clock.now() - timedelta(days=1)

    def rows(question, is_odd):
        return [
            {
                "item": n,
                "rater": f"r{code}",
                "question": question,
                "item_attributes": {"language": "ja" if n % 5 == 0 else "en"},
            }
            | {"labeled_at": (start + timedelta(minutes=n)).isoformat()}
            | {"value": other(n) if is_odd(n, place, code) else usual(n)}
            for n in range(280)
            for place, code in enumerate((n % 8, (n + 1 + n // 8 % 7) % 8))
        ]

    for question in ("by-team", "by-slice"):
        service.ok("PUT", f"{project}/questions/{question}", {"scale": scale})
    vendors.set_teams(service, project)
    service.post_labels(project, rows("by-team", lambda n, place, code: code % 2))
    service.post_labels(project, rows("by-slice", lambda n, place, code: n % 5 == 0 and place))
    assert sorted(open_alerts(service, project)) == [("slice", "language", "ja"), ("team", "acme", "bolt")]
    (alert,) = (each for each in service.all(f"{project}/alerts") if each["kind"] == "team")
    assert alert["question"] == "by-team"
    assert told in alert["message"]
    for window in ("all", "recent"):
        worst, *_ = service.all(f"{project}/slices", question="by-slice", window=window)
        assert (worst["value"], worst["status"], worst["f1"] is not None) == ("ja", "confirmed", scale == "spans")


@pytest.mark.parametrize("name", ["specialists", "poor-specialist", "teams-4"])
def test_one_cause_is_one_alert_on_that_cause(name, monkeypatch):
    """Raters on a hard slice are not blamed, nor a slice for one rater, nor each rater for their team."""
    scenario = simulated.SCENARIOS[name]
    monkeypatch.setitem(simulated.SCENARIOS, name, scenario._replace(step=scenario.n_items // 2))
    (alert,) = simulated.run(name, seed=0)
    assert alert in scenario.right
