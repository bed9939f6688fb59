import json

import pytest

from kappawatch.domain.errors import InvalidInputError
from tests.support.files import by_question, labels, read


def export(*tasks, name="export.jsonl"):
    usual = {"text": "Late again", "_input_hash": -5, "_task_hash": 9, "answer": "accept", "_annotator_id": "set-ann"}
    return {name: "\n".join(json.dumps(usual | task) for task in tasks)}


def test_a_choice_counts_only_when_accepted():
    tasks = [{"accept": ["NA"]}, {"accept": []}, {"accept": ["b"], "answer": "reject"}, {"answer": "ignore"}]
    files = export(*({**task, "_input_hash": n} for n, task in enumerate(tasks)))
    assert labels(files) == {("0", "set-ann"): "NA"}


def test_choosing_nothing_is_an_answer_where_several_can_be_chosen():
    several = {"config": {"choice_style": "multiple"}}
    files = export({**several, "accept": ["a"]}, {**several, "accept": [], "_annotator_id": "set-bob"})
    assert labels(files) == {("-5", "set-ann"): ["a"], ("-5", "set-bob"): []}


def test_each_label_of_a_binary_task_is_a_question():
    files = export({"label": "SPAM"}, {"label": "RUDE", "answer": "reject"})
    assert by_question(files) == {("SPAM", "-5", "set-ann"): "accept", ("RUDE", "-5", "set-ann"): "reject"}


def test_a_session_without_a_name_is_no_rater():
    task = {"accept": ["a"], "_annotator_id": None, "_session_id": "2024-02-06_10-17-19"}
    with pytest.raises(InvalidInputError, match=r"line 1.*--rater-name"):
        read(export(task))
    files = export(task, name="ann.jsonl") | export(task, name="bob.jsonl")
    assert labels(files).keys() == {("-5", "ann"), ("-5", "bob")}


def test_marked_spans_are_the_answer_and_accepting_none_says_nothing_here():
    marked = {"start": 0, "end": 5, "token_start": 0, "token_end": 0, "label": "X"}
    tasks = {"ann": {"spans": [marked], "_task_hash": 1}, "bob": {}, "cy": {"answer": "ignore"}}
    tasks |= {"di": {"answer": "reject", "spans": [marked]}, "ed": {"spans": [marked | {"end": 0}]}}
    files = export(*({"_view_id": "ner_manual", "_annotator_id": name, **task} for name, task in tasks.items()))
    found = labels(files)
    assert "not after its start" in found.pop(("-5", "ed"))["unscored"]
    assert found == {("-5", "ann"): [{"label": "X", "start": 0, "end": 4}], ("-5", "bob"): []}
    assert any("kept but not scored: 1. The first, in line 5" in note for note in read(files).notes)


def test_boxes_seconds_and_spans_beside_a_choice_are_read():
    box, outline = {"label": "X", "x": 1, "y": 2, "width": 3, "height": 4}, [[5, 5], [9, 5], [5, 8]]
    shapes = [box | {"type": "rect", "points": outline, "color": "red"}, {"label": "X", "points": outline}]
    assert labels(export({"_view_id": "image_manual", "spans": shapes})) == {("-5", "set-ann"): [box, shapes[1]]}
    span = {"label": "X", "start": 0.5, "end": 2}
    assert labels(export({"_view_id": "audio_manual", "audio_spans": [span]})) == {("-5", "set-ann"): [span]}
    both = export({"_view_id": "blocks", "tokens": [], "spans": [span], "accept": ["a"]})
    assert by_question(both) == {("spans", "-5", "set-ann"): [span], ("label", "-5", "set-ann"): "a"}


def test_a_review_is_an_adjudication():
    (event,) = read(export({"accept": ["a"], "_view_id": "review"}), text="text").events
    assert (event.adjudication, event.item_text) == (True, "Late again")


def choice(number, rater, options, chosen, **fields):
    offered = [option if isinstance(option, dict) else {"id": option, "text": option} for option in options]
    return {"_input_hash": number, "_annotator_id": rater, "options": offered, "accept": [chosen], **fields}


