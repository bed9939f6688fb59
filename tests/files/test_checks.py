"""Readings that real raters would not give are asked about, and the first choice leads to the right labels."""

import json

import pytest

from kappawatch.connectors.registry import FILE_READER
from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.choices import AmbiguousFileError
from tests.support.files import (
    by_item,
    by_question,
    choices_of,
    csv_text,
    input_files,
    labels,
    read,
    simulated,
    workbook,
)

ANSWERS = simulated(n_items=300, values=("yes", "no"), accuracy=0.5)
ITEMS = by_item(ANSWERS)


def majority(own):
    return max(own.values(), key=list(own.values()).count)


def coder(name, answers=ANSWERS):
    return [["id", "label"], *([item, value] for (item, rater), value in answers.items() if rater == name)]


def as_csv(rows):
    return csv_text(",".join(rows[0]), rows[1:])


def test_a_majority_is_no_rater_in_any_layout_or_language():
    wide = csv_text("id,合意,ann,bob,cy", ([item, majority(own), *own.values()] for item, own in ITEMS.items()))
    leave_out, keep = choices_of(wide)
    assert labels(wide, **leave_out) == ANSWERS
    assert len(labels(wide, **keep)) == 1200
    assert choices_of(wide, layout="wide")[0] == leave_out
    everyone = ANSWERS | {(item, "Einigung"): majority(own) for item, own in ITEMS.items()}
    long = csv_text("item,rater,label", ([*key, value] for key, value in everyone.items()))
    files = {f"{name}.csv": as_csv(coder(name, everyone)) for name in ("ann", "bob", "cy", "Einigung")}
    for each in (long, files):
        assert read(each, **choices_of(each)[0]).roles == {"Einigung": "excluded"}


def test_a_majority_with_a_telling_name_is_asked_about_in_a_small_file():
    rows = ([item, majority(own), *own.values()] for item, own in list(ITEMS.items())[:12])
    assert choices_of(csv_text("id,Konsens,ann,bob,cy", rows))[0] == {"ignore": ["Konsens"]}


