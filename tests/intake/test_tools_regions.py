"""Label Studio's spans and boxes, by every way in."""

import json
from datetime import UTC, datetime

import pytest

from kappawatch.connectors.label_studio import exports
from kappawatch.connectors.label_studio.config import read_config
from kappawatch.connectors.label_studio.results import AnswerReader
from tests.support.studio_project import PROJECT, TONE
from tests.support.studio_regions import NAMES, SHAPES, WIDE_IMAGE, box, part, rectangle_with_label, span, studio_span

AT = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize("way", ["webhook", "listing", "json"])
def test_regions_and_empty_annotations_count_and_skips_do_not(simulated, way):
    simulated.webhooks.clear()
    simulated.configure(NAMES, SHAPES)
    for task in range(1, 13):  # before anyone marks anything
        simulated.annotate(task, 2)
    simulated.annotate(1, 1, {"result": [studio_span(0, 7, "Review "), *rectangle_with_label(10, 20, 30, 40)]})
    simulated.annotate(1, 3, {"was_cancelled": True, "result": [studio_span(0, 6)]})
    simulated.annotate(2, 1, {"result": [studio_span(6, 2)]})
    simulated.deliver(way)
    simulated.service.tick("resettle")

    nothing_here = {f"{task}/2": [] for task in range(1, 13)}
    names = simulated.labels("names")
    assert names.pop("2/1")["regions"] == [{"label": ["Org"], "start": 6, "end": 2}]
    assert names == {"1/1": [span(0, 6)], **nothing_here}
    assert simulated.labels("objects") == {"1/1": [box(10, 20, 30, 40)], "2/1": [], **nothing_here}
    [cause] = [label["unscored"] for label in simulated.service.all(f"{PROJECT}/labels") if label["unscored"]]
    assert "its end (2) is not after its start (6)" in cause
    scales = {each["name"]: each["scale"] for each in simulated.service.all(f"{PROJECT}/questions")}
    assert scales == {"names": "spans", "objects": "boxes"}


def test_a_bulk_rename_reaches_the_answer_that_a_reviewer_has_corrected(simulated):
    simulated.configure(NAMES)
    corrected, other = (simulated.annotate(1, user, {"result": [studio_span(0, 6)]}) for user in (1, 2))
    simulated.edit(corrected, 3, {"result": [studio_span(0, 4)]})
    simulated.deliver("webhook")
    for annotation in (corrected, other):
        annotation["result"][0]["value"]["labels"] = ["Firm"]
    simulated.configure(NAMES.replace("Org", "Firm"))
    simulated.deliver("listing")
    assert simulated.labels("names") == {place: [span(0, 6) | {"label": "Firm"}] for place in ("1/1", "1/2")}


def test_each_kind_of_region_is_read_or_says_why_it_is_not():
    result = [
        # In pixels it is 40 by 10 at (100, 50), and a quarter turn makes it 10 by 40 to the left of that corner.
        part("turned", x=50, y=50, width=20, height=10, rotation=90, rectanglelabels=["Org"]) | WIDE_IMAGE,
        part("sizeless", x=50, y=50, width=20, height=10, rotation=90, rectanglelabels=["Org"]),
        part("outline", points=[[0, 0], [9, 0], [0, 9]], closed=True, polygonlabels=["Org"]),
        part("heard", start=0.5, end=2.25, channel=0, labels=["Org", "Loud"]),
        part("lines", start=0, end=3, text="ab\\n", labels=["Org"]),
        part("html", start="/p[1]", end="/p[1]", startOffset=0, globalOffsets={"start": 3, "end": 5}, labels=["Org"]),
        part("alone", x=1, y=2, width=3, height=4, rotation=0),
        part("mask", format="rle", rle=[1], brushlabels=["Org"]),
        part("point", x=1, y=1, width=0.2, keypointlabels=["Org"]),
        part("track", sequence=[{"frame": 1}], labels=["Org"]),
        {"type": "relation", "from_id": "a", "to_id": "b"},
    ]
    reader = AnswerReader()
    answers = reader.of_result(result)
    assert answers["turned"] == [{"label": "Org", "points": [[50, 50], [50, 90], [45, 90], [45, 50]]}]
    assert "size of its image" in answers["sizeless"]["unscored"]
    assert answers["outline"] == [{"label": "Org", "points": [[0, 0], [9, 0], [0, 9]]}]
    assert answers["heard"] == [span(0.5, 2.25) | {"label": "Loud"}, span(0.5, 2.25)]
    assert (answers["lines"], answers["html"]) == ([span(0, 2)], [span(3, 5)])
    assert answers["alone"] == [box(1, 2, 3, 4) | {"label": "object"}]
    reasons = {name: each.unsupported for name, each in reader.questions.items() if each.unsupported}
    assert reasons.pop("relation") == "relations are not scored"
    assert reasons.keys() == {"mask", "point", "track"}
    assert all("masks, keypoints, video tracks" in reason for reason in reasons.values())


