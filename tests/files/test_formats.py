import io
import json
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.files import limits
from tests.support.files import labels, read, saved, workbook, zipped

CLEAN = "item,rater,label\n1,ann,sí\n1,bob,no\n2,ann,no\n2,bob,no\n"
EXPECTED = {("1", "ann"): "sí", ("1", "bob"): "no", ("2", "ann"): "no", ("2", "bob"): "no"}
RECORDS = [{"item": int(item), "rater": rater, "label": value} for (item, rater), value in EXPECTED.items()]
ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]


def parquet(records):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), buffer)
    return buffer.getvalue()


def open_document(rows, repeats=1):
    cell = f'<table:table-cell office:value-type="string" table:number-columns-repeated="{repeats}">'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        + "".join(f"{cell}<text:p>{text}</text:p></table:table-cell>" for text in row)
        + "</table:table-row>"
        for row in rows
    )
    content = f'<office:document-content><table:table table:name="S">{body}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content})


SAME = {
    "book.ods": open_document(ROWS),
    "clean.csv": CLEAN,
    "bom-crlf.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": CLEAN.replace(",", ";"),
    "tabs.txt": CLEAN.replace(",", "\t"),
    "pipes.txt": CLEAN.replace(",", "|"),
    "sep.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces.csv": CLEAN.replace(",", " , "),
    "quoted.csv": "".join(", ".join(f'"{cell}"' for cell in row) + " \n" for row in ROWS),
    "title.csv": "Round 2, final\nCoder:,all\n\n" + CLEAN,
    "gaps.csv": CLEAN.replace("\n2,ann", "\n,,\n   \n2,ann") + ",,\n\n",
    "trailing.csv": CLEAN.replace("\n", ",\n"),
    "joined.csv": CLEAN.replace("2,ann", "item,rater,label\n2,ann"),
    "fence.csv": f"```csv\n{CLEAN}```\n",
    "names.csv": CLEAN.replace("item,rater,label", "Task ID,WORKER_ID ,Answer"),
    "list.json": json.dumps(RECORDS, indent=1),
    "batch.json": json.dumps({"labels": RECORDS}),
    "columns.json": json.dumps({key: [record[key] for record in RECORDS] for key in RECORDS[0]}),
    "pandas.json": json.dumps({key: {n: record[key] for n, record in enumerate(RECORDS)} for key in RECORDS[0]}),
    "pandas-split.json": json.dumps({"columns": ROWS[0], "index": [0, 1, 2, 3], "data": ROWS[1:]}),
    "rows.json": json.dumps(ROWS),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "no-extension": "\n".join(map(json.dumps, RECORDS)),
    "table.parquet": parquet(RECORDS),
    "book.xls": Path(__file__).with_name("labels.xls").read_bytes(),  # ROWS, written by xlwt
    "book.xlsx": workbook(Sheet1=ROWS),
    "offset.xlsx": workbook(Notes=[["Read me first"]], Data=[["Title"], [], *([None, *row] for row in ROWS)]),
    "prose.xlsx": workbook(Data=ROWS, Hinweise=[["Stand", "Mai"], ["Autor", "Ann"]], Empty=[]),
    "packed.zip": zipped({"a/labels.csv": CLEAN, "__MACOSX/a/._labels.csv": "junk", "a/readme.md": "Hello"}),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_a_table_gives_the_same_labels(name):
    assert labels({name: SAME[name]}) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(encoding):
    with pytest.raises(InvalidInputError, match=r"labels\.csv, line \d: is not utf-8 text.*--encoding"):
        read(CLEAN.encode(encoding))
    assert labels(CLEAN.encode(encoding), encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv: is empty"),
        ("a.csv", "item,rater,label\n", "has no rows"),
        ("a.csv", "item,rater,label\n1,ann,\n", "no labels were found"),
        ("a.csv", 'item,rater,label\n1,ann,"no\n1,bob,no\n', "line 2: a cell opens with a quote"),
        ("a.csv", 'item,rater,label\n1,ann,"a\nb"\n1,bob,no, really\n', "line 4: has 4 cells"),
        ("a.csv", "item,rater,label\n1,ann,a\n\n,bob,b\n", "line 4: the item is empty"),
        ("a.csv", "item,rater,label\n1,ann,a\0\n", 'line 2, column "label": the label holds a NUL'),
        ("a.csv", "item,rater,label\n1.23457E+17,ann,a\n", "line 2.*rounded by a spreadsheet"),
        ("a.csv", "item,rater,label\n1,ann,a\n#N/A,bob,a\n", "line 3: the item #N/A is a spreadsheet error"),
        ("a.jsonl", '{"item": 1}\n{"item": }\n', "line 2: is not valid JSON"),
        ("a.json", '[{"item": 1}, 2]', "record 2: must be an object"),
        ("a.json", '[{"item": 1, "rater": "a", "label": [[0, 4, "PER"]]}]', "record 1.*Spans"),
        ("a.xlsx", "item,rater,label", "not really a .xlsx file"),
        ("a.xlsx", workbook(S=ROWS)[:-40], "is damaged"),
        ("a.xlsx", workbook(S=[*ROWS, [3, None, "no"]]), 'sheet "S", row 6: the rater is empty'),
        ("a.parquet", b"PAR1 junk PAR1", "cannot be read as Parquet"),
        ("a.zip", zipped({"b.zip": zipped({"c.csv": CLEAN})}), "a zip inside a zip"),
        ("a.zip", zipped({"a.csv": CLEAN})[:-6] + b"\xff\xff\0\0\0\0", "is damaged"),
        ("a.xlsb", b"PK\x03\x04", "Save it as CSV, xlsx"),
        ("a.sav", b"$FL2", "Save it as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_place_and_cause(name, content, message):
    with pytest.raises(InvalidInputError, match=message):
        read({name: content})


def test_typed_cells_read_as_they_are_shown():
    when = datetime(2024, 5, 17, 14, 30, tzinfo=UTC)
    rows = [["item", "rater", "label", "date"], [7.0, 12, 0.1 + 0.2, when.replace(tzinfo=None)], [8, 12, True, None]]
    events = read({"a.xlsx": workbook(S=rows)}).events
    assert [(*event[:3], event.labeled_at) for event in events] == [("7", "12", "0.3", when), ("8", "12", "true", None)]


def test_an_id_merged_over_several_rows_belongs_to_each():
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=ROWS)))
    book["S"].merge_cells("A2:A3")
    assert labels({"a.xlsx": saved(book)}) == EXPECTED


