"""Gold that a reviewer gives on disputes blames nobody, and gold that is given at random finds a poor rater."""

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.data import oracle_alpha
from tests.support.reviews import REVIEWER, TEAM, Reviewed, at_random, no_majority, not_unanimous

SIZES = {"2": [2], "3": [3], "5": [5], "mixed": [2, 3, 5]}
WAYS = ("writes", "labels too", "stars", "stars or writes", "rest")


def flagged_against_gold(service, project):
    return {flag["subject"][0]: flag["status"] for flag in service.all(f"{project}/flags") if flag["against_gold"]}


def short_of_gold(windows):
    return {flag.subject[0]: flag.status for flag in windows["all"].flags() if flag.against_gold}


def raters(service, project):
    return {row["rater"]: row for row in service.all(f"{project}/raters")}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("disputed", [not_unanimous, no_majority])
@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
def test_ground_truth_on_disputes_judges_nobody_and_is_no_opinion(sizes, disputed, way):
    for seed in (1, 2):
        simulated = Reviewed(sizes, disputed, way, kappa=0.7, seed=seed)
        windows = simulated.judge()
        for window in windows.values():
            assert set(window.humans_against_gold.statuses.status) == {"insufficient"}
            assert not window.humans.statuses.confirmed.any()
        # Among tasks of mixed sizes, a ruling by someone who also labels can look like any other label.
        slack = 0.005 if len(sizes) > 1 and way == "labels too" else 1e-9
        alpha = windows["all"].scores().krippendorff_alpha.value
        assert alpha == pytest.approx(oracle_alpha(simulated.opinions), abs=slack)


@pytest.mark.both_databases
@pytest.mark.parametrize("way", ["writes", "stars", "rest"])
def test_gold_on_disputes_raises_no_flag_and_no_alert(service, project, way):
    Reviewed([3], not_unanimous, way, kappa=0.8).score(service, project)
    assert service.all(f"{project}/flags") == service.all(f"{project}/alerts") == []


@pytest.mark.both_databases
def test_the_reviewer_is_not_ranked_and_the_scores_say_why(service, project):
    simulated = Reviewed([3], not_unanimous, "writes")
    scores = simulated.score(service, project)
    n_rulings = sum(len(task["annotations"]) == 4 for task in simulated.tasks)
    assert (scores["n_raters"], scores["n_labels"], scores["n_adjudications"]) == (6, 1200, n_rulings)
    assert f"{n_rulings} labels that a reviewer added as ground truth" in scores["notes"][0]
    rows = raters(service, project)
    assert (rows["9"]["status"], rows["9"]["kappa"]["value"]) == ("insufficient", None)
    assert "ground truth" in rows["9"]["reason"]
    assert "where the raters disagree" in rows["1"]["gold"]["reason"]
    compared = service.ok("GET", f"{project}/comparison", a="ground truth", b="1")
    assert (compared["status"], compared["reason"]) == ("insufficient", rows["1"]["gold"]["reason"])


@pytest.mark.both_databases
def test_a_reviewers_ruling_does_not_replace_their_own_earlier_answer(service, project):
    simulated = Reviewed([7], not_unanimous, "labels too", n_tasks=30, kappa=0.3)
    simulated.score(service, project)
    stored = {label["item"]: label["value"] for label in service.all(f"{project}/labels", rater="9")}
    assert stored == {str(x["item"]): x["value"] for x in simulated.opinions if x["rater"] == REVIEWER}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
def test_gold_at_random_finds_the_poor_rater_and_no_other(sizes, way):
    assert short_of_gold(Reviewed(sizes, at_random, way, n_tasks=700, poor=4).judge()) == {"4": "confirmed"}


def test_random_gold_still_judges_beside_gold_on_disputes():
    def picked(votes, rng):
        return no_majority(votes, rng) or at_random(votes, rng)

    simulated = Reviewed([2], picked, "writes", n_tasks=1500, kappa=0.7, poor=4)
    windows = simulated.judge()
    assert short_of_gold(windows) == {"4": "confirmed"}
    rows = {row.rater: row for row in windows["all"].raters()}
    for user in TEAM:
        own = [label for label in simulated.opinions if label["rater"] == user]
        true_kappa = cohen_kappa_score([x["value"] for x in own], [simulated.truth[x["item"]] for x in own])
        found = rows[str(user)].gold.kappa
        assert abs(found.value - true_kappa) < 3 * found.se


def test_a_rater_whose_right_answers_are_starred_is_not_judged_by_the_rest(service, project):
    simulated = Reviewed([2], at_random, "stars", n_tasks=600, kappa=0.5)
    for task in simulated.tasks:  # the same two raters in the same order, so the first has all their hits starred
        for user, annotation in enumerate(task["annotations"], 1):
            annotation["completed_by"] = user
    simulated.score(service, project)
    assert flagged_against_gold(service, project) == {}
    assert "made into gold" in raters(service, project)["1"]["gold"]["reason"]


def test_a_trainee_who_makes_the_gold_items_disputed_is_still_found():
    simulated = Reviewed([3], lambda votes, rng: False, "rest", n_tasks=600, poor=4)
    simulated.gold = [
        {"item": x["item"], "rater": "lead", "value": simulated.truth[x["item"]], "question": "sentiment"}
        for x in simulated.opinions
        if x["rater"] == 4
    ]
    assert short_of_gold(simulated.judge()) == {"4": "confirmed"}
