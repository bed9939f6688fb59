"""Spans and boxes as a kind of question. The figures of the public sets come from a brute-force computation."""

import json
import re
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from pytest import approx

from kappawatch.domain import clock

TEAM = ("ana", "ben", "cy", "di", "ed")


def span(start, end, label="name"):
    return {"label": label, "start": start, "end": end}


def usual(item, rater):
    """Three names and a date, in other places on each item. No two raters give the same ends."""
    start, slip = 100 * (item % 50), TEAM.index(rater)
    return [span(start + 20 * n, start + 20 * n + 12 + slip, "name" if n < 3 else "date") for n in range(4)]


def labels(items, answer=usual, raters=TEAM):
    start = clock.now() - timedelta(days=1)
    return [
        {
            "item": f"i{item}",
            "rater": rater,
            "value": answer(item, rater),
            "labeled_at": (start + timedelta(minutes=item, seconds=place)).isoformat(),
        }
        for item in items
        for place, rater in enumerate(raters)
    ]


def only(who, change):
    """On three items of four, one rater's regions are changed."""
    return lambda item, rater: change(usual(item, rater)) if rater == who and item % 4 else usual(item, rater)


def listed(service, project, alert):
    query = dict(parse_qsl(urlsplit(alert["path"]).query))
    return sorted(int(row["item"][1:]) for row in service.all(f"{project}/disagreements", **query))


def test_crowd_boxes_give_their_expected_scores_and_a_new_least_iou_rescores(service, project, data_folder):
    folder = data_folder / "crowd_boxes"
    service.post_labels(project, list(map(json.loads, (folder / "labels.jsonl").read_text().splitlines())))
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        min_iou = float(name.split()[1])
        service.ok("PUT", f"{project}/questions/label", {"min_iou": min_iou})
        scores = service.score(project)
        assert (scores["scale"], scores["min_iou"]) == ("boxes", min_iou)
        assert [scores[count] for count in ("n_items", "n_labels", "n_regions")] == [200, 1723, 7533]
        assert (scores["f1"]["value"], scores["strict_f1"]["value"]) == approx((expected["f1"], 0.32316), abs=5e-7)
        assert scores["krippendorff_alpha"]["value"] == approx(expected["alpha"], abs=0.01)
        pairs = {f"{pair['a']} {pair['b']}": pair["f1"]["value"] for pair in service.all(f"{project}/pairs")}
        assert {two: pairs[two] for two in expected["pair_f1"]} == approx(expected["pair_f1"], abs=5e-7)

    published = service.all(f"{project}/pairs")[0]
    compared = service.ok("GET", f"{project}/comparison", a=published["a"], b=published["b"])
    assert {name: compared[name] for name in published} == published


