import json

import pytest

from kappawatch.domain.errors import InvalidInputError
from tests.support.files import by_question, labels, read, zipped


def member(*chosen):
    rows = ({"id": n, "text": "Late", "topic": "post", "label": c, "Comments": []} for n, c in enumerate(chosen, 1))
    return "\n".join(map(json.dumps, rows))


def test_the_member_is_the_file_name_and_an_empty_example_is_no_label():
    members = {"ann.lee.jsonl": member(["pos"], ["NA"]), "bob.jsonl": member(["neg"], []), "admin.jsonl": member([])}
    expected = {("1", "ann.lee"): "pos", ("2", "ann.lee"): "NA", ("1", "bob"): "neg"}
    assert labels({"export.zip": zipped(members)}) == expected
    assert labels(members) == expected


@pytest.mark.parametrize(
    "members",
    [
        {"ann.jsonl": member(["a", "b"], [])},
        {"ann.csv": "id,text,topic,label,Comments\n1,Late,post,a#b,[]\n2,x,y,,[]\n"},
    ],
)
def test_several_categories_are_a_list(members):
    assert labels({"export.zip": zipped(members)}) == {("1", "ann"): ["a", "b"]}


def test_a_category_may_end_in_the_sign_that_joins_them():
    assert labels({"export.zip": zipped({"ann.csv": "id,text,label\n1,Late,C#\n"})}) == {("1", "ann"): "C#"}


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"all.jsonl": member(["a"])}, "who gave each label"),
        ({"ann.jsonl": member([{"points": [0, 4]}])}, "line 1.*masks"),
    ],
)
def test_what_cannot_be_scored_is_refused(members, message):
    with pytest.raises(InvalidInputError, match=message):
        read({"export.zip": zipped(members)})


def test_spans_and_boxes_are_read_and_an_empty_example_counts_only_if_the_codebook_says_so():
    span = {"label": "X", "start": 2, "end": 6}
    members = {"ann.jsonl": member([[2, 7, "X"]]).replace('"Late"', '"  Late again"'), "bob.jsonl": member([])}
    assert labels(members) == {("1", "ann"): [span]}
    assert "never have been seen: 1" in read(members).notes[0]
    assert labels(members, codebook="[questions.label]\nblank = []") == {("1", "ann"): [span], ("1", "bob"): []}

    entities = [{"id": 7, "label": "X", "start_offset": 2, "end_offset": 6}]
    with_relations = {"id": 1, "text": "A Acme", "entities": entities, "relations": [{"from_id": 7, "to_id": 7}]}
    assert labels({"ann.jsonl": json.dumps(with_relations)}) == {("1", "ann"): [span]}
    assert read({"ann.jsonl": json.dumps(with_relations)}).notes == ["ann.jsonl: relations are not scored."]
    slots = json.dumps({"id": 1, "text": "A Acme", "cats": ["buy"], "entities": [[2, 6, "X"]]})
    assert by_question({"ann.jsonl": slots}) == {("label", "1", "ann"): "buy", ("entities", "1", "ann"): [span]}
    box = {"label": "X", "x": 1, "y": 2, "width": 3, "height": 4}
    image = json.dumps({"id": 1, "filename": "a.jpg", "bbox": [box | {"uuid": "u"}]})
    assert labels({"ann.jsonl": image}) == {("1", "ann"): [box]}


ANSWERS = {"ann": ["pos#x", "neg", ""], "bob": ["pos", "neg#x", "pos"]}
CHOSEN = {
    ("1", "ann"): {"pos", "x"},
    ("2", "ann"): {"neg"},
    ("1", "bob"): {"pos"},
    ("2", "bob"): {"neg", "x"},
    ("3", "bob"): {"pos"},
}


def csv_members(header, row):
    return {
        f"{name}.csv": "\n".join([header, *(row.format(n=n, label=label) for n, label in enumerate(answers, 1))])
        for name, answers in ANSWERS.items()
    }


def as_sets(found):
    return {key: set(value) if isinstance(value, list) else {value} for key, value in found.items()}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,text,source,label,Comments", "{n},Late {n},web,{label},"),
        ("id,text,source,label,Comments", "{n},Late {n},web,{label},unsure#asked Cy"),
        ("id,text,annotator,date,label,Comments", "{n},Late {n},u{n},2020-01-0{n},{label},"),
        ("id,text,label,Comments,source", "{n},Late {n},{label},,web"),
        ("id;text;source;label;Comments", "{n};Late {n};web;{label};"),
        ("id,text,label,Comments", "{n},Late {n},{label},"),
    ],
)
def test_metadata_in_a_csv_export_is_no_question_and_no_rater(header, row):
    members = csv_members(header, row)
    assert as_sets(labels({"export.zip": zipped(members)})) == CHOSEN
    assert as_sets(labels(members)) == CHOSEN


def test_a_csv_export_from_before_comments_may_have_metadata():
    members = csv_members("id,data,source,label", "{n},Late {n},web,{label}")
    assert as_sets(labels({"export.zip": zipped(members)})) == CHOSEN


def test_coders_sheets_with_a_second_question_are_no_export():
    sheets = {
        "ann.csv": "id,text,tone,label,Comments\n1,Late,rude,pos,\n2,Lost,calm,neg,\n",
        "bob.csv": "id,text,tone,label,Comments\n1,Late,calm,pos,\n2,Lost,calm,neg,\n",
    }
    assert {event.question for event in read({"all.zip": zipped(sheets)}).events} == {"tone", "label"}


@pytest.mark.parametrize(
    ("cell", "chosen"), [("C##Java", ["C#", "Java"]), ("Ada#C#", ["Ada", "C#"]), ("#ad##spam", ["#ad", "#spam"])]
)
def test_joined_categories_may_hold_the_sign_that_joins_them(cell, chosen):
    members = {"ann.csv": f"id,text,label,Comments\n1,Late,{cell},\n"}
    assert labels({"export.zip": zipped(members)}) == {("1", "ann"): chosen}
