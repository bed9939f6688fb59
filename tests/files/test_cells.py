from datetime import UTC, datetime

import pytest

from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from tests.support.files import by_question, labels, read


def table(*cells, delimiter=",", column="label"):
    rows = [["item", "rater", column], *([str(n), "ann", cell] for n, cell in enumerate(cells))]
    if column != "label":
        rows = [[*row, "label" if n == 0 else "x"] for n, row in enumerate(rows)]
    return "".join(delimiter.join('"' + cell.replace('"', '""') + '"' for cell in row) + "\n" for row in rows)


def values(*cells, delimiter=",", **options):
    found = labels(table(*cells, delimiter=delimiter), **options)
    return [found.get((str(n), "ann")) for n in range(len(cells))]


def test_na_among_numbers_is_missing_and_none_is_a_category():
    assert values("1", "NA", "n/a", "NaN", "#N/A", "") == ["1", None, None, None, None, None]
    assert values("None", "mild") == ["None", "mild"]


def test_na_among_text_needs_a_flag_or_declared_categories():
    with pytest.raises(InvalidInputError, match=r'line 3, column "label": "NA" could be.*--missing "NA"'):
        values("EU", "NA")
    assert values("EU", "NA", missing=["na"]) == ["EU", None]
    assert values("EU", "NA", keep_na=True) == ["EU", "NA"]
    assert values("EU", "NA", declared={"label": {"categories": ["EU", "NA"]}}) == ["EU", "NA"]
    assert values("EU", "NA", declared={"label": {"categories": ["EU", "US"]}}) == ["EU", None]


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["1", "-"], {}, '--missing "-"'),
        (["1", "2", "3", "ca. 4"], {}, "among plain numbers"),
        (["1", "\u200b", "."], {}, '--missing "."'),
        (["1", "#DIV/0!"], {}, "spreadsheet error"),
        (["1", "ca. 3"], {"scale": "interval"}, 'line 3, column "label": "ca. 3" is not a number'),
        (["low", "hgih"], {"categories": "low, high"}, "not one of the declared categories"),
        (["1,234", "7"], {"scale": "interval"}, "thousands"),
        (["tax", "war", "tax; war"], {}, '--separator ";"'),
        (["1", "2", "1,2"], {}, '--separator ","'),
        (["tax, war"], {"scale": "multilabel"}, '--separator ","'),
    ],
)
def test_a_doubtful_cell_is_refused(cells, options, message):
    with pytest.raises(InvalidInputError, match=message):
        values(*cells, **options)


def test_numbers_as_people_type_them():
    assert values("1,5", "1", "5", "2,125", delimiter=";") == ["1.5", "1", "5", "2.125"]
    assert values("1,5", "1", "5", scale="interval") == ["1.5", "1", "5"]
    assert values("−1", "１２", "01") == ["-1", "12", "01"]


def test_a_slip_of_the_keyboard_is_no_category_of_its_own():
    assert values("tax", "tax.", "ｔａｘ", "don't", "don’t", "etc.") == ["tax", "tax", "tax", "don't", "don't", "etc."]


def test_several_labels_in_a_cell_make_every_cell_a_list():
    assert values("a | b", "a", '["a", "c|d"]', "['b']", "[]") == [["a", "b"], ["a"], ["a", "c|d"], ["b"], []]
    assert values("a;b", "a", separator=";") == [["a", "b"], ["a"]]
    assert values("a, b", declared={"label": {"scale": "multilabel", "categories": ["a", "b"]}}) == [["a", "b"]]
    assert values("a|b", "Yes, a lot", "[other]", scale="nominal") == ["a|b", "Yes, a lot", "[other]"]


CODEBOOK = """
[questions.Tone]
scale = "ordinal"
categories = ["low", "mid", "high"]
weights = "linear"
missing = [99]

[questions.joke]
blank = 0

[raters]
GPT = "model"
"""


def test_a_codebook_gives_scales_blanks_and_roles():
    files = {"ann.csv": "id,tone,joke\na,low,1\nb,99,\n", "gpt.csv": "id,tone,joke\na,,\n"}
    assert by_question(files, codebook=CODEBOOK) == {
        ("Tone", "a", "ann"): "low",
        ("joke", "a", "ann"): "1",
        ("joke", "b", "ann"): 0,
        ("joke", "a", "GPT"): 0,
    }
    reading = read(files, codebook=CODEBOOK)
    assert reading.roles == {"GPT": "model"}
    tone = Declaration(scale="ordinal", categories=["low", "mid", "high"], weights="linear")
    assert reading.declarations == {"Tone": tone}


@pytest.mark.parametrize(
    ("codebook", "message"),
    [
        ("[questions.label\n", "codebook.toml: is not valid TOML.*line 1"),
        ('[questions.label]\nscael = "ordinal"', "questions.label.scael"),
        ('[questions.label]\nweights = "linear"', "linear weights need"),
        ('[raters]\ngtp = "model"', 'gives "gtp" the role model, but the raters are "ann"'),
    ],
)
def test_a_faulty_codebook_is_refused(codebook, message):
    with pytest.raises(InvalidInputError, match=message):
        read(table("1"), codebook=codebook)


def times(*cells, **options):
    return [event.labeled_at for event in read(table(*cells, column="labeled_at"), **options).events]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-05-17T14:30:00Z",
        "2024-05-17 20:00+05:30",
        "2024/05/17 14:30",
        "17/05/2024 14:30",
        "5/17/24 2:30 PM",
        "17.05.2024 14:30:00",
        "17 May 2024 16:30 GMT+2",
        "Fri May 17 07:30:00 PDT 2024",
        "1715956200",
        "1715956200000",
        "45429.6041666667",
    ],
)
def test_usual_spellings_of_a_time(cell):
    assert times(cell) == [datetime(2024, 5, 17, 14, 30, tzinfo=UTC)]


def test_day_and_month_are_never_guessed():
    with pytest.raises(InvalidInputError, match=r"line 2.*--dates day-first"):
        times("01/02/2024")
    with pytest.raises(InvalidInputError, match=r"line 3.*month first"):
        times("13/02/2024", "02/13/2024")
    assert times("01/02/2024", dates="month-first")[0].month == 1
    assert [time.month for time in times("01/02/2024", "13/02/2024", "2024/02/01")] == [2, 2, 2]


@pytest.mark.parametrize("cell", ["May 17", "soon", "17 May 2024 10:00 IST", "2999-01-01"])
def test_an_incomplete_or_impossible_time_is_refused(cell):
    with pytest.raises(InvalidInputError, match='line 2, column "labeled_at"'):
        times(cell)
