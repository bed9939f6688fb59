"""Projects with more pairs of raters than are kept."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.stats import arrays, pairs
from tests.support.data import Team, from_table


@pytest.fixture
def keep_few(monkeypatch):
    """Keeps three pairs, and measures them in many blocks."""

    def keep_few():
        monkeypatch.setattr(limits, "PAIRS", 3)
        monkeypatch.setattr(arrays, "BLOCK", 200)

    return keep_few


def renamed(labels, prefix):
    return [(prefix + item, rater, value) for item, rater, value in labels]


def many_low_pairs():
    """Six pairs that score 0 on 20 items, which confirms none of them."""
    tables = [from_table([[5, 5], [5, 5]], raters=(f"x{n}", f"y{n}")) for n in range(6)]
    return [label for n, table in enumerate(tables) for label in renamed(table, f"low{n}")]


def healthy_team():
    """Enough agreement to keep the project `ok`, whose alert would stand for the pairs'."""
    return renamed(from_table([[1500, 0], [0, 1500]], raters=("good", "fine")), "healthy")


def alerts_on_pairs(service, project):
    return [alert for alert in service.all(f"{project}/alerts") if alert["kind"] == "pair"]


@pytest.mark.parametrize("min_overlap", [0, 1, 4, 1000])
def test_pairs_are_counted_as_by_their_sets_of_items(min_overlap, keep_few):
    keep_few()
    labelled = np.random.default_rng(0).random((40, 30)) < np.linspace(0, 0.6, 30)
    item, rater = np.nonzero(labelled)
    expected = sum((a & b).sum() >= max(min_overlap, 1) for a, b in combinations(labelled.T, 2))
    assert pairs.count_pairs(stats.Ratings(item, rater, item % 2, 30, 2), min_overlap=min_overlap) == expected


def test_the_lowest_pairs_are_listed_and_the_rest_is_said_to_be_left_out(service, project, keep_few):
    keep_few()
    labels = Team(12, per_item=12).label(40, 0.6)
    scores = service.score(project, labels)
    answers = {f"r{n}": [label["value"] for label in labels if label["rater"] == f"r{n}"] for n in range(12)}
    kappas = sorted(cohen_kappa_score(a, b) for a, b in combinations(answers.values(), 2))
    assert [pair["cohen_kappa"]["value"] for pair in service.all(f"{project}/pairs")] == pytest.approx(kappas[:3])
    assert any("Of 66 pairs only the worst 3 are listed" in note for note in scores["notes"])


def test_a_comparison_has_its_published_status_without_scoring_other_pairs(service, project, monkeypatch):
    service.score(project, Team(7, per_item=7).label(150, 0.7, r0=0.1, r1=0.25))
    published = service.all(f"{project}/pairs")
    assert {pair["status"] for pair in published} == {"ok", "low", "confirmed"}
    monkeypatch.setattr("kappawatch.scoring.verdicts.pairs.PairTally", None)
    for pair in published:
        assert service.ok("GET", f"{project}/comparison", a=pair["b"], b=pair["a"])["status"] == pair["status"]


def test_an_unlisted_pair_raises_an_alert_and_recovers(service, project, keep_few):
    keep_few()
    service.score(project, healthy_team() + many_low_pairs() + from_table([[220, 80], [80, 220]]))
    assert "ana" not in {pair["a"] for pair in service.all(f"{project}/pairs")}
    (alert,) = alerts_on_pairs(service, project)
    assert (alert["subject"], alert["status"]) == (["ana", "ben"], "confirmed")

    service.score(project, renamed(from_table([[100, 0], [0, 100]]), "better"))
    (alert,) = alerts_on_pairs(service, project)
    assert (alert["resolution"], alert["score"]) == ("recovered", pytest.approx(0.6))


def test_a_divided_group_is_described_from_all_of_its_pairs(service, project, keep_few):
    rng = np.random.default_rng(0)
    camps = rng.integers(3, size=(300, 2))
    labels = [(f"i{item}", f"r{rater}", f"c{camps[item, rater % 2]}") for item in range(300) for rater in range(8)]
    keep_few()
    service.score(project, healthy_team() + labels)
    (alert,) = alerts_on_pairs(service, project)
    assert alert["group"] == [f"r{rater}" for rater in range(8)]
    assert "some do agree well" in alert["message"]