def test_judgments_of_different_outputs_are_not_compared():
    rows = ([int(item[1:]) // 2, "ab"[int(item[1:]) % 2], name, value] for (item, name), value in ANSWERS.items())
    shared_out = [row for n, row in enumerate(rows) if n % 6 in ((0, 1, 5) if n % 12 < 6 else (2, 3, 4))]
    text = csv_text("doc_id,system,judge,score", shared_out)
    assert len(by_item(labels(text, **choices_of(text)[0]))) == 300


def test_raters_keep_the_names_by_which_the_project_knows_them():
    text = "\n".join(json.dumps({"id": item, "annotations": own}) for item, own in ITEMS.items())
    found = labels({"all.jsonl": text}, raters=["annotations.ann", "annotations.bob", "x.cy"])
    assert {rater for _, rater in found} == {"annotations.ann", "annotations.bob", "cy"}
    known = [f"{name} batch {n}" for name in ("ann", "bob") for n in (1, 2)]
    book = workbook(**{title: coder(title[:3], FIRST if "1" in title else SECOND) for title in known})
    assert {rater for _, rater in labels({"all.xlsx": book}, raters=known)} == set(known)


def test_a_mean_is_no_rater():
    ratings = by_item(simulated(values=(1, 2, 3, 4, 5), accuracy=0.4))
    rows = ([item, *own.values(), round(sum(own.values()) / 3, 2)] for item, own in ratings.items())
    assert choices_of(csv_text("id,ann,bob,cy,promedio", rows))[0] == {"ignore": ["promedio"]}


def test_real_raters_are_seldom_asked_about():
    n_asked = 0
    for seed in range(100):
        items = by_item(simulated(n_items=50, seed=seed))
        try:
            text = csv_text("id,ann,bob,cy", ([item, *own.values()] for item, own in items.items()))
            FILE_READER.read_files(input_files(text))
        except AmbiguousFileError:
            n_asked += 1
    assert n_asked <= 3


@pytest.mark.parametrize("word", ["None", "x", "unsure", "?"])
def test_a_word_among_numbers_is_asked_about(word):
    text = f"id,ann,bob\na,1,1\nb,0,{word}\nc,0,0\n"
    missing, category = choices_of(text)
    assert len(labels(text, **missing)) == 5
    assert labels(text, **category)["b", "bob"] == word


def test_a_coder_or_gold_that_shares_no_item_is_asked_about():
    files = {f"{name}.csv": as_csv(coder(name)) for name in ("ann", "bob")}
    stray = "id,label\nimg_1,yes\n"
    assert len(labels(files | {"cy.csv": stray}, **choices_of(files | {"cy.csv": stray})[0])) == 601
    with pytest.raises(InvalidInputError, match=r'gold\.csv: shares no item.*"img_1"'):
        read(files | {"gold.csv": stray})


def test_gold_and_a_model_join_the_raters_question():
    files = {
        "labels.csv": csv_text("item,rater,ripe", ([*key, value] for key, value in ANSWERS.items())),
        "gold.csv": "item,truth\nt1,yes\n",
        "run7.csv": "item,label\nt1,no\n",
    }
    reading = read(files, **choices_of(files)[0])
    assert reading.roles == {"gold": "gold", "run7": "model"}
    assert {event.question for event in reading.events} == {"ripe"}


def test_models_whose_files_have_one_name_are_named_for_their_folders():
    files = {name: as_csv(coder("ann")) for name in ("ann.csv", "large/predictions.csv", "small/predictions.csv")}
    assert read(files).roles == {"large": "model", "small": "model"}
    assert read(files, raters=["large", "small"]).roles == {}


def test_a_file_named_for_the_system_that_was_rated_holds_no_model():
    def batch(start):
        return csv_text("item,rater,label", ([start + item, name, value] for (item, name), value in ANSWERS.items()))

    assert read({"gpt4.csv": batch("a"), "baseline.csv": batch("b")}).roles == {}


def test_a_small_matrix_without_a_header_may_have_its_raters_in_rows():
    text = "1,2,3,3,2,1,4,1\n1,2,3,3,2,2,4,1\n2,3,3,3,2,3,4,2"
    assert len(by_item(labels(text, **choices_of(text)[0]))) == 8


FIRST, SECOND = (simulated(seed=seed, accuracy=0.9) for seed in (1, 2))


@pytest.mark.parametrize("title", ["{coder} batch {n}", "{coder}_{n}", "Set{n} {coder}", "{coder}{n}"])
def test_a_sheet_for_each_coder_and_batch_gives_each_coder_once(title):
    sheets = {
        title.format(coder=name, n=n): coder(name, own)
        for name in ("ann", "bob")
        for n, own in ((1, FIRST), (2, SECOND))
    }
    found = labels({"all.xlsx": workbook(**sheets)})
    assert (len(by_item(found)), {rater for _, rater in found}) == (60, {"ann", "bob"})


def test_numbered_coders_of_the_same_items_are_no_batches():
    names = ("expert1", "expert2", "novice1", "novice2")
    answers = simulated(raters=names, n_items=100)
    assert labels({f"{name}.csv": as_csv(coder(name, answers)) for name in names}) == answers


def test_a_coders_workbook_may_have_a_sheet_for_each_variable_or_batch():
    def books(one, other):
        return {
            f"{name}.xlsx": workbook(**{one: coder(name, FIRST), other: coder(name, SECOND)}) for name in ("ann", "bob")
        }

    assert by_question(books("ripe", "bruised"))["bruised", "t4", "bob"] == SECOND["t4", "bob"]
    assert labels(books("Batch 1", "Batch 2"))["Batch 2/t4", "bob"] == SECOND["t4", "bob"]


def test_the_order_of_files_does_not_change_which_columns_are_raters():
    one = csv_text("id,rater 1,rater 2,topic", ([item, own["ann"], own["bob"], "tax"] for item, own in ITEMS.items()))
    other = csv_text("id,ann,bob", ([f"x{item}", own["ann"], own["bob"]] for item, own in ITEMS.items()))
    assert labels({"a.csv": one, "b.csv": other}) == labels({"b.csv": other, "a.csv": one})


@pytest.mark.parametrize("heading", ["Q{k}R{n}", "{q}{name}", "rater_{n}_{q}"])
def test_columns_that_agree_only_within_a_question_are_not_pooled(heading):
    names = [
        heading.format(k=k, q=q, n=n, name=name)
        for k, q in enumerate(("ripe", "hard_to_open"))
        for n, name in enumerate(("Ann", "Bob", "Cy"))
    ]
    first, second = by_item(FIRST), by_item(SECOND)
    text = csv_text(",".join(["id", *names]), ([item, *first[item].values(), *second[item].values()] for item in first))
    assert [each.get("label") for each in choices_of(text)] == [names[:3], names[3:], None]


def test_numbered_raters_of_two_kinds_are_raters():
    answers = simulated(raters=("senior1", "senior2", "junior1", "junior2"), n_items=50)
    rows = ([item, *own.values()] for item, own in by_item(answers).items())
    assert labels(csv_text("id,senior1,senior2,junior1,junior2", rows)) == answers
