"""A rater who leaves out an uncommon category."""

import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from kappawatch import stats
from kappawatch.stats.raters.neglect import CategoryPicks
from tests.alerting.test_causes import alerted
from tests.support.data import Team

SHARES = (0.5, 0.25, 0.21, 0.04)


def missing_it(labels, *raters):
    return [x | {"value": "neutral"} if x["rater"] in raters and x["value"] == "rare" else x for x in labels]


def test_the_latest_stretch_starts_after_the_last_pick_and_its_evidence_is_the_likelihood_ratio():
    rows = [[1, 1, 1], [1, 0, 1], [0, 0, 0], [0, 1, 1], [0, 1, 1], [0, 0, 1]]
    ratings = stats.Ratings.from_matrix(rows)
    picks = CategoryPicks(ratings, csr_array(ratings.category[:, None]), ratings.item + 1)
    whole, latest = picks.stretches(0.25, 100)
    assert (whole.n_items[0], whole.n_picked[0], whole.expected[0]) == (5, 2, 4)
    assert (latest.n_items[0], latest.n_picked[0], latest.expected[0]) == (3, 0, 2.5)
    # The odds of missing are 1 to 2 and 2 to 1 among equals, and 20 times that under neglect.
    assert latest.evidence[0] == pytest.approx(2 * math.log((10 / 11) / (1 / 3)) + math.log((40 / 41) / (2 / 3)))
    assert np.array_equal(picks.missed_items(latest, 0), [3, 4, 5])


def test_a_rater_who_stops_using_a_rare_category_is_named_with_it_until_they_resume(service, project):
    team = Team(6, shares=SHARES)
    assert alerted(service, project, team.label(1500)) == []
    healthy = team.label(900)
    assert alerted(service, project, missing_it(healthy, "r0")) == [("neglect", "r0", "rare")]
    (alert,) = service.all(f"{project}/alerts")
    assert alert["message"].startswith('r0 has stopped picking "rare". On the last ')
    missed = service.all(f"{project}/disagreements", rater="r0", misses="rare", window="recent")
    assert f"Read the {len(missed)} items" in alert["message"]
    assert all(x["value"] != "rare" for item in missed for x in item["labels"] if x["rater"] == "r0")
    assert all("rare" in [x["value"] for x in item["labels"]] for item in missed)

    assert alerted(service, project, team.label(900)) == []
    assert service.all(f"{project}/alerts")[0]["resolution"] == "recovered"


def test_in_a_small_team_it_is_the_one_alert_and_goes_with_the_rater(service, project):
    labels = missing_it(Team(3, shares=SHARES).label(2500, timed=False), "r0")
    assert alerted(service, project, labels) == [("neglect", "r0", "rare")]
    (category,) = service.all(f"{project}/flags", kind="category")
    assert (category["status"], category["suppressed_by"]) == ("confirmed", "neglected_category")
    service.ok("DELETE", f"{project}/raters/r0")
    assert "r0" not in str(service.all(f"{project}/alerts") + service.all(f"{project}/flags"))


def test_where_several_neglect_a_failing_category_its_one_alert_names_them(service, project):
    labels = missing_it(Team(5, shares=SHARES).label(3000, 0.9, timed=False), "r0", "r1")
    assert alerted(service, project, labels) == [("category", "rare")]
    assert "r0 and r1 hardly ever pick it" in service.all(f"{project}/alerts")[0]["message"]


def test_nobody_is_blamed_for_what_one_rater_overuses(service, project):
    labels = Team(3, shares=SHARES).label(1000, timed=False)
    overusing = [x | {"value": "rare"} if x["rater"] == "r0" and n % 4 == 0 else x for n, x in enumerate(labels)]
    service.score(project, overusing)
    assert service.all(f"{project}/flags", kind="neglect") == []


def test_nobody_is_blamed_for_leaving_out_what_gold_leaves_out(service, project):
    team = Team(3, shares=SHARES)
    assert alerted(service, project, missing_it(team.label(1000, timed=False), "r0")) == [("neglect", "r0", "rare")]
    service.ok("PUT", f"{project}/raters/truth", {"role": "gold"})
    service.score(project, [(item, "truth", value.replace("rare", "neutral")) for item, value in team.truth.items()])
    assert service.all(f"{project}/flags", kind="neglect") == []
    (closed,) = (alert for alert in service.all(f"{project}/alerts") if alert["kind"] == "neglect")
    assert closed["resolution"] == "rescored"


def test_an_alert_whose_scale_becomes_ordered_is_not_said_to_end_in_a_merge(service, project):
    assert alerted(service, project, missing_it(Team(3, shares=SHARES).label(1000, timed=False), "r0"))
    service.ok("PUT", f"{project}/questions/label", {"scale": "ordinal", "categories": list(Team.CATEGORIES)})
    service.tick("recompute")
    (closed,) = (alert for alert in service.all(f"{project}/alerts") if alert["kind"] == "neglect")
    assert "Categories on an ordered scale are not judged" in closed["message"]


def test_an_alert_whose_category_is_merged_away_is_not_said_to_lack_labels(service, project):
    assert alerted(service, project, missing_it(Team(3, shares=SHARES).label(1000, timed=False), "r0"))
    service.ok("PUT", f"{project}/questions/label", {"merge": [["rare", "neutral"]]})
    service.tick("recompute")
    assert [alert["resolution"] for alert in service.all(f"{project}/alerts")] == ["rescored"]