CAUSES = {
    "misses": (lambda own: own[3:], None, "name", "ed misses regions marked by the others"),
    "invents": (
        lambda own: own + [span(9_000 + 9 * n, 9_005 + 9 * n, "date") for n in range(20)],
        *("date", None, "ed adds regions not marked by the others"),
    ),
    "relabels": (
        lambda own: [each | {"label": "date"} for each in own],
        *("date", "name", "ed marks the same place as the others with another label"),
    ),
    "bounds": (
        lambda own: [each | {"end": each["start"] + 3} for each in own],
        *("name", "name", "ed draws other boundaries than the others"),
    ),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_a_raters_alert_names_the_cause_and_links_to_just_those_items(service, project, cause):
    change, picks, others_pick, words = CAUSES[cause]
    service.ok("PUT", project, {"threshold": 0.8, "kind_thresholds": {"project": 0.5, "category": 0.1}})
    service.score(project, labels(range(120), only("ed", change)))
    (alert,) = service.all(f"{project}/alerts")
    assert (alert["kind"], alert["subject"]) == ("rater", ["ed"])
    assert words in alert["message"]
    first = 0 if alert["window"] == "all" else 20
    assert listed(service, project, alert) == [item for item in range(first, 120) if item % 4]
    assert f"Read those {(120 - first) * 3 // 4} items" in alert["message"]
    rows = {row["rater"]: row["most_often"] for row in service.all(f"{project}/raters")}
    assert rows.pop("ed") == {"cause": cause, "picks": picks, "others_pick": others_pick, "n_items": 90, "share": 1}
    assert set(rows.values()) == {None}


def test_a_team_of_two_and_a_category_get_their_causes_too(service, project):
    def answer(item, rater):
        return [each for each in usual(item, rater) if each["label"] == "name" or rater == "ana" or item % 4 == 0]

    service.score(project, labels(range(100), answer, TEAM[:2]))
    (alert,) = service.all(f"{project}/alerts")
    assert (alert["kind"], alert["subject"]) == ("category", ["date"])
    assert "one rater marks a region where another marks nothing" in alert["message"]
    assert listed(service, project, alert) == [item for item in range(100) if item % 4]
    date, name = service.all(f"{project}/categories")
    assert (date["f1"]["value"], name["f1"]["value"], name["strict_f1"]["value"]) == approx((2 * 25 / 125, 1, 0))

    service.ok("PUT", project, {"threshold": 0.98})
    scores = service.score(project)
    assert re.search('marks nothing .*above all with "date". Read those 75 items', scores["message"])
    assert len(service.all(f"{project}/disagreements", cause="misses", others_pick="date")) == 75
    (alert,) = (each for each in service.all(f"{project}/alerts") if each["kind"] == "pair")
    assert "ana adds regions not marked by ben" in alert["message"]
    assert len(listed(service, project, alert)) == 75


def test_two_categories_that_are_confused_raise_one_alert(service, project):
    def answer(item, rater):
        return [
            *usual(item, rater),
            span(9_000 + 20 * item, 9_010 + 20 * item, ("org", "place")[(item + len(rater)) % 2]),
        ]

    service.score(project, labels(range(80), answer, ("ana", "cy")))
    (alert,) = service.all(f"{project}/alerts")
    assert (alert["kind"], len(listed(service, project, alert))) == ("category", 80)
    assert "they give the same place different labels (100% of the unmatched regions)" in alert["message"]
    assert [(row["a"], row["b"], row["n_items"]) for row in service.all(f"{project}/confusions")] == [
        ("org", "place", 80)
    ]


def test_answers_that_match_are_no_dispute_and_make_a_majority(service, project):
    scores = service.score(project, labels(range(30)) + labels([30], lambda item, rater: [span(0, 5)] * (rater < "c")))
    assert (scores["status"], scores["scale"], scores["cohen_kappa"]["value"]) == ("ok", "spans", None)
    assert scores["fleiss_kappa"]["reason"] == "it does not apply to this kind of question"
    (disputed,) = service.all(f"{project}/disagreements")
    # Each of the two spans is matched by one of the four other labels.
    assert (disputed["item"], disputed["disagreement"], disputed["majority"]) == ("i30", 0.75, [])
    assert len(service.all(f"{project}/disagreements", rater="ana")) == 1
    assert [(row["support"], row["tied"]) for row in service.all(f"{project}/majority")] == [(5, False)] * 30 + [
        (3, False)
    ]
    (point,) = service.all(f"{project}/history")
    assert (point["f1"], point["min_iou"]) == (scores["f1"], 0.5)


def test_third_raters_who_come_only_after_a_mismatch_are_tie_breaks(service, project):
    given = labels(range(90), lambda item, rater: usual(item, rater)[(rater == "ben" and item % 3 == 0) :], TEAM[:3])
    scores = service.score(project, [each for each in given if each["rater"] != "cy" or int(each["item"][1:]) % 3 == 0])
    assert (scores["n_labels"], scores["f1"]["value"]) == (180, approx(2 * 330 / 690))


def test_third_raters_who_come_only_after_the_worse_mismatches_are_tie_breaks(service, project):
    def answer(item, rater):
        n_missed = 3 if item % 3 == 0 else 1
        return usual(item, rater)[n_missed:] if rater == "ben" else usual(item, rater)

    given = labels(range(90), answer, TEAM[:3])
    scores = service.score(project, [each for each in given if each["rater"] != "cy" or int(each["item"][1:]) % 3 == 0])
    assert (scores["n_labels"], scores["f1"]["value"]) == (180, approx(2 * (30 + 60 * 3) / (30 * 5 + 60 * 7)))


def test_regions_in_another_unit_are_a_fault_of_the_data_and_accuse_nobody(service, project):
    def in_pixels(item, rater):
        factor = 5 + item % 3 if rater in ("ana", "ben") else 1
        return [span(factor * each["start"], factor * each["end"], each["label"]) for each in usual(item, rater)]

    scores = service.score(project, labels(range(60), in_pixels))
    assert scores["status"] == "insufficient"
    (alert,) = service.all(f"{project}/alerts")
    assert re.match("The labels of ana and ben cannot be compared.* about 6.0 times as large", alert["message"])

    for gold in ("ana", "ben"):
        service.ok("PUT", f"{project}/raters/{gold}", {"role": "gold"})
    assert service.score(project)["status"] == "ok"
    assert service.all(f"{project}/raters", rater="cy")[0]["gold"]["status"] == "insufficient"
    assert {each["kind"] for each in service.all(f"{project}/alerts")} == {alert["kind"]}


@pytest.mark.parametrize("careless", [span(0, 12), span(0, 9_000)], ids=["the first word", "the whole text"])
def test_careless_regions_do_not_pass_for_another_unit(service, project, careless):
    service.score(project, labels(range(60), lambda item, rater: [careless] if rater == "ed" else usual(item, rater)))
    assert [(each["kind"], each["subject"]) for each in service.all(f"{project}/alerts")] == [("rater", ["ed"])]


def test_models_and_gold_get_precision_and_recall(service, project):
    service.ok("PUT", f"{project}/raters/ana", {"role": "gold"})
    service.ok("PUT", f"{project}/raters/ed", {"role": "model"})
    service.score(project, labels(range(80), only("ed", lambda own: [own[0], span(9_000, 9_009, "place")])))
    model, human = (service.all(f"{project}/raters", rater=name)[0] for name in ("ed", "ben"))
    # On 20 items the model has all 4 regions, and on 60 it has 1 of them and 1 of its own.
    assert (model["gold"]["precision"]["value"], model["gold"]["recall"]["value"]) == approx((140 / 200, 140 / 320))
    assert (model["f1"]["value"], model["like_for_like"]["human"]["value"]) == approx((280 / 520, 1))
    assert (human["gold"]["status"], human["gold"]["recall"]["value"]) == ("ok", 1)
    assert model["like_for_like"]["difference"]["high"] < 0
    assert [row["category"] for row in service.all(f"{project}/categories")] == ["date", "name"]
    compared = service.ok("GET", f"{project}/comparison", a="ana", b="ed")["categories"]
    assert [(row["category"], row["precision"], row["recall"]) for row in compared] == [
        ("date", 1, 0.25),
        ("name", 1, 0.5),
        ("place", 0, None),
    ]


def test_labels_are_folded_and_what_does_not_fit_is_unscored(service, project):
    box = {"label": "name", "x": 0, "y": 0, "width": 1, "height": 1}
    given = [("1", "ana", [span(0, 5, "Name")]), ("1", "ben", [span(0, 5, "name"), span(0, 5, "NAME")])]
    given += [("2", "ana", [span(0, 5, "date")]), ("2", "ben", []), ("3", "ana", "name"), ("3", "ben", [box])]
    scores = service.score(project, given)
    assert (scores["n_regions"], scores["f1"]["value"], scores["n_unscored"]) == (3, approx(2 / 3), 2)
    assert [row["category"] for row in service.all(f"{project}/categories")] == ["Name", "date"]

    service.ok("PUT", f"{project}/questions/label", {"scale": "spans", "categories": ["name", "place"]})
    scores = service.score(project)
    assert (scores["f1"]["value"], scores["n_unscored"]) == (1, 3)
    assert [(row["category"], row["count"]) for row in service.all(f"{project}/categories")] == [
        ("name", 2),
        ("place", 0),
    ]


def test_min_iou_and_cause_are_only_for_regions(service, project):
    path = f"{project}/questions/label"
    for body in ({"min_iou": 0}, {"min_iou": 1.5}, {"scale": "nominal", "min_iou": 0.5}):
        assert service.put(path, json=body).status_code == 422
    assert service.ok("PUT", path, {"scale": "boxes", "min_iou": 0.7})["min_iou"] == 0.7
    assert service.score(project)["status"] == "insufficient"
    assert service.ok("PUT", path, {"scale": "nominal"})["min_iou"] is None
    assert service.score(project, [("1", "ana", "a"), ("1", "ben", "b")])["f1"] is None
    assert service.get(f"{project}/disagreements", params={"cause": "misses"}).status_code == 422
