"""A row per rater, as survey tools export it. The labels are simulated."""

from tests.support.files import by_item, by_question, choices_of, csv_text, labels, simulated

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