def replies(first, second):
    return [{"id": "A", "text": first}, {"id": "B", "text": second}]


def test_lists_of_options_that_are_put_to_the_same_inputs_are_questions():
    lists = [["pos", "neg"], ["post", "price"], ["rude", "calm"]]
    files = export(*(choice(n, rater, each, each[0]) for n in range(20) for rater in ("ann", "bob") for each in lists))
    assert by_question(files) == {
        (question, str(n), rater): value
        for question, value in [("neg / pos", "pos"), ("post / price", "post"), ("calm / rude", "rude")]
        for n in range(20)
        for rater in ("ann", "bob")
    }


def test_options_of_each_task_s_own_make_items_whichever_file_they_are_in():
    first, second = replies("Sorry", "No"), replies("Sorry", "Soon")
    files = export(choice(1, "ann", first, "A"), choice(1, "ann", second, "B"), choice(2, "ann", first, "A"))
    files |= export(choice(1, "bob", second, "B"), choice(2, "bob", first, "A"), name="bob.jsonl")
    by_item = {}
    for (item, rater), value in labels(files).items():
        by_item.setdefault(item, {})[rater] = value
    assert by_item.pop("2") == {"ann": "A", "bob": "A"}
    assert sorted(by_item.values(), key=len) == [{"ann": "A"}, {"ann": "B", "bob": "B"}]


@pytest.mark.parametrize(
    "options",
    [["b", "a"], ["a", "b", "added"], [{"id": "a", "text": "a", "meta": "0.93"}, "b"]],
    ids=["shuffled", "one added", "a model's score"],
)
def test_the_same_options_shown_otherwise_leave_the_item_its_name(options):
    files = export(choice(1, "ann", ["a", "b"], "a", _task_hash=1), choice(1, "bob", options, "b", _task_hash=2))
    assert labels(files) == {("1", "ann"): "a", ("1", "bob"): "b"}


def test_choices_about_several_labels_of_one_input_are_questions():
    files = export(
        *(choice(1, "ann", ["yes", "no"], value, label=label) for label, value in [("A", "yes"), ("B", "no")])
    )
    assert by_question(files) == {("A", "1", "ann"): "yes", ("B", "1", "ann"): "no"}


def test_choices_about_several_spans_of_one_input_are_items():
    spans = [{"spans": [{"start": start, "end": start + 4}], "_view_id": "choice"} for start in (0, 5)]
    assert len(labels(export(*(choice(1, "ann", ["a", "b"], "a", **span) for span in spans)))) == 2


def test_only_the_question_that_allows_several_choices_has_lists():
    several = {"config": {"choice_style": "multiple"}}
    tasks = [task for n in (1, 2) for task in (choice(n, "ann", "ab", "a"), choice(n, "ann", "xy", "x", **several))]
    found = by_question(export(*tasks))
    assert (found["a / b", "1", "ann"], found["x / y", "1", "ann"]) == ("a", ["x"])


@pytest.mark.parametrize(("fields", "question"), [({"label": "SPAM"}, "SPAM"), ({"user_input": "why"}, "label")])
def test_a_blocks_task_may_ask_for_a_verdict(fields, question):
    task = {"_view_id": "blocks", **fields}
    files = export(task, {**task, "answer": "reject", "_annotator_id": "set-bob"})
    assert labels(files, question) == {("-5", "set-ann"): "accept", ("-5", "set-bob"): "reject"}


@pytest.mark.parametrize(
    "tasks",
    [[{"user_input": "Sorry"}], [{"relations": [{"head": 0, "child": 1}]}, {"answer": "reject"}]],
    ids=["free text", "relations"],
)
def test_a_blocks_task_that_only_submits_work_is_no_verdict(tasks):
    with pytest.raises(InvalidInputError, match="Free text and relations"):
        read(export(*({"_view_id": "blocks", **task} for task in tasks)))
