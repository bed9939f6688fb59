"""Which labels decide a verdict, a majority and a question's scale."""

import pytest

from tests.support.data import Team, from_table, oracle_alpha

pytestmark = pytest.mark.both_databases


def rater(service, project, name, **params):
    (row,) = service.all(f"{project}/raters", rater=name, **params)
    return row


class TestModels:
    @pytest.fixture(autouse=True)
    def models(self, service, project):
        for name in ("r3", "r4"):
            service.ok("PUT", f"{project}/raters/{name}", {"role": "model"})

    @pytest.mark.parametrize("every", [1, 12], ids=["full overlap", "thin overlap"])
    def test_in_a_low_project_only_one_that_is_worse_than_a_human_is_confirmed(self, service, project, every):
        labels = Team(5, per_item=5).label(1500, 0.35, r4=0.0)
        kept = [x for x in labels if x["rater"] not in ("r1", "r2") or int(x["item"][1:]) % every == 0]
        assert service.score(project, kept)["status"] == "confirmed"
        flags = {flag["subject"][0]: flag for flag in service.all(f"{project}/flags", kind="model")}
        assert {name: flag["status"] for name, flag in flags.items()} == {"r3": "low", "r4": "confirmed"}
        assert "not clearly worse than a human" in flags["r3"]["message"]
        assert rater(service, project, "r3", window="recent")["status"] == "low"

    def test_beside_a_single_human_the_threshold_alone_decides(self, service, project):
        service.score(project, [x for x in Team(5, per_item=5).label(400, 0.3) if x["rater"] in ("r0", "r3")])
        assert rater(service, project, "r3")["status"] == "confirmed"


class TestMajority:
    @pytest.mark.parametrize("score_first", [None, 2])
    def test_a_tie_break_settles_its_item_although_it_is_not_scored(self, service, project, score_first):
        service.ok("PUT", project, {"score_first": score_first})
        first = from_table([[20, 10], [10, 20]])
        disputed = [f"i{n}" for n in range(20, 40)]
        for batch in (first[:60], first[60:], [(item, "cy", "b") for item in disputed]):
            service.post_labels(project, batch)
        assert service.score(project)["n_labels"] == 120
        for name in ("majority", "disagreements"):
            rows = [row for row in service.all(f"{project}/{name}") if row["item"] in disputed]
            assert [(x["majority"], x["support"], x["n_labels"], x["tied"]) for x in rows] == [("b", 2, 3, False)] * 20
            assert [(x["scored"], x["votes"]) for x in rows[0]["labels"]] == [(True, True), (True, True), (False, True)]

    def test_it_covers_labels_from_before_a_marker_that_starts_scoring(self, service, project):
        given = [("old", "ana", "a", 1), ("old", "ben", "a", 1), ("both", "ana", "b", 1), ("both", "ben", "b", 1)]
        given += [("both", "cy", "a", 3), ("new", "ana", "c", 3)]
        labels = [{"item": i, "rater": r, "value": v, "labeled_at": f"2025-0{m}-01T00:00:00Z"} for i, r, v, m in given]
        service.post_labels(project, labels)
        service.ok("POST", f"{project}/markers", {"note": "v2", "at": "2025-02-01T00:00:00Z", "starts_scoring": True})
        rows = {row["item"]: row for row in service.all(f"{project}/majority", limit=2)}
        found = {item: (row["majority"], row["support"], row["n_labels"]) for item, row in rows.items()}
        assert found == {"old": ("a", 2, 2), "both": ("b", 2, 3), "new": ("c", 1, 1)}
        assert [label["scored"] for label in rows["both"]["labels"]] == [False, False, True]


