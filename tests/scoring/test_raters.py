"""Harsh raters, raters in a low team, and models beside a rater."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from kappawatch import simulation
from tests.support.data import Team, public_labels


def by_name(service, project, **params):
    return {row["rater"]: row for row in service.all(f"{project}/raters", **params)}


def test_a_harsh_rater_is_named_and_the_rest_of_a_small_team_are_not_called_lenient(service, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
    service.ok("PUT", f"{project}/raters/judge", {"role": "model"})
    offsets = {"ana": 0, "ben": 0, "cy": -3, "judge": 1}
    labels = [
        {"item": f"i{n}", "rater": rater, "value": 4 + n % 4 + offset, "labeled_at": Team(3).time_of(n)}
        for n in range(120)
        for rater, offset in offsets.items()
    ]
    intraclass = service.score(project, labels)["intraclass"]
    assert intraclass["complete"]
    assert intraclass["consistency"]["value"] == 1 > 0.4 > intraclass["agreement"]["value"]
    for window in ("all", "recent"):
        rows = by_name(service, project, window=window)
        found = {name: (row["mean_difference"]["value"], row["leaning"]) for name, row in rows.items()}
        assert found == {"ana": (1.5, None), "ben": (1.5, None), "cy": (-3, "lower"), "judge": (2, "higher")}
    (flag,) = service.all(f"{project}/flags", kind="rater", subject="cy")
    assert "cy rates 3.00 points lower than the others on the same items" in flag["message"]


def test_the_usual_partner_of_a_harsh_rater_is_not_called_lenient(service, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
    pairs = [("harsh", "partner")] * 4 + [("partner", "ana"), *combinations(("harsh", "ana", "ben", "cy", "dee"), 2)]
    labels = [
        {"item": f"i{n}", "rater": rater, "value": n % 7 - (2 if rater == "harsh" else 0), "labeled_at": at}
        for n, pair in enumerate(pairs * 12)
        for at in [Team(3).time_of(n)]
        for rater in pair
    ]
    service.score(project, labels)
    for window in ("all", "recent"):
        rows = by_name(service, project, window=window)
        assert rows["partner"]["mean_difference"]["value"] == pytest.approx(2 * 4 / 5)
        assert {name: row["leaning"] for name, row in rows.items() if row["leaning"]} == {"harsh": "lower"}


def test_the_harshest_rater_of_emobank(service, project, data_folder):
    labels = pd.DataFrame(public_labels(data_folder, "emobank_pilot"))
    service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
    service.score(project, labels[["item", "rater", "value"]].to_dict("records"))
    harsh = by_name(service, project)["r061"]
    assert (harsh["mean_difference"]["value"], harsh["leaning"]) == (pytest.approx(-3.54, abs=0.005), "lower")


def test_in_a_low_team_only_the_worse_rater_stands_out(service, project):
    assert service.score(project, Team(8).label(1200, 0.4, r0=0.01))["intraclass"] is None
    rows = by_name(service, project)
    worse = rows.pop("r0")
    assert (worse["status"], worse["standing"], worse["mean_difference"]) == ("confirmed", "worse", None)
    assert {row["status"] for row in rows.values()} == {"low"}
    assert {row["standing"] for row in rows.values()} <= {"shared", "better"}
    (flag,) = service.all(f"{project}/flags", kind="rater", subject="r1")
    assert "the others’ level" in flag["message"]
    service.ok("PUT", project, {"kind_thresholds": {"project": 0.1}})
    service.score(project)
    assert {row["standing"] for row in by_name(service, project).values()} == {None}


def judges(team, kappas, sizes):
    rng = np.random.default_rng(2)
    truth = np.array([team.CATEGORIES.index(value) for value in team.truth.values()])
    for (name, kappa), size in zip(kappas.items(), sizes, strict=True):
        answers = simulation.answer(rng, truth[:size], np.full(size, kappa), team.shares)
        yield from ((f"i{n}", name, team.CATEGORIES[code]) for n, code in enumerate(answers))


def test_models_are_ranked_like_for_like_each_with_one_verdict_against_the_margin(service, project):
    kappas = {"poor": 0.28, "near": 0.6, "good": 0.9, "new": 0.9}
    for name in kappas:
        service.ok("PUT", f"{project}/raters/{name}", {"role": "model"})
    team = Team(3)
    service.score(project, [*team.label(1600, 0.9), *judges(team, kappas, [1600, 1600, 1600, 10])])

    def verdicts():
        rows = by_name(service, project, role="model")
        return {name: (row["like_for_like"]["rank"], row["like_for_like"]["verdict"]) for name, row in rows.items()}

    assert verdicts() == {"good": (1, "as_good"), "near": (2, "worse"), "poor": (3, "worse"), "new": (None, "unknown")}
    for window in ("all", "recent"):
        (flag,) = service.all(f"{project}/flags", subject="poor", window=window)
        assert "chance could explain" not in flag["message"]
        assert "worse than a rater" in flag["message"]
    assert service.ok("PUT", project, {"model_margin": 0.25})["model_margin"] == 0.25
    service.score(project)
    assert (verdicts()["near"], verdicts()["poor"]) == ((2, "as_good"), (3, "worse"))
