import json

import pytest
from pycocotools.coco import COCO

from benchmarks.consensus import on_boxes
from tests.consensus.exporting import export, refusal, votes

TEXT = "Ada Lovelace met Babbage in London, UK."


def span(label, start, end):
    return {"label": label, "start": start, "end": end}


def box(label, x, y, width=100, height=50):
    return {"label": label, "x": x, "y": y, "width": width, "height": height}


def values(service, project, **params):
    return [json.loads(line)["value"] for line in export(service, project, format="jsonl", **params).splitlines()]


def test_merged_boxes_agree_with_gold_far_better_than_single_raters(data_folder):
    assert on_boxes(data_folder / "crowd_boxes") >= 0.76


def test_spans_are_merged_and_written_as_conll(service, project):
    first = [span("PER", 0, 12), span("PER", 17, 24), span("LOC", 28, 34)]
    second = [span("PER", 0, 12), span("ORG", 17, 24), span("LOC", 28, 38)]
    third = [span("PER", 4, 12), span("PER", 17, 24), span("LOC", 28, 34), span("VERB", 13, 16)]
    service.post_labels(project, votes("1", first, second, third, item_text=TEXT) + votes("2", [], [], item_text="No."))
    service.post_labels(project, votes("3", [span("PER", 0, 3)], [span("per", 0, 12)], item_text="Ada Lovelace"))
    assert values(service, project) == [first, [], [span("PER", 0, 12)]]
    tagged = "Ada B-PER|Lovelace I-PER|met O|Babbage B-PER|in O|London B-LOC|, O|UK O|. O||No O|. O||Ada B-PER|"
    assert export(service, project, format="conll").decode().startswith(tagged.replace(" ", "\t").replace("|", "\n"))

    assert "COCO holds boxes" in refusal(service, project, format="coco")
    service.post_labels(project, votes("4", [span("PER", 0, 12), span("NAME", 0, 3)]))
    assert 'the item "4" has no text' in refusal(service, project, format="conll")
    service.post_labels(project, votes("4", [span("PER", 0, 12), span("NAME", 0, 3)], item_text=TEXT))
    assert "has spans that overlap" in refusal(service, project, format="conll")


def test_spans_that_count_tokens_are_not_taken_for_characters(service, project):
    service.post_labels(project, votes("1", [span("PER", 0, 2)], item_text="Ada Lovelace wrote"))
    assert "may not count characters" in refusal(service, project, format="conll")
    assert export(service, project, format="conll", unit="tokens") == b"Ada\tB-PER\nLovelace\tI-PER\nwrote\tO\n\n"


def test_spans_whose_text_shows_that_they_count_tokens_need_no_unit(service, project):
    full, short = span("PER", 0, 2) | {"text": "Ada Lovelace"}, span("PER", 0, 1) | {"text": "Ada"}
    service.post_labels(project, votes("1", [full], [full], [short], item_text="Ada Lovelace wrote"))
    assert export(service, project, format="conll") == b"Ada\tB-PER\nLovelace\tI-PER\nwrote\tO\n\n"


def test_boxes_are_merged_and_written_as_coco(service, project, tmp_path):
    triangle = {"label": "sign", "points": [[0, 0], [40, 0], [0, 30]]}
    drawn = [box("car", 10, 10), triangle], [box("car", 14, 6), triangle], [box("car", 30, 8), box("dog", 400, 400)]
    service.post_labels(project, votes("a.jpg", *drawn) + votes("b.jpg", [], []))
    assert sorted(values(service, project)[0], key=len) == [triangle, box("car", 14, 8)]
    (tmp_path / "final.json").write_bytes(export(service, project, format="coco"))
    coco = COCO(tmp_path / "final.json")
    assert [image["file_name"] for image in coco.imgs.values()] == ["a.jpg", "b.jpg"]
    found = {coco.cats[each["category_id"]]["name"]: (each["bbox"], each["area"]) for each in coco.imgToAnns[1]}
    assert found == {"car": ([14, 8, 100, 50], 5000), "sign": ([0, 0, 40, 30], 600)}
    assert "CoNLL holds spans" in refusal(service, project, format="conll")


def test_boxes_in_percent_need_the_size_of_their_image(service, project):
    service.post_labels(project, votes("a.jpg", [box("car", 10, 20, 50, 50)]))
    assert "may be in percent" in refusal(service, project, format="coco")
    assert "image_width" in refusal(service, project, format="coco", unit="percent")
    size = {"image_width": 800, "image_height": 600}
    service.post_labels(project, votes("a.jpg", [box("car", 10, 20, 50, 50)], item_attributes=size))
    (annotation,) = json.loads(export(service, project, format="coco", unit="percent"))["annotations"]
    assert annotation["bbox"] == pytest.approx([80, 120, 400, 300])


def test_a_question_on_which_nothing_is_marked_or_only_gold_is_given_has_final_labels(service, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "boxes"})
    service.ok("PUT", f"{project}/raters/truth", {"role": "gold"})
    assert values(service, project) == []
    service.post_labels(project, [("1", "truth", [box("car", 0, 0)])])
    assert values(service, project) == [[box("car", 0, 0)]]
    service.post_labels(project, votes("2", [], []))
    assert values(service, project, answers=True, shares=True) == [[box("car", 0, 0)], []]
