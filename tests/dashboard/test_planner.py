"""The planner's three doors give one verdict."""

import pytest
from typer.testing import CliRunner

from kappawatch.cli import planning
from kappawatch.domain.errors import InvalidInputError
from tests.dashboard.support import words

GOAL = {"kappa0": 0.4, "kappa1": 0.6, "power": 0.95}


def command(*flags):
    return CliRunner().invoke(planning.app, [*(f"--{name}={value}" for name, value in GOAL.items()), *flags])


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [("0.4,0.5,0.1", [0.4, 0.5, 0.1]), ("40, 50, 10", [40, 50, 10]), ("40 %; 50 %; 10 %", [40, 50, 10])],
)
def test_fractions_and_percentages_give_the_published_size(service, admin, typed, numbers):
    assert service.ok("POST", "/sample-size", {**GOAL, "marginals": numbers})["n"] == 228
    assert "228 items" in command("--marginals", typed).stdout
    assert 'id="needed">228 items' in admin.read("/planner", **GOAL, shares=typed)


@pytest.mark.parametrize(("numbers", "total"), [([0.4, 0.5, 0.3], "1.2"), ([1200, 1500, 300], "3000")])
def test_shares_that_do_not_add_up_are_not_rescaled(service, admin, numbers, total):
    typed, cause = ", ".join(map(str, numbers)), f"must sum to 1, or as percentages to 100, not {total}."
    assert cause in service.post("/sample-size", json={**GOAL, "marginals": numbers}).json()["detail"]
    assert cause in str(command("--marginals", typed).exception)
    assert cause in words(admin.read("/planner", **GOAL, shares=typed))


@pytest.mark.parametrize("typed", ["1,200, 1,500, 300", "40,5; 50,5"])
def test_a_comma_within_a_number_makes_no_category(admin, typed):
    cause = "could be one number or two"
    assert cause in str(command("--marginals", typed).exception)
    assert cause in words(admin.read("/planner", **GOAL, shares=typed))


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("declared", "values", "cause"),
    [
        ({"scale": "ordinal"}, [1, 2], "is ordinal"),
        ({"scale": "interval"}, [1, 2], "is interval"),
        ({"scale": "ratio"}, [1, 2], "is ratio"),
        ({}, [["a", "b"], ["a"]], "is multi-label"),
        ({"scale": "nominal", "categories": ["a", "b"], "weights": [[1, 0.5], [0.5, 1]]}, "ab", "has weights"),
    ],
)
def test_a_question_that_the_method_does_not_cover_gets_no_answer(
    service, admin, project, monkeypatch, database_url, declared, values, cause
):
    service.ok("PUT", f"{project}/questions/label", declared)
    service.score(project, [(f"i{n}", rater, values[n % 2]) for n in range(20) for rater in ("ana", "ben")])
    reply = service.post(f"{project}/sample-size", json=GOAL)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)
    monkeypatch.setenv("KAPPAWATCH_DATABASE_URL", database_url)
    refusal = command("--project", "reviews").exception
    assert isinstance(refusal, InvalidInputError)
    assert str(refusal) == reply.json()["detail"]
    for typed in ({}, {"shares": "50, 50"}):
        page = admin.read(f"{project}/planner", **typed)
        assert str(refusal) in words(page)
        assert 'id="needed"' not in page