@pytest.mark.parametrize(
    ("beside", "control", "scale"),
    [
        ('<Audio name="o"/><Video name="v"/>', "Labels", "spans"),
        ('<Video name="o"/>', "Labels", "spans"),
        ('<Video name="o"/><VideoRectangle name="r" toName="o"/>', "Labels", None),
        ('<Image name="o"/><Polygon name="r" toName="o"/>', "Labels", "boxes"),
        ('<Image name="o"/><KeyPoint name="r" toName="o"/>', "Labels", None),
        ('<Image name="o"/>', "PolygonLabels", "boxes"),
        ('<Image name="o"/>', "Rectangle", "boxes"),
        ('<Paragraphs name="o"/>', "ParagraphLabels", None),
    ],
)
def test_a_control_of_regions_gets_its_scale_from_what_it_marks(beside, control, scale):
    question = read_config(f'<View>{beside}<{control} name="q" toName="o"/></View>', AT)["q"]
    assert (question.scale, bool(question.unsupported), bool(question.blank_is_answer)) == (
        scale,
        not scale,
        bool(scale),
    )


def test_a_control_that_is_shown_only_after_a_choice_has_no_empty_answers():
    xml = f'<View><Text name="text"/>{TONE}<View visibleWhen="choice-selected">{NAMES}</View></View>'
    assert read_config(xml, AT)["names"].blank_is_answer is False


def test_an_export_shows_regions_to_be_conditional_by_other_choices_and_not_by_blanks():
    def blank_is_answer(*without_regions):
        results = [[part("tone", choices=["Pos"]), studio_span(0, 6)]] * 10 + [list(without_regions)] * 10
        made = {"completed_by": 1, "created_at": AT.isoformat()}
        tasks = [{"id": n, "annotations": [made | {"id": n, "result": result}]} for n, result in enumerate(results)]
        return exports.read_json(tasks).questions["names"].blank_is_answer

    assert (blank_is_answer(), blank_is_answer(part("tone", choices=["Neg"]))) == (True, False)


def test_a_row_export_gives_regions_and_joins_a_rectangle_with_its_label():
    shape, labeled = (json.dumps([each["value"] | WIDE_IMAGE]) for each in rectangle_with_label(10, 20, 30, 40))
    head = {"id": "1", "annotator": "1", "created_at": AT.isoformat()}
    changes = exports.read_rows([head | {"annotation_id": "1", "rect": shape, "objects": labeled}])
    assert changes.tasks[0].annotations[0].answers == {"rect": None, "objects": [box(10, 20, 30, 40)]}
    assert {name: (each.scale, each.blank_is_answer) for name, each in changes.questions.items()} == {
        "objects": ("boxes", True)
    }


def test_a_model_that_predicts_regions_says_nothing_here_where_it_has_none():
    def task(number, **results):
        made = {"created_at": AT.isoformat()}
        predictions = [
            made | {"id": f"{number}{name}", "model_version": name, "result": results[name]} for name in results
        ]
        return {"id": number, "data": {}, "annotations": [], "predictions": predictions}

    tone = [part("tone", choices=["Pos"])]
    _, second = exports.read_json([task(1, ner=[studio_span(0, 6)], mood=tone), task(2, ner=[], mood=tone)]).tasks
    assert {each.rater: each.answers for each in second.annotations} == {
        "model:ner": {"names": []},
        "model:mood": {"tone": ["Pos"]},
    }


def test_the_public_export_needs_no_flag(data_folder, service, project):
    export = (data_folder / "labelstudio_leoka/export.json").read_bytes()
    assert service.post(f"{project}/imports", files={"file": ("export.json", export)}).is_success
    service.tick("recompute")
    expected = json.loads((data_folder / "labelstudio_leoka/expected_spans.json").read_text())["min_iou 0.5"]
    labels = service.all(f"{project}/labels", question="label")
    values = [label["value"] for label in labels if label["role"] == "human"]
    assert (len(values), sum(map(len, values))) == (expected["n_labels"], expected["n_regions"])
    f1 = service.ok("GET", f"{project}/scores", question="label")["f1"]["value"]
    assert f1 == pytest.approx(expected["f1"], abs=1e-6)
