"""Rows, columns and raters that look like labels and would give a wrong score."""

import random

import pytest

from kappawatch.domain.errors import InvalidInputError
from tests.support.files import labels, read, workbook

_RNG = random.Random(1)
RATINGS = [[_RNG.randint(1, 5) for _ in range(3)] for _ in range(30)]
BINARY = [[truth if _RNG.random() < 0.8 else 1 - truth for _ in range(4)] for truth in [0, 1] * 15]
SUMS = [sum(column) for column in zip(*RATINGS, strict=True)]
NAMES = ["Ann", "Bob", "Cy", "Dee"]


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def numbered(rows):
    return [[f"t{n}", *row] for n, row in enumerate(rows)]


def long(rows, names=NAMES):
    return [[f"t{n}", name, value] for n, row in enumerate(rows) for name, value in zip(names, row, strict=False)]


def as_labels(rows, names=NAMES):
    return {(item, rater): str(value) for item, rater, value in long(rows, names)}


@pytest.mark.parametrize(
    "footer",
    [
        [["Total", *SUMS], ["Mean", 3.1, 2.9, 3]],
        [[], ["Total score", 99, 98, 97]],
        [["", *SUMS]],
        [["Summe", *SUMS], ["Mittel", 3, 3, 3]],
        [["Mean", 3.1, 3, 2.9], ["SD", 1.4, 1.3, 1.41], ["Cohen's kappa", 0.4]],
        [[], ["Average", 3.1, 3, 2.9], ["Spread", 1.4, 1.3, 1.41]],
    ],
)
def test_rows_that_sum_up_a_table_are_no_items(footer):
    files = {"a.xlsx": workbook(A=[["id", *NAMES[:3]], *numbered(RATINGS), *footer])}
    assert labels(files) == as_labels(RATINGS)
    assert sum("was not read" in note for note in read(files).notes) == sum(map(bool, footer))


def test_sums_under_a_table_without_ids_are_no_item():
    assert len(labels(table("Ann,Bob,Cy", [*RATINGS, [], SUMS]))) == 90


@pytest.mark.parametrize("last", [[["count", 1, 2, 3]], [["mean", 1, 2, 3], ["kind", 2, 2, 2]]])
def test_words_that_are_rated_may_sound_like_summaries(last):
    assert len(labels(table("item,Ann,Bob,Cy", [*numbered(RATINGS), *last]))) == 90 + 3 * len(last)


def test_a_rare_answer_in_the_last_row_is_no_sum():
    assert len(labels(table("Ann,Bob", [[1, 1], *[[0, 0]] * 10, [1, 1]]))) == 24


def test_a_label_that_came_with_the_items_is_not_scored_in_place_of_the_raters():
    text = table("id,annotator,sentiment,label", [[*row, int(row[0][1:]) % 2] for row in long(BINARY)])
    with pytest.raises(InvalidInputError, match=r'"label" is the same for every rater.*"sentiment".*--label'):
        read(text)
    assert labels(text, "sentiment", label=["sentiment"]) == as_labels(BINARY)


TAGS = [[f"t{n}", rater, tag] for n in range(6) for rater, tags in (("Ann", "ab"), ("Bob", "ba")) for tag in tags]


@pytest.mark.parametrize("time", [[], ["2024-05-17"]])
def test_a_row_for_each_tag_makes_one_answer_or_is_refused(time):
    text = table("item,rater,label" + ",labeled_at" * len(time), [[*row, *time] for row in TAGS])
    found = labels(text, scale="multilabel")
    assert (len(found), {frozenset(value) for value in found.values()}) == (12, {frozenset("ab")})
    with pytest.raises(InvalidInputError, match=r"line 3.*12 such.*--scale multilabel.*--last-row"):
        read(text)
    assert labels(text, last_row=True)["t0", "Ann"] == "b"


def test_rows_with_lists_are_edits_and_tags_with_times_of_their_own_may_be():
    timed = table("item,rater,label,labeled_at", [[*row, f"2024-05-17T10:{n:02}"] for n, row in enumerate(TAGS)])
    with pytest.raises(InvalidInputError, match=r'--ignore "labeled_at".*--last-row'):
        read(timed, scale="multilabel")
    assert labels(timed, scale="multilabel", last_row=True)["t0", "Ann"] == ["b"]
    assert labels(timed, scale="multilabel", ignore=["labeled_at"])["t0", "Ann"] == ["a", "b"]
    assert labels("item,rater,label\n1,Ann,a|b\n1,Ann,c\n", scale="multilabel") == {("1", "Ann"): ["c"]}


