"""Files made in memory, and the reader's result in a form that is easy to compare."""

import io
import zipfile
from dataclasses import replace

import openpyxl

from kappawatch.connectors.registry import FILE_READER
from kappawatch.domain.declaration import Declaration
from kappawatch.files.codebook import Codebook, Context, read_codebook
from kappawatch.files.mapping_text import as_toml, read_mapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import InputFile


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def input_files(files):
    """`files` is a dict of names and contents, or the content of labels.csv."""
    files = files if isinstance(files, dict) else {"labels.csv": files}
    return [InputFile(name, as_bytes(content)) for name, content in files.items()]


def read(files, codebook=None, declared=None, raters=(), **options):
    """Read the files, and check that their mapping, printed as TOML and taken back, reads the same."""
    files = input_files(files)
    context = Context(
        ReadOptions(**options),
        read_codebook(InputFile("codebook.toml", codebook.encode())) if codebook else Codebook(),
        {name: Declaration(**fields) for name, fields in (declared or {}).items()},
        raters,
    )
    reading = FILE_READER.read_files(files, context)
    printed = as_toml(*FILE_READER.propose(files, context))
    mapping = read_mapping(InputFile("mapping.toml", printed.encode()))
    again = FILE_READER.read_files(files, Context(questions=context.questions, raters=raters), mapping)
    assert without_account(again) == without_account(reading)
    return reading


def labels(files, question="label", **options):
    """{(item, rater): value} for a file's only question."""
    events = read(files, **options).events
    assert {event.question for event in events} == {question}
    return {(event.item, event.rater): event.value for event in events}


def by_question(files, **options):
    return {(event.question, event.item, event.rater): event.value for event in read(files, **options).events}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def without_account(reading):
    return replace(reading, notes=[], tables=[])
