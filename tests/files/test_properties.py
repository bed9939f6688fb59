"""Whatever the labels and however they are saved, the reader gives them back or refuses: it never gives others."""

import contextlib
import csv
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from kappawatch.domain.attributes import check_attributes
from kappawatch.domain.errors import InvalidInputError, KappawatchError
from kappawatch.domain.events import EXPORT_COLUMNS, LabelEvent
from kappawatch.domain.fields import check_name
from kappawatch.domain.regions import why_malformed
from kappawatch.domain.values import check_value
from kappawatch.platform.spreadsheet import cell
from tests.support.alterations import altered
from tests.support.files import labels, read, workbook

RATERS = ["Ann", "Björn", "李明", "d'Arcy", "e, jr"]
VOCABULARIES = [
    ["0", "1"],
    ["1", "2", "3", "4", "5"],
    ["yes", "no"],
    ["question", "answer", "comment"],
    ['a "b"', "ü;"],
]


@st.composite
def studies(draw):
    values = st.sampled_from(draw(st.sampled_from(VOCABULARIES)))
    raters = RATERS[: draw(st.integers(2, 5))]
    pattern = draw(st.sampled_from(["{}", "doc-{}", "00{}"]))
    items = [pattern.format(n) for n in range(1, draw(st.integers(2, 25)) + 1)]
    cells = {(item, rater): draw(values | values | st.just("")) for item in items for rater in raters}
    return items, raters, cells | {(items[0], rater): draw(values) for rater in raters}


@st.composite
def savers(draw):
    kind = draw(st.sampled_from(["csv", "csv", "xlsx", "jsonl"]))
    title = draw(st.sampled_from([[], [["Reliability study"], []], [["Exported:", "today"]]]))
    dialect = {
        "delimiter": draw(st.sampled_from(",;\t")),
        "lineterminator": draw(st.sampled_from(["\n", "\r\n"])),
        "quoting": draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    }
    pad, gap, step = draw(st.sampled_from(["", " "])), draw(st.integers(1, 3)), draw(st.sampled_from([1, -1]))

    def save(name, rows):
        rows = [[text and text + pad for text in row[::step]] for row in rows]
        if kind == "jsonl":
            return {f"{name}.jsonl": "\n".join(json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:])}
        rows = [*title, *rows[:gap], [], *rows[gap:]]
        return {f"{name}.{kind}": workbook(Sheet1=rows) if kind == "xlsx" else as_csv(rows, **dialect)}

    return save


def as_csv(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def given_labels(cells):
    return {key: value for key, value in cells.items() if value}


@given(studies(), savers())
def test_a_long_table_gives_its_labels(study, save):
    cells = study[2]
    rows = [["Item", "Annotator", "Label"], *([*key, value] for key, value in cells.items())]
    assert labels(save("all", rows)) == given_labels(cells)


@given(studies(), savers())
def test_coders_files_give_their_labels(study, save):
    items, raters, cells = study
    files = {}
    for rater in raters:
        files |= save(rater, [["id", "code"], *([item, cells[item, rater]] for item in items)])
    assert labels(files) == given_labels(cells)


@given(studies(), savers())
def test_a_wide_table_gives_its_labels_at_the_latest_when_its_layout_is_named(study, save):
    items, raters, cells = study
    files = save("all", [["id", *raters], *([item, *(cells[item, rater] for rater in raters)] for item in items)])
    assert labels(files, layout="wide") == given_labels(cells)
    with contextlib.suppress(InvalidInputError):
        assert labels(files) == given_labels(cells)


TEXT = st.text("=+-@'[]|\",; \t\r\naAN1.é", min_size=1, max_size=6).filter(str.strip)
EVENTS = st.builds(
    LabelEvent,
    item=TEXT,
    rater=TEXT,
    value=TEXT | st.just("NA") | st.lists(TEXT, max_size=3),
    question=TEXT,
    labeled_at=st.none(),
    adjudication=st.booleans(),
    item_url=st.none() | st.just("https://example.org/?a=1,2"),
    item_text=st.none() | TEXT,
    entered_by=st.none() | TEXT,
    made_at=st.none(),
    received_at=st.none(),
    note=st.none() | TEXT,
    item_attributes=st.none()
    | st.dictionaries(st.sampled_from(["language", "=a"]), TEXT.map(str.strip), min_size=1).map(check_attributes),
)


@given(st.lists(EVENTS, min_size=1, max_size=8))
def test_the_export_reads_back_unchanged(events):
    rows = [EXPORT_COLUMNS, *([cell(getattr(event, name, None)) for name in EXPORT_COLUMNS] for event in events)]
    assert read("\ufeff" + as_csv(rows)).events == events


PIECES = ["item", "rater", "label", "id", "time", "question", "Total", "NA", "1", "2", "1,5", "a", "[", "{}", '"', ""]
SCRAPS = st.lists(st.lists(st.sampled_from(PIECES), max_size=5).map(",".join), max_size=7).map("\n".join)


@settings(max_examples=400)
@given(
    st.lists(SCRAPS, min_size=1, max_size=2),
    st.sampled_from([None, None, "long", "wide", "raters-as-rows", "per-coder"]),
    st.booleans(),
)
def test_any_text_is_read_or_refused_with_a_message(texts, layout, by_position):
    try:
        events = read({f"{n}.csv": text for n, text in enumerate(texts)}, layout=layout, by_position=by_position).events
    except KappawatchError as error:
        assert ".csv" in str(error)
    else:
        assert events
        assert all(event.item and event.rater and event.value != "" for event in events)


PRODIGY = {"text": "Late", "_input_hash": -5, "_task_hash": 9, "answer": "accept", "_timestamp": 1700000000}
PRODIGY |= {"_annotator_id": "ann", "_view_id": "choice", "accept": ["a"], "config": {"choice_style": "single"}}
DOCCANO = {"id": 1, "text": "Late", "label": ["a"], "Comments": []}
MTURK = {"HITId": "H1", "WorkerId": "W1", "AssignmentStatus": "Approved", "SubmitTime": "2023-05-19 09:20"}
MTURK |= {"Answer.taskAnswers": [{"tone": {"calm": True, "rude": False}}]}
LONG = {"item": 1, "rater": "ann", "label": "a", "labeled_at": "2023-05-19", "item_url": "https://example.org"}


@settings(max_examples=300)
@given(altered([[record, dict(record)] for record in (PRODIGY, DOCCANO, MTURK, LONG)]))
def test_an_export_with_any_json_in_one_place_is_read_or_refused_with_a_message(document):
    try:
        events = read({"ann.json": json.dumps(document)}).events
    except KappawatchError as error:
        assert "ann.json" in str(error)
    else:
        for event in events:
            assert check_name(event.item) and check_name(event.rater) and check_name(event.question)
            if not why_malformed(event.value):  # a tool's malformed regions are kept, unscored
                check_value(event.value)
