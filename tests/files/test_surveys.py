"""A row per rater, as survey tools export it. The labels are simulated."""

import re

import pytest

from kappawatch.domain.errors import InvalidInputError
from tests.support.files import by_item, by_question, choices_of, csv_text, labels, read, simulated

ANSWERS = simulated(n_items=8)
RATERS = by_item({(rater, item): value for (item, rater), value in ANSWERS.items()})
ITEMS = ",".join(by_item(ANSWERS))


def test_a_form_needs_no_flag_and_keeps_no_address():
    header = "Timestamp,Email Address,What is your name?,Age," + ",".join(
        f"Is the crate {n} ripe enough?" for n in range(8)
    )
    rows = [
        ["3/1/2026 10:00:00", f"{name}@example.org", name, 30 + n, *own.values()]
        for n, (name, own) in enumerate(RATERS.items())
    ]
    assert labels(csv_text(header, rows)) == {
        (f"Is the crate {item[1:]} ripe enough?", name): value for (item, name), value in ANSWERS.items()
    }


def test_repeated_headings_are_each_a_question():
    header = "Timestamp,Name," + ",".join(["Is this crate ripe enough?,How sure are you?"] * 8)
    rows = [
        ["3/1/2026 10:00:00", name, *(cell for value in own.values() for cell in (value, 3))]
        for name, own in RATERS.items()
    ]
    found = by_question(csv_text(header, rows))
    assert (len(found), found["Is this crate ripe enough?", "labels item 3", "bob"]) == (48, ANSWERS["t2", "bob"])


def test_two_questions_about_each_item_are_not_pooled():
    header = "name," + ",".join(f"Q{n}_1,Q{n}_2" for n in range(8))
    rows = [[name, *(cell for value in own.values() for cell in (value, len(value)))] for name, own in RATERS.items()]
    text = csv_text(header, rows)
    _, words = choices_of(text, layout="raters-as-rows")
    assert labels(text, layout="raters-as-rows", **words) == labels(text, layout="raters-as-rows", label=["Q*_1"])


def test_a_file_for_each_question_is_named_for_it():
    text = csv_text(f"name,{ITEMS}", ([name, *own.values()] for name, own in RATERS.items()))
    found = by_question({"tone.csv": text, "topic.csv": text}, layout="raters-as-rows", question_per_file=True)
    assert {question for question, _, _ in found} == {"tone", "topic"}
    batch = "HITId,WorkerId,Answer.x\n1,w,a\n"
    assert list(by_question({"tone.csv": batch}, question_per_file=True)) == [("tone", "1", "w")]


@pytest.mark.parametrize(
    "heading",
    ["How {q} is crate {n}?", "Rate crate {n} [{q}]", "crate{n}_{q}", "{n}_Q{k}", "{n}{k}. Is it {q}? {n}"],
)
def test_two_questions_on_one_scale_are_not_pooled(heading):
    names = [heading.format(q=q, n=n, k=k) for n in range(8) for k, q in enumerate(("ripe", "hard to open"))]
    rows = [[name, *(cell for value in own.values() for cell in (value, "no"))] for name, own in RATERS.items()]
    text = csv_text(",".join(["name", *names]), rows)
    first, second, pooled = choices_of(text, layout="raters-as-rows")
    assert (first["label"], second["label"]) == (names[::2], names[1::2])
    assert first["question"] != second["question"]
    assert len(labels(text, layout="raters-as-rows", **pooled)) == 48
    with pytest.raises(InvalidInputError) as asked:
        read(text, layout="raters-as-rows")
    advised = re.search(r'as with --label "(.*?)"', str(asked.value))[1]
    expected = {(names[2 * int(item[1:])], name): value for (item, name), value in ANSWERS.items()}
    assert labels(text, layout="raters-as-rows", label=[advised]) == expected


def test_the_wording_in_a_second_header_tells_questions_apart():
    ids = [f"Q{n}" for n in range(16)]
    wording = ["Start Date", "Response ID", *["How ripe is it?", "How heavy is it?"] * 8]
    rows = [["2026-03-01", name, *own.values(), *own.values()] for name, own in RATERS.items()]
    text = csv_text(",".join(["StartDate", "ResponseId", *ids]), [wording, *rows])
    assert choices_of(text)[0] == {"label": ids[::2], "question": "How ripe is it"}


def test_a_survey_tool_may_have_a_row_per_label():
    rows = [[item, "rating", name, value, 2] for (item, name), value in ANSWERS.items()]
    assert labels(csv_text("record_id,redcap_repeat_instrument,rater,ripe,rating_complete", rows), "ripe") == ANSWERS
    rows = [["2026-03-01 10:00", name, item, value] for (item, name), value in ANSWERS.items()]
    form = csv_text("Timestamp,Your name,Which crate did you open?,Is the fruit ripe?", rows)
    assert labels(form, "Is the fruit ripe?", **choices_of(form)[0]) == ANSWERS
