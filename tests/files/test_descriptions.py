"""Columns that describe the item or the rater, and the exports of crowd platforms. The labels are simulated."""

import json

from tests.support.files import by_item, csv_text, labels, read, simulated

ANSWERS = simulated()
ABOUT = {"ann": ("Acme", "Leeds", "early"), "bob": ("Acme", "Lima", "late"), "cy": ("Zeta", "Lima", "late")}


def language(item):
    return "ja" if int(item[1:]) % 2 else "de"


def attributes(reading):
    return {event.item: event.item_attributes for event in reading.events}


def test_facts_about_items_and_raters_are_no_questions_and_nothing_personal_is_kept():
    rows = [[item, name, language(item), *ABOUT[name], value] for (item, name), value in ANSWERS.items()]
    text = csv_text("item,rater,Sprache,vendor,city,Schicht,reif", rows)
    reading = read(text)
    assert labels(text, "reif") == ANSWERS
    assert attributes(reading)["t1"] == {"Sprache": "ja"}
    assert reading.teams == {"ann": "Acme", "bob": "Acme", "cy": "Zeta"}
    assert read(text, team="city").teams["bob"] == "Lima"


def test_the_right_answer_under_another_name_is_no_attribute():
    rows = [[item, name, value, ANSWERS[item, "ann"]] for (item, name), value in ANSWERS.items()]
    assert attributes(read(csv_text("item,rater,label,richtig", rows)))["t1"] is None


def test_a_wide_table_and_coders_files_have_attributes_too():
    wide = csv_text(
        "id,language,ann,bob,cy", ([item, language(item), *own.values()] for item, own in by_item(ANSWERS).items())
    )
    coders = {
        f"{name}.csv": csv_text(
            "id,language,vendor,label",
            ([item, language(item), about[0], ANSWERS[item, name]] for item in by_item(ANSWERS)),
        )
        for name, about in ABOUT.items()
    }
    for files in (wide, coders):
        assert labels(files) == ANSWERS
        assert attributes(read(files))["t2"] == {"language": "de"}
    assert read(coders).teams["cy"] == "Zeta"


def test_a_toloka_task_is_its_input_and_rejected_work_is_left_out():
    header = "INPUT:text,OUTPUT:tone,GOLDEN:tone,ASSIGNMENT:worker_id,ASSIGNMENT:status"
    rows = [
        [f"Words that the customer wrote in {item}", value, "", name, "APPROVED"]
        for (item, name), value in ANSWERS.items()
    ]
    found = labels(csv_text(header, [*rows, [rows[0][0], "no", "", "spammer", "REJECTED"]]), "tone")
    assert list(found.values()) == list(ANSWERS.values())
    assert not any("customer" in item for item, _ in found)


def test_a_field_of_label_studios_tasks_is_an_attribute_if_asked():
    annotation = {"id": 1, "completed_by": 1, "created_at": "2024-05-17T14:30:00Z", "result": []}
    annotation["result"] = [{"from_name": "tone", "to_name": "text", "type": "choices", "value": {"choices": ["calm"]}}]
    export = json.dumps([{"id": 1, "data": {"lang": "ja"}, "annotations": [annotation]}])
    [changes] = read({"export.json": export}, attribute=["lang"]).annotations
    assert changes.tasks[0].attributes == {"lang": "ja"}
