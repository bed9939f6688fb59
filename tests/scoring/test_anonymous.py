"""Anonymous labels give the project's scores and its categories, and no rater or pair. The labels are simulated."""

import numpy as np
import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

from tests.support.files import csv_text

# The votes are unfolded in the order of the columns, so as raters the first and last would seem the worst.
RNG = np.random.default_rng(0)
COUNTS = np.array([RNG.multinomial(6, np.roll([0.6, 0.2, 0.2], n)) for n in range(150)])


def test_a_live_project_makes_up_no_rater(service, project):
    text = csv_text("id,ripe,unripe,rotten", ([f"t{n}", *row] for n, row in enumerate(COUNTS)))
    gold = csv_text("id,label", ([f"t{n}", ("ripe", "unripe", "rotten")[n % 3]] for n in range(150)))
    files = [("file", ("counts.csv", text)), ("file", ("gold.csv", gold))]
    assert service.post(f"{project}/imports", files=files).json()["new"] == 1050
    service.tick()

    scores = service.ok("GET", f"{project}/scores")
    assert scores["fleiss_kappa"]["value"] == pytest.approx(fleiss_kappa(COUNTS))
    assert (scores["n_raters"], scores["cohen_kappa"]["value"], scores["status"]) == (None, None, "confirmed")
    listed = {
        name: service.ok("GET", f"{project}/{name}")["results"] for name in ("raters", "pairs", "categories", "flags")
    }
    assert [row["rater"] for row in listed["raters"]] == ["gold"]
    assert (listed["pairs"], len(listed["categories"])) == ([], 3)
    assert {flag["kind"] for flag in listed["flags"]} <= {"project", "category"}
    assert "anonymous 1" not in service.get(f"{project}/alerts").text
