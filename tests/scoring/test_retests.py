"""A rater's blind second answers."""

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.data import Team

_OWN = ("n_retests", "self_agreement")


def raters(service, project, **params):
    return {row["rater"]: row for row in service.all(f"{project}/raters", **params)}


def all_else(service, project):
    scores = service.score(project) | {"computed_at": None}
    service.tick()
    rows = [{name: row[name] for name in row.keys() - _OWN} for row in service.all(f"{project}/raters")]
    return scores, rows, [service.all(f"{project}/{name}") for name in ("pairs", "categories", "majority", "final")]


def upload(service, project, text, **fields):
    reply = service.post(f"{project}/imports", files={"file": ("labels.csv", text)}, data=fields)
    assert reply.is_success, reply.text
    return reply.json()


@pytest.mark.both_databases
def test_a_retest_is_kept_beside_the_first_answer_and_gives_self_agreement_and_nothing_else(service, project):
    team = Team(3)
    first = team.label(150)
    service.ok("PUT", f"{project}/raters/truth", {"role": "gold"})
    service.post_labels(project, [*first, ("i0", "truth", "neutral")])
    before = all_else(service, project)
    own = [label for label in first if label["rater"] == "r0"]
    again = [x | {"retest": True, "value": "unheard of" if n % 7 == 0 else x["value"]} for n, x in enumerate(own)]
    without_a_first = {"item": "new", "rater": "r1", "value": "neutral", "retest": True}
    of_gold = {"item": "i0", "rater": "truth", "value": "positive", "retest": True}
    assert service.post_labels(project, [*again, without_a_first, of_gold]) == 152
    assert all_else(service, project) == before

    for window, n in (("all", 150), ("recent", 100)):
        rows = raters(service, project, window=window)
        expected = cohen_kappa_score(*([x["value"] for x in each[-n:]] for each in (own, again)))
        assert (rows["r0"]["n_retests"], rows["r0"]["self_agreement"]["value"]) == (n, pytest.approx(expected))
        assert rows["r1"]["self_agreement"] is None
    listed = service.all(f"{project}/labels", item="i0", rater="r0", limit=1)
    assert [(x["value"], x["retest"]) for x in listed] == [(own[0]["value"], False), ("unheard of", True)]

    copy = service.create_project("copy")
    upload(service, copy, service.get(f"{project}/labels", params={"format": "csv"}).content)
    service.score(copy)
    assert raters(service, copy) == raters(service, project)

    service.score(project, [again[0] | {"value": None}])
    assert raters(service, project)["r0"]["n_retests"] == 149
    both = without_a_first | {"adjudication": True}
    assert service.post(f"{project}/labels", json={"labels": [both]}).status_code == 422


def test_a_file_of_retests_under_the_first_files_name_removes_nothing_and_can_be_undone(service, project):
    upload(service, project, "item,rater,value\n1,ana,a\n2,ana,b\n3,ana,b\n1,ben,a\n")
    imported = upload(service, project, "item,rater,value\n1,ana,a\n2,ana,b\n", retest="true", remove_missing="true")
    assert (imported["new"], imported["changed"], len(service.all(f"{project}/labels"))) == (2, 0, 6)
    service.score(project)
    assert raters(service, project)["ana"]["self_agreement"]["value"] == 1
    service.ok("POST", f"{project}/imports/{imported['id']}/undo")
    service.score(project)
    assert (raters(service, project)["ana"]["self_agreement"], len(service.all(f"{project}/labels"))) == (None, 4)


def test_a_column_marks_the_retests_of_a_long_table(service, project):
    rows = ["1,ana,a,no", "2,ana,b,no", "1,ben,a,no", "2,ben,b,no", "1,ana,b,yes", "2,ana,a,yes"]
    upload(service, project, "\n".join(["item,rater,value,retest", *rows]))
    assert service.score(project)["cohen_kappa"]["value"] == 1
    assert raters(service, project)["ana"]["self_agreement"]["value"] == -1
