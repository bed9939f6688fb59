"""Reasons have codes, so that nothing depends on their words."""

from kappawatch import stats
from kappawatch.scoring.messages import methods, reasons
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Scores
from kappawatch.store.projects import questions

NUMBERS = [(str(item), rater, item % 4) for item in range(30) for rater in ("ana", "ben")]


def stored_scores(runtime):
    with runtime.database.read() as connection:
        (scores,) = published.rows(connection, questions.choose(connection, 1, None), Scores)
    return scores


def test_a_reworded_reason_still_asks_for_a_scale(service, project, runtime, monkeypatch):
    monkeypatch.setattr(reasons, "UNDECLARED_SCALE", reasons.UNDECLARED_SCALE._replace(text="Other words."))
    served = service.score(project, NUMBERS)
    assert served["reason"] == "Other words."
    assert "reason_code" not in served
    assert methods.needs_a_scale(stored_scores(runtime))


def test_an_undefined_score_keeps_its_code_through_arrays():
    ratings = stats.Ratings.from_matrix([["a", "a", None], ["a", "a", None], [None, None, "a"]])
    kappas = stats.take(stats.rater_agreement(ratings).kappa, ratings.rater[[0, -1]])
    assert kappas[0].reason is stats.Undefined.NO_VARIATION
    assert stats.Estimates.of_one(kappas[1])[0].reason is stats.Undefined.NO_SHARED_ITEM
