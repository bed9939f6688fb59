"""A small file that would unpack to more than a limit is refused before it takes that memory."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

from kappawatch.domain.errors import TooLargeError
from kappawatch.files import limits
from kappawatch.files.formats.opener import open_files
from tests.support.files import input_files, workbook, zipped

OPEN_UNDER_A_CAP = """
import re, resource, sys
from pathlib import Path
import pyarrow.compute, pyarrow.parquet
from kappawatch.domain.errors import TooLargeError
from kappawatch.files.formats.opener import open_files
from kappawatch.files.tables import InputFile

idle = int(re.search(r"VmData:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) * 1024
resource.setrlimit(resource.RLIMIT_DATA, (idle + 400 * 2**20,) * 2)
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        open_files([InputFile(path.name, path.read_bytes())])
        print(path.name, "opened", flush=True)
    except TooLargeError:
        print(path.name, "refused", flush=True)
    except Exception as error:
        print(path.name, type(error).__name__, flush=True)
"""


def parquet(column, **options):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"item": column}), buffer, compression="zstd", **options)
    return buffer.getvalue()


def repeated(text, times):
    return pyarrow.DictionaryArray.from_arrays(np.zeros(times, np.int32), [text])


def chunked(value, times, kind=None):
    """A column that takes the memory of one value here."""
    return pyarrow.chunked_array([pyarrow.array([value], kind)] * times)


def with_shared_text(text, times):
    with zipfile.ZipFile(io.BytesIO(workbook(S=[["a"]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>1</v></c></row>' for n in range(1, times + 1))
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>a</t></si><si><t>{text}</t></si></sst>"
    return zipped(parts)


def open_document(text, repeats=1):
    cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="{repeats}">{cell}</table:table-row>'
    content = f'<office:document-content><table:table table:name="S">{row}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content})


def understated():
    """A damaged zip, whose member of 512 MiB is listed with 100 bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("a.csv", "w") as member:
            for _ in range(512):
                member.write(bytes(2**20))
        archive.getinfo("a.csv").file_size = 100
    return buffer.getvalue()


def too_large():
    long = "x" * 1_200_000
    in_one_row = pyarrow.ListArray.from_arrays([0, 1_000], repeated(long, 1_000))
    by_prefix = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    return {
        "repeated.parquet": parquet(repeated(long, 1_000), store_schema=False),
        "categorical.parquet": parquet(repeated(long, 1_000)),
        "one-row.parquet": parquet(in_one_row, store_schema=False),
        "prefixes.parquet": parquet(chunked(long, 500), **by_prefix, data_page_size=2**30),
        "fixed.parquet": parquet(chunked(b"x" * 600_000, 1_000, pyarrow.binary(600_000))),
        "long-lists.parquet": parquet(chunked([False] * 100_000, 400)),
        "shared.xlsx": with_shared_text("x" * 30_000, 40_000),
        "repeated.ods": open_document("x" * 30_000, repeats=40_000),
        "spaces.ods": open_document('<text:s text:c="1200000000"/>'),
        "objects.zip": zipped({"a.json": "[" + "{}," * 16_000_000 + "{}]"}),
        "one-line.zip": zipped({"a.csv": "," * 50_000_000}),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="the memory in use is read from /proc")
def test_what_unpacks_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    files = too_large()
    expected = dict.fromkeys(files, "refused") | {"understated.zip": "InvalidInputError"}
    for name, content in (files | {"understated.zip": understated()}).items():
        (tmp_path / name).write_bytes(content)
    # Arrow's own allocator reserves a gigabyte at its start, which the cap would count.
    environment = {"ARROW_DEFAULT_MEMORY_POOL": "system"}
    command = [sys.executable, "-B", "-c", OPEN_UNDER_A_CAP, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)
    assert dict(map(str.split, result.stdout.splitlines())) == expected, result.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.parquet", parquet(repeated("x" * 1_000, 60), store_schema=False)),
        ("a.xlsx", with_shared_text("x" * 1_000, 60)),
        ("a.ods", open_document("x" * 1_000, repeats=60)),
    ],
    ids=["parquet", "xlsx", "ods"],
)
def test_the_files_of_an_import_share_one_allowance(monkeypatch, name, content):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    assert len(open_files(input_files({name: content})).tables[0].rows) == 60
    with pytest.raises(TooLargeError, match="unpacks"):
        open_files(input_files({name: content, f"second-{name}": content}))


def test_one_long_text_among_many_short_ones_is_counted_once(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 200_000)
    texts = ["x" * 30_000, None, *["a"] * 500]
    files = {"a.parquet": parquet(texts), "b.xlsx": workbook(S=[[text] for text in texts])}
    assert [len(table.rows) for table in open_files(input_files(files)).tables] == [502, 502]