class TestScale:
    @pytest.mark.parametrize("standing", [{"excluded": True}, {"role": "model"}, {"role": "gold"}], ids=str)
    def test_a_list_from_someone_who_does_not_count_leaves_the_question_nominal(self, service, project, standing):
        service.ok("PUT", f"{project}/raters/zed", standing)
        strays = [("i0", "zed", ["a", "b"]), ("i1", "zed", ["A"]), ("i2", "zed", "other")]
        scores = service.score(project, strays + from_table([[40, 10], [10, 40]]))
        assert (scores["scale"], scores["cohen_kappa"]["value"]) == ("nominal", pytest.approx(0.6))
        assert scores["gwet_ac1"]["value"] == pytest.approx(0.6)  # of two categories
        assert scores["n_unscored"] == (0 if "excluded" in standing else 1)
        assert [row["category"] for row in service.all(f"{project}/categories")] == ["a", "b"]

    def test_a_list_from_a_rater_who_counts_makes_it_multi_label(self, service, project):
        assert service.score(project, [("i0", "ana", ["a", "b"]), ("i0", "ben", "a")])["scale"] == "multilabel"

    def test_an_excluded_raters_stray_values_change_no_score_of_a_model_or_against_gold(self, service, project):
        service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
        for name, standing in {"r2": {"role": "model"}, "r3": {"role": "gold"}, "zed": {"excluded": True}}.items():
            service.ok("PUT", f"{project}/raters/{name}", standing)
        labels = Team(4, per_item=4).label(200, 0.8, r2=0.1)
        service.score(project, [x | {"value": Team.CATEGORIES.index(x["value"])} for x in labels])
        before = [rater(service, project, name) for name in ("r0", "r2")]
        service.score(project, [("i1", "zed", 999), ("i2", "zed", 2.5)])
        assert [rater(service, project, name) for name in ("r0", "r2")] == before
        assert rater(service, project, "zed")["n_items"] == 2


class TestCodes:
    @staticmethod
    def labels(shares=(0.6, 0.4)):
        """Three good raters, of whom r2 sends true and false where the others send 1 and 0."""
        labels = Team(3, shares=shares).label(300, 0.9)
        return [x | {"value": (bool if x["rater"] == "r2" else int)(x["value"] == "negative")} for x in labels]

    @pytest.mark.parametrize("shares", [(0.6, 0.4), (0.94, 0.06)], ids=["even", "rare"])
    def test_true_against_1_is_a_fault_that_blames_nobody_until_it_is_mended(self, service, project, shares):
        labels = self.labels(shares)
        scores = service.score(project, labels)
        (alert,) = service.all(f"{project}/alerts")
        assert (alert["kind"], alert["subject"]) == ("fault", ["codes"])
        assert '"false" and "true"' in alert["message"] and '"0" and "1"' in scores["reason"]
        assert (scores["status"], service.all(f"{project}/flags")) == ("insufficient", [])
        mended = [x | {"value": int(x["value"]), "labeled_at": None} for x in labels]
        assert service.score(project, mended)["krippendorff_alpha"]["value"] == pytest.approx(oracle_alpha(mended))
        assert [x for x in service.all(f"{project}/alerts") if x["state"] != "resolved"] == []

    @pytest.mark.parametrize("role", ["model", "gold"])
    def test_a_models_or_golds_codes_withhold_only_the_verdicts_that_rest_on_them(self, service, project, role):
        service.ok("PUT", f"{project}/raters/r2", {"role": role})
        assert service.score(project, self.labels())["status"] == "ok"
        assert [alert["subject"] for alert in service.all(f"{project}/alerts")] == [["codes"]]
        assert service.all(f"{project}/flags") == []
        verdict = rater(service, project, "r2") if role == "model" else rater(service, project, "r0")["gold"]
        assert '"false" and "true"' in verdict["reason"]

    def test_the_fault_names_the_rater_until_they_are_erased(self, service, project):
        service.score(project, self.labels())
        assert "The labels of r2 cannot be compared" in service.all(f"{project}/alerts")[0]["message"]
        service.ok("DELETE", f"{project}/raters/r2")
        service.score(project)
        assert "r2" not in service.get(f"{project}/alerts").text

    def test_excluding_the_rater_or_declaring_the_categories_settles_it(self, service, project):
        service.ok("PUT", f"{project}/raters/r2", {"excluded": True})
        assert service.score(project, self.labels())["status"] == "ok"
        assert service.all(f"{project}/alerts") == []
        service.ok("PUT", f"{project}/raters/r2", {"excluded": False})
        service.ok("PUT", f"{project}/questions/label", {"categories": [0, 1, True, False]})
        assert service.score(project)["status"] == "confirmed"
