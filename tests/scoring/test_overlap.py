"""Where to add overlap, and how much of it would settle a status."""

import random
from collections import Counter
from datetime import timedelta

import numpy as np
import pytest

from benchmarks.alerts import QUESTION
from kappawatch import stats
from kappawatch.domain import clock
from kappawatch.domain.policy import Policy
from kappawatch.jobs import indexing
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.queries.overlap import doubts, signs
from kappawatch.scoring.queries.overlap.choice import Chooser
from kappawatch.scoring.queries.overlap.doubts import ScoredSubject
from kappawatch.scoring.queries.overlap.singles import Singles
from kappawatch.scoring.results import Coefficient
from kappawatch.scoring.verdicts.window import judge
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.raters import Rater

TEAM = [Rater(code, f"r{code}", team=("acme", "bolt")[code % 2]) for code in range(6)]
SINGLES = Singles.latest_first(np.arange(1200), np.arange(1200) % 6, np.arange(1200))
JAPANESE = np.flatnonzero(np.isin(np.arange(1200) % 12, (2, 3, 4)))
ANSWERS = {
    "nominal": ["yes", "no"],
    "interval": [1.5, 4.0],
    "multilabel": [["yes"], ["no", "maybe"]],
    "spans": [[{"label": "Org", "start": 0, "end": 4}], [{"label": "Place", "start": 9, "end": 12}]],
}


def subject(kind, *names, status="low", score=0.45):
    return ScoredSubject(kind, names, "all", status, Coefficient(value=score, se=0.08), 0.6, 50)


def chosen(*subjects):
    return Chooser(TEAM, TEAM, subjects, doubts.find(subjects, {}), lambda _: JAPANESE).choose(SINGLES, 100)


def test_a_suspect_gets_most_items_and_many_partners_until_confirmed():
    choices = chosen(subject("rater", "r0"), subject("rater", "r1", status="ok", score=0.9))
    own = [each for each in choices if each.doubt]
    assert [each.item_id for each in own[:3]] == [1194, 1188, 1182]
    assert len(own) == pytest.approx(100 * 0.7 / (0.7 + 0.3 * 5 / 6), abs=1)  # a sixth of the routine is theirs too
    assert max(Counter(each.raters[0].name for each in own).values()) < len(own) / 3
    assert all(each.first_rater not in each.raters for each in choices)
    assert all(each.raters[-1].name == "r0" for each in choices if each.first_rater.name != "r0")

    even = Counter(each.first_rater.name for each in chosen(subject("rater", "r0", status="confirmed")))
    assert set(even.values()) <= {16, 17}


def test_teams_and_slices_get_the_raters_who_fit():
    for names in (("acme", "bolt"), ("acme", "acme")):
        own = [each for each in chosen(subject("team", *names)) if each.doubt]
        assert {tuple(sorted((each.first_rater.team, other.team))) for each in own for other in each.raters} == {names}
    own = [each for each in chosen(subject("slice", "language", "ja", status="insufficient")) if each.doubt]
    assert np.isin([each.item_id for each in own], JAPANESE).all()
    assert {other.name for each in own for other in each.raters} == {"r2", "r3", "r4"}


def judged(rater, answer):
    """Every two labels in a row are an item's."""
    n = len(answer)
    arrays = LabelArrays(
        np.arange(n) // 2, np.array(rater), np.array(answer), 1 + np.arange(n), dict(enumerate("abcx"))
    )
    return judge(select(build_labels(QUESTION, Policy.of(), TEAM, arrays)))["all"]


