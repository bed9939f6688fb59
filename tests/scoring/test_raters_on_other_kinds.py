"""Neglect, retests, merging and the models' verdicts, on sets of categories and on spans."""

import pytest

from tests.alerting.test_causes import alerted
from tests.scoring.test_regions import TEAM, labels, span

NAMES = ("name", "date", "place", "price")


def as_set(categories):
    return categories


def as_spans(categories):
    return [span(20 * NAMES.index(name), 20 * NAMES.index(name) + 9, name) for name in categories]


@pytest.mark.parametrize("spelled", [as_set, as_spans])
def test_one_project_with_all_of_them(service, project, spelled):
    def answer(item, rater):
        rare = ["price"] if item % 10 == 0 and rater != "ana" else []
        return spelled([NAMES[item % 3], *rare])

    service.ok("PUT", f"{project}/raters/ed", {"role": "model"})
    given = labels(range(200), answer, TEAM)
    retests = [label | {"retest": True} for label in given if label["rater"] == "ben"]
    assert alerted(service, project, given + retests) == [("neglect", "ana", "price")]
    assert len(service.all(f"{project}/disagreements", rater="ana", misses="price")) == 20
    rows = {row["rater"]: row for row in service.all(f"{project}/raters")}
    assert (rows["ben"]["n_retests"], rows["ben"]["self_agreement"]["value"]) == (200, 1)
    assert (rows["ed"]["like_for_like"]["rank"], rows["ed"]["like_for_like"]["verdict"]) == (1, "as_good")

    service.ok("PUT", f"{project}/questions/label", {"merge": [["name", "date"]]})
    service.score(project)
    assert {row["category"] for row in service.all(f"{project}/categories")} == {"name or date", "place", "price"}