def test_a_hidden_sheet_is_read_only_when_named():
    book = openpyxl.load_workbook(io.BytesIO(workbook(New=ROWS, Old=[ROWS[0], [9, "cy", "no"]])))
    book["Old"].sheet_state = "hidden"
    assert labels({"a.xlsx": saved(book)}) == EXPECTED
    assert labels({"a.xlsx": saved(book)}, sheet=["old"]) == {("9", "cy"): "no"}


def test_input_past_a_limit_is_refused(monkeypatch):
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=ROWS)))
    book["S"]["XFD1048576"] = "stray"
    with pytest.raises(TooLargeError, match="cells"):
        read({"a.xlsx": saved(book)})
    with pytest.raises(TooLargeError, match="cells"):
        read({"a.ods": open_document(ROWS, repeats=2_000)})
    with pytest.raises(TooLargeError, match="nested"):
        read({"a.json": "[" * 100_000})
    with pytest.raises(TooLargeError, match="cells"):
        read("," * 100_000 + "\n1" * 1_000)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(TooLargeError, match="unpacks"):
        read({"a.zip": zipped({"a.csv": CLEAN + "\n" * 100_000})})
    with pytest.raises(TooLargeError, match="unpacks"):
        read({"a.parquet": parquet([{"item": "x" * 400, "rater": "a", "label": "b"}] * 1_000)})
    monkeypatch.setattr(limits, "LABELS", 7)
    with pytest.raises(TooLargeError, match="7 labels"):
        read({"a.csv": CLEAN, "b.csv": CLEAN})
    monkeypatch.setattr(limits, "CELLS", 20)
    with pytest.raises(TooLargeError, match="20 cells"):
        read({"a.csv": CLEAN, "b.csv": CLEAN})
    monkeypatch.setattr(limits, "BYTES", 100)
    with pytest.raises(TooLargeError, match="larger"):
        read({"a.csv": CLEAN, "b.csv": CLEAN})
