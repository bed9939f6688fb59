"""Gold that a reviewer gives on disputes blames nobody, and gold that is given at random finds a poor rater."""

import json
from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from kappawatch import simulation
from kappawatch.domain import clock
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.policy import Overrides, Policy
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.verdicts.window import judge
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater
from tests.support.data import oracle_alpha

CHOICES, SHARES = ("positive", "negative", "neutral"), (0.4, 0.3, 0.3)
TEAM, REVIEWER, GOLD = range(1, 7), 9, 10
SIZES = {"2": [2], "3": [3], "5": [5], "mixed": [2, 3, 5]}
WAYS = ("writes", "labels too", "stars", "stars or writes", "rest")


def not_unanimous(votes, rng):
    return len(set(votes)) > 1


def no_majority(votes, rng):
    return 2 * max(Counter(votes).values()) <= len(votes)


def at_random(votes, rng):
    return rng.random() < 0.3


class Reviewed:
    """A simulated Label Studio project, in which a flawless reviewer gives ground truth to the tasks that are `picked`.

    The reviewer `writes` an annotation of their own, `labels too` like any rater, `stars` a right annotation, or sends
    gold by `rest`.
    """

    def __init__(self, sizes, picked, way, *, n_tasks=400, kappa=0.85, seed=1, poor=None):
        rng = np.random.default_rng(seed)
        team = [*TEAM, REVIEWER] if way == "labels too" else TEAM
        self.tasks, self.opinions, self.gold, self.truth = [], [], [], {}
        self._start, self._n_annotations, self._opinion_ids = clock.now() - timedelta(days=1), 0, set()
        for number in range(1, n_tasks + 1):
            users = rng.permutation(team)[: rng.choice(sizes)].tolist()
            truth = rng.choice(len(CHOICES), p=SHARES)
            kappas = np.array([0.05 if user == poor else kappa for user in users])
            votes = [CHOICES[code] for code in simulation.answer(rng, np.full(len(users), truth), kappas, SHARES)]
            right = self.truth[number] = CHOICES[truth]
            annotations = [self._annotation(user, vote) for user, vote in zip(users, votes, strict=True)]
            for user, vote, annotation in zip(users, votes, annotations, strict=True):
                self.opinions.append({"item": number, "rater": user, "value": vote, "time": annotation["id"]})
                self._opinion_ids.add(annotation["id"])
            self.tasks.append({"id": number, "project": 1, "data": {"text": "…"}, "annotations": annotations})
            if not picked(votes, rng):
                continue
            if way == "rest":
                self.gold.append({"item": number, "rater": "lead", "value": right, "question": "sentiment"})
            elif way.startswith("stars") and right in votes:
                annotations[votes.index(right)]["ground_truth"] = True
            elif way != "stars":
                annotations.append(self._annotation(REVIEWER, right) | {"ground_truth": True})

    def _annotation(self, user, choice):
        self._n_annotations += 1
        time = (self._start + timedelta(seconds=self._n_annotations)).isoformat()
        result = [{"from_name": "sentiment", "to_name": "text", "type": "choices", "value": {"choices": [choice]}}]
        about = {"id": self._n_annotations, "completed_by": user, "created_at": time, "updated_at": time}
        return about | {"result": result, "lead_time": 3.0}

    def judge(self):
        """Both windows, without the store, which is many times faster."""
        labels = [(x["item"], x["rater"], x["value"], x["time"]) for x in self.opinions]
        authors = {}
        for task in self.tasks:
            number, users = task["id"], [each["completed_by"] for each in task["annotations"]]
            for each in (each for each in task["annotations"] if each.get("ground_truth")):
                authors[number] = each["completed_by"]
                labels.append((number, GOLD, self.truth[number], each["id"]))
                if each["id"] not in self._opinion_ids and users.count(REVIEWER) == 1:
                    labels.append((number, REVIEWER, self.truth[number], each["id"]))
        labels += [(x["item"], GOLD, x["value"], 1) for x in self.gold]
        item, rater, raw_value, time = np.array([(i, r, CHOICES.index(v), t) for i, r, v, t in labels]).T
        gold = {"gold_items": np.array(list(authors), int), "gold_authors": np.array(list(authors.values()), int)}
        arrays = LabelArrays(item, rater, raw_value, time, dict(enumerate(CHOICES)), **gold)
        team = [Rater(n, str(n), None, "gold" if n == GOLD else "human", False) for n in (*TEAM, REVIEWER, GOLD)]
        question = Question(1, "sentiment", Declaration(), Overrides(), None)
        return judge(select(build_labels(question, Policy.of(), team, arrays)))

    def score(self, service, project):
        reply = service.post(f"{project}/imports", files={"file": ("export.json", json.dumps(self.tasks))})
        assert reply.is_success, reply.text
        if self.gold:
            service.ok("PUT", f"{project}/raters/lead", {"role": "gold"})
        return service.score(project, self.gold)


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