def test_an_id_of_three_parts_is_not_cut_to_one():
    rows = [[n // 4, n // 2 % 2, n % 2, name, row[0]] for n, row in enumerate(RATINGS) for name in NAMES]
    with pytest.raises(InvalidInputError, match="--item"):
        read(table("doc_id,para,sent,rater,label", rows))


@pytest.mark.parametrize("n_odd", [1, 2])
@pytest.mark.parametrize("is_long", [True, False])
def test_raters_who_spell_the_same_codes_differently_are_refused_in_every_layout(n_odd, is_long):
    rows = [[*map(bool, row[:n_odd]), *row[n_odd:3], *row[3:] * is_long] for row in BINARY]
    text = table("item,rater,label", long(rows)) if is_long else table("item,r1,r2,r3", numbered(rows))
    with pytest.raises(InvalidInputError, match="Write each category one way"):
        read(text)
    assert read(text, categories="0,1,true,false").events


def test_teams_who_share_no_items_may_have_codes_of_their_own():
    others = [[f"x{item}", f"x{rater}", "ny"[value]] for item, rater, value in long(BINARY)]
    assert len(labels(table("item,rater,label", long(BINARY) + others))) == 240


@pytest.mark.parametrize(
    ("name", "role"), [("consensus", "excluded"), ("Final codes", "excluded"), ("gold_standard", "gold")]
)
def test_settled_labels_are_no_rater(name, role):
    text = table("item,rater,label", long(BINARY, ["Ann final", "Ida Gold", name]))
    assert read(text).roles == {name: role}
    assert read(text, codebook=f'raters."{name}" = "human"').roles == {name: "human"}
    assert read(text, raters=[name]).roles == {}
    sheets = {coder: [["id", "label"], ["a", 1]] for coder in ("Ann final", "SD", name)}
    assert {rater for _, rater in labels({"a.xlsx": workbook(**sheets)})} == {"Ann final", "SD"}


@pytest.mark.parametrize("header", ["id,Ann,Bob,Same?", "id,Ann,Bob,Condition", "id,Coder 1,Coder 2,Conflict"])
def test_helper_columns_are_no_raters(header):
    text = table(header, numbered([a, b, int(a == b)] for a, b, *_ in BINARY))
    assert labels(text) == as_labels(BINARY, header.split(",")[1:3])


@pytest.mark.parametrize("header", ["id,Ann,Bob,gleich", "id,Coder 1,Coder 2,GPT-4"])
def test_a_column_that_may_be_no_rater_is_asked_about(header):
    text = table(header, numbered([a, b, int(a == b)] for a, b, *_ in BINARY))
    with pytest.raises(InvalidInputError, match=f'--ignore "{header.split(",")[-1]}"'):
        read(text)
    assert len(labels(text, layout="wide")) == 90


def test_sd_is_a_rater_unless_it_holds_fractions():
    assert labels(table("id,JK,SD,MB", numbered(RATINGS))) == as_labels(RATINGS, ["JK", "SD", "MB"])
    spread = numbered([a, b, abs(a - b) * 0.71] for a, b, _ in RATINGS)
    assert labels(table("id,JK,MB,SD", spread)) == as_labels(RATINGS, ["JK", "MB"])


def test_a_second_header_is_no_item():
    text = table("id,Ann,Bob,Cy\nItem number,Rating by Ann,Rating by Bob,Rating by Cy", numbered(RATINGS))
    assert labels(text) == as_labels(RATINGS)


def test_a_default_that_was_never_submitted_is_no_label():
    rows = [[*row, "submitted"] for row in long(RATINGS)] + [["x", name, 1, "Skipped"] for name in NAMES]
    assert labels(table("item,rater,label,status", rows)) == as_labels(RATINGS)


def test_a_code_for_no_answer_is_not_scored_as_a_rating():
    text = table("id,Ann,Bob,Cy", [*numbered(RATINGS), ["x", -99, -99, -99]])
    with pytest.raises(InvalidInputError, match=r"line 32.*--missing -99"):
        read(text, scale="interval")
    assert labels(text, scale="interval", missing=["-99"]) == as_labels(RATINGS)
    assert len(labels(text, scale="interval", keep_na=True)) == 93
    assert len(labels("id,Ann,Bob\na,99,88\nb,40,35\n", scale="interval")) == 4


def test_tags_in_any_order_are_not_taken_for_categories_of_their_own():
    text = 'item,rater,label\n1,Ann,"cost, food"\n1,Bob,"food, cost"\n'
    with pytest.raises(InvalidInputError, match='--separator ","'):
        read(text)


@pytest.mark.parametrize("copy", ["Ann (1)", "Ann - Copy", "Copy of Ann"])
def test_a_copy_of_a_coders_file_is_no_second_coder(copy):
    text = "id,label\na,1\n"
    with pytest.raises(InvalidInputError, match="Leave out a copy"):
        read({f"{name}.csv": text for name in ("Ann", "Bob", copy)})
    assert len(labels({f"coder ({n}).csv": text for n in (1, 2)})) == 2


def test_a_forms_timestamp_and_email_are_neither_rater_nor_item():
    text = "Timestamp,Your name,Email Address,t0,t1\n2026/03/01 10:00,Ann,a@example.org,1,2\n"
    assert labels(text, layout="raters-as-rows") == as_labels([[1], [2]])


@pytest.mark.parametrize("ids", [[f"sd_{n:03}.png" for n in range(12)], ["Ann", "Bob", "Max"]])
def test_rows_of_measurements_may_be_called_like_statistics(ids):
    assert len(labels(table("id,a,b", [[name, n + 0.5, n + 0.25] for n, name in enumerate(ids)]))) == 2 * len(ids)


def test_a_status_that_is_the_label_drops_no_row():
    rows = long([["complete", "draft"], ["cancelled", "draft"]])
    assert len(labels(table("item,rater,status", rows), "status", label=["status"])) == 4


def test_a_first_item_with_rare_answers_is_no_second_header():
    assert (
        len(labels(table("id,Ann,Bob", numbered([["not sure", "off topic"], *[["yes", "no"], ["no", "yes"]] * 9]))))
        == 38
    )


def test_raters_who_meet_different_ones_of_many_categories_are_not_refused():
    for seed in range(40):
        rng = random.Random(seed)
        truth = [f"topic {rng.randrange(15)}" for _ in range(150)]
        rows = [[n, f"w{rater}", value] for n, value in enumerate(truth) for rater in rng.sample(range(12), 3)]
        assert len(labels(table("item,rater,label", rows))) == 450


def test_gold_as_a_surname_is_asked_about():
    with pytest.raises(InvalidInputError, match="human or gold"):
        read(table("item,rater,label", long(BINARY, ["Smith", "Gold"])))