def test_a_few_disagreements_in_a_row_are_an_early_sign():
    rater = [code for number in range(200) for code in (number % 6, (number + 1 + number // 6 % 5) % 6)]
    answer = [each for number in range(200) for each in (number % 2, (number + (number % 7 == 0)) % 2)]
    for partner in (1, 2, 3, 4, 5):
        rater, answer = [*rater, 0, partner], [*answer, 0, 1]
    odds = signs.odds_of_a_fall(judged(rater, answer).scored)
    assert odds.pop("r0") > 10 > 2 > max(odds.values())


def test_the_items_said_to_settle_a_low_score_do_and_match_the_planner():
    block = [0, 0, 1, 1] * 7 + [0, 1, 1, 0] * 3  # twenty items, on which kappa is 0.4

    def pair_on(n_items):
        return judged([0, 1] * n_items, (block * n_items)[: 2 * n_items]).pairs

    assert judged([0, 1] * 12, block[:24]).project.items_to_settle(0) == 8
    total = 60 + pair_on(60).items_to_settle(0)
    assert pair_on(20 * round(total * 0.8 / 20)).statuses[0] == "low"
    settled = pair_on(20 * round(total * 1.2 / 20))
    assert (settled.statuses[0], settled.items_to_settle(0)) == ("confirmed", None)
    # The planner's variance is that at the threshold, 1 − 0.6², and ours that at the score, 1 − 0.4².
    level = 0.01 / (1 + np.log2(total / 20))
    plan = stats.sample_size([0.5, 0.5], 0.6, 0.4, alpha=level, power=0.5, two_sided=False)
    assert total == pytest.approx(plan.n * 0.84 / 0.64, rel=0.15)


@pytest.mark.parametrize("scale", ANSWERS)
def test_the_list_ignores_first_values_and_is_the_same_with_an_index(service, monkeypatch, scale):
    answers, start = ANSWERS[scale], clock.now() - timedelta(days=1)

    def label(number, rater, answer):
        at = (start + timedelta(seconds=number)).isoformat()
        about = {"item": f"i{number}", "labeled_at": at, "item_attributes": {"batch": str(number // 130)}}
        return about | {"rater": f"r{rater}", "value": answers[answer]}

    shared = []
    for number in range(120):
        a, b = number % 4, (number + 1 + number // 4 % 3) % 4
        truth, slips = number // 4 % 2, 0 in (a, b) and number % 7 < 2
        shared += [label(number, a, truth), label(number, b, truth ^ slips)]
    rng, project = random.Random(1), service.create_project()
    service.ok("PUT", f"{project}/questions/label", {"scale": scale})
    service.score(project, shared + [label(number, number % 4, rng.randrange(2)) for number in range(120, 160)])
    listed = service.all(f"{project}/next", limit=25)
    assert {row["item"] for row in listed} == {f"i{number}" for number in range(120, 160)}
    assert (listed[0]["item"], sorted(listed[0]["raters"])) == ("i156", ["r1", "r2", "r3"])
    assert "more shared item" in listed[0]["reason"]
    assert ["batch", "1"] in [row["subject"] for row in listed]

    assert service.post_labels(project, [label(number, number % 4, 0) for number in range(120, 160)]) > 10
    service.tick("recompute")
    assert service.all(f"{project}/next") == listed

    monkeypatch.setattr(indexing, "FEWEST_LABELS", 1)
    service.tick("index")
    assert service.all(f"{project}/next") == listed
    service.post_labels(project, [label(156, 1, 0), label(160, 0, 1)])
    items = [row["item"] for row in service.all(f"{project}/next")]
    assert (items[0], len(items), "i156" in items) == ("i160", 40, False)


def test_a_score_on_its_threshold_gets_words_in_place_of_a_count_that_nobody_could_label():
    def message(n_differing):
        answers = [0, 0, 1, 1] * (250 - n_differing) + [0, 1, 1, 0] * n_differing  # kappa is 1 − n_differing / 125
        return judged([0, 1] * 500, answers).pairs.flag(0).message

    assert "more shared items would settle it" in message(60)
    assert "more shared items than is practical" in message(51)
    assert "would settle it" not in message(51)


def test_a_rare_category_far_below_its_threshold_is_not_said_to_be_near_it():
    answers = [3, 3] * 5 + [3, 0] * 15 + [0, 0, 1, 1, 2, 2] * 2000
    flag = judged([0, 1] * (len(answers) // 2), answers).categories.flag(3)
    assert flag.score < 0.41
    assert "than is practical" in flag.message
    assert "near" not in flag.message
